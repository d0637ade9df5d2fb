//! Names the shared library, so that a program does not record the folder in which it was built or linked.

fn main() {
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux") => println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libkendex_copilot.so"),
        Ok("macos") => println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libkendex_copilot.dylib"),
        _ => {}
    }
}
