use kendex_copilot::DiagnosticCode;
use kendex_copilot::render::{InstallFile, RenderOptions, Rendered, SkillDeclaration, SkillDelivery, render_skill};

use super::{codes, paths};

const TEXT: &str = "---\r\nname: lint # short\r\ndescription: Lints\r\n---\r\nRun it.\r\n";

fn skill(name: &str, others: &[&str]) -> SkillDeclaration {
    let others = others.iter().map(|path| InstallFile::new(*path, [0xff, 0]));
    SkillDeclaration::new(name, others.chain([InstallFile::new("SKILL.md", TEXT)]).collect::<Vec<_>>())
}

fn render(skill: &SkillDeclaration) -> Rendered {
    render_skill(skill, &RenderOptions::default())
}

#[test]
fn the_whole_folder_ships_byte_for_byte() {
    let mut skill = skill("lint", &["assets/logo.png"]);
    let rendered = render(&skill);
    assert_eq!(paths(&rendered), [".agents/skills/lint/SKILL.md", ".agents/skills/lint/assets/logo.png"]);
    assert_eq!((rendered.files[0].content.as_str(), rendered.files[1].to_bytes()), (TEXT, Some(vec![0xff, 0])));
    skill.delivery = SkillDelivery::Copy;
    assert_eq!(paths(&render(&skill))[0], ".github/skills/lint/SKILL.md");
}

#[test]
fn disabling_hides_nested_skills_too() {
    let mut skill = skill("lint", &["inner/SKILL.md"]);
    skill.enabled = false;
    let expected = [".agents/skills/lint/SKILL.md.disabled", ".agents/skills/lint/inner/SKILL.md.disabled"];
    assert_eq!(paths(&render(&skill)), expected);
}

#[test]
fn a_namespace_reaches_the_frontmatter_and_any_other_mismatch_warns() {
    assert_eq!(render(&skill("team/lint", &[])).files[0].content, TEXT.replace("lint # short", "\"team-lint\""));
    let other = render(&skill("other", &[]));
    assert_eq!((other.files[0].content.as_str(), codes(&other)), (TEXT, vec![DiagnosticCode::Approximated]));
}

#[test]
fn paths_that_could_escape_or_collide_are_refused() {
    for path in ["../x", "/etc/x", "a/../../x", "a\\..\\x", "c:x", ".git/config", "a/", "", ".. /x", "a\0"] {
        assert_eq!(codes(&render(&skill("lint", &[path]))), [DiagnosticCode::RejectedPath], "{path}");
    }
    for twins in [["skill.md", "b"], ["a", "a/b"]] {
        assert_eq!(codes(&render(&skill("lint", &twins))), [DiagnosticCode::Duplicate]);
    }
}

#[test]
fn a_skill_that_copilot_would_drop_is_refused() {
    let with = |files: &[InstallFile]| codes(&render(&SkillDeclaration::new("lint", files)));
    assert_eq!(with(&[]), [DiagnosticCode::MissingPath]);
    assert_eq!(with(&[InstallFile::new("SKILL.md", "No frontmatter")]), [DiagnosticCode::MissingFrontmatter]);
}
