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
    py.detach(|| in_ascii(bridge::call(operation, arguments, object, data, kept)))
}

/// The same JSON with escapes, since one emoji would make Python hold the whole text in four bytes for each character.
fn in_ascii(json: String) -> String {
    if json.is_ascii() {
        return json;
    }
    let (mut ascii, mut rest) = (String::with_capacity(json.len() + json.len() / 8), json.as_str());
    loop {
        let (plain, other) = rest.split_at(encoding_rs::Encoding::ascii_valid_up_to(rest.as_bytes()));
        ascii += plain;
        let Some(letter) = other.chars().next() else { return ascii };
        for unit in letter.encode_utf16(&mut [0; 2]) {
            let digits = [12, 8, 4, 0].map(|shift| char::from_digit(u32::from(*unit >> shift & 15), 16));
            ascii.extend(['\\', 'u'].into_iter().chain(digits.into_iter().flatten()));
        }
        rest = &other[letter.len_utf8()..];
    }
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
