//! The table of operations, one file per area. `make generate` reads these files to write the bindings.

use super::argument::{Arguments, Bytes, Held};
use super::{Hold, Kept, Reply};
use crate::Result;

type Run = fn(Arguments<'_>) -> Result<Reply>;

/// Chooses by the name, so that each type's decoder is compiled only in the form that is used.
macro_rules! take {
    ($arguments:ident, this) => {
        crate::bridge::argument::Argument::take_receiver(&mut $arguments)
    };
    ($arguments:ident, $name:ident) => {
        crate::bridge::argument::Argument::take(&mut $arguments, stringify!($name))
    };
}

/// Declares operations, each as `fn name(parameters; options) -> Result = expression;`.
macro_rules! operations {
    ($(
        $(#[$($attribute:tt)*])*
        fn $first:ident $(:: $second:ident)? ($($name:ident: $type:ty),* $(; $options:ident: $options_type:ty)?)
            $(-> $result:ty)? = $body:expr;
    )*) => {
        #[allow(unused_mut, unused_parens, clippy::let_unit_value, reason = "one expansion serves every kind of entry")]
        pub(super) const OPERATIONS: &[(&str, super::Run)] = &[$((
            concat!(stringify!($first) $(, ".", stringify!($second))?),
            |mut arguments| {
                $(let mut $name: $type = take!(arguments, $name)?;)*
                $(let mut $options: $options_type = arguments.options(stringify!($options))?;)?
                arguments.finish()?;
                let result: ($($result)?) = $body;
                crate::bridge::Output::reply(result)
            },
        )),*];
    };
}

/// Names the public functions, methods and whole types that no binding gets. Only the generator reads it.
macro_rules! rust_only {
    ($($item:path),* $(,)?) => {};
}

mod check;
mod common;
mod editor;
mod guard;
mod headless;
mod install;
mod model;
mod render;
mod resolve;
mod routing;
mod sessions;

const AREAS: &[&[(&str, Run)]] = &[
    check::OPERATIONS,
    common::OPERATIONS,
    editor::OPERATIONS,
    guard::OPERATIONS,
    headless::OPERATIONS,
    install::OPERATIONS,
    model::OPERATIONS,
    render::OPERATIONS,
    resolve::OPERATIONS,
    routing::OPERATIONS,
    sessions::OPERATIONS,
    // Lets each binding's tests show that a panic stays inside.
    #[cfg(debug_assertions)]
    &[("panic", |_| panic!("a test asked for it"))],
];

pub(super) fn find(operation: &str) -> Option<Run> {
    AREAS.iter().copied().flatten().find(|(name, _)| *name == operation).map(|(_, run)| *run)
}
