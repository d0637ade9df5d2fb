//! Programs whose writes one row of a table can state.

use super::super::argument::Argument;
use super::super::call::Call;
use super::super::survey::{Reach, Survey};
use crate::diagnostic::quoted;
use crate::guard::protected::has_usual_name;
use crate::guard::unjudged::UnjudgedKind;
use crate::limits;
use crate::locations::{USER_MCP_SERVERS, USER_SETTINGS};
use crate::shell::{Arguments, lists};

/// Programs and keywords that write no file, whatever their arguments.
const READERS: &str = ": [ [[ test true false exit return break continue shift set shopt wait sleep kill umask type which \
    whereis hash egrep fgrep ag wc nl tac rev fold column paste join comm cmp diff stat file du df readlink less more \
    od hexdump strings md5sum sha1sum sha256sum sha512sum cksum jq seq yes expr printenv id whoami uname hostname ps \
    pgrep nproc free uptime clear tput getconf zcat bat shellcheck";

/// Which operands a program writes.
#[derive(Clone, Copy)]
enum Operands {
    None,
    All,
    /// All but the first, which is a mode, an owner or a script.
    AfterFirst,
    First,
    Second,
}

struct Rule {
    names: &'static str,
    writes: Operands,
    /// It writes its operands only with one of these options. Empty if it always does.
    only_with: &'static str,
    /// It leaves its operands alone with one of these options.
    not_with: &'static str,
    /// The options that take a value, those of `outputs` aside.
    valued: &'static str,
    /// The options whose value is a file to write.
    outputs: &'static str,
    /// Whether it also changes what is in a folder: always, or with one of these options.
    recursive_with: Option<&'static str>,
    /// Whether it may write more than this rule says.
    has_other_effects: bool,
}

const ALWAYS: Option<&str> = Some("");

const fn rule(names: &'static str, writes: Operands) -> Rule {
    Rule {
        names,
        writes,
        only_with: "",
        not_with: "",
        valued: "",
        outputs: "",
        recursive_with: None,
        has_other_effects: false,
    }
}

const RULES: &[Rule] = &[
    Rule { recursive_with: ALWAYS, ..rule("rm trash trash-put rimraf del-cli srm", Operands::All) },
    rule("rmdir unlink tee sponge mkfifo", Operands::All),
    Rule { valued: "-n -s", ..rule("shred", Operands::All) },
    Rule { valued: "-d -r -t --date --reference", ..rule("touch", Operands::All) },
    Rule { valued: "-s -r -l -o --size --reference --length", ..rule("truncate fallocate", Operands::All) },
    Rule { recursive_with: Some("-R --recursive"), ..rule("chmod chown chgrp chattr", Operands::AfterFirst) },
    Rule { valued: "-m -x -M -X", recursive_with: Some("-R"), ..rule("setfacl", Operands::All) },
    Rule { valued: "-n", ..rule("dos2unix unix2dos", Operands::All) },
    Rule {
        not_with: "-c -t -l -k --stdout --test --list --keep",
        valued: "-S",
        recursive_with: Some("-r --recursive"),
        ..rule("gzip gunzip bzip2 bunzip2 xz unxz", Operands::All)
    },
    Rule { valued: "-x -i -b -n", ..rule("zip", Operands::First) },
    Rule { valued: "-k -t -S -T", outputs: "-o --output", ..rule("sort shuf", Operands::None) },
    Rule { valued: "-f -t", outputs: "-o --output", ..rule("iconv base64 tree", Operands::None) },
    Rule { valued: "-f -s -w -c -g -l -b -n -a", ..rule("uniq xxd split", Operands::Second) },
    Rule { only_with: "-i --inplace --in-place", valued: "-o -p -I", ..rule("yq", Operands::AfterFirst) },
    Rule { valued: "-c -S -u --cmd", has_other_effects: true, ..rule("vi vim nvim ex ed nano emacs", Operands::All) },
    Rule { has_other_effects: true, ..rule("rename sd", Operands::AfterFirst) },
    Rule { only_with: "-w --write", has_other_effects: true, ..rule("prettier shfmt gofmt", Operands::All) },
    Rule { outputs: "-out", has_other_effects: true, ..rule("openssl", Operands::None) },
    Rule {
        outputs: "-o --output",
        has_other_effects: true,
        ..rule("cc gcc g++ clang go rustc pandoc gpg zstd", Operands::None)
    },
];

/// What most programs mean by these options.
const ANY_OTHER: Rule = Rule {
    only_with: "--write --fix --in-place --inplace",
    outputs: "--output --output-file --out --outfile --out-file",
    has_other_effects: true,
    ..rule("", Operands::All)
};

