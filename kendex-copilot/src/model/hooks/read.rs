use super::key::disabling_key;
use super::{
    CommandHook, EventHooks, HookEntry, HookFile, HookGroup, Hooks, HttpHook, PromptHook, SkippedHook, matchers, meant,
};
use crate::diagnostic::{Fault, Lines, nearest};
use crate::limits::{ENTRIES_PER_FILE, MATCHERS_TRIED};
use crate::model::keys::hooks as keys;
use crate::model::subject::{Hook, Owner, Parts, ToolMatcher};
use crate::model::{Parsing, arguments};
use crate::pattern::matcher::Matcher;
use crate::rules::Rules;
use crate::syntax::Shape::{Any, Object};
use crate::syntax::json::{self, Dialect};
use crate::syntax::{Checked, Fields, Meant, Member, Node, misspelt, repair};
use crate::{DiagnosticCode, EventSpelling, HookEvent, Map, Reason, Span};

/// What a hook costs beyond its text, and what trying a pattern on tool names does.
const HOOK_STEPS: usize = 20;
const PATTERN_STEPS: usize = 300;
const SHELL_KEYS: [&str; 6] = ["bash", "powershell", "command", "linux", "osx", "windows"];
const PLATFORM_KEYS: [&str; 3] = ["linux", "osx", "windows"];

/// Other programs' names for a key of an entry.
#[rustfmt::skip]
const OTHER_NAMES: &[(&str, &str)] = &[
    ("cmd", "command"), ("run", "command"), ("script", "command"), ("sh", "bash"), ("zsh", "bash"),
    ("timeoutSeconds", "timeoutSec"),
    ("match", "matcher"), ("pattern", "matcher"), ("filter", "matcher"),
    ("workingDirectory", "cwd"),
    ("environment", "env"), ("envVars", "env"), ("envs", "env"), ("variables", "env"),
];
const OTHER_TYPES: &[(&str, &str)] =
    &[("shell", "command"), ("bash", "command"), ("script", "command"), ("cmd", "command")];

/// Where hooks stand. It decides what a bad entry costs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum HookPlace {
    /// A bad entry is skipped (cases/hooks/bad-field-types).
    File,
    /// In settings and plugins, a bad entry voids the file; a bad pattern only skips its entry
    /// (cases/hooks/claude-empty-matcher-drops-file, cases/hooks/inline-invalid-regex-skips-entry).
    Strict,
    /// Any fault rejects the agent, and so does an unknown event (cases/agents/hooks-invalid).
    Agent,
}

/// One entry, with its group's matcher moved in.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct PlacedHook {
    pub(crate) event: HookEvent,
    pub(crate) spelling: EventSpelling,
    pub(crate) span: Span,
    pub(crate) entry: Result<HookEntry, Reason>,
    /// Its key in `disabledHooks`.
    pub(crate) key: Option<String>,
}

#[derive(Debug)]
pub(crate) struct ReadHookFile {
    pub(crate) file: HookFile,
    pub(crate) placed: Vec<PlacedHook>,
    pub(crate) switch_span: Option<Span>,
}

pub(crate) fn read_file(text: &str, place: HookPlace, parsing: &mut Parsing<'_>) -> Result<ReadHookFile, Reason> {
    let read = |parsing: &mut Parsing<'_>| -> Checked<_> {
        // cases/hooks/personal-file-strict-json
        let document = crate::model::subject::read_json(text, Dialect::Strict, &mut parsing.findings)?;
        let mut fields = Fields::of(&document, Object(keys::FILE)).with_other_names(meant::other_wrappers(&document));
        let mut placed = Vec::new();
        // cases/hooks/version-optional, cases/hooks/version-other
        fields.optional("version", |node| match node.number() {
            Ok(1.0) => Ok(()),
            Err(faults) if node.as_str().is_none() => Err(faults),
            other => {
                let fault = if other.is_ok() { node.breach("must be 1", "") } else { node.mismatch("a number") };
                let fix = "Write \"version\": 1.".into();
                // Without hooks it may be a script's data, with a version of its own.
                let repair = document.member("hooks").map(|_| repair::set_literal(node, "1"));
                Err(Fault { fix, ..fault }.repaired_by(repair).into())
            }
        });
        let disable_all_hooks = fields.optional("disableAllHooks", Node::boolean);
        if let Some(fault) = meant::events_without_wrapper(&document).filter(|_| !fields.has("hooks")) {
            return Err(Fault { key: Some("hooks".into()), ..fault }.into());
        }
        let hooks = fields.required("hooks", |node| read_events(node, place, &mut placed, parsing));
        Parts::of(&document, Owner::HookFile).unread_keys(&fields, &mut parsing.findings);
        let switch_span = document.member("disableAllHooks").map(|member| parsing.findings.span(&member.key_range));
        Ok(ReadHookFile { file: HookFile { disable_all_hooks, hooks, extra: fields.finish()? }, placed, switch_span })
    };
    read(parsing).map_err(|faults| parsing.findings.reject(faults, "Copilot drops this file and all its hooks"))
}

