mod effect;
mod invocation;
mod payload;
