mod answer;
mod call;
mod decision;
mod payload;
mod shell;