/// The entries that are lost with a dropped file, as far as they can be made out.
pub(crate) fn lost_with(text: &str, reason: &Reason) -> Vec<PlacedHook> {
    let Ok(document) = json::parse_object(text, Dialect::Loose) else { return Vec::new() };
    let lines = Lines::new(text);
    let lists = document.get("hooks").unwrap_or(&document).members().iter();
    let lists = lists.filter_map(|member| Some((HookEvent::from_key(&member.key)?, &member.value)));
    let entries = lists.flat_map(|(event, list)| {
        let items = if list.is_list() { list.items() } else { std::slice::from_ref(list) };
        items
            .iter()
            .flat_map(|item| item.get("hooks").map_or(std::slice::from_ref(item), Node::items))
            .map(move |entry| (event, entry))
    });
    let lost = |((event, spelling), entry): (_, &Node)| PlacedHook {
        event,
        spelling,
        span: lines.span(&entry.range),
        entry: Err(reason.clone()),
        key: None,
    };
    entries.take(ENTRIES_PER_FILE).map(lost).collect()
}

/// Reads a map of events, and adds its entries to `placed` in the order of the text.
pub(crate) fn read_events(
    node: &Node,
    place: HookPlace,
    placed: &mut Vec<PlacedHook>,
    parsing: &mut Parsing<'_>,
) -> Checked<Hooks> {
    let (mut hooks, mut faults) = (Hooks::default(), Vec::new());
    for member in node.map_like(r#"with a list for each event, as in {"preToolUse": [{"bash": …}]}"#)? {
        let Some((event, spelling)) = HookEvent::from_key(&member.key) else {
            hooks.extra.extend([member.to_pair()]);
            // cases/hooks/unknown-events
            match place {
                HookPlace::Agent if meant::twin_of(member, node).is_some() => {
                    faults.push(member.fault(
                        DiagnosticCode::UnknownEvent,
                        "is not an event of Copilot's",
                        "Remove it.",
                    ));
                }
                HookPlace::Agent => faults.push(meant::unknown_event(member, node)),
                _ => Parts::of(node, Owner::Events).unread_key(member, || None, &mut parsing.findings),
            }
            continue;
        };
        // A list under the other spelling overwrites a faulty value before it is checked (cases/hooks/event-not-a-list).
        let is_checked = || {
            spelling == EventSpelling::Camel && !node.get(event.key(EventSpelling::Pascal)).is_some_and(Node::is_list)
        };
        match member.read(meant::list_of_entries) {
            Ok(items) => {
                let mut list = ListReader { event, spelling, place, placed, parsing, faults: &mut faults };
                hooks.events.push(EventHooks { event, spelling, entries: list.entries(items, None) });
            }
            Err(not_a_list) if place == HookPlace::Agent || is_checked() => faults.extend(not_a_list),
            Err(_) => {
                hooks.extra.extend([member.to_pair()]);
                let fault = member.fault(
                    DiagnosticCode::WrongType,
                    "is ignored, as it is not a list",
                    "Wrap its entry in [ ].",
                );
                let repair = meant::as_list(&member.value)
                    .filter(|_| !member.value.is_map() || meant::would_load(&member.value));
                parsing.findings.warn(fault.repaired_by(repair));
            }
        }
    }
    if faults.is_empty() { Ok(hooks) } else { Err(faults) }
}

struct ListReader<'a, 'b> {
    event: HookEvent,
    spelling: EventSpelling,
    place: HookPlace,
    placed: &'a mut Vec<PlacedHook>,
    parsing: &'a mut Parsing<'b>,
    /// Faults that cost the whole document.
    faults: &'a mut Vec<Fault>,
}

