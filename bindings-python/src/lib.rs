//! `kendex_copilot._native`: the core's bridge, run without the GIL.

use kendex_copilot::bridge;
use pyo3::prelude::*;

/// A place for one value of the core.
#[pyclass(frozen, module = "kendex_copilot._native")]
struct Object(bridge::Object);

#[pymethods]
impl Object {
    #[new]
    fn new() -> Self {
        Self(bridge::Object::default())
    }
}

/// Runs an operation and gives its answer as JSON text.
#[pyfunction]
#[pyo3(signature = (operation, arguments, held, data, kept = None))]
fn call(
    py: Python<'_>,
    operation: &str,
    arguments: &str,
    held: Option<Py<Object>>,
    data: &[u8],
    kept: Option<Py<Object>>,
) -> String {
    let [object, kept] = [&held, &kept].map(|handle| handle.as_ref().map(|handle| &handle.get().0));
    py.detach(|| bridge::call(operation, arguments, object, data, kept))
}

/// Runs the `kendex-copilot` program, and gives its exit code.
#[pyfunction]
#[pyo3(name = "main")]
fn program(py: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| kendex_copilot_cli::main(arguments))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Object>()?;
    module.add_function(wrap_pyfunction!(program, module)?)?;
    module.add_function(wrap_pyfunction!(call, module)?)
}
