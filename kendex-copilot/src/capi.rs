//! The C interface. cbindgen writes `include/kendex_copilot.h` from this file.
#![expect(unsafe_code, reason = "C passes raw pointers")]
#![expect(unreachable_pub, reason = "cbindgen and the linker see these items; Rust callers must not")]

use std::ffi::{CStr, CString, c_char};
use std::{ptr, slice};

use crate::{Error, Result, bridge};

/// A place for one stateful value, such as a `Workspace`. Threads may share it; their calls take turns.
pub struct KendexCopilotObject(bridge::Object);

/// Runs an operation, such as `resolve` or `State.hooks_for`, with a JSON object of its arguments by name.
///
/// The answer is never null. It is `{"ok": RESULT}` or `{"error": {"code": ..., "message": ..., "path": ...}}`,
/// and the caller frees it with `kendex_copilot_string_free`. A null pointer or bad UTF-8 is an `invalid-input` error.
///
/// # Safety
///
/// Each string is null or ends with a zero byte.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kendex_copilot_call(operation: *const c_char, arguments: *const c_char) -> *mut c_char {
    // SAFETY: the caller vouches for the strings, and the rest is absent.
    unsafe { kendex_copilot_call_with(operation, arguments, ptr::null(), ptr::null(), 0) }
}

/// Like `kendex_copilot_call`, for operations that take an object, bytes, or both.
///
/// A constructor fills `object`, and a method uses it. `object` may be null, and so may `bytes` if `length` is 0.
///
/// # Safety
///
/// Each string is null or ends with a zero byte, `object` is null or live, and `bytes` is null or has `length` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kendex_copilot_call_with(
    operation: *const c_char,
    arguments: *const c_char,
    object: *const KendexCopilotObject,
    bytes: *const u8,
    length: usize,
) -> *mut c_char {
    let call = || -> Result<String> {
        let bytes = match length {
            0 => &[],
            _ if bytes.is_null() => return Err(Error::invalid("`bytes` is null")),
            // SAFETY: it is not null, and the caller vouches for its length.
            _ => unsafe { slice::from_raw_parts(bytes, length) },
        };
        // SAFETY: the caller vouches for all three pointers.
        let (operation, arguments, object) =
            unsafe { (text(operation, "operation")?, text(arguments, "arguments")?, object.as_ref()) };
        Ok(bridge::call(operation, arguments, object.map(|object| &object.0), bytes, None))
    };
    // JSON text escapes every zero byte, so the default is never taken.
    CString::new(call().unwrap_or_else(bridge::failure)).unwrap_or_default().into_raw()
}

/// Frees an answer. Null is allowed.
///
/// # Safety
///
/// `answer` is null, or came from this library and was not freed before.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kendex_copilot_string_free(answer: *mut c_char) {
    if !answer.is_null() {
        // SAFETY: it came from `CString::into_raw`.
        drop(unsafe { CString::from_raw(answer) });
    }
}

/// An empty object for a constructor to fill. The caller frees it with `kendex_copilot_object_free`.
#[unsafe(no_mangle)]
pub extern "C" fn kendex_copilot_object_new() -> *mut KendexCopilotObject {
    Box::into_raw(Box::new(KendexCopilotObject(bridge::Object::default())))
}

/// Frees an object and what it holds. Null is allowed.
///
/// # Safety
///
/// `object` is null, or came from `kendex_copilot_object_new` and was not freed before. No call is using it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kendex_copilot_object_free(object: *mut KendexCopilotObject) {
    if !object.is_null() {
        // SAFETY: it came from `Box::into_raw`.
        drop(unsafe { Box::from_raw(object) });
    }
}

/// # Safety
///
/// `pointer` is null or ends with a zero byte.
unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    if pointer.is_null() {
        return Err(Error::invalid(format!("`{name}` is null")));
    }
    // SAFETY: it is not null, and the caller vouches for its end.
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|_| Error::invalid(format!("`{name}` is not UTF-8")))
}
