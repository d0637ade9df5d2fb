//! The one test binary. Its modules mirror `src/`.
mod guard;
mod headless;
mod install;
mod render;
mod routing;
mod samples;
mod sdk;
