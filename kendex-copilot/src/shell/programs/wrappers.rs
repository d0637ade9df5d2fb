//! Programs such as `nice` and `npx`, which run the rest of their arguments as a command.

use crate::paths::{ENVIRONMENT, PACKAGES};
use crate::shell::{Arguments, AsArgument, lists};

/// A program that runs the rest of its arguments as a command.
pub(super) struct Wrapper {
    names: &'static str,
    /// The subcommands that do so, where the program has several.
    subcommands: &'static str,
    /// Its options that take a value.
    valued: &'static str,
    /// Those of them that name the folder in which the command runs.
    entering: &'static str,
    /// Options that take no value, and leave the command's folder and `PATH` alone.
    switches: &'static str,
    /// Operands of its own before the command, such as the seconds of `timeout`.
    own_operands: usize,
    /// Whether it has places of its own in which it looks for the program, as `npx` has.
    pub(super) finds_programs: bool,
    /// The folder of a project in which it looks first.
    pub(super) installed_in: Option<&'static str>,
}

const fn wrapper(names: &'static str, valued: &'static str, switches: &'static str) -> Wrapper {
    Wrapper {
        names,
        subcommands: "",
        valued,
        entering: "",
        switches,
        own_operands: 0,
        finds_programs: false,
        installed_in: None,
    }
}

const fn runner(names: &'static str, valued: &'static str, switches: &'static str) -> Wrapper {
    Wrapper { finds_programs: true, ..wrapper(names, valued, switches) }
}

const WRAPPERS: &[Wrapper] = &[
    Wrapper { entering: "-C --chdir", ..wrapper("env", "-u -C -S --unset --chdir --split-string", "") },
    wrapper("command builtin nohup setsid unbuffer chronic caffeinate noglob cross-env", "", "-w --wait"),
    wrapper("exec", "-a", ""),
    wrapper("time strace ltrace", "-f -o -e --format --output", "-v"),
    wrapper("nice ionice", "-n -c --adjustment", "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9"),
    wrapper("stdbuf", "-i -o -e", ""),
    Wrapper {
        own_operands: 1,
        ..wrapper("timeout gtimeout", "-s -k --signal --kill-after", "-v --foreground --preserve-status")
    },
    Wrapper { own_operands: 1, ..wrapper("flock", "-w -E --timeout", "-n -s -x --nonblock") },
    Wrapper { own_operands: 1, ..wrapper("chrt taskset", "", "-c") },
    Wrapper {
        entering: "-D --chdir",
        ..runner("sudo doas", "-u -g -h -p -C -D -R -T -U --user --group --chdir", "-n -E")
    },
    runner("busybox shx wsl", "", ""),
    runner("parallel", "-j -n -I --jobs", ""),
    Wrapper { installed_in: Some(PACKAGES), ..runner("npx bunx", "-p --package", "-y --yes -q --quiet --no-install") },
    runner("uvx", "-p --from --with", "-q --quiet"),
    Wrapper {
        subcommands: "run",
        installed_in: Some(ENVIRONMENT),
        entering: "--directory",
        ..runner(
            "uv poetry pipenv pdm conda",
            "-n -p --with --python --project --directory --env-file --extra --group",
            "-q --quiet --script --no-project --no-sync --frozen --locked --offline --isolated",
        )
    },
    Wrapper {
        subcommands: "exec dlx",
        installed_in: Some(PACKAGES),
        ..runner("npm pnpm yarn bundle", "", "-y --yes --silent")
    },
];

/// The arguments of one wrapper.
pub(crate) struct Wrapped<'w, A> {
    pub(super) wrapper: &'static Wrapper,
    pub(crate) options: Arguments<A>,
    /// The folders that it enters, each from the one before.
    pub(crate) folders: Vec<A>,
    /// The `NAME=value` before the command.
    pub(super) settings: &'w [A],
    pub(crate) command: &'w [A],
    pub(super) has_unknown_options: bool,
}

impl<'w, A: AsArgument> Wrapped<'w, A> {
    /// None if the program with this name runs no command, or not with these arguments.
    pub(crate) fn of(name: &str, arguments: &'w [A]) -> Option<Self> {
        let wrapper = WRAPPERS.iter().find(|wrapper| lists(wrapper.names, name))?;
        let (mut folders, mut has_unknown_options) = (Vec::new(), false);
        let mut read = |arguments: &'w [A]| {
            let (options, rest) = split_options(arguments, wrapper.valued);
            folders.extend(options.values(wrapper.entering).cloned());
            has_unknown_options |= !options.has_only(&[wrapper.valued, wrapper.switches]);
            (options, rest)
        };
        let (mut options, mut rest) = read(arguments);
        if !wrapper.subcommands.is_empty() {
            let (_, after) = rest.split_first().filter(|(first, _)| lists(wrapper.subcommands, first.text()))?;
            (options, rest) = read(after);
        }
        // `command -v` only says where a program is.
        let only_asks = name == "command" && options.has("-v -V");
        let rest = rest.get(wrapper.own_operands..).filter(|_| !only_asks).unwrap_or_default();
        let is_setting = |word: &&A| word.text().contains('=') || lists("- --", word.text());
        let (settings, command) = rest.split_at(rest.iter().take_while(is_setting).count());
        Some(Self { wrapper, options, folders, settings, command, has_unknown_options })
    }
}

/// The options at the start, and the words from the first operand on.
pub(super) fn split_options<'w, A: AsArgument>(arguments: &'w [A], valued: &str) -> (Arguments<A>, &'w [A]) {
    let options = Arguments::parse_leading(arguments, valued);
    let rest = &arguments[arguments.len() - options.operands.len()..];
    (options, rest)
}
