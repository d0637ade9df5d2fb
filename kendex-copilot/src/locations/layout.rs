//! Which files of a folder count, for each kind of folder.

use crate::limits::{DEFINITION_BYTES, FILE_BYTES};
use crate::rules::Rules;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Layout {
    /// No folder, but one file.
    File,
    /// Anything below the folder may be read or run.
    WholeFolder,
    /// The topmost folders that hold a `SKILL.md`, at any depth (cases/skills/nesting-any-depth).
    Bundles,
    /// One bundle, and nothing below it.
    SingleBundle,
    /// `*.md` at the top (cases/skills/commands).
    Commands,
    /// `*.md` at any depth (cases/agents/extension-md, cases/agents/nested-every-root).
    Agents,
    /// `*.md` at the top, dot files too (cases/plugins/agent-edges).
    PluginAgents,
    /// `*.instructions.md` at any depth, in any letter case (cases/instructions/suffix).
    Instructions,
    /// The same, but only in UTF-8 (cases/instructions/links-and-bytes-by-folder).
    PersonalInstructions,
    /// `*.instructions.md` in a folder of the repository's list, which may hold anything else too.
    ListedInstructions,
    /// The same, in a folder from a variable or the SDK.
    LooseInstructions,
    /// `*.md` at any depth (cases/instructions/claude-rules).
    Rules,
    /// `*.json` at any depth (cases/hooks/nested-folders).
    HookFiles,
}

pub(crate) const SKILL_FILE: &str = "SKILL.md";
/// The first of these that exists is an extension's program (cases/extensions/entry-files).
pub(crate) const EXTENSION_FILES: [&str; 3] = ["extension.mjs", "extension.cjs", "extension.js"];

const INSTRUCTION_SLIPS: [&str; 4] =
    [".instructions", ".instructions.markdown", ".instructions.mdc", ".instructions.txt"];

impl Layout {
    /// Whether a link out of bounds only hides a file from the CLI's list (tests/live/test_sessions.py).
    pub(crate) fn sends_what_lies_outside(self) -> bool {
        matches!(self, Self::Instructions | Self::Rules | Self::LooseInstructions)
    }

    pub(crate) fn accepts(self, name: &str) -> bool {
        match self {
            Self::File | Self::WholeFolder => true,
            Self::Bundles | Self::SingleBundle => name == SKILL_FILE,
            Self::Agents | Self::PluginAgents => name.ends_with(".md"),
            Self::Commands | Self::Rules => ends_in_any_case(name, ".md"),
            Self::Instructions | Self::PersonalInstructions | Self::ListedInstructions | Self::LooseInstructions => {
                ends_in_any_case(name, ".instructions.md")
            }
            Self::HookFiles => name.ends_with(".json"),
        }
    }

    /// Windows matches two more names in any letter case, but not an agent's `.md` (cases/windows/names-in-any-case).
    pub(crate) fn accepts_under(self, name: &str, rules: Rules) -> bool {
        match self {
            Self::Bundles | Self::SingleBundle if rules.is_windows => name.eq_ignore_ascii_case(SKILL_FILE),
            Self::HookFiles if rules.is_windows => ends_in_any_case(name, ".json"),
            _ => self.accepts(name),
        }
    }

