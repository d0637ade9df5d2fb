//! The state of this machine for people: what is wrong first, and then each kind.

use std::path::PathBuf;

use clap::Args;
use kendex_copilot::check::{TextStyle, format_findings};
use kendex_copilot::{
    Diagnostic, ItemKind, Mode, Permission, PermissionEffect, PermissionSubject, PromptSize, Severity, State,
    StateItem, Status, Unseen, Value, printable,
};

use crate::session::{Session, state_in};
use crate::text::{BAD, BOLD, DIM, Pen, counted, width_of};
use crate::{Answer, Context};

const SECTIONS: [(ItemKind, &str); 8] = [
    (ItemKind::Skill, "Skills"),
    (ItemKind::Agent, "Agents"),
    (ItemKind::Instructions, "Instructions"),
    (ItemKind::Hook, "Hooks"),
    (ItemKind::McpServer, "MCP servers"),
    (ItemKind::LspServer, "Language servers"),
    (ItemKind::Extension, "Extensions"),
    (ItemKind::Plugin, "Plugins"),
];

/// Show what Copilot loads on this machine, and why not the rest
///
/// It reads your own files and the project's. It exits 1 if Copilot drops something as broken.
#[derive(Args)]
pub(crate) struct Inspect {
    /// The folder in which Copilot is started
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// List every repeat of a finding, however many there are
    #[arg(long)]
    all: bool,
    /// Only say whether this tool call would run, ask or be denied; may be repeated
    #[arg(long, num_args = 2, value_names = ["TOOL", "JSON"])]
    call: Vec<String>,
    #[command(flatten)]
    session: Session,
}

impl Inspect {
    pub(crate) fn run(self, context: &Context<'_>) -> Answer {
        let state = state_in(&self.dir, &self.session.options(context.machine))?;
        let pen = Pen::new(context, &state.roots.cwd);
        let is_sound = state.diagnostics.iter().all(|finding| finding.severity != Severity::Error);
        if self.call.is_empty() {
            return context.answer(&state, is_sound, || overview(&state, &pen, style(context, self.all)));
        }
        let mut answers = Vec::new();
        for call in self.call.chunks_exact(2) {
            let arguments: Value =
                serde_json::from_str(&call[1]).map_err(|error| format!("--call needs JSON: {error}"))?;
            answers.push(state.permission_for(&call[0], &arguments));
        }
        context.answer(&answers, is_sound, || answers.iter().map(|answer| permission(answer, &pen)).collect())
    }
}

/// A note may well be why something does nothing, so notes are listed.
pub(crate) fn style(context: &Context<'_>, all: bool) -> TextStyle {
    let mut style = TextStyle::default();
    (style.notes, style.all, style.colour) = (true, all, context.colour);
    style
}

fn permission(answer: &Permission, pen: &Pen) -> String {
    let place = answer.rule.as_ref().and_then(|rule| Some(format!(" ({})", pen.place(rule.path.as_ref()?, rule.line))));
    format!("{}: {}{}\n", answer.decision, printable(&answer.message), place.unwrap_or_default())
}

fn overview(state: &State, pen: &Pen, style: TextStyle) -> String {
    let trust = if state.trust.root { "trusted" } else { "not trusted" };
    let folder = printable(&state.roots.cwd.to_string_lossy());
    let mut text = format!("Copilot CLI {}, {} mode, in {folder} ({trust})\n\n", state.cli_version, state.mode);
    text.extend(
        state
            .startup_error
            .iter()
            .map(|error| pen.paint(&format!("Copilot does not start: {}", pen.reason(error)), BAD) + "\n\n"),
    );

    let mut items = state.items();
    items.retain(|item| item.origin.is_some() || item.status != Status::Active);
    let (notes, faults): (Vec<Diagnostic>, _) =
        state.diagnostics.iter().cloned().partition(|found| found.severity == Severity::Info);
    text += &format_findings(&faults, &state.roots, &style);
    text += &not_loaded(&items, pen);
    text += &format_findings(&notes, &state.roots, &style);
    text.extend(
        SECTIONS.map(|(kind, title)| of_kind(title, items.iter().filter(|item| item.kind == kind).collect(), pen)),
    );
    text += &commands(state, pen);
    text += &approvals(state, pen);

    let PromptSize { instructions, imports, skills, agents, .. } = state.prompt_size;
    let sizes = format!("instructions {instructions} B, imports {imports} B, agents {agents} B, skills {skills} B");
    text += &section("Sent with every request", vec![format!("  {sizes}\n")], pen);
    text += &section("Not seen", state.unseen.iter().map(|unseen| format!("  {}\n", in_words(*unseen))).collect(), pen);
    let counts = [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Info, "note")].map(
        |(severity, noun)| counted(state.diagnostics.iter().filter(|found| found.severity == severity).count(), noun),
    );
    text + &counts.join(", ") + ". `kendex-copilot why NAME` tells the whole story of one item.\n"
}

