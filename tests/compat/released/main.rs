//! A program for each release, which uses all that it offered. They only have to compile.

#[rustfmt::skip]
#[path = "0.1.0/caller.rs"]
mod v0_1_0;

#[rustfmt::skip]
#[path = "0.2.0/caller.rs"]
mod v0_2_0;
