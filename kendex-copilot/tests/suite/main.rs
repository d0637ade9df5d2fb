//! The one test binary. Its modules mirror `src/`.
