//! A catalog's skill: its whole folder, the skills that it needs, and the text that a manifest adds.

use std::path::Path;

use super::catalog::Catalog;
use crate::diagnostic::quoted;
use crate::import::folder::Shipper;
use crate::import::table::{Read, Table};
use crate::import::{Importer, agent};
use crate::locations::SKILL_FILE;
use crate::render::{DeclarationKind, SkillDeclaration};
use crate::syntax::frontmatter::Frontmatter;
use crate::{Diagnostic, DiagnosticCode};

pub(super) fn read(importer: &mut Importer, catalog: &Catalog, name: &str) -> Read<SkillDeclaration> {
    let main = catalog.find("skills", &format!("{name}/{SKILL_FILE}"))?;
    let files = Shipper::new(&catalog.folder, &main).folder(importer, main.parent().unwrap_or(&main), "")?;
    importer.note_source(DeclarationKind::Skill, name, &main);
    Ok(SkillDeclaration::new(name, files))
}

/// The skills that the frontmatter's `dependencies` requires, and those of its optional ones that are `chosen`.
pub(super) fn dependencies(
    importer: &mut Importer,
    catalog: &Catalog,
    skill: &SkillDeclaration,
    chosen: &[String],
) -> Read<Vec<String>> {
    let path = catalog.find("skills", &format!("{}/{SKILL_FILE}", skill.name))?;
    let Needs { mut required, optional } = needs(importer, skill, &path)?;
    for name in chosen {
        if optional.contains(name) {
            required.push(name.clone());
        } else if !required.contains(name) {
            let message = format!("the skill has no optional dependency {}, so that is not installed", quoted(name));
            importer.warn([Diagnostic::warning(DiagnosticCode::UnknownName, message).in_file(&path)]);
        }
    }
    Ok(required)
}

#[derive(Default)]
struct Needs {
    required: Vec<String>,
    optional: Vec<String>,
}

fn needs(importer: &mut Importer, skill: &SkillDeclaration, path: &Path) -> Read<Needs> {
    let main = skill.files.iter().find(|file| file.path == SKILL_FILE && file.content.contains("dependencies:"));
    // A skill whose frontmatter is broken is refused when it is rendered.
    let Some(Ok((keys, _))) = main.map(|main| agent::frontmatter(importer, path, &main.content)) else {
        return Ok(Needs::default());
    };
    // Other tools list packages under this key, as a text or a list.
    let Ok(declared) = Table::new(&keys, path).and_then(|keys| keys.table("dependencies")) else {
        return Ok(Needs::default());
    };
    let names = |key| declared.names(key).map(Option::unwrap_or_default);
    Ok(Needs { required: names("required")?, optional: names("optional")? })
}

/// Puts a manifest's text at the top of the skill's body.
pub(super) fn add_instructions(skill: &mut SkillDeclaration, text: &str) {
    let Some(main) = skill.files.iter_mut().find(|file| file.path == SKILL_FILE) else { return };
    let Ok(Frontmatter { body, .. }) = Frontmatter::find(&main.content) else { return };
    let head = main.content[..main.content.len() - body.len()].trim_end();
    let body = body.trim_start_matches(['\r', '\n']);
    main.content = format!("{head}\n\n## Project Instructions\n\n{text}\n\n{body}");
}
