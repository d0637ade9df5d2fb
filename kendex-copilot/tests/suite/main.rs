//! The one test binary. Its modules mirror `src/`.
mod check;
mod documentation;
mod editor;
mod files;
mod guard;
mod headless;
mod install;
mod lint;
mod mask;
mod model;
mod random;
mod render;
mod resolve;
mod routing;
mod samples;
mod sdk;
mod secret;
