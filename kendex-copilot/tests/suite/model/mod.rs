mod diagnostics;
mod edits;
mod fuzz;
mod merge;
mod round_trip;
