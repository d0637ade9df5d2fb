//! PowerShell's cmdlets, their aliases, and the methods of `System.IO`.

use super::super::argument::{Argument, Certainty, Stream, items};
use super::super::call::Call;
use super::super::survey::{Reach, Survey};
use super::copies::{Placement, Transfer};
use super::find::found_by_names;
use super::{builtins, wrappers};
use crate::guard::unjudged::UnjudgedKind;
use crate::shell::{Arguments, Dialect, lists};

const ALIASES: &[(&str, &str)] = &[
    ("remove-item", "rm del erase ri rd rmdir"),
    ("copy-item", "cp copy cpi"),
    ("move-item", "mv move mi"),
    ("rename-item", "ren rni"),
    ("new-item", "ni md mkdir"),
    ("set-content", "sc"),
    ("add-content", "ac"),
    ("clear-content", "clc"),
    ("tee-object", "tee"),
    ("invoke-webrequest", "iwr irm"),
    ("invoke-expression", "iex"),
    ("get-childitem", "gci ls dir"),
    ("get-item", "gi"),
    ("get-location", "gl"),
    ("get-content", "gc type cat"),
    ("write-output", "echo write"),
    ("where-object", "? where select sort"),
    ("foreach-object", "%"),
];
const KEYWORDS: &str = "if elseif else foreach for while do switch try catch finally function param return throw";
/// The verbs of cmdlets that change no file.
const READING_VERBS: &str =
    "get test select where sort format measure write convertto convertfrom compare split group out";

const PATH: &str = "path literalpath filepath lp pspath";
/// The parameters that take a value. Of those that a prefix fits, the first counts.
const VALUED: &str = "path literalpath filepath lp pspath destination destinationpath newname name value itemtype type \
    target filter include exclude encoding outfile uri inputobject erroraction ea depth width method headers body \
    childpath command argumentlist variable";

/// The whole name of a cmdlet, and of its parameters. None if the call is not one.
pub(super) fn spelt_out(call: &Call<'_>) -> Option<(String, Vec<String>)> {
    let alias = ALIASES.iter().find(|(_, aliases)| call.is(aliases)).map(|(cmdlet, _)| *cmdlet);
    let cmdlet = alias
        .or(call.name.contains('-').then_some(&call.name))
        .filter(|_| call.scene.shell.dialect == Dialect::PowerShell)?;
    let mut options = Vec::new();
    for word in call.arguments.iter().filter(|word| word.text.starts_with('-')) {
        match Parameters::bind(&Call { arguments: std::slice::from_ref(word), ..call.moved_to([]) }).named.pop() {
            Some((name, _)) => options.push(format!("-{name}")),
            None if word.text.contains(':') => {}
            // Outside Windows, `rm` is the system's program, and takes `-rf`.
            None if alias.is_some() && (word.text.len() == 3 || word.text.starts_with("--")) => {
                options.extend(Arguments::parse(std::slice::from_ref(word), "").option_names())
            }
            None => options.push(word.text.to_ascii_lowercase()),
        }
    }
    Some((cmdlet.into(), options))
}

/// Follows a cmdlet. None if the call is not one.
pub(super) fn run(survey: &mut Survey<'_>, call: &Call<'_>) -> Option<Stream> {
    if call.scene.shell.dialect != Dialect::PowerShell {
        return None;
    }
    if let Some((class, method)) = call.name.split_once("]::") {
        static_method(survey, call, class, method);
        return Some(None);
    }
    let is_windows_alias =
        call.is("curl wget") && call.arguments.iter().any(|word| word.text.eq_ignore_ascii_case("-outfile"));
    let alias = ALIASES.iter().find(|(_, aliases)| call.is(aliases)).map(|(cmdlet, _)| *cmdlet);
    let cmdlet = if is_windows_alias { "invoke-webrequest" } else { alias.unwrap_or(&call.name) };
    let bound = Parameters::bind(call);
    if bound.has("whatif") {
        return Some(None);
    }
    match cmdlet {
        "remove-item" => {
            let paths = bound.paths(survey, call, bound.named(PATH).unwrap_or_else(|| bound.positional.concat()));
            let patterns = bound.named("filter include");
            let selected = |path: &Argument| match &patterns {
                Some(patterns) if survey.is_folder(&call.path(path)) => found_by_names(path, patterns, true),
                _ => path.clone(),
            };
            let paths: Vec<_> = paths.iter().map(selected).collect();
            survey.write_all(call, &paths, &Reach::Contents);
        }
        "set-content" | "add-content" | "clear-content" | "out-file" | "tee-object" | "export-csv"
        | "export-clixml" | "set-item" | "clear-item" | "set-itemproperty" | "set-acl" | "start-transcript" => {
            let paths = if bound.has("variable") { Vec::new() } else { bound.paths(survey, call, bound.first()) };
            survey.write_all(call, &paths, &Reach::Itself);
        }
        "copy-item" | "move-item" | "rename-item" => transfer(survey, call, &bound, cmdlet),
        "new-item" => new_item(survey, call, &bound),
        "invoke-webrequest" | "invoke-restmethod" => {
            survey.write_all(call, &bound.named("outfile").unwrap_or_default(), &Reach::Itself);
        }
        "compress-archive" => survey.write_all(call, &bound.second("destination destinationpath"), &Reach::Itself),
        "expand-archive" => {
            let folder = bound.second("destination destinationpath").pop().unwrap_or_else(|| Argument::known("."));
            survey.write_all(call, [&folder], &Reach::Unknown);
        }
        "invoke-expression" => match bound.named("command").or_else(|| bound.positional.first().cloned()) {
            Some(line) => drop(survey.run_line(call, &Argument::joined(&line, " "), Dialect::PowerShell, &[])),
            None => drop(wrappers::input_as_script(survey, call, Dialect::PowerShell)),
        },
        "start-process" => {
            let arguments = items(&bound.second("argumentlist"));
            survey.run_words(call, &[bound.first(), arguments].concat());
        }
        _ => return printed(survey, call, &bound, cmdlet),
    }
    Some(None)
}

