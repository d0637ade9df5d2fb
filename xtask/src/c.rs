//! The C header, and the list of operations that a C caller names in strings.

use std::path::Path;

use anyhow::Result;

use crate::api::{Api, Operation, Role};
use crate::node::wire_type;
use crate::{Files, NOTICE};

pub(crate) fn generate(api: &Api, root: &Path) -> Result<Files> {
    let rule = "One ownership rule: the library borrows what you pass for the length of the call, and whatever it\n \
                * returns is yours, to free with the function for its type. operations.txt lists the operations.";
    let config = cbindgen::Config {
        language: cbindgen::Language::C,
        header: Some(format!("/* {NOTICE}\n *\n * {rule} */")),
        include_guard: Some("KENDEX_COPILOT_H".to_owned()),
        no_includes: true,
        sys_includes: vec!["stddef.h".to_owned(), "stdint.h".to_owned()],
        cpp_compat: true,
        usize_is_size_t: true,
        ..Default::default()
    };
    let builder = cbindgen::Builder::new().with_config(config).with_src(root.join("kendex-copilot/src/capi.rs"));
    let mut header = Vec::new();
    builder.generate()?.write(&mut header);

    let lines: Vec<_> = api.operations.iter().map(|operation| describe(api, operation)).collect();
    let list = format!(
        "{NOTICE}\n\nEach operation of kendex_copilot_call, with the keys of its arguments and the type of its result.\n\
         bindings-node/generated/*.d.ts give the JSON shape of each type.\n\n{}",
        lines.concat()
    );
    Ok(Files::from([("kendex_copilot.h".into(), String::from_utf8(header)?), ("operations.txt".into(), list)]))
}

fn describe(api: &Api, operation: &Operation) -> String {
    let owner = operation.owner.as_deref().unwrap_or_default();
    let receiver = (operation.role == Role::DataMethod).then(|| format!("this: {owner}"));
    let parameters = operation
        .parameters
        .iter()
        .filter_map(|parameter| Some(format!("{}: {}", parameter.name, wire_type(api, parameter.shape.as_ref()?))));
    let options = operation.options.iter().map(|(name, options)| format!("{name}?: {options}"));
    let keys: Vec<_> = receiver.into_iter().chain(parameters).chain(options).collect();
    let object = if operation.role == Role::HandleMethod { " + object" } else { "" };
    let bytes = if operation.bytes().is_some() { " + bytes" } else { "" };
    let fills = if operation.role == Role::Constructor { "null, and fills the object with a " } else { "" };
    format!(
        "{} {{{}}}{object}{bytes} -> {fills}{}\n",
        operation.key(),
        keys.join(", "),
        wire_type(api, &operation.result)
    )
}
