//! A hook that denies `rm -rf` and writes to Copilot's own configuration, and asks where it is unsure.
//!
//! Register `guard pre` for `preToolUse` and `guard post` for `postToolUse`.

use std::process::ExitCode;
use std::{env, io};

use kendex_copilot::guard::{Guard, ShellCommand, ToolTarget, UnjudgedKind, Verdict, WrittenPath};
use kendex_copilot::{ConfigKind, Options, Result};

/// `rm -rf` in any spelling, such as `rm -fr`, `rm -R --force` or `Remove-Item -Recurse -Force`.
fn removes_by_force(command: &ShellCommand) -> bool {
    let has =
        |starts: &[&str]| command.options.iter().any(|option| starts.iter().any(|start| option.starts_with(start)));
    ["rm", "remove-item"].contains(&command.program.as_str()) && has(&["-r", "-R", "--r"]) && has(&["-f", "--f"])
}

fn judge(target: &ToolTarget, guard: &Guard) -> Result<Verdict> {
    let writes = guard.writes(target, &Options::from_process())?;
    if writes.commands.iter().any(removes_by_force) {
        return Ok(Verdict::Deny { reason: "`rm -rf` is not allowed here.".into() });
    }
    let mut verdict = Verdict::Pass;
    for WrittenPath { path, config, .. } in &writes.paths {
        match config {
            None => {}
            Some(ConfigKind::Skill | ConfigKind::Command) => {
                verdict = Verdict::Ask { reason: format!("{path} is a skill, which can grant tools.") };
            }
            Some(_) => return Ok(Verdict::Deny { reason: format!("{path} is Copilot's own configuration.") }),
        }
    }
    // Any build tool or `git pull` may write anything. Asking about each would make the session useless.
    let everyday = [UnjudgedKind::Program, UnjudgedKind::Upstream];
    Ok(match writes.unjudged.iter().find(|part| !everyday.contains(&part.kind)) {
        Some(part) => Verdict::Ask { reason: format!("The guard cannot tell what this writes: {}.", part.message) },
        None => verdict,
    })
}

fn main() -> ExitCode {
    let phase = env::args_os().nth(1).unwrap_or_default();
    let guard = Guard::from_reader(&phase.to_string_lossy(), io::stdin());
    let output = guard.judge(|target| judge(target, &guard));
    print!("{}", output.stdout);
    eprint!("{}", output.stderr);
    output.exit_code.into()
}
