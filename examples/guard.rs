//! A hook that denies `rm -rf` and writes to Copilot's own configuration, and asks where it is unsure.
//!
//! Register `guard pre` for `preToolUse` and `guard post` for `postToolUse`.

use std::process::ExitCode;
use std::{env, io};

use kendex_copilot::guard::{Guard, ToolTarget, ToolTargetKind, UnjudgedKind, Verdict, WrittenPath};
use kendex_copilot::{ConfigKind, Options, Result};

fn judge(target: &ToolTarget, guard: &Guard) -> Result<Verdict> {
    if target.kind == ToolTargetKind::Command && target.value.contains("rm -rf") {
        return Ok(Verdict::Deny { reason: "`rm -rf` is not allowed here.".into() });
    }
    let writes = guard.writes(target, &Options::from_process())?;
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
    // Any build tool may write anything. Asking about each would make the session useless.
    Ok(match writes.unjudged.iter().find(|part| part.kind != UnjudgedKind::Program) {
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
