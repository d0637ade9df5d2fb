mod answer;
mod call;
mod decision;
mod payload;
mod protected;
mod shell;
