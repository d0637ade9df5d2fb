mod diagnostics;
mod fuzz;
mod merge;
mod round_trip;