    /// What to do about a file that is not accepted but seems meant to be.
    pub(crate) fn near_miss(self, name: &str, depth: usize) -> Option<&'static str> {
        let ends = |suffixes: &[&str]| suffixes.iter().any(|suffix| ends_in_any_case(name, suffix));
        match self {
            Self::Bundles if is_slip_for_skill_file(name) => Some("Name it exactly `SKILL.md`."),
            Self::Bundles if ends(&[if depth == 0 { ".md" } else { ".skill.md" }]) && !is_notes(name) => {
                Some("Move it to `NAME/SKILL.md`.")
            }
            Self::Agents | Self::PluginAgents
                if ends(&[".md", ".markdown", ".md.txt", ".agent", ".agent.yml", ".agent.yaml"])
                    || ends(&[".agent.json", ".agent.mdx", ".agent.txt"]) =>
            {
                Some("End its name with `.agent.md`, in lower case.")
            }
            Self::Instructions if name == "copilot-instructions.md" && depth == 0 => {
                Some("Move it up to `.github`, or end its name with `.instructions.md`.")
            }
            Self::Instructions | Self::PersonalInstructions
                if (ends(&[".md", ".mdc", ".md.txt"]) || ends(&INSTRUCTION_SLIPS)) && !is_notes(name) =>
            {
                Some("End its name with `.instructions.md`.")
            }
            Self::Rules if ends(&[".mdc", ".markdown"]) => Some("End its name with `.md`."),
            Self::HookFiles if ends(&[".json", ".jsonc", ".json5", ".json.txt", "hooks.yml", "hooks.yaml"]) => {
                Some("Write it as strict JSON, and end its name with `.json`, in lower case.")
            }
            _ => None,
        }
    }

    /// The name that a file should have here, if its suffix says that it is of this kind.
    pub(crate) fn renamed(self, name: &str) -> Option<String> {
        match self {
            Self::Agents => with_suffix(name, &[".agent.md", ".chatmode.md"], ".agent.md"),
            Self::Instructions | Self::PersonalInstructions => {
                with_suffix(name, &[".instructions.md", ".instruction.md"], ".instructions.md")
            }
            _ => None,
        }
    }

    /// Where a near miss belongs, from its folder, if it needs no other change.
    pub(crate) fn mended_name(self, name: &str, depth: usize) -> Option<String> {
        let bare = name.strip_suffix(".txt").unwrap_or(name);
        match self {
            Self::Bundles if is_slip_for_skill_file(name) || (depth > 0 && !ends_in_any_case(name, ".skill.md")) => {
                (depth > 0).then(|| SKILL_FILE.to_owned())
            }
            Self::Bundles => with_suffix(name, &[".skill.md", ".md"], &format!("/{SKILL_FILE}")),
            Self::Agents | Self::PluginAgents => with_suffix(
                bare,
                &[".agent.md", ".agent.markdown", ".agent.mdx", ".agent", ".md", ".markdown"],
                ".agent.md",
            ),
            Self::Instructions | Self::PersonalInstructions => {
                let suffixes = [".instructions.md", ".instruction.md", "-instructions.md", "_instructions.md"];
                with_suffix(bare, &[&suffixes[..], &INSTRUCTION_SLIPS, &[".md", ".mdc"]].concat(), ".instructions.md")
            }
            Self::Rules => with_suffix(name, &[".mdc", ".markdown"], ".md"),
            Self::HookFiles => with_suffix(bare, &[".json", ".jsonc", ".json5"], ".json"),
            _ => None,
        }
    }

    /// Whether the name of a near miss says that it is meant to load. Any other may be a draft, or switched off by its name.
    pub(crate) fn is_misspelt(self, name: &str) -> bool {
        let ends = |suffixes: &[&str]| suffixes.iter().any(|suffix| ends_in_any_case(name, suffix));
        match self {
            Self::Bundles => name.eq_ignore_ascii_case(SKILL_FILE),
            Self::Agents | Self::PluginAgents => ends(&[".agent.md", ".agent.markdown"]),
            Self::Instructions | Self::PersonalInstructions => ends(&[".instructions.md", ".instruction.md"]),
            _ => false,
        }
    }

    pub(crate) fn accepts_bundles(self) -> bool {
        matches!(self, Self::Bundles | Self::SingleBundle)
    }

    pub(crate) fn is_commands(self) -> bool {
        self == Self::Commands
    }

    pub(crate) fn is_recursive(self) -> bool {
        !self.is_commands() && !matches!(self, Self::PluginAgents | Self::SingleBundle)
    }

    pub(crate) fn enters_linked_folders(self) -> bool {
        matches!(
            self,
            Self::Bundles | Self::SingleBundle | Self::Commands | Self::Agents | Self::PluginAgents | Self::HookFiles
        )
    }

    /// Whether bytes that are not UTF-8 cost the file, rather than becoming U+FFFD.
    pub(crate) fn needs_utf8(self) -> bool {
        matches!(self, Self::Agents | Self::PluginAgents | Self::PersonalInstructions | Self::ListedInstructions)
    }

    pub(crate) fn size_limit(self) -> u64 {
        match self {
            Self::Bundles | Self::SingleBundle | Self::Commands | Self::Agents | Self::PluginAgents => DEFINITION_BYTES,
            _ => FILE_BYTES,
        }
    }
}

/// Whether a file of this name is for people, or is another kind's, wherever it lies.
pub(crate) fn is_notes(name: &str) -> bool {
    let starts = ["readme", "license", "changelog", "contributing", "agents.md", "claude.md"];
    starts.iter().any(|start| name.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start)))
}

fn is_slip_for_skill_file(name: &str) -> bool {
    let slips =
        ["skill.md", "skills.md", "skil.md", "skill.md.txt", "skill.md.md", "skill.markdown", "skill.mdx", "skill.txt"];
    slips.iter().any(|slip| slip.eq_ignore_ascii_case(name))
}

/// The name with `suffix` in place of the first of `old` that it ends in.
fn with_suffix(name: &str, old: &[&str], suffix: &str) -> Option<String> {
    let old = old.iter().find(|old| name.len() > old.len() && ends_in_any_case(name, old))?;
    Some(format!("{}{suffix}", &name[..name.len() - old.len()]))
}

fn ends_in_any_case(name: &str, suffix: &str) -> bool {
    let tail = name.len().checked_sub(suffix.len()).and_then(|start| name.get(start..));
    tail.is_some_and(|tail| tail.eq_ignore_ascii_case(suffix))
}
