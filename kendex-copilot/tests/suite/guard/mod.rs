mod answer;
mod call;
mod decision;
mod doctor;
#[cfg(unix)]
mod git;
mod kit;
mod payload;
mod protected;
mod shell;
mod writes;
