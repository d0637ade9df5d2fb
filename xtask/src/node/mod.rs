//! The npm package: one script, and its declarations by area.

mod declarations;
mod script;

use anyhow::Result;
use heck::ToLowerCamelCase;

pub(crate) use declarations::wire_type;

use crate::api::{Api, Operation, Role};
use crate::definition::Body;
use crate::{Files, NOTICE};

const RESERVED: &str = "arguments case catch class default delete eval export extends function import interface new \
                        package private protected public switch this throw var void with call extras";

pub(crate) fn generate(api: &Api) -> Result<Files> {
    let mut files = Files::new();
    let (mut parts, mut names) = (Vec::new(), vec!["KendexCopilotError".to_owned()]);
    let mut types = "export { KendexCopilotError, type Value } from \"./runtime\";\n".to_owned();
    for area in api.areas() {
        files.insert(format!("generated/{area}.d.ts").into(), declarations::module(api, area));
        types += &format!("export * from \"./generated/{area}\";\n");
        let (code, exports) = script::area(api, area)?;
        parts.extend(code);
        names.extend(exports);
    }
    // One file, since each costs a hook more than its code does.
    let (parts, names) = (parts.join("\n"), names.iter().map(|name| format!("  {name},\n")).collect::<String>());
    let script = format!(
        "\"use strict\";\n\nconst runtime = require(\"./runtime.js\");\n\n\
         const {{ KendexCopilotError }} = runtime;\n\n{parts}\nmodule.exports = {{\n{names}}};\n"
    );
    // For `import`, which would otherwise start Node's parser of such scripts. Bundlers take the script itself.
    let module = format!(
        "import {{ createRequire }} from \"node:module\";\n\n\
         const all = createRequire(import.meta.url)(\"./index.js\");\n\n\
         export default all;\nexport const {{\n{names}}} = all;\n"
    );
    files.extend([("index.js".into(), script), ("index.mjs".into(), module), ("index.d.ts".into(), types)]);
    Ok(files.into_iter().map(|(name, text)| (name, format!("// {NOTICE}\n{text}"))).collect())
}

/// One way to call an operation. One that touches the disk also has a promised form.
#[derive(Clone, Copy)]
struct Form<'a> {
    operation: &'a Operation,
    promised: bool,
}

impl Form<'_> {
    fn name(self) -> String {
        self.operation.name.to_lower_camel_case() + if self.promised { "Async" } else { "" }
    }

    fn is_constructor(self) -> bool {
        self.operation.is_new() && !self.promised
    }
}

fn forms(operations: Vec<&Operation>) -> Vec<Form<'_>> {
    let both = operations.into_iter().flat_map(|operation| [false, true].map(|promised| Form { operation, promised }));
    both.filter(|form| form.operation.touches_disk || !form.promised).collect()
}

/// The methods that results of this type carry. A word or an alias cannot carry any.
fn carried_methods<'a>(api: &'a Api, name: &str) -> Vec<Form<'a>> {
    let carries = api.results.contains(name) && matches!(api.types[name].body, Body::Record(_) | Body::Tagged(..));
    forms(api.operations_of(name))
        .into_iter()
        .filter(|form| carries && form.operation.role == Role::DataMethod)
        .collect()
}

fn identifier(name: &str) -> String {
    let name = name.to_lower_camel_case();
    if RESERVED.split_whitespace().any(|reserved| reserved == name) { name + "_" } else { name }
}

fn indent(text: &str) -> String {
    textwrap::indent(text, "  ")
}