impl ListReader<'_, '_> {
    fn item(&self) -> &'static str {
        self.event.key(EventSpelling::Camel)
    }

    fn entries(&mut self, items: &[Node], group: Option<&Node>) -> Vec<HookEntry> {
        let mut entries = Vec::new();
        for item in items {
            if self.placed.len() + self.faults.len() >= ENTRIES_PER_FILE {
                let cause = format!("there are over {ENTRIES_PER_FILE} hooks");
                self.faults
                    .push(Fault::new(DiagnosticCode::LimitExceeded, &item.range, cause, "Use fewer.").of_key("hooks"));
                break;
            }
            match (item.get("hooks").filter(|inner| inner.is_list()), group) {
                (None, _) => entries.push(self.entry(item, group)),
                (Some(inner), None) => entries.push(self.group(item, inner)),
                // cases/hooks/groups-nested-twice
                (Some(_), Some(_)) => self.faults.push(
                    item.breach("a group stands inside a group", "Move its entries up one level.").of_key("hooks"),
                ),
            }
        }
        entries
    }

    /// Claude Code's form, whose entries inherit its matcher (cases/hooks/claude-groups).
    fn group(&mut self, group: &Node, inner: &Node) -> HookEntry {
        let parts = Parts::of(group, Owner::Other).in_item(self.item());
        for member in group.members().iter().filter(|member| !["hooks", "matcher"].contains(&member.key.as_str())) {
            let is_slip =
                || self.event.takes_matcher() && (member.key == "match" || nearest(&member.key, ["matcher"]).is_some());
            let is_usable = member.value.as_str().is_some_and(|text| !["", "*"].contains(&text));
            parts.unread_key(
                member,
                || is_slip().then(|| Meant::new("matcher", Any).sure_if(is_usable)),
                &mut self.parsing.findings,
            );
        }
        let matcher = group.get("matcher").and_then(Node::as_str).map(str::to_owned);
        let is_read = |member: &Member| member.key == "hooks" || (member.key == "matcher" && matcher.is_some());
        let extra = group.members().iter().filter(|member| !is_read(member)).map(Member::to_pair).collect();
        HookEntry::Group(HookGroup { matcher, hooks: self.entries(inner.items(), Some(group)), extra })
    }

    fn entry(&mut self, node: &Node, group: Option<&Node>) -> HookEntry {
        let inherited =
            group.and_then(|group| group.member("matcher")).filter(|member| member.value.as_str().is_some());
        let matcher = node.member("matcher").or(inherited);
        let read = self
            .read_entry(node)
            .and_then(|entry| self.with_matcher(&entry, node, matcher).map(|placed| (entry, placed)));
        let (entry, placed) = match read {
            Ok((entry, placed)) => (entry, Ok(placed)),
            Err(faults) => {
                let faults: Vec<_> = faults.into_iter().map(|fault| fault.of_item(self.item())).collect();
                let skipped = HookEntry::Skipped(SkippedHook { value: node.to_value() });
                let only_a_bad_pattern = matcher.and_then(|member| member.value.as_str()) != Some("")
                    && faults.iter().all(|fault| fault.code == DiagnosticCode::InvalidMatcher);
                if self.place == HookPlace::Agent || (self.place == HookPlace::Strict && !only_a_bad_pattern) {
                    self.faults.extend(faults);
                    return skipped;
                }
                (skipped, Err(self.parsing.findings.reject(faults, "Copilot skips this hook")))
            }
        };
        self.parsing.extra_steps += HOOK_STEPS;
        let span = self.parsing.findings.span(&node.range);
        let key = placed.as_ref().ok().and_then(|entry| disabling_key(self.event, self.spelling, entry));
        self.placed.push(PlacedHook { event: self.event, spelling: self.spelling, span, entry: placed, key });
        entry
    }

    /// The entry with the matcher that counts for it (cases/hooks/matcher-unused-on-other-events).
    fn with_matcher(&mut self, entry: &HookEntry, node: &Node, member: Option<&Member>) -> Checked<HookEntry> {
        let mut entry = entry.clone();
        if let (
            HookEntry::Command(CommandHook { matcher, .. }) | HookEntry::Http(HttpHook { matcher, .. }),
            Some(member),
        ) = (&mut entry, member)
        {
            *matcher = self.event.takes_matcher().then(|| member.read(|_| self.read_matcher(member))).transpose()?;
            if matcher.is_none() {
                let parts = Parts::of(node, Owner::MatcherOn(self.event)).in_item(self.item());
                parts.unread_key(member, || None, &mut self.parsing.findings);
            }
        }
        Ok(entry)
    }

    fn read_matcher(&mut self, member: &Member) -> Checked<String> {
        let pattern = member.value.string().map_err(|faults| matchers::of_list(&member.value, faults))?;
        let matcher = Matcher { pattern: &pattern, event: self.event, spelling: self.spelling };
        if let Some(fault) = matchers::refusal(matcher, &member.value) {
            return Err(fault.into());
        }
        let is_pattern = matcher.names().is_none();
        if self.placed.len() < MATCHERS_TRIED || !is_pattern {
            self.parsing.extra_steps += usize::from(is_pattern) * PATTERN_STEPS;
            // A lookahead may name a tool just to leave it out.
            if self.event.is_about_a_tool() && !pattern.contains("(?!") {
                ToolMatcher { matcher, node: &member.value }.lint(Some(self.item()), &mut self.parsing.findings);
            }
        } else {
            let cause =
                format!("only the patterns of this file's first {MATCHERS_TRIED} hooks are tried on tool names");
            self.parsing.findings.info(
                Fault::new(DiagnosticCode::LimitExceeded, &(0..0), cause, "Split the file.")
                    .about(crate::diagnostic::Concern::CauseOfLoss),
            );
        }
        Ok(pattern)
    }

    fn read_entry(&mut self, node: &Node) -> Checked<HookEntry> {
        if !node.is_map() {
            return Err(node
                .breach("a hook is not an object", "Write it as {\"bash\": \"…\"}.")
                .repaired_by(repair::wrap_in_map(node, "command"))
                .of_key("hooks")
                .into());
        }
        let mut fields = Fields::of(node, Object(keys::ENTRY)).with_other_names(OTHER_NAMES);
        let kind = fields.optional("type", |node| node.one_of_or(keys::TYPES, OTHER_TYPES));
        let mut entry = match kind.as_deref() {
            Some("http") => HookEntry::Http(self.read_http(node, &mut fields)),
            Some("prompt") => HookEntry::Prompt(self.read_prompt(node, &mut fields)),
            None if node.member("type").is_some() => return Err(fields.finish().err().unwrap_or_default()),
            _ => HookEntry::Command(read_command(node, &mut fields, self.parsing.rules)),
        };
        // Under a PascalCase event, Copilot overwrites this key of its own.
        // cases/hooks/compat-key
        if let Some(member) = node.member("_vsCodeCompat").filter(|_| self.spelling == EventSpelling::Camel)
            && !matches!(member.value.as_str().and_then(HookEvent::from_key), Some((_, EventSpelling::Pascal)))
        {
            fields.fail(member.fault(DiagnosticCode::InvalidValue, "must be an event in PascalCase", "Remove it."));
        }
        let (item, findings) = (self.item(), &mut self.parsing.findings);
        let parts = Parts::of(node, Owner::Hook).in_item(item);
        parts.unread_keys(&fields, findings);
        Hook { node }.lint(Some(item), findings);
        parts.strings("env", findings);
        if node.get("exec").and_then(Node::as_str).is_some() {
            parts.strings("args", findings);
            arguments::hand_over(node, "exec", item, findings);
        }
        let unknown = fields.finish()?;
        if let HookEntry::Command(CommandHook { extra, .. })
        | HookEntry::Http(HttpHook { extra, .. })
        | HookEntry::Prompt(PromptHook { extra, .. }) = &mut entry
        {
            *extra = unknown;
        }
        Ok(entry)
    }

    /// cases/hooks/plain-http-and-prompt-skipped
    fn read_http(&self, node: &Node, fields: &mut Fields<'_>) -> HttpHook {
        let decides = self.event.fails_closed() || self.event == HookEvent::PreMcpToolCall;
        let needs_tls = decides || node.get("allowedEnvVars").is_some_and(|names| !names.items().is_empty());
        HttpHook {
            url: fields.required("url", |node| {
                let text = node.string()?;
                match url::Url::parse(&text).as_ref().map(url::Url::scheme) {
                    Ok("https") => Ok(text),
                    Ok("http") if !needs_tls => Ok(text),
                    Ok("http") => {
                        Err(node.breach("must be https on this event, or with `allowedEnvVars`", "Use https.").into())
                    }
                    _ => Err(node.breach("is not an http or https URL", "Give the whole URL.").into()),
                }
            }),
            headers: fields.optional("headers", Node::string_map),
            allowed_env_vars: fields.optional("allowedEnvVars", Node::strings),
            matcher: own_matcher(node, fields),
            timeout_sec: fields.optional("timeoutSec", read_seconds),
            timeout: fields.optional("timeout", read_seconds),
            extra: Map::new(),
        }
    }

    fn read_prompt(&self, node: &Node, fields: &mut Fields<'_>) -> PromptHook {
        if self.event != HookEvent::SessionStart || self.place == HookPlace::Agent {
            let cause = "a prompt hook stands only on a session's `sessionStart`";
            fields.fail(
                node.breach(cause, "Use a command hook here.")
                    .of_key("type")
                    .about(crate::diagnostic::Concern::GraveButRightForClaude),
            );
        }
        let read = |node: &Node| node.string_that(|text| !text.is_empty(), "is empty", "Write the prompt.");
        PromptHook::new(fields.required("prompt", read))
    }
}