/// What a session may do unasked. In a prompt run, that is all that it may do.
fn approvals(state: &State, pen: &Pen) -> String {
    let allowed = || state.permission_rules.iter().filter(|rule| rule.effect == PermissionEffect::Allow);
    let of_folders = || allowed().filter(|rule| rule.subject == PermissionSubject::Folder);
    let otherwise = if state.mode == Mode::Prompt { "refused, since nobody can be asked" } else { "asked about" };
    let mut rows = Vec::new();
    if allowed().all(|rule| rule.subject != PermissionSubject::Everything) {
        rows.push(format!(
            "  A write, a fetch, or a command that does more than read is {otherwise}, unless a rule such as `--allow-tool` allows it.\n"
        ));
    }
    if let Some(folders) = of_folders().map(|rule| rule.pattern.as_deref().map(printable)).collect::<Option<Vec<_>>>() {
        let folders = folders.join(", ");
        rows.push(format!(
            "  A path outside these folders is {otherwise}, trusted or not, unless `--add-dir` adds it: {folders}\n"
        ));
    }
    let denials = state.permission_rules.iter().filter(|rule| rule.effect == PermissionEffect::Deny);
    rows.extend(denials.map(|rule| {
        let calls = rule.pattern.as_deref().map_or("all".into(), printable);
        format!(
            "  Denied by `{}`, whatever allows it: {} ({calls})\n",
            printable(rule.key.as_deref().unwrap_or_default()),
            rule.subject
        )
    }));
    section("Tool calls", rows, pen)
}

fn in_words(unseen: Unseen) -> String {
    match unseen {
        Unseen::Account => "what GitHub's servers add for your account".into(),
        Unseen::DevicePolicy => "policy from MDM or the registry".into(),
        Unseen::PolicyHelper => "policy from the `policyHelper` program".into(),
        Unseen::SandboxSupport => "whether this system lets the sandbox start".into(),
        Unseen::UntrackedInstructions => "untracked instructions in packages, linked folders and deep folders".into(),
        other => other.to_string(),
    }
}

fn section(title: &str, rows: Vec<String>, pen: &Pen) -> String {
    if rows.is_empty() { String::new() } else { format!("{}\n{}\n", pen.paint(title, BOLD), rows.concat()) }
}

/// Neighbours that are off for one reason share it.
fn not_loaded(items: &[StateItem], pen: &Pen) -> String {
    let off: Vec<_> = items.iter().filter(|item| !loads(item)).collect();
    let group = |group: &[&StateItem]| {
        let row = |item: &&StateItem| {
            format!(
                "  {} {} {}  {}\n",
                pen.mark(false),
                item.kind,
                printable(&name(item)),
                pen.paint(&place(item, pen), DIM)
            )
        };
        let reason =
            group[0].reason.iter().map(|reason| format!("      {}: {}\n", group[0].status, pen.reason(reason)));
        group.iter().map(row).chain(reason).collect()
    };
    section("Not loaded", off.chunk_by(|one, next| one.reason == next.reason).map(group).collect(), pen)
}

fn of_kind(title: &str, items: Vec<&StateItem>, pen: &Pen) -> String {
    let width = width_of(items.iter().map(|item| name(item)));
    let row = |item: &&StateItem| {
        let mut parts = vec![place(item, pen)];
        match item.kind {
            ItemKind::Instructions => {
                parts = vec![if item.detail.is_empty() { "always".into() } else { item.detail.clone() }]
            }
            ItemKind::Hook | ItemKind::McpServer | ItemKind::LspServer if !item.detail.is_empty() => {
                parts.push(item.detail.clone())
            }
            _ => {}
        }
        parts.extend((item.status != Status::Active).then(|| item.status.to_string()));
        format!(
            "  {} {:width$}  {}\n",
            pen.mark(loads(item)),
            printable(&name(item)),
            pen.paint(&parts.join(", "), DIM)
        )
    };
    let active = items.iter().filter(|item| item.status == Status::Active).count();
    section(&format!("{title} ({active} of {} active)", items.len()), items.iter().map(row).collect(), pen)
}

fn commands(state: &State, pen: &Pen) -> String {
    let list = |(title, needs_trust)| {
        let rows = state.commands.iter().filter(|row| row.needs_trust == needs_trust).map(|row| {
            let place = pen.paint(&format!("({})", pen.place(&row.path, row.line)), DIM);
            let set =
                if row.variables.is_empty() { String::new() } else { format!(", with {}", row.variables.join(" ")) };
            let set = row.cwd.iter().map(|folder| format!(", in {folder}")).collect::<String>() + &set;
            format!("  {} {place}\n", printable(&format!("{} {}: {}{set}", row.kind, row.name, row.command)))
        });
        section(title, rows.collect(), pen)
    };
    [("What this checkout can run without trust", false), ("What this checkout can run with trust", true)]
        .map(list)
        .concat()
}

pub(crate) fn loads(item: &StateItem) -> bool {
    is_loaded(item.status)
}

pub(crate) fn is_loaded(status: Status) -> bool {
    matches!(status, Status::Active | Status::OnDemand)
}

pub(crate) fn name(item: &StateItem) -> String {
    item.agent.iter().map(|agent| format!("{agent}: ")).chain([item.name.clone()]).collect()
}

pub(crate) fn place(item: &StateItem, pen: &Pen) -> String {
    let without_a_file = if item.origin.is_some() { "a flag" } else { "built in" };
    item.path.as_ref().map_or(without_a_file.into(), |path| pen.place(path, item.line))
}
