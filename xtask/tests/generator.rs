//! What the generator makes of small cores, and what it refuses.

use std::path::Path;

use xtask::{Core, Files};

const SERDE: &str = "#[derive(Serialize, Deserialize)]";

fn core(source: &str, table: &str) -> Core {
    Core::parse(&Files::from([
        ("error.rs".into(), format!("{SERDE} pub enum ErrorCode {{ Io }}")),
        ("area.rs".into(), source.replace("SERDE", SERDE)),
        ("bridge/operations/area.rs".into(), table.to_owned()),
    ]))
    .unwrap()
}

fn with_options(source: &str) -> anyhow::Result<Files> {
    let source = format!("/// Runs.\npub fn run() {{}}\n{source}");
    core(&source, "operations! { fn run(; options: Thing) = (); }").generate(Path::new(""))
}

fn assert_refused(generate: impl Fn(&str) -> anyhow::Result<Files>, input: &str, cause: &str) {
    let message = format!("{:#}", generate(input).unwrap_err());
    assert!(message.contains(cause), "{input}: {message}");
}

#[test]
fn only_constant_defaults_are_copied() {
    let files = with_options(
        "SERDE #[serde(default)] pub struct Thing { pub home: Option<PathBuf>, pub strict: bool, pub name: Option<String> }
         impl Default for Thing { fn default() -> Self { Self { home: env::home_dir(), strict: true, name: None } } }",
    );
    let python = &files.unwrap()[Path::new("bindings-python/python/kendex_copilot/_generated/area.py")];
    for field in ["home: StrPath | None = DEFAULT\n", "strict: bool = True\n", "name: str | None = None\n"] {
        assert!(python.contains(field), "{python}");
    }
}

#[test]
fn unknown_shapes_are_refused_by_name() {
    for (source, cause) in [
        ("SERDE pub struct Thing { pub pair: (u8, u8) }", "in the field `pair`"),
        ("SERDE pub struct Thing { pub wait: Duration }", "`Duration` is neither"),
        ("SERDE pub struct Thing { #[serde(flatten)] pub rest: Map }", "`#[serde(flatten)]`"),
        ("SERDE #[serde(untagged)] pub enum Thing { One }", "`#[serde(untagged)]`"),
        ("SERDE pub enum Thing { One { count: u8 } }", "an enum with data needs"),
        ("SERDE #[serde(tag = \"kind\")] pub enum Thing { One(String) }", "must wrap one struct"),
        ("SERDE #[serde(rename_all = \"UPPERCASE\")] pub struct Thing { pub a: u8 }", "the case `UPPERCASE`"),
        ("pub struct Thing { pub a: u8 }", "derives no serde trait"),
    ] {
        assert_refused(with_options, source, cause);
    }
}

#[test]
fn a_public_function_missing_from_the_table_is_found() {
    let core = core(
        "pub fn bound() {} pub fn exempt() {} pub fn forgotten() {} pub(crate) fn inner() {}
         SERDE pub struct Data; impl Data { pub fn new() {} pub fn ask(&self) {} }
         pub struct Stateful; impl Stateful { pub fn new() {} }",
        "operations! { fn bound() = (); } rust_only! { exempt }",
    );
    assert_eq!(core.unbound_operations(), ["Data::ask", "Stateful::new", "forgotten"]);
}

#[test]
fn a_public_type_of_a_dependency_is_found() {
    for (source, count) in [
        ("pub fn read() -> camino::Utf8PathBuf {}", 1),
        ("use camino::Utf8PathBuf as P; pub struct A { pub path: Vec<P> }", 1),
        ("pub struct A; impl From<camino::Utf8PathBuf> for A {}", 1),
        ("pub use camino::Utf8PathBuf;", 1),
        ("mod a { pub(crate) use camino::Utf8Path; } use crate::Utf8Path; pub fn read(path: &Utf8Path) {}", 1),
        ("use camino::Utf8PathBuf; pub struct A { path: Utf8PathBuf } pub fn read() { Utf8PathBuf::new(); }", 0),
    ] {
        assert_eq!(core(source, "").exposed_types(&["camino"]).len(), count, "{source}");
    }
}

#[test]
fn only_the_result_or_one_parameter_may_be_kept() {
    let source = "SERDE pub struct Data {} impl Data { /// Asks.\n pub fn ask(&self) {} }";
    let generate = |signature: &str| {
        core(source, &format!("operations! {{ fn Data::ask{signature} = (); }}")).generate(Path::new(""))
    };
    generate("(this: Kept<Data>)").unwrap();
    generate("(this: Data, other: Kept<Data>)").unwrap();
    for signature in ["(this: Kept<Data>) -> Kept<Data>", "(this: Kept<Data>, other: Kept<Data>)"] {
        assert_refused(generate, signature, "may be `Kept`");
    }
}