/// cases/hooks/entry-edges
fn read_command(node: &Node, fields: &mut Fields<'_>, rules: Rules) -> CommandHook {
    let is_known = |key: &&str| rules.platform_commands || !PLATFORM_KEYS.contains(key);
    let has_shell_command = SHELL_KEYS.into_iter().filter(is_known).any(|key| node.member(key).is_some());
    match (node.member("exec"), has_shell_command) {
        (Some(exec), true) => fields.fail(exec.fault(
            DiagnosticCode::InvalidValue,
            "stands beside a shell command",
            "Keep one of the two.",
        )),
        (None, false) if fields.fail_for_slip_of(&["bash", "command", "powershell", "exec"]) => {}
        (None, false) if fields.fail_for_slip_of(&["hooks"]) => {}
        (None, false) if node.member("shell").is_some_and(holds_a_line) => {
            node.member("shell").into_iter().for_each(|shell| fields.fail(misspelt(shell, "bash")));
        }
        (None, false) if node.get("hooks").is_some() => {
            let not_a_list = node.member("hooks").and_then(|hooks| hooks.read(Node::list).err());
            not_a_list.into_iter().flatten().for_each(|fault| fields.fail(fault));
        }
        (None, false) => {
            let fix = "Add `bash`, `command` or `exec`.";
            fields
                .fail(Fault::new(DiagnosticCode::MissingKey, &node.range, "a hook has no command", fix).of_key("bash"));
        }
        _ => {}
    }
    let [bash, powershell, command, linux, osx, windows] =
        SHELL_KEYS.map(|key| is_known(&key).then(|| fields.optional(key, Node::string))?);
    CommandHook {
        bash,
        powershell,
        command,
        linux,
        osx,
        windows,
        exec: fields.optional("exec", Node::string),
        args: fields.optional("args", arguments::read),
        cwd: fields.optional("cwd", Node::string),
        env: fields.optional("env", Node::string_map),
        matcher: own_matcher(node, fields),
        timeout_sec: fields.optional("timeoutSec", read_seconds),
        timeout: fields.optional("timeout", read_seconds),
        extra: Map::new(),
    }
}

fn holds_a_line(member: &Member) -> bool {
    member.value.as_str().is_some_and(|text| text.contains(' ') || text.ends_with(".sh"))
}

/// `"30s"` is meant as 30.
fn read_seconds(node: &Node) -> Checked<f64> {
    let seconds = node.as_str().and_then(|text| text.strip_suffix('s')?.parse::<std::num::NonZeroU32>().ok());
    node.positive_number().map_err(|faults| match seconds {
        Some(seconds) => node.mismatch("a number").repaired_by(repair::set_literal(node, &seconds.to_string())).into(),
        None => faults,
    })
}

/// A matcher of another type stays among the unknown keys: only some events check it.
fn own_matcher(node: &Node, fields: &mut Fields<'_>) -> Option<String> {
    node.get("matcher")
        .is_none_or(|matcher| matcher.as_str().is_some())
        .then(|| fields.optional("matcher", Node::string))?
}
