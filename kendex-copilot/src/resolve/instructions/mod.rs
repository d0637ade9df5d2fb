mod nested;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::reader::{Layout, Reader, decode};
use super::source::{Source, duplicate, shadowed};
use super::{Context, Origin, ResolvedInstruction, Status};
use crate::model::instruction::InstructionFile;
use crate::{Diagnostic, DiagnosticCode, Reason};

const REPOSITORY_FILE: &str = ".github/copilot-instructions.md";
const AGENT_FILES: [&str; 3] = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"];
/// What a folder other than the root and the working folder may hold, in the order of the prompt.
const NESTED_FILES: [&str; 5] = [REPOSITORY_FILE, "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md"];
const SCOPED_FOLDERS: [(&str, Layout); 2] =
    [(".github/instructions", Layout::Instructions), (".claude/rules", Layout::Rules)];

pub(super) fn resolve(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<ResolvedInstruction> {
    let (places, roots) = (&context.places, &context.places.roots);
    let ends = if roots.root == roots.cwd { vec![&roots.root] } else { vec![&roots.root, &roots.cwd] };
    let middle: Vec<_> = roots
        .cwd
        .ancestors()
        .skip(1)
        .take_while(|folder| folder.starts_with(&roots.root) && *folder != roots.root)
        .collect();
    let mut list = List { scoped_names: context.rules.scoped_names_clash.then(HashMap::new), ..List::default() };

    if let Some(path) =
        roots.config_folder.as_deref().and_then(|config| find_in_any_case(reader, config, "copilot-instructions.md"))
    {
        let text = read_personal(reader, &path);
        text.iter().for_each(|text| drop(list.twin_of(text, &path)));
        list.push(path, None, Origin::User, text.err());
    }
    ends.iter().for_each(|folder| list.add_single_files(reader, folder, &[REPOSITORY_FILE], None));
    ends.iter().for_each(|folder| list.add_single_files(reader, folder, &AGENT_FILES, None));
    middle.iter().for_each(|folder| list.add_single_files(reader, folder, &NESTED_FILES, None));

    let mut sources = Source::all(places.in_config("instructions"), Layout::PersonalInstructions, Origin::User);
    sources.extend(ends.iter().flat_map(|folder| scoped_folders(folder, Origin::Project, Some(folder))));
    sources.extend(context.repository_list(reader, "instructionDirectories", Layout::ListedInstructions));
    let variable =
        places.listed(context.options.variable("COPILOT_CUSTOM_INSTRUCTIONS_DIRS").unwrap_or_default().split(','));
    for (folders, origin) in
        [(variable, Origin::Environment), (context.sdk_list(|sdk| &sdk.instruction_directories), Origin::Sdk)]
    {
        for folder in folders {
            let within = reader.real(&folder);
            let scoped = scoped_folders(&folder, origin, within.as_deref());
            sources.push(Source { within, ..Source::new(folder, Layout::LooseInstructions, origin) });
            sources.extend(scoped);
        }
    }
    sources.iter().for_each(|source| list.add_folder(reader, source));

    for folder in &ends {
        let message = "Copilot reads `.claude/CLAUDE.md` only in folders other than the root and the working folder";
        list.add_single_files(
            reader,
            folder,
            &[".claude/CLAUDE.md"],
            Some(Reason::new(DiagnosticCode::UnreadFile, message)),
        );
    }
    for mut source in middle.iter().flat_map(|folder| scoped_folders(folder, Origin::Project, Some(folder))) {
        let message = "Copilot reads such a folder at the root and in the working folder, not between them";
        source.off = Some(Reason::new(DiagnosticCode::UnreadFile, message).in_file(&source.folder));
        list.add_folder(reader, &source);
    }
    nested::list_nearby(reader, &roots.cwd, &mut list);

    if context.options.no_custom_instructions {
        for row in &mut list.rows {
            row.reason = Some(
                Reason::new(DiagnosticCode::Disabled, "this run loads no instructions")
                    .by_key("--no-custom-instructions"),
            );
            row.status = Status::Disabled;
        }
    }
    list.rows
}

fn read_personal(reader: &mut Reader<'_>, path: &Path) -> Result<String, Reason> {
    String::from_utf8(reader.bytes(path).transpose()?.unwrap_or_default()).map_err(|_| {
        let message = "the file is not UTF-8, so Copilot drops it";
        reader.report(
            Diagnostic::error(DiagnosticCode::InvalidEncoding, message).in_file(path).with_fix("Save it as UTF-8."),
        );
        Reason::new(DiagnosticCode::InvalidEncoding, message).in_file(path)
    })
}

/// `within` is the folder that links may not leave.
fn scoped_folders(folder: &Path, origin: Origin, within: Option<&Path>) -> [Source; 2] {
    SCOPED_FOLDERS.map(|(relative, layout)| Source {
        within: within.map(Path::to_owned),
        ..Source::new(folder.join(relative), layout, origin)
    })
}

/// A file's name matches in any case, and the exact spelling wins; folder names must be exact.
fn find_in_any_case(reader: &mut Reader<'_>, base: &Path, relative: &str) -> Option<PathBuf> {
    let (folder, name) =
        relative.rsplit_once('/').map_or((base.to_owned(), relative), |(folder, name)| (base.join(folder), name));
    let listing = reader.list(&folder);
    let mut spellings: Vec<_> =
        listing.iter().map(|(found, _)| found).filter(|found| found.eq_ignore_ascii_case(name)).collect();
    spellings.sort_by_key(|found| *found != name);
    let path = folder.join(spellings.first()?);
    (reader.exists(&path) && !reader.is_folder(&path)).then_some(path)
}

#[derive(Default)]
struct List {
    rows: Vec<ResolvedInstruction>,
    texts: HashMap<String, PathBuf>,
    paths: HashSet<std::ffi::OsString>,
    /// The project's scoped files by name, where those clash.
    scoped_names: Option<HashMap<(Layout, String), PathBuf>>,
}

impl List {
    /// Files whose frontmatter means nothing. Of those with equal text only the first is sent.
    fn add_single_files(&mut self, reader: &mut Reader<'_>, folder: &Path, names: &[&str], off: Option<Reason>) {
        for name in names {
            let Some(path) = find_in_any_case(reader, folder, name) else { continue };
            let reason = match &off {
                Some(off) => Some(off.clone().in_file(&path)),
                None => match reader.bytes(&path).transpose() {
                    Ok(bytes) => self.twin_of(&decode(bytes.unwrap_or_default()), &path),
                    Err(reason) => Some(reason),
                },
            };
            if let Some(reason) = reason.as_ref().filter(|reason| reason.code == DiagnosticCode::UnreadFile) {
                reader.report(
                    Diagnostic::info(reason.code, &reason.message)
                        .in_file(&path)
                        .with_fix("Move it up, to `CLAUDE.md`."),
                );
            }
            self.push(path, None, Origin::Project, reason);
        }
    }

    /// The reason not to send a file, if an earlier one has its text.
    fn twin_of(&mut self, text: &str, path: &Path) -> Option<Reason> {
        let first =
            self.texts.entry(text.strip_prefix('\u{feff}').unwrap_or(text).to_owned()).or_insert(path.to_owned());
        (first != path).then(|| duplicate(first))
    }

    fn add_folder(&mut self, reader: &mut Reader<'_>, source: &Source) {
        let scan = source.scan::<InstructionFile>(reader);
        self.rows.reserve(scan.found.len());
        for found in &scan.found {
            let (apply_to, reason) = match &found.document {
                Ok(file) => {
                    let excluded = || {
                        let reason = Reason::new(
                            DiagnosticCode::Excluded,
                            "`excludeAgent` names the coding agent, which the CLI counts as",
                        );
                        reason.in_file(&found.path).by_key("excludeAgent").at(file.exclude_span)
                    };
                    (
                        file.instruction.scope().cloned(),
                        source.off.clone().or_else(|| file.instruction.excludes_the_cli().then(excluded)),
                    )
                }
                Err(reason) => (None, Some(reason.clone())),
            };
            let names = self.scoped_names.as_mut().filter(|_| source.origin == Origin::Project && reason.is_none());
            let first =
                names.map(|names| &*names.entry((source.layout, found.relative.clone())).or_insert(found.path.clone()));
            let winner = first.filter(|first| **first != found.path);
            let reason = reason.or_else(|| Some(shadowed(reader, "file", &found.relative, &found.path, winner?)));
            let path = if source.origin == Origin::ProjectList { &found.real } else { &found.path };
            self.push(path.clone(), apply_to, source.origin, reason);
        }
    }

    fn push(&mut self, path: PathBuf, apply_to: Option<Vec<String>>, origin: Origin, reason: Option<Reason>) {
        if reason.is_some() && self.paths.contains(path.as_os_str())
            || reason.is_none() && !self.paths.insert(path.clone().into())
        {
            return;
        }
        self.rows.push(ResolvedInstruction { path, apply_to, origin, status: Status::of(&reason), reason });
    }
}
