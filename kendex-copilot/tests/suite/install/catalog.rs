//! What a kendex catalog says of its own items, and what a manifest adds.

use kendex_copilot::DiagnosticCode;
use kendex_copilot::install::{DeclarationFormat, read_declarations};
use kendex_copilot::render::Declarations;

use super::machine::*;

const AGENT: &str = "---\nname: r\ndescription: d\nrole: reviewer\ntools: Read, Bash, Grep\n---\nBody\n";

fn skill(name: &str, more: &str) -> String {
    format!("---\nname: {name}\ndescription: d\n{more}---\nBody\n")
}

fn lay(manifest: &str, files: &[(&str, &str)]) -> Machine {
    let machine = Machine::project();
    machine.write("kendex.toml", format!("schema = 5\n[sources.c]\npath = 'cat'\n{manifest}"));
    files.iter().for_each(|(path, text)| machine.write(path, text));
    machine
}

fn read(machine: &Machine) -> Declarations {
    read_declarations(machine.path("kendex.toml"), DeclarationFormat::Kendex).unwrap()
}

fn skill_names(all: &Declarations) -> Vec<&str> {
    all.skills.iter().map(|skill| skill.name.as_str()).collect()
}

#[test]
fn a_catalog_gives_its_agents_skills_and_denials_and_the_manifest_has_the_last_word() {
    let own = "[agent-skills]\nr = ['s']\n[role-skills]\nreviewer = ['t', 's']\n\
        [agent-frontmatter.copilot.r]\nmodel = 'top'\ndeny-tools = ['Bash']\n";
    let files = [("cat/kendex.toml", own), ("cat/agents/r.md", AGENT)];
    let agent = read(&lay("[agents.r]\nsource = 'c'\n", &files)).agents.remove(0);
    assert_eq!(
        (agent.skills.join(" "), agent.deny_tools.join(" "), agent.model.unwrap()),
        ("s t".into(), "Bash".into(), "top".into())
    );

    let manifest = "[agents.r]\nsource = 'c'\n[agent-skills]\nr = []\n\
        [agent-frontmatter.copilot.r]\nmodel = 'fast'\ndeny-tools = ['Grep']\n";
    let agent = read(&lay(manifest, &files)).agents.remove(0);
    assert_eq!(
        (agent.skills.len(), agent.deny_tools.join(" "), agent.model.unwrap()),
        (0, "Bash Grep".into(), "fast".into())
    );
}

#[test]
fn a_catalog_whose_own_file_is_broken_offers_nothing() {
    let all = read(&lay("[agents.r]\nsource = 'c'\n", &[("cat/kendex.toml", "[agent-"), ("cat/agents/r.md", AGENT)]));
    assert_eq!((all.agents.len(), all.unusable[0].cause.as_ref().unwrap().code), (0, DiagnosticCode::InvalidToml));
}

#[test]
fn items_are_found_in_the_folders_that_the_catalog_names_but_not_outside_it() {
    let manifest =
        "[agents.r]\nsource = 'c'\n[skills]\na.source = 'c'\nb.source = 'c'\nout.source = 'c'\nmine.source = 'local'\n";
    let files = [
        ("cat/kendex.toml", "[catalog]\nagents = ['team']\nskills = ['more', '..']\n"),
        ("cat/team/r.md", AGENT),
        ("cat/more/a/SKILL.md", &skill("a", "")),
        ("cat/.claude/skills/b/SKILL.md", &skill("b", "")),
        ("out/SKILL.md", &skill("out", "")),
        (".kendex-local/skills/mine/SKILL.md", &skill("mine", "")),
    ];
    let all = read(&lay(manifest, &files));
    assert_eq!((all.agents.len(), skill_names(&all), &all.unusable[0].name[..]), (1, vec!["a", "b", "mine"], "out"));
}

#[test]
fn instructions_for_all_come_before_an_items_own() {
    let manifest = "[agents.r]\nsource = 'c'\n[skills.s]\nsource = 'c'\n[skill-instructions]\ns = 'Ours.'\n\
        [agent-launch-instructions]\nr = 'Two.'\nall = 'One.'\n[agent-additional-instructions]\n'*' = 'Last.'\n";
    let all = read(&lay(manifest, &[("cat/agents/r.md", AGENT), ("cat/skills/s/SKILL.md", &skill("s", ""))]));
    assert_eq!(all.agents[0].body, "One.\n\nTwo.\n\nBody\n\nLast.\n");
    assert!(all.skills[0].files[0].content.ends_with("d\n---\n\n## Project Instructions\n\nOurs.\n\nBody\n"));
}

