//! Exports the core's C interface.

use library as _;