/// What a cmdlet that writes nothing passes on. None if it is not known as one.
fn printed(survey: &mut Survey<'_>, call: &Call<'_>, bound: &Parameters, cmdlet: &str) -> Option<Stream> {
    Some(match cmdlet {
        "write-output" => {
            // A method of a value, as in `(Get-Item a).Delete()`.
            let changes = |word: &Argument| {
                [".delete", ".moveto", ".copyto"].iter().any(|method| word.text.to_ascii_lowercase().contains(method))
            };
            if call.arguments.iter().any(|word| !word.is_known() && changes(word)) {
                let message = "a method changes a file that is known only when the command runs";
                survey.cannot_judge(UnjudgedKind::UnknownPath, message.into());
            }
            Some(call.arguments.to_vec())
        }
        "get-location" => Some(vec![survey.working_folder(&call.folder)]),
        "get-item" | "resolve-path" | "convert-path" => Some(bound.paths(survey, call, bound.first())),
        "join-path" => {
            let parts =
                [bound.first(), bound.second("childpath"), bound.positional.get(2..).unwrap_or_default().concat()];
            Some(vec![Argument::joined(&parts.concat(), "/")])
        }
        "get-childitem" => Some(children(survey, call, bound)),
        "where-object" | "select-object" | "sort-object" => call.input.map(builtins::some_of),
        _ if lists(KEYWORDS, cmdlet) || cmdlet == "foreach-object" => None,
        _ if cmdlet.split_once('-').is_some_and(|(verb, _)| lists(READING_VERBS, verb)) => None,
        _ => return None,
    })
}

fn children(survey: &mut Survey<'_>, call: &Call<'_>, bound: &Parameters) -> Vec<Argument> {
    let is_recursive = bound.has("recurse") || bound.has("depth");
    let patterns = bound.second("filter include");
    let folders =
        Some(bound.first()).filter(|folders| !folders.is_empty()).unwrap_or_else(|| vec![Argument::known(".")]);
    let listed = |folder: &Argument| {
        let folder = call.scene.shell.as_path(folder);
        if folder.file_name().contains(['*', '?']) {
            let parent = folder.with_text(folder.text.rsplit_once('/').map_or(".", |(parent, _)| parent));
            let own_pattern = [Argument::known(folder.file_name())];
            found_by_names(&parent, if patterns.is_empty() { &own_pattern } else { &patterns }, is_recursive)
        } else if survey.is_folder(&call.path(&folder)) {
            found_by_names(&folder, &patterns, is_recursive)
        } else {
            folder
        }
    };
    folders.iter().map(listed).collect()
}

fn transfer(survey: &mut Survey<'_>, call: &Call<'_>, bound: &Parameters, cmdlet: &str) {
    // Where the sources are piped in, the first operand is the destination.
    let is_piped = call.input.is_some() && !bound.has(PATH);
    let sources = bound.paths(survey, call, if is_piped { Vec::new() } else { bound.first() });
    let named = if is_piped {
        bound.named("destination newname").unwrap_or_else(|| bound.first())
    } else {
        bound.second("destination newname")
    };
    let destination = named.into_iter().next().unwrap_or_else(|| Argument::known("."));
    for source in &sources {
        let source = call.path(source);
        if cmdlet != "copy-item" {
            survey.write(&source, Reach::Contents);
        }
        let (destination, placement) = match source.text.rsplit_once('/').filter(|_| cmdlet == "rename-item") {
            Some((folder, _)) => (source.with_text(folder).join(&destination), Placement::Exactly),
            None => (call.path(&destination), Placement::InsideIfFolder),
        };
        let is_recursive = cmdlet != "copy-item" || bound.has("recurse");
        Transfer { source, destination, placement, is_recursive }.note(survey);
    }
}

