//! The Python package: one module per area, and the flat `__init__`.

mod class;
mod function;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::api::{Api, public_name};
use crate::doc::Doc;
use crate::shape::Shape;
use crate::{Files, NOTICE};

const KEYWORDS: &str = "and as assert async await break class continue def del elif else except finally for from \
                        global if import in is lambda nonlocal not or pass raise return try while with yield";

/// Writes one module, and notes what it imports and exports on the way.
struct Module<'a> {
    api: &'a Api,
    area: &'a str,
    imports: RefCell<BTreeMap<String, BTreeSet<String>>>,
    exports: RefCell<BTreeSet<String>>,
}

pub(crate) fn generate(api: &Api) -> Files {
    let module = |area| Module { api, area, imports: RefCell::default(), exports: RefCell::default() };
    let modules: BTreeMap<_, _> = api.areas().into_iter().map(|area| (identifier(area), module(area))).collect();
    let bodies: Vec<_> = modules.values().map(Module::body).collect();

    let mut files = Files::from([("_generated/__init__.py".into(), format!("# {NOTICE}\n"))]);
    let mut exports = BTreeMap::from([
        ("._codec".to_owned(), ["DEFAULT", "StrPath", "Value", "to_json"].map(String::from).into()),
        ("._runtime".to_owned(), BTreeSet::from(["KendexCopilotError".to_owned()])),
    ]);
    for ((name, module), body) in modules.iter().zip(bodies) {
        let mut imports: Vec<_> = module.imports.borrow().clone().into_iter().collect();
        imports.sort_by_key(|(from, _)| from.starts_with('.'));
        let imports = import_lines(imports);
        let text = format!("# {NOTICE}\n\nfrom __future__ import annotations\n\n{imports}\n\n{body}");
        files.insert(format!("_generated/{name}.py").into(), text);
        exports.insert(format!("._generated.{name}"), module.exports.take());
    }
    files.insert("__init__.py".into(), package(exports));
    files
}

/// Each module loads at first use, since a hook pays for its imports at every call.
fn package(exports: BTreeMap<String, BTreeSet<String>>) -> String {
    let reexport = |(from, names): (&String, &BTreeSet<String>)| {
        (from.clone(), names.iter().map(|name| format!("{name} as {name}")).collect())
    };
    let entry = |(from, names): (&String, &BTreeSet<String>)| {
        bracketed(&format!("{from:?}: ["), &Vec::from_iter(names.iter().map(|name| format!("{name:?}"))), "]", 9)
    };
    let imports = indent(&import_lines(exports.iter().map(reexport)));
    let table = indent(&bracketed("_EXPORTS = {", &Vec::from_iter(exports.iter().map(entry)), "}", 4));
    format!(
        r#"# {NOTICE}
"""What the GitHub Copilot CLI loads and why, safe installs, hook guards and headless runs."""

TYPE_CHECKING = False  # Type checkers go by the name, and the program starts sooner without `typing`.

if TYPE_CHECKING:
{imports}
    __version__: str
else:
    from ._lazy import lazy_exports

{table}
    __all__, __getattr__, __dir__ = lazy_exports(globals(), _EXPORTS)
"#
    )
}

fn import_lines(imports: impl IntoIterator<Item = (String, BTreeSet<String>)>) -> String {
    let line = |(from, names): (String, BTreeSet<String>)| {
        let names = Vec::from_iter(names);
        if from.is_empty() {
            return format!("import {}\n", names.join(", "));
        }
        let short = format!("from {from} import {}\n", names.join(", "));
        if short.len() <= 121 { short } else { bracketed(&format!("from {from} import ("), &names, ")", 0) + "\n" }
    };
    imports.into_iter().map(line).collect()
}

