use super::files::check_files;
use super::output::{Warnings, heed, switched};
use super::{InstallFile, RenderOptions, Rendered, SkillDeclaration, SkillDelivery};
use crate::diagnostic::quoted;
use crate::locations::SKILL_FILE;
use crate::model::parse_skill;
use crate::scope::kebab_name;
use crate::syntax::frontmatter::Frontmatter;
use crate::{Diagnostic, DiagnosticCode, Value};

/// Renders a skill's whole folder, byte for byte. Only a skill with a namespace has its `name` rewritten.
pub fn render_skill(skill: &SkillDeclaration, options: &RenderOptions) -> Rendered {
    let is_shared = skill.delivery == SkillDelivery::Shared;
    let scope = options.scope;
    render_skill_to(skill, if is_shared { scope.shared_skills_folder() } else { scope.own_skills_folder() })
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

fn main_file(
    file: &InstallFile,
    declared: &str,
    name: &str,
    warnings: &mut Warnings,
) -> Result<InstallFile, Diagnostic> {
    let text = file.lossy_text();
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
