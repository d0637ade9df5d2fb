//! The state for people: grouped by kind, with what is off and why, then the findings.

use std::io::{self, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use kendex_copilot::check::{TextStyle, format_findings};
use kendex_copilot::{
    PromptSize, Reason, ResolvedHook, ResolvedMcpServer, Severity, SkillListing, State, Status, printable,
};

const NAME_WIDTH: usize = 40;
/// With more items than this, the findings come before the list, where they are seen without scrolling past it.
const SHORT_LIST: usize = 40;

pub(crate) struct Report<'a> {
    state: &'a State,
    colour: bool,
}

struct Row<'a> {
    name: String,
    detail: String,
    status: Status,
    reason: Option<&'a Reason>,
}

impl<'a> Report<'a> {
    pub(crate) fn new(state: &'a State, colour: bool) -> Self {
        Self { state, colour }
    }

    pub(crate) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let state = self.state;
        let trust = if state.trust.root { "trusted" } else { "not trusted" };
        let folder = printable(&state.roots.cwd.to_string_lossy());
        writeln!(out, "Copilot CLI {}, {} mode, in {folder} ({trust})", state.cli_version, state.mode)?;

        if let Some(error) = &state.startup_error {
            let place = error.path.as_ref().map(|path| format!(" ({})", self.short(path))).unwrap_or_default();
            writeln!(out, "{}{place}", self.paint(&error.message, AnsiColor::Red.on_default().bold()))?;
        }
        if state.skills.len() + state.agents.len() + state.instructions.len() + state.hooks.len() > SHORT_LIST {
            self.findings(out)?;
            self.items(out)?;
        } else {
            self.items(out)?;
            self.findings(out)?;
        }
        self.counts(out)
    }

    fn items(&self, out: &mut impl Write) -> io::Result<()> {
        let state = self.state;
        let row = |name: &str, detail, status, reason: &'a Option<Reason>| Row {
            name: name.to_owned(),
            detail,
            status,
            reason: reason.as_ref(),
        };
        let hook = |hook: &'a ResolvedHook| {
            let scope = hook.agent.iter().map(|agent| format!("{agent}: ")).collect::<String>();
            let matcher = hook.matcher.iter().map(|matcher| format!(" [{matcher}]")).collect::<String>();
            row(
                &format!("{scope}{}{matcher}", hook.event),
                format!("{}:{}", self.short(&hook.path), hook.line),
                hook.status,
                &hook.reason,
            )
        };
        let skills = state.skills.iter().map(|item| {
            let listing = match item.listing {
                SkillListing::Named => ", only named to the model",
                SkillListing::Omitted => ", not mentioned to the model",
                SkillListing::Hidden if item.status == Status::Active => ", hidden from the model",
                _ => "",
            };
            row(&item.name, self.short(&item.path) + listing, item.status, &item.reason)
        });
        self.section(out, "Skills", skills)?;
        self.section(
            out,
            "Agents",
            state.agents.iter().map(|item| row(&item.id, self.short(&item.path), item.status, &item.reason)),
        )?;
        let instructions = state.instructions.iter().map(|item| {
            let scope = item.apply_to.as_ref().map_or("always".to_owned(), |patterns| patterns.join(", "));
            let imports: String = item.imports.iter().map(|path| format!(", imports {}", self.short(path))).collect();
            row(&self.short(&item.path), scope + &imports, item.status, &item.reason)
        });
        self.section(out, "Instructions", instructions)?;
        self.section(out, "Hooks", state.hooks.iter().map(hook))?;
        self.section(out, "Hooks of single agents", state.agent_hooks.iter().map(hook))?;
        let server = |item: &'a ResolvedMcpServer| {
            let place = item.path.as_ref().map_or("--additional-mcp-config".to_owned(), |path| self.short(path));
            let scope = item.agent.iter().map(|agent| format!("{agent}: ")).collect::<String>();
            row(&(scope + &item.name), format!("{}, {place}", item.transport), item.status, &item.reason)
        };
        self.section(out, "MCP servers", state.mcp_servers.iter().map(server))?;
        self.section(out, "MCP servers of single agents", state.agent_mcp_servers.iter().map(server))?;
        let language_servers = state.lsp_servers.iter().map(|item| {
            let detail = format!("{}, {}", item.file_extensions.join(" "), self.short(&item.path));
            row(&item.name, detail, item.status, &item.reason)
        });
        self.section(out, "Language servers", language_servers)?;
        let extensions =
            state.extensions.iter().map(|item| row(&item.id, self.short(&item.path), item.status, &item.reason));
        self.section(out, "Extensions", extensions)?;
        self.section(
            out,
            "Plugins",
            state.plugins.iter().map(|item| row(&item.id, self.short(&item.path), item.status, &item.reason)),
        )?;
        let built_in =
            [&state.built_in.skills, &state.built_in.agents, &state.built_in.mcp_servers].into_iter().flatten();
        let built_in = built_in
            .filter(|item| item.reason.is_some())
            .map(|item| row(&item.name, String::new(), item.status, &item.reason));
        self.section(out, "Built in, but off", built_in)?;
        for (title, needs_trust) in
            [("What this checkout can run without trust", false), ("What this checkout can run with trust", true)]
        {
            let commands = state.commands.iter().filter(|item| item.needs_trust == needs_trust).map(|item| {
                let line = item.line.map(|line| format!(":{line}")).unwrap_or_default();
                let detail = format!("{} ({}{line})", item.command, self.short(&item.path));
                row(&format!("{} {}", item.kind, item.name), detail, item.status, &None)
            });
            self.section(out, title, commands)?;
        }
        let PromptSize { instructions, imports, skills, agents, .. } = state.prompt_size;
        writeln!(out, "\n{}", self.paint("Sent with every request", Style::new().bold()))?;
        writeln!(
            out,
            "  instructions {instructions} B, imports {imports} B, agents {agents} B, skills {skills} characters"
        )
    }

    fn section(&self, out: &mut impl Write, title: &str, rows: impl Iterator<Item = Row<'a>>) -> io::Result<()> {
        let rows: Vec<_> = rows.collect();
        let Some(width) = rows.iter().map(|row| row.name.chars().count().min(NAME_WIDTH)).max() else { return Ok(()) };
        let active = rows.iter().filter(|row| row.status == Status::Active).count();
        writeln!(out, "\n{} ({active} of {} active)", self.paint(title, Style::new().bold()), rows.len())?;
        for row in rows {
            let (mark, colour) =
                if row.status == Status::Active { ("✓", AnsiColor::Green) } else { ("✗", AnsiColor::Red) };
            let detail = self.paint(&row.detail, Style::new().dimmed());
            writeln!(out, "  {} {:width$}  {detail}", self.paint(mark, colour.on_default()), printable(&row.name))?;
            if let Some(reason) = row.reason {
                let line = reason.line.map(|line| format!(":{line}")).unwrap_or_default();
                let place =
                    reason.path.as_ref().map(|path| format!(" ({}{line})", self.short(path))).unwrap_or_default();
                let status = self.paint(&row.status.to_string(), AnsiColor::Yellow.on_default());
                writeln!(out, "      {status}: {}{place}", printable(&reason.message))?;
            }
        }
        Ok(())
    }

    fn findings(&self, out: &mut impl Write) -> io::Result<()> {
        let mut style = TextStyle::default();
        (style.notes, style.all, style.colour) = (true, true, self.colour);
        match format_findings(&self.state.diagnostics, &self.state.roots, &style).trim_end() {
            "" => Ok(()),
            findings => writeln!(out, "\n{findings}"),
        }
    }

    fn counts(&self, out: &mut impl Write) -> io::Result<()> {
        let of = |severity| self.state.diagnostics.iter().filter(move |diagnostic| diagnostic.severity == severity);
        let counts = [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Info, "note")].map(
            |(severity, word)| {
                let count = of(severity).count();
                format!("{count} {word}{}", if count == 1 { "" } else { "s" })
            },
        );
        writeln!(out, "\n{}", counts.join(", "))
    }

    fn short(&self, path: &Path) -> String {
        let roots = &self.state.roots;
        let in_home = || Some(Path::new("~").join(path.strip_prefix(roots.home.as_ref()?).ok()?));
        let short = path
            .strip_prefix(&roots.cwd)
            .ok()
            .filter(|rest| *rest != Path::new(""))
            .map(Path::to_owned)
            .or_else(in_home);
        printable(&short.as_deref().unwrap_or(path).to_string_lossy())
    }

    fn paint(&self, text: &str, style: Style) -> String {
        let text = printable(text);
        if self.colour { format!("{style}{text}{style:#}") } else { text }
    }
}
