//! Which instructions are sent, in the order of the prompt.

pub(super) mod below;
mod carried;
mod files;
mod imports;
mod list;
mod nested;

use std::path::Path;

use super::reader::Reader;
use super::source::Source;
use super::{Context, Origin, ResolvedInstruction, Roots, Status};
use crate::locations::{Layout, REPOSITORY_INSTRUCTIONS, USER_SCOPED_INSTRUCTIONS};
use crate::{DiagnosticCode, Reason};
use files::{AGENT_FILES, NESTED_FILES, scoped_folders};
pub(super) use list::Instructions;
use list::List;

pub(super) fn resolve(context: &Context<'_>, reader: &mut Reader<'_>) -> Instructions {
    let roots = &context.places.roots;
    let folders = Folders::of(roots);
    let mut list = List::new(context.rules, &roots.root);

    // cases/instructions/roots, cases/instructions/several-middle-folders
    if let Some(config_folder) = &roots.config_folder {
        list.add_personal_file(reader, config_folder);
    }
    for files in [&[REPOSITORY_INSTRUCTIONS][..], &AGENT_FILES] {
        for folder in &folders.ends {
            list.add_single_files(reader, folder, files);
        }
    }
    for folder in &folders.between {
        list.add_single_files(reader, folder, &NESTED_FILES);
    }
    for source in scoped_sources(context, reader, &folders) {
        list.add_folder(reader, &source);
    }
    add_unread(reader, &folders, &mut list);
    for folder in folders_of_variable(context).iter().filter(|folder| !folder.starts_with(&roots.root)) {
        list.add_unread_agents_file(reader, folder);
    }
    nested::list_nearby(reader, &roots.cwd, off_on_demand(context).as_ref(), &mut list);

    let instructions = list.finish(reader);
    if context.flags.has("--no-custom-instructions") { all_off(instructions.rows) } else { instructions }
}

/// Why no instructions are sent on demand (tests/live/test_sdk_options.py).
pub(super) fn off_on_demand(context: &Context<'_>) -> Option<Reason> {
    context.off_by_sdk("enableOnDemandInstructionDiscovery", |sdk| !sdk.enable_on_demand_instruction_discovery)
}

/// The folders from the root to the working folder.
struct Folders<'a> {
    /// The root, and the working folder if that is another.
    ends: Vec<&'a Path>,
    /// Nearest to the working folder first.
    between: Vec<&'a Path>,
}

impl<'a> Folders<'a> {
    fn of(Roots { root, cwd, .. }: &'a Roots) -> Self {
        let mut ends = vec![root.as_path(), cwd];
        ends.dedup();
        let between = cwd.ancestors().skip(1).take_while(|folder| folder.starts_with(root) && folder != root);
        Self { ends, between: between.collect() }
    }
}

/// The folders whose files may have an `applyTo`.
fn scoped_sources(context: &Context<'_>, reader: &mut Reader<'_>, folders: &Folders<'_>) -> Vec<Source> {
    let mut sources = Vec::from_iter(context.user_source(&USER_SCOPED_INSTRUCTIONS));
    sources.extend(context.collected(&[Layout::PersonalInstructions, Layout::LooseInstructions]));
    // cases/instructions/folders-in-working-directory
    sources.extend(folders.ends.iter().flat_map(|folder| scoped_folders(folder, Origin::Project, Some(folder))));
    // cases/directories/instruction-formats
    sources.extend(context.repository_list(reader, "instructionDirectories", Layout::ListedInstructions));
    // cases/instructions/env-dirs, cases/sdk/defaults
    let of_variable = folders_of_variable(context);
    let of_sdk = context.sdk_list(|sdk| &sdk.instruction_directories);
    for (listed, origin) in [(of_variable, Origin::Environment), (of_sdk, Origin::Sdk)] {
        for folder in listed {
            let within = reader.real(&folder);
            let scoped = scoped_folders(&folder, origin, within.as_deref());
            sources.push(Source { within, ..Source::new(folder, Layout::LooseInstructions, origin) });
            sources.extend(scoped);
        }
    }
    sources
}

pub(super) fn folders_of_variable(context: &Context<'_>) -> Vec<std::path::PathBuf> {
    let variable = context.options.variable("COPILOT_CUSTOM_INSTRUCTIONS_DIRS").unwrap_or_default();
    context.places.listed(variable.split(','))
}

/// Files that Copilot would read from another working folder.
fn add_unread(reader: &mut Reader<'_>, folders: &Folders<'_>, list: &mut List) {
    // cases/instructions/dot-claude-only-in-middle
    for folder in &folders.ends {
        list.add_unread_claude_file(reader, folder);
    }
    // cases/instructions/folders-skip-middle
    for source in folders.between.iter().flat_map(|folder| scoped_folders(folder, Origin::Project, Some(folder))) {
        let message = "Copilot reads such a folder at the root and in the working folder, not between them";
        let off = Some(Reason::new(DiagnosticCode::UnreadFile, message).in_file(&source.folder));
        list.add_folder(reader, &Source { off, ..source });
    }
}

/// cases/flags/no-custom-instructions
fn all_off(mut rows: Vec<ResolvedInstruction>) -> Instructions {
    let reason = Reason::new(DiagnosticCode::Disabled, "this run loads no instructions");
    for row in &mut rows {
        row.reason = Some(reason.clone().by_key("--no-custom-instructions"));
        row.status = Status::Disabled;
    }
    Instructions { rows, ..Instructions::default() }
}
