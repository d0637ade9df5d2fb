//! Which extensions Copilot starts. Each is a folder with a JavaScript program in it.

use std::path::{Path, PathBuf};

use super::claims::{Claims, shadowed};
use super::reader::Reader;
use super::source::Source;
use super::{Context, Origin, ResolvedExtension, Status};
use crate::diagnostic::Fix;
use crate::files::FileKind;
use crate::limits::ENTRIES_PER_FILE;
use crate::locations::{EXTENSION_FILES, PROJECT_EXTENSIONS, USER_EXTENSIONS};
use crate::model::MergedSetting;
use crate::resolve::facts::{Fact, Site};
use crate::{Diagnostic, DiagnosticCode, Reason, Severity, Value};

/// Names that people give the program instead, each with the name that it can take as it is.
const LOOKALIKES: [(&str, Option<&str>); 6] = [
    ("index.mjs", Some("extension.mjs")),
    ("index.cjs", Some("extension.cjs")),
    ("index.js", Some("extension.js")),
    ("extension.ts", None),
    ("extension.mts", None),
    ("index.ts", None),
];
const PROMPT_MODE_VARIABLE: &str = "GITHUB_COPILOT_PROMPT_MODE_EXTENSIONS";

pub(super) fn resolve(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<ResolvedExtension> {
    let switches = Switches::new(context);
    let mut ids = Claims::new();
    let mut rows = Vec::new();
    for source in sources(context, reader) {
        for (name, path) in reader.reporting_if(source.off.is_none(), |reader| programs_in(reader, &source.folder)) {
            let id = id_of(context, &source, &name);
            let reason = source.off.clone().or_else(|| match ids.claim(id.clone(), path.clone()) {
                Ok(()) => switches.stop(reader, &id, source.origin, &path),
                Err(winner) => Some(shadowed(reader, "extension", &id, &path, winner)),
            });
            let (origin, plugin) = (source.origin, context.plugin_id(source.plugin));
            rows.push(ResolvedExtension {
                id,
                name,
                path,
                origin,
                plugin,
                status: Status::of(&reason),
                reason,
                digests: Default::default(),
            });
        }
    }
    rows
}

/// Of the project, only the root counts (cases/extensions/places).
fn sources(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<Source> {
    let mut sources = vec![Source::at(&context.places.roots.root, &PROJECT_EXTENSIONS, Origin::Project)];
    sources.extend(context.user_source(&USER_EXTENSIONS));
    sources.extend(context.plugin_extensions(reader));
    sources
}

/// A project's and a user's extension of one name have different ids, so both run (cases/extensions/places).
fn id_of(context: &Context<'_>, source: &Source, name: &str) -> String {
    match context.plugin_name(source.plugin) {
        Some(plugin) => format!("plugin:{plugin}:{name}"),
        None if source.origin == Origin::User => format!("user:{name}"),
        None => format!("project:{name}"),
    }
}

/// Each subfolder that holds a program, by name, with that program.
fn programs_in(reader: &mut Reader<'_>, folder: &Path) -> Vec<(String, PathBuf)> {
    let listing = reader.list(folder);
    let mut subfolders = listing.iter().filter(|(_, kind)| *kind != FileKind::File).map(|(name, _)| name);
    let mut programs = Vec::new();
    for name in subfolders.by_ref().take(ENTRIES_PER_FILE) {
        let subfolder = folder.join(name);
        let mut entries = EXTENSION_FILES.iter().map(|file| subfolder.join(file));
        match entries.find(|path| reader.kind(path) == Some(FileKind::File)) {
            Some(program) => programs.push((name.clone(), program)),
            None => note_lookalike(reader, &subfolder),
        }
    }
    if subfolders.next().is_some() {
        let message = format!("this folder holds over {ENTRIES_PER_FILE} extensions; the rest are not examined");
        let diagnostic = Diagnostic::error(DiagnosticCode::LimitExceeded, message).in_file(folder);
        reader.report(diagnostic.with_fix("Keep fewer here."));
    }
    for (loose, _) in listing.iter().filter(|(name, _)| EXTENSION_FILES.contains(&name.as_str())) {
        reader.note(Site::file(folder.join(loose)), Fact::ExtensionWithoutFolder { name: loose.clone() });
    }
    programs
}

/// A folder without any program may hold code that the others share, so that alone is no finding.
fn note_lookalike(reader: &mut Reader<'_>, folder: &Path) {
    let Some((name, renamed)) = LOOKALIKES.iter().find(|(name, _)| reader.exists(&folder.join(name))) else { return };
    let path = folder.join(name);
    let renamed = renamed.map(|renamed| (renamed, Fix::moving(&path, folder.join(renamed))));
    reader.note(Site::file(path), Fact::MisnamedExtension { name, renamed });
}

/// What can stop an extension that is in its place.
struct Switches<'a> {
    context: &'a Context<'a>,
    /// The user's `extensions`.
    setting: Option<&'a MergedSetting>,
}

impl<'a> Switches<'a> {
    fn new(context: &'a Context<'a>) -> Self {
        Self { context, setting: context.settings.user.get("extensions") }
    }

    fn stop(&self, reader: &mut Reader<'_>, id: &str, origin: Origin, program: &Path) -> Option<Reason> {
        // cases/sdk/plugins-without-discovery, cases/sdk/no-skills
        if let Some(is_requested) = self.context.options.sdk.as_ref().and_then(|sdk| sdk.request_extensions) {
            return self
                .context
                .off_by_sdk("requestExtensions", |_| !is_requested)
                .or_else(|| self.by_user(id, origin));
        }
        // cases/extensions/in-sdk-session-without-discovery
        if let Some(chosen) = self.by_user(id, origin).or_else(|| self.context.discovery_off()) {
            return Some(chosen);
        }
        let mut obstacles = self.not_experimental().into_iter().chain(self.keeps_project_out(origin));
        let (reason, first_step) = obstacles.next()?;
        let fix = Vec::from_iter([first_step].into_iter().chain(obstacles.map(|(_, step)| step))).join(" ");
        // Only the user can throw these switches, so a project or a plugin is not at fault.
        let severity = if origin == Origin::User { Severity::Warning } else { Severity::Info };
        let message = format!("Copilot does not start this extension: {}", reason.message);
        reader.report(Diagnostic::new(severity, reason.code, message).in_file(program).of_item(id).with_fix(fix));
        Some(reason)
    }

    /// `disabledExtensions` takes whole ids, not names (cases/extensions/switches, cases/extensions/mode-disabled).
    fn by_user(&self, id: &str, origin: Origin) -> Option<Reason> {
        let (setting, rules) = (self.setting?, &self.context.rules);
        let mode_counts = rules.extension_mode && (origin != Origin::Plugin || rules.extension_mode_reaches_plugins);
        let listed = setting.value.get("disabledExtensions").and_then(Value::as_list).unwrap_or_default();
        let message = if mode_counts && setting.value.get("mode").and_then(Value::as_str) == Some("disabled") {
            "`extensions.mode` is `disabled`"
        } else if listed.iter().any(|entry| entry.as_str() == Some(id)) {
            "`extensions.disabledExtensions` lists it"
        } else {
            return None;
        };
        Some(
            Reason::new(DiagnosticCode::Disabled, message).in_file(&setting.path).by_key("extensions").at(setting.span),
        )
    }

    /// The flag beats the user's setting (cases/extensions/need-experimental, cases/extensions/flag-beats-setting).
    fn not_experimental(&self) -> Option<(Reason, &'static str)> {
        // A reload does not check for them (cases/extensions/plugin-reload-starts-them).
        if self.context.reloads_plugins {
            return None;
        }
        let by_setting = || self.context.settings.user.get("experimental")?.value.as_bool();
        (self.context.flags.experimental().or_else(by_setting) != Some(true)).then(|| {
            let reason = Reason::new(DiagnosticCode::Disabled, "extensions need the experimental features");
            let fix = "Start Copilot with `--experimental`, or set `experimental` to true in the user's settings.";
            (reason.by_key("experimental"), fix)
        })
    }

    /// A prompt run leaves the project's out even with trust, and its variable lets them in even without
    /// (cases/extensions/places, cases/extensions/variable-needs-no-trust).
    fn keeps_project_out(&self, origin: Origin) -> Option<(Reason, &'static str)> {
        if origin != Origin::Project || !self.context.rules.project_extensions_are_gated {
            return None;
        }
        // cases/extensions/subfolder-trust
        if !self.context.rules.prompt_mode_variables {
            return Some((self.context.gates.settings.clone()?, "Trust the folder when Copilot asks."));
        }
        (self.context.options.variable(PROMPT_MODE_VARIABLE) != Some("true")).then(|| {
            let reason = Reason::new(DiagnosticCode::UnreadFile, "a prompt run leaves out the project's extensions");
            (reason.by_key(PROMPT_MODE_VARIABLE), "Set GITHUB_COPILOT_PROMPT_MODE_EXTENSIONS=true for the run.")
        })
    }
}
