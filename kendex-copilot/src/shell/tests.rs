use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Dialect, ParseError, RedirectionKind, Run, Separator, parse};

/// Each command as `name=value word|word >target`, and the operator after it.
fn outline(line: &str, dialect: Dialect) -> Vec<String> {
    let script = parse(line, dialect);
    assert_eq!(script.error, None, "{line}");
    let joined = |words: &[super::Word]| words.iter().map(ToString::to_string).collect::<Vec<_>>().join("|");
    let outlined = script.commands.iter().map(|command| {
        let mut pieces: Vec<_> =
            command.assignments.iter().map(|each| format!("{}={}", each.name, joined(&each.values))).collect();
        pieces.extend((!command.words.is_empty()).then(|| joined(&command.words)));
        for redirection in &command.redirections {
            let sign = match redirection.kind {
                RedirectionKind::Read => "<",
                RedirectionKind::Write => ">",
                RedirectionKind::Descriptor => "&",
                RedirectionKind::Text => "<<",
            };
            pieces.push(format!("{sign}{}", redirection.target));
        }
        pieces.extend((command.separator != Separator::Sequence).then(|| format!("{:?}", command.separator)));
        pieces.join(" ")
    });
    outlined.collect()
}

#[test]
fn bash_lines_become_simple_commands() {
    let cases: &[(&str, &[&str])] = &[
        ("A=1 a 'b c' d\\ e \"f\\\"\" 2>&1 >>g <h # i", &["A=1 a|b c|d e|f\" &1 >g <h"]),
        ("a && b ||\n c | d & e", &["a And", "b Or", "c Pipe", "d Background", "e"]),
        ("a \"$(b \")\")\" `c \\`d\\`` <(e)", &["b|)", "d", "c|$(d)", "e", "a|$(b \")\")|$(c `d`)|/dev/fd/63"]),
        ("n=$((1<<3))\n((n > 1)); a", &["n=$((1<<3))", "a"]),
        ("a $(( $(b) + 1 )) ${c:-$(d)} ${e%x}", &["b", "d", "a|$(( $(b) + 1 ))|${c:-$(d)}|${e%x}"]),
        ("((a); b) > c", &["a", "b", ">c"]),
        ("if [[ a > b && -f c ]]; then d; else ! e; fi", &["[[|a|b|-f|c|]]", "d", "e"]),
        ("for f in a b\ndo c $f; done > d", &["f=a|b", "c|$f", ">d"]),
        ("for ((i=0; i<2; i++)); do a; done", &["a"]),
        ("x=$(case $a in (b|c) d;; *) e\nesac); f", &["d", "e", "x=$(case $a in (b|c) d;; *) e\nesac)", "f"]),
        ("f() { a; }; function g { b; }; l=(c\n d)", &["a", "b", "l=c|d"]),
        ("a <<'E' | b <<-F\n$(c)\nE\n\t$(d)\n\tF\ne", &["a <<$(c)\n Pipe", "b <<\t$(d)\n", "d", "e"]),
        ("a $'\\x2eb\\n\\'' *.@(c|d) &>e", &["a|.b\n'|*.@(c|d) >e"]),
    ];
    for (line, expected) in cases {
        assert_eq!(outline(line, Dialect::Bash), *expected, "{line}");
    }
}

#[test]
fn powershell_lines_become_simple_commands() {
    let cases: &[(&str, &[&str])] = &[
        (r"a .\b 'c''d' e` f 2>$null *>> g\h # i", &[r"a|.\b|c'd|e f &$null >g\h"]),
        ("& 'a b' \"$env:C\\d\" <# e #> `\n f; 'g' | h", &["a b|$C\\d|f", "write-Output|g Pipe", "h"]),
        ("$a = 'b', 'c'; $d = e f", &["a=b|c", "d=$(e f) e|f"]),
        ("if(a){ b }else{ c }", &["a", "b", "c", "if|$(a){ b }else|{ c }"]),
        ("[IO.File]::Copy('a', $b)", &["[IO.File]::Copy|a|$b"]),
        ("a @'\nb; c\n'@ \"$(d)\"", &["d", "a|\nb; c|$(d)"]),
    ];
    for (line, expected) in cases {
        assert_eq!(outline(line, Dialect::PowerShell), *expected, "{line}");
    }
}

