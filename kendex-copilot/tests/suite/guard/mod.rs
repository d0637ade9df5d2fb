mod answer;
mod call;
mod decision;
mod doctor;
mod payload;
mod protected;
mod shell;
mod writes;
