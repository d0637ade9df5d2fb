//! A hook that denies shell commands containing `rm -rf`, and writes to Copilot's own configuration.
//!
//! Register `guard pre` for `preToolUse` and `guard post` for `postToolUse`.

use std::process::ExitCode;
use std::{env, io};

use kendex_copilot::guard::{Guard, ToolTarget, ToolTargetKind, Verdict, is_copilot_config, shell_write_paths};
use kendex_copilot::{Options, Result};

fn judge(target: &ToolTarget, guard: &Guard) -> Result<Verdict> {
    let written = match target.kind {
        ToolTargetKind::Command if target.value.contains("rm -rf") => {
            return Ok(Verdict::Deny { reason: "`rm -rf` is not allowed here.".into() });
        }
        ToolTargetKind::Command => shell_write_paths(&target.value)?,
        ToolTargetKind::Write => vec![target.value.clone()],
        _ => Vec::new(),
    };
    let cwd = guard.payload().and_then(|payload| payload.cwd.as_deref()).unwrap_or(".".as_ref());
    let options = Options::from_process();
    for path in written {
        if is_copilot_config(&path, cwd, &options)? {
            return Ok(Verdict::Deny { reason: format!("{path} is Copilot's own configuration.") });
        }
    }
    Ok(Verdict::Pass)
}

fn main() -> ExitCode {
    let phase = env::args_os().nth(1).unwrap_or_default();
    let guard = Guard::from_reader(&phase.to_string_lossy(), io::stdin());
    let output = guard.judge(|target| judge(target, &guard));
    print!("{}", output.stdout);
    eprint!("{}", output.stderr);
    output.exit_code.into()
}