#[test]
fn a_word_knows_where_it_stands() {
    let cases = [
        (Dialect::Bash, "A=é a 'b c'd \"$(e f)\" `g` 2>h", "e|f|g|a|'b c'd|\"$(e f)\"|`g`"),
        (Dialect::Bash, "a <<E\né $(b c)\nE\nd", "a|b|c|d"),
        (
            Dialect::PowerShell,
            "& 'é' (b \"$env:C\") @\"\n$(d)\n\"@",
            "b|\"$env:C\"|d|'é'|(b \"$env:C\")|@\"\n$(d)\n\"@",
        ),
    ];
    for (dialect, line, expected) in cases {
        let script = parse(line, dialect);
        let words = script.commands.iter().flat_map(|command| &command.words);
        assert_eq!(Vec::from_iter(words.map(|word| word.spelling(line))).join("|"), expected);
    }
}

#[test]
fn the_script_is_found_behind_wrappers_and_options() {
    let script_of = |line: &str| {
        let words = Vec::from_iter(line.split(' ').map(String::from));
        let run = Run::of(&words);
        run.script_file().or(run.program_file()).filter(|_| run.is_sure).cloned()
    };
    let lines = "bash -euo pipefail +x g.sh; nice -n 5 ./g.sh; timeout -k 1 5 uv run --with a g.py; python3.12 -W ignore -I g.py; \
        env A=1 node -r a/b.js g.js; npx -y tsx g.ts; deno run -A g.ts; pwsh -ep Bypass -File g.ps1; java -jar g.jar; \
        flock -n /lock stdbuf -oL poetry run python g.py; uv --directory a run g.py";
    for line in lines.split("; ") {
        assert_eq!(script_of(line).as_deref(), line.rsplit(' ').next(), "{line}");
    }
    let lines = "npx @a/b.js; deno run npm:a/b.js; python -m a b.py; node -e 1 b.js; bun test; bash -n g.sh; \
        command -v ./g.sh; sudo --unknown a/b ./g.sh; node .; uv pip install ./g.py";
    for line in lines.split("; ") {
        assert_eq!(script_of(line), None, "{line}");
    }
}

#[test]
fn a_command_knows_its_shell_and_whether_it_may_be_skipped() {
    let script = parse("a; (b; (c)); if d; then e; fi; f", Dialect::Bash);
    let places: Vec<_> = script.commands.iter().map(|command| (command.shell, command.in_block)).collect();
    assert_eq!(places, [(0, false), (1, false), (2, false), (0, true), (0, true), (0, false)]);
    assert_eq!(script.parent_shells, [0, 0, 1]);
}

#[test]
fn what_was_not_read_is_an_error() {
    for line in ["a 'b", "a \"b", "a $(b", "a `b", "a ${b", "a <<E\nb", "a <<E", "a )", "a >", "case a in b) c"] {
        assert!(parse(line, Dialect::Bash).error.is_some(), "{line}");
    }
    for line in ["a 'b", "a \"b", "a (b", "a }", "a @'\nb", "a <# b"] {
        assert!(parse(line, Dialect::PowerShell).error.is_some(), "{line}");
    }
}

#[test]
fn deep_and_long_lines_end_at_a_limit() {
    for opener in ["(", "$(", "\"$(", "${a:-", "$[", "case a in b) ", "a <<E\n$("] {
        assert_eq!(parse(&opener.repeat(10_000), Dialect::Bash).error, Some(ParseError::TooDeep), "{opener}");
    }
    for opener in ["(", "{", "\"$(", "[a]::b("] {
        assert_eq!(parse(&opener.repeat(10_000), Dialect::PowerShell).error, Some(ParseError::TooDeep), "{opener}");
    }
    assert_eq!(parse(&"a ".repeat(300_000), Dialect::Bash).error, Some(ParseError::TooLong));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_short_text_is_read_to_its_end(
        rest in r#"([a1 \n\r'"\\<>&|;(){}`#=é$@,.\[\]-]|case |esac|for | in |<<a|\]::){0,25}"#,
    ) {
        for dialect in [Dialect::Bash, Dialect::PowerShell] {
            let line = format!("first\n{rest}");
            let script = parse(&line, dialect);
            let words = script.commands.iter().flat_map(|command| &command.words).map(|word| &word.range);
            let mut ranges = words.chain(&script.substitutions).chain(&script.comments);
            prop_assert!(ranges.all(|range| line.get(range.clone()).is_some()));
            prop_assert_eq!(script.commands[0].words[0].to_string(), "first");
            prop_assert_ne!(script.error, Some(ParseError::TooLong));
        }
    }
}
