//! The program that is recorded for a release stops compiling at each sort of break, and at no addition.

use std::fs;
use std::path::Path;
use std::process::Command;

use xtask::{Core, Files};

const ROOT: &str = "
pub mod area;
pub fn resolve(dir: &str, depth: u8) -> Option<u8> { None }";

const AREA: &str = "
#[derive(Debug, Clone)] #[non_exhaustive] pub struct Open { pub name: String, hidden: u8 }
#[derive(Debug)] pub struct Closed { pub line: u8 }
#[derive(Debug)] #[non_exhaustive] pub enum Mode { Prompt, Deny { reason: String } }
#[derive(Debug)] pub enum Fixed { Only }
impl Open { pub fn ask(&self, about: &str) -> bool { true } }
impl From<u8> for Closed { fn from(line: u8) -> Self { todo!() } }
pub trait Disk { fn read(&self); }";

/// Whether the recorded program compiles after `old` is replaced by `new` in the library.
fn compiles_after(old: &str, new: &str) -> bool {
    let released = [("lib.rs", ROOT), ("area.rs", AREA)];
    assert!(released.iter().any(|(_, text)| text.contains(old)), "`{old}` is not in the library");
    let files = Files::from_iter(released.iter().map(|(name, text)| (name.into(), text.to_string())));
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("caller.rs"), Core::parse(&files).unwrap().caller().unwrap()).unwrap();
    for (name, text) in released {
        fs::write(folder.path().join(name), text.replace(old, new)).unwrap();
    }
    assert!(compiles(folder.path(), &["lib.rs", "--crate-name=kendex_copilot"]), "`{new}` breaks the library itself");
    compiles(folder.path(), &["caller.rs", "--extern=kendex_copilot=libkendex_copilot.rmeta"])
}

fn compiles(folder: &Path, arguments: &[&str]) -> bool {
    let mut rustc = Command::new("rustc");
    rustc.current_dir(folder).args(["--edition=2024", "--crate-type=lib", "--emit=metadata"]).args(arguments);
    rustc.output().unwrap().status.success()
}

#[test]
fn each_sort_of_break_is_caught() {
    for (old, new) in [
        ("fn resolve", "fn resolve_all"),
        ("pub mod area", "mod area"),
        ("depth: u8", "depth: u8, more: bool"),
        ("depth: u8", "depth: u16"),
        ("Option<u8>", "Option<u16>"),
        ("pub fn ask", "fn ask"),
        ("ask(&self", "ask(&mut self"),
        ("pub name", "pub title"),
        ("name: String", "name: Box<String>"),
        ("hidden: u8", "hidden: std::rc::Rc<u8>"),
        ("Debug, Clone", "Debug"),
        ("pub line: u8", "pub line: u8, pub column: u8"),
        ("Prompt, ", ""),
        ("reason: String", "reason: String, rule: String"),
        ("Only", "Only, Other"),
        ("impl From<u8> for Closed { fn from(line: u8)", "impl From<i8> for Closed { fn from(line: i8)"),
        ("fn read(&self);", "fn read(&self); fn write(&self);"),
    ] {
        assert!(!compiles_after(old, new), "`{old}` to `{new}` passed");
    }
}

#[test]
fn additions_pass() {
    for (old, new) in [
        ("pub mod area;", "pub mod area; pub fn check() {}"),
        ("dir: &str", "folder: impl AsRef<str>"),
        ("hidden: u8", "pub added: bool"),
        ("Prompt, ", "Prompt, Sdk, "),
        ("fn read(&self);", "fn read(&self); fn write(&self) {}"),
    ] {
        assert!(compiles_after(old, new), "`{old}` to `{new}` was refused");
    }
}