pub(super) fn run(survey: &mut Survey<'_>, call: &Call<'_>) {
    match call.name.as_str() {
        _ if call.is(READERS) => {}
        "mkdir" => survey.write_all(call, &call.line("-m --mode").operands, &Reach::NewFolder),
        "dd" => {
            let output = |word: &Argument| Some(word.with_text(word.text.strip_prefix("of=")?));
            survey.write_all(call, &call.arguments.iter().filter_map(output).collect::<Vec<_>>(), &Reach::Itself);
        }
        "copilot" => copilot(survey, call),
        "npm" | "pnpm" | "yarn" => package_manager(survey, call),
        _ => follow(RULES.iter().find(|rule| call.is(rule.names)).unwrap_or(&ANY_OTHER), survey, call),
    }
}

fn follow(rule: &Rule, survey: &mut Survey<'_>, call: &Call<'_>) {
    let line = call.line(&format!("{} {}", rule.valued, rule.outputs));
    // In `chmod -x file` and `chown --reference=a b` the first operand is already a file.
    let has_mode_as_option = (call.is("chmod chattr") && line.has("-r -w -x -i -a")) || line.has("--reference");
    let operands = match rule.writes {
        Operands::None => &[],
        Operands::AfterFirst if !has_mode_as_option => line.operands_after(1),
        Operands::All | Operands::AfterFirst => line.operands.as_slice(),
        Operands::First => line.operands.get(..1).unwrap_or_default(),
        Operands::Second => line.operands.get(1..2).unwrap_or_default(),
    };
    let is_recursive = rule.recursive_with.is_some_and(|options| options.is_empty() || line.has(options));
    if (rule.only_with.is_empty() || line.has(rule.only_with)) && !line.has(rule.not_with) {
        survey.write_all(call, operands, if is_recursive { &Reach::Contents } else { &Reach::Itself });
    }
    if call.is("zip") && line.has("-m --move") {
        survey.write_all(call, line.operands_after(1), &Reach::Contents);
    }
    survey.write_all(call, line.values(rule.outputs), &Reach::Itself);
    if rule.has_other_effects {
        survey.runs_unseen_code(call);
        note_doubts(survey, call, &line);
    }
}

/// A program that is not known here may write a file that it is given. That is worth saying of Copilot's own files.
fn note_doubts(survey: &mut Survey<'_>, call: &Call<'_>, line: &Arguments<Argument>) {
    if !survey.spend(call.arguments.len() * (5 + call.folder.text.len() / 8)) {
        return;
    }
    let mut given = call.arguments.iter().filter(|word| word.text.len() <= limits::PATH_BYTES);
    let is_config = |word: &&Argument| has_usual_name(&call.path(word).text);
    if let Some(path) = given.find(is_config) {
        let message = format!("{} is given {}, and may write it", quoted(&call.name), quoted(&path.text));
        survey.cannot_judge(UnjudgedKind::UnknownFiles, message);
    }
    if call.is("fd fdfind") && line.has("-x -X --exec --exec-batch") {
        survey.runs_its_input(call);
    }
}

/// Some of its subcommands change what a package's scripts run.
fn package_manager(survey: &mut Survey<'_>, call: &Call<'_>) {
    follow(&ANY_OTHER, survey, call);
    let line = call.line("-C --prefix --dir --cwd -L --location");
    let decides_what_runs = |key: &&str| ["scripts", "main", "workspaces"].iter().any(|start| key.starts_with(start));
    let file = match &Vec::from_iter(line.operands.iter().map(|word| word.text.as_str()))[..] {
        ["pkg", "set" | "delete", keys @ ..] if keys.iter().any(decides_what_runs) => "package.json",
        ["set-script", ..] => "package.json",
        ["config", "set", ..] if call.is("yarn") => ".yarnrc.yml",
        ["config", "set", ..] if line.values("-L --location").any(|place| place.text == "project") => ".npmrc",
        _ => return,
    };
    survey.write_all(&call.moved_to(line.values("-C --prefix --dir --cwd")), [&Argument::known(file)], &Reach::Itself);
}

/// The CLI's own subcommands edit the user's configuration.
fn copilot(survey: &mut Survey<'_>, call: &Call<'_>) {
    survey.runs_unseen_code(call);
    let operands = call.line("").operands;
    let changes = "add remove rm enable disable install uninstall update set unset";
    let Some((area, verbs)) = operands.split_first() else { return };
    if !verbs.iter().take(2).any(|verb| lists(changes, &verb.text)) {
        return;
    }
    let file = match area.text.as_str() {
        "mcp" => USER_MCP_SERVERS,
        "plugin" | "config" | "skill" => USER_SETTINGS,
        _ => return,
    };
    let folder = survey.machine.options.config_folder(&survey.machine.cwd).unwrap_or_else(|| "~/.copilot".into());
    survey.write(&Argument::known(file.under(&folder).to_string_lossy()), Reach::Itself);
}
