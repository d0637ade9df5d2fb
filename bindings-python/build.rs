//! Lets the module link on macOS, where Python supplies its symbols at load time.

fn main() {
    pyo3_build_config::add_extension_module_link_args();
}