impl Module<'_> {
    fn body(&self) -> String {
        let functions = self.api.functions_in(self.area).into_iter().map(|operation| self.function(operation, None));
        self.definitions().into_iter().chain(functions).collect::<Vec<_>>().join("\n\n")
    }

    /// Imports `name`, which may be `original as alias`, and gives the name to use.
    fn import(&self, from: &str, name: &str) -> String {
        self.imports.borrow_mut().entry(from.to_owned()).or_default().insert(name.to_owned());
        name.rsplit(' ').next().unwrap_or(name).to_owned()
    }

    fn export(&self, name: &str) -> String {
        self.exports.borrow_mut().insert(name.to_owned());
        name.to_owned()
    }

    /// A type of another area is reached through the package, so that its module loads only if it is needed.
    fn named(&self, name: &str) -> String {
        let area = &self.api.types[name].area;
        if area == self.area {
            public_name(name).to_owned()
        } else {
            format!("{}.{}", self.import("", "kendex_copilot as _copilot"), public_name(name))
        }
    }

    /// A `wide` hint takes whatever converts, and suits a value that only goes in.
    fn hint(&self, shape: &Shape, wide: bool) -> String {
        let container = |narrow: &str, any| if wide { self.import("collections.abc", any) } else { narrow.to_owned() };
        match shape {
            Shape::Unit => "None".to_owned(),
            Shape::Bool => "bool".to_owned(),
            Shape::Integer => "int".to_owned(),
            Shape::Float => "float".to_owned(),
            Shape::Text => "str".to_owned(),
            Shape::ByteList => "bytes".to_owned(),
            Shape::Parameter => "T".to_owned(),
            Shape::Path if wide => self.import(".._codec", "StrPath"),
            Shape::Path => self.import("pathlib", "Path"),
            Shape::Value => self.import(".._codec", "Value"),
            Shape::Optional(inner) if **inner == Shape::Value => self.hint(inner, wide),
            Shape::Optional(inner) => format!("{} | None", self.hint(inner, wide)),
            Shape::List(item) => format!("{}[{}]", container("list", "Sequence"), self.hint(item, wide)),
            Shape::Map(key, member) if wide && **key == Shape::Path => {
                // A mapping's key type is invariant, so each one needs naming.
                let keys = ["str".to_owned(), self.hint(key, false), self.hint(key, true)];
                keys.map(|key| format!("{}[{key}, {}]", container("", "Mapping"), self.hint(member, true))).join(" | ")
            }
            Shape::Map(key, member) => {
                format!("{}[{}, {}]", container("dict", "Mapping"), self.hint(key, wide), self.hint(member, wide))
            }
            Shape::Named(name, None) => self.named(name),
            Shape::Named(name, Some(argument)) => format!("{}[{}]", self.named(name), self.hint(argument, wide)),
        }
    }
}

fn identifier(name: &str) -> String {
    if KEYWORDS.split_whitespace().any(|keyword| keyword == name) { format!("{name}_") } else { name.to_owned() }
}

/// A list on one line if it fits after `margin` spaces, else an item per line.
fn bracketed(open: &str, items: &[String], close: &str, margin: usize) -> String {
    let line = format!("{open}{}{close}", items.join(", "));
    if margin + line.len() <= 120 && !line.contains('\n') {
        return line;
    }
    format!("{open}\n{}{close}", indent(&items.iter().map(|item| format!("{item},\n")).collect::<String>()))
}

fn indent(text: &str) -> String {
    textwrap::indent(text, "    ")
}

fn docstring(doc: &Doc) -> String {
    let lines = Doc(doc.0.replace('\\', "\\\\").replace("\"\"\"", "\\\"\\\"\\\"")).lines(106);
    match &lines[..] {
        [line] if line.is_empty() => String::new(),
        [line] if !line.ends_with('"') => format!("\"\"\"{line}\"\"\"\n"),
        _ => format!("\"\"\"{}\n\"\"\"\n", lines.join("\n")),
    }
}

/// `doc`, followed by a list of names and what they mean.
fn with_list<'a>(doc: &Doc, items: impl IntoIterator<Item = (String, &'a Doc)>) -> Doc {
    let items = items.into_iter().map(|(name, doc)| format!("\n- `{name}`: {}", doc.0.replace('\n', " ")));
    Doc(format!("{}\n{}", doc.0, items.collect::<String>()).trim().to_owned())
}
