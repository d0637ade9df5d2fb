use std::collections::HashSet;

use super::output::{Warnings, heed, switched};
use super::{
    InstallFile, RenderOptions, Rendered, SHARED_SKILLS, SkillDeclaration, SkillDelivery, is_plain_path, kebab_name,
};
use crate::diagnostic::quoted;
use crate::locations::SKILL_FILE;
use crate::model::parse_skill;
use crate::syntax::frontmatter::Frontmatter;
use crate::{Diagnostic, DiagnosticCode, Value, limits};

/// Renders a skill's whole folder, byte for byte. Only a skill with a namespace has its `name` rewritten.
pub fn render_skill(skill: &SkillDeclaration, options: &RenderOptions) -> Rendered {
    let is_shared = skill.delivery == SkillDelivery::Shared;
    render_skill_to(skill, if is_shared { SHARED_SKILLS } else { options.scope.own_skills_folder() })
}

pub(crate) fn render_skill_to(skill: &SkillDeclaration, folder: &str) -> Rendered {
    Rendered::by(|warnings| {
        let name = kebab_name(&skill.name)?;
        let place = |path: &str| {
            // A nested SKILL.md would load as soon as the one above it is gone (cases/skills/nesting-any-depth).
            switched(format!("{folder}/{name}/{path}"), skill.enabled || path.rsplit('/').next() != Some(SKILL_FILE))
        };
        check_files(&skill.files, place)?;
        let missing =
            || Diagnostic::error(DiagnosticCode::MissingPath, format!("the skill `{name}` has no {SKILL_FILE}"));
        let main = skill.files.iter().find(|file| file.path == SKILL_FILE).ok_or_else(missing)?;
        let main = main_file(main, &skill.name, &name, warnings)?;
        let files = [main].into_iter().chain(skill.files.iter().filter(|file| file.path != SKILL_FILE).cloned());
        Ok(files.map(|file| InstallFile { path: place(&file.path), ..file }).collect())
    })
}

/// The name under which Copilot knows a declared skill.
pub(super) fn skill_name(declared: &str) -> String {
    kebab_name(declared).ok().filter(|_| declared.contains('/')).unwrap_or_else(|| declared.into())
}

fn check_files(files: &[InstallFile], place: impl Fn(&str) -> String) -> Result<(), Diagnostic> {
    let fault =
        |code, path: &str, what: &str| Err(Diagnostic::error(code, format!("the file {} {what}", quoted(path))));
    // In lower case, since the install may be checked out where case does not count.
    let mut places = HashSet::new();
    for file in files {
        if !is_plain_path(&place(&file.path)) {
            return fault(DiagnosticCode::RejectedPath, &file.path, "has no path that is safe on every platform");
        }
        if !places.insert(place(&file.path).to_lowercase()) {
            return fault(DiagnosticCode::Duplicate, &file.path, "occurs twice, letter case aside");
        }
        match file.to_bytes().map(|bytes| bytes.len() as u64) {
            None => return fault(DiagnosticCode::InvalidEncoding, &file.path, "is not base64"),
            Some(size) if size > limits::FILE_BYTES => {
                return fault(
                    DiagnosticCode::LimitExceeded,
                    &file.path,
                    &format!("is over {} bytes", limits::FILE_BYTES),
                );
            }
            Some(_) => {}
        }
    }
    let mut folders = places.iter().flat_map(|place| place.match_indices('/').map(|(at, _)| &place[..at]));
    let both = folders.find(|folder| places.contains(*folder));
    both.map_or(Ok(()), |path| fault(DiagnosticCode::Duplicate, path, "is also a folder"))
}

fn main_file(
    file: &InstallFile,
    declared: &str,
    name: &str,
    warnings: &mut Warnings,
) -> Result<InstallFile, Diagnostic> {
    let bytes = file.to_bytes().unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let parsed = parse_skill(&text);
    heed(parsed.diagnostics, warnings)?;
    let Some(own_name) = parsed.value.and_then(|skill| skill.name).filter(|own| own != name) else {
        return Ok(file.clone());
    };
    if let Some(renamed) = renamed(&text, name).filter(|_| declared.contains('/')) {
        return Ok(InstallFile::new(SKILL_FILE, renamed));
    }
    let message = format!("Copilot calls the skill `{name}` {}, after its frontmatter", quoted(&own_name));
    warnings.push(Diagnostic::warning(DiagnosticCode::Approximated, message).with_fix("Make the two names agree."));
    Ok(file.clone())
}

/// The text with a new `name`, if that has a line to itself.
fn renamed(text: &str, name: &str) -> Option<String> {
    let start = Frontmatter::find(text).ok()?.parse().ok()?.member("name")?.key_range.start;
    let end = start + text.get(start..)?.find(['\r', '\n'])?;
    let renamed = format!("{}name: {}{}", &text[..start], Value::from(name), &text[end..]);
    (parse_skill(&renamed).value?.name? == name).then_some(renamed)
}