#[test]
fn bundles_and_dependencies_bring_their_items_once_unless_suppressed() {
    let manifest =
        "[bundles.set]\nsource = 'c'\n[suppressed]\nskill = ['unwanted']\n[optional-dependencies]\na = ['chosen']\n";
    let files = [
        ("cat/kendex.toml", "[bundles.set]\nagents = ['r']\nmembers = ['skill/a', 'skill/unwanted']\n"),
        ("cat/agents/r.md", AGENT),
        ("cat/skills/a/SKILL.md", &skill("a", "dependencies:\n  required: [b]\n  optional: [chosen, other]\n")),
        ("cat/skills/b/SKILL.md", &skill("b", "dependencies:\n  required: [a]\n")),
        ("cat/skills/chosen/SKILL.md", &skill("chosen", "")),
    ];
    let machine = lay(manifest, &files);
    let all = read(&machine);
    assert_eq!((all.agents.len(), skill_names(&all), all.unusable.len()), (1, vec!["a", "b", "chosen"], 0));

    machine.write("cat/kendex.toml", "");
    assert!(read_declarations(machine.path("kendex.toml"), DeclarationFormat::Kendex).is_err());
}

#[test]
fn a_hook_gets_the_payload_that_its_code_reads() {
    let is_adapted = |event: &str, matcher: &str, code: &str| {
        let script = format!("# ---\n# event: {event}\n# matcher: {matcher}\n# ---\n{code}\n");
        read(&lay("[hooks.h]\nsource = 'c'\n", &[("cat/hooks/h.sh", &script)])).hooks[0].registrations[0]
            .claude
            .is_some()
    };
    assert!(is_adapted("PreToolUse", "Bash", "jq .tool_input.command"));
    assert!(is_adapted("PreToolUse", "^Bas", "exit 2") && is_adapted("Stop", "", "exit 2"));
    assert!(!is_adapted("PreToolUse", "Bash", "exit 2"));
    assert!(!is_adapted("PostToolUse", "Bash", "jq '.tool_input // .toolArgs'"));

    let custom = "[[custom-hooks]]\nevent = 'PreToolUse'\ncommand = 'python3 check.py'\n";
    let adapts = |code| read(&lay(custom, &[("check.py", code)])).hooks[0].registrations[0].claude.is_some();
    assert!(adapts("call['tool_input']") && !adapts("call['toolArgs']"));
}

#[test]
fn a_server_that_its_catalog_switches_off_stays_off() {
    let all = read(&lay("[mcp-servers.db]\nsource = 'c'\n", &[("cat/mcp/db.toml", "command = 'x'\ndisabled = true")]));
    assert!(!all.mcp_servers[0].enabled);
}

#[cfg(unix)]
#[test]
fn a_private_file_is_left_out_of_a_skill_with_a_warning() {
    use std::os::unix::fs::PermissionsExt;

    use kendex_copilot::Severity;
    let files = ["SKILL.md", ".env", ".env.example", "notes.txt"].map(|name| format!("cat/skills/s/{name}"));
    let text = skill("s", "");
    let machine = lay("[skills.s]\nsource = 'c'\n", &files.each_ref().map(|path| (path.as_str(), text.as_str())));
    let set_mode =
        |path: &String, mode| std::fs::set_permissions(machine.path(path), PermissionsExt::from_mode(mode)).unwrap();
    let shipped = || {
        let all = read(&machine);
        let warnings = all.diagnostics.iter().filter(|found| found.severity == Severity::Warning).count();
        (Vec::from_iter(all.skills[0].files.iter().map(|file| file.path.clone())).join(" "), warnings)
    };
    files.iter().for_each(|path| set_mode(path, 0o644));
    set_mode(&files[3], 0o600);
    assert_eq!(shipped(), (".env.example SKILL.md".into(), 2));
    files.iter().for_each(|path| set_mode(path, 0o600));
    assert_eq!(shipped(), (".env.example SKILL.md notes.txt".into(), 1), "a strict umask hides nothing");
}