fn new_item(survey: &mut Survey<'_>, call: &Call<'_>, bound: &Parameters) {
    let is_typed_as_folder = |kind: &Argument| kind.text.to_ascii_lowercase().starts_with('d');
    let is_folder =
        call.is("md mkdir") || bound.named("itemtype type").is_some_and(|kinds| kinds.iter().any(is_typed_as_folder));
    let reach = if is_folder { Reach::NewFolder } else { Reach::Itself };
    match bound.named("name") {
        Some(names) => survey.write_all(&call.moved_to(bound.first().first()), &names, &reach),
        None => survey.write_all(call, &bound.first(), &reach),
    }
}

fn static_method(survey: &mut Survey<'_>, call: &Call<'_>, class: &str, method: &str) {
    if !class.ends_with("io.file") && !class.ends_with("io.directory") {
        return survey.runs_unseen_code(call);
    }
    let (first, second) = (call.arguments.first(), call.arguments.get(1));
    match method {
        "createdirectory" => survey.write_all(call, first, &Reach::NewFolder),
        "copy" => survey.write_all(call, second, &Reach::Itself),
        "move" | "replace" | "delete" => {
            survey.write_all(call, first.into_iter().chain(second.filter(|_| method != "delete")), &Reach::Contents)
        }
        _ if ["read", "get", "enumerate", "exists", "openread", "opentext"]
            .iter()
            .any(|verb| method.starts_with(verb)) => {}
        _ => survey.write_all(call, first, &Reach::Itself),
    }
}

/// A cmdlet's arguments by parameter. Each value is a list.
#[derive(Default)]
struct Parameters {
    /// By their full names where those are known, in lower case.
    named: Vec<(String, Vec<Argument>)>,
    positional: Vec<Vec<Argument>>,
}

impl Parameters {
    fn bind(call: &Call<'_>) -> Self {
        let mut bound = Self::default();
        let mut values = call.arguments.chunk_by(|_, next| next.continues_list).map(Vec::from);
        while let Some(mut value) = values.next() {
            let Some(parameter) = value[0].text.strip_prefix('-').filter(|name| name.starts_with(char::is_alphabetic))
            else {
                bound.positional.push(value);
                continue;
            };
            let (written, attached) = parameter.split_once(':').unwrap_or((parameter, ""));
            let (written, attached) = (written.to_ascii_lowercase(), attached.to_owned());
            // `-f` and `-r` are far more often meant as Force and Recurse than as Filter.
            let fitting = |names: &'static str| names.split_ascii_whitespace().find(|name| name.starts_with(&written));
            match fitting("force file recurse whatif").ok_or_else(|| fitting(VALUED)) {
                Err(Some(name)) if attached.is_empty() => {
                    bound.named.push((name.into(), values.next().unwrap_or_default()))
                }
                Err(Some(name)) => {
                    value[0].text = attached;
                    bound.named.push((name.into(), value));
                }
                Ok(switch) if !attached.eq_ignore_ascii_case("$false") => bound.named.push((switch.into(), Vec::new())),
                _ => {}
            }
        }
        bound
    }

    fn has(&self, names: &str) -> bool {
        self.named(names).is_some()
    }

    fn named(&self, names: &str) -> Option<Vec<Argument>> {
        self.named.iter().find(|(name, _)| lists(names, name)).map(|(_, values)| values.clone())
    }

    /// The path, which is the first parameter of every cmdlet here.
    fn first(&self) -> Vec<Argument> {
        self.named(PATH).or_else(|| self.positional.first().cloned()).unwrap_or_default()
    }

    /// The parameter with one of these names, which may also be given by its position after the path.
    fn second(&self, names: &str) -> Vec<Argument> {
        let position = usize::from(!self.has(PATH));
        self.named(names).or_else(|| self.positional.get(position).cloned()).unwrap_or_default()
    }

    /// The paths with their wildcards expanded. With none given, the cmdlet takes them from its input.
    fn paths(&self, survey: &mut Survey<'_>, call: &Call<'_>, given: Vec<Argument>) -> Vec<Argument> {
        if given.is_empty() {
            return call.input.map_or_else(|| vec![Argument::unknown("$_")], Vec::from);
        }
        let expanded = |path: &Argument| {
            let mut path = call.scene.shell.as_path(path);
            // A cmdlet expands a `~` in quotes too.
            if let Some(below) = path.text.strip_prefix("~/").filter(|_| matches!(path.certainty, Certainty::Known)) {
                path = survey.variable("HOME", None, call.scene).join(&Argument::known(below));
            }
            if self.has("literalpath lp") {
                vec![path]
            } else {
                survey.expand_glob(&path, &call.folder, Dialect::PowerShell)
            }
        };
        given.iter().flat_map(expanded).collect()
    }
}
