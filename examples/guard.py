"""A hook that denies `rm -rf` and writes to Copilot's own configuration, and asks where it is unsure.

Register `python guard.py pre` for `preToolUse` and `python guard.py post` for `postToolUse`.
"""

import sys

import kendex_copilot as copilot


def removes_by_force(command: copilot.ShellCommand) -> bool:
    """`rm -rf` in any spelling, such as `rm -fr`, `rm -R --force` or `Remove-Item -Recurse -Force`."""
    recurses = any(option.startswith(("-r", "-R", "--r")) for option in command.options)
    forces = any(option.startswith(("-f", "--f")) for option in command.options)
    return command.program in ("rm", "remove-item") and recurses and forces


def judge(target: copilot.ToolTarget, guard: copilot.Guard) -> copilot.Verdict:
    writes = guard.writes(target)
    if any(removes_by_force(command) for command in writes.commands):
        return copilot.VerdictDeny(reason="`rm -rf` is not allowed here.")
    verdict: copilot.Verdict = copilot.VerdictPass()
    for written in writes.paths:
        if written.config in ("skill", "command"):
            verdict = copilot.VerdictAsk(reason=f"{written.path} is a skill, which can grant tools.")
        elif written.config:
            return copilot.VerdictDeny(reason=f"{written.path} is Copilot's own configuration.")
    for part in writes.unjudged:
        # Any build tool or `git pull` may write anything. Asking about each would make the session useless.
        if part.kind not in ("program", "upstream"):
            return copilot.VerdictAsk(reason=f"The guard cannot tell what this writes: {part.message}.")
    return verdict


guard = copilot.Guard("".join(sys.argv[1:2]), sys.stdin.buffer.read(2**24 + 1))  # a guard refuses more than 16 MiB
try:
    output = guard.decide([judge(target, guard) for target in guard.targets()])
except Exception as error:
    output = guard.fail(repr(error))
sys.stdout.buffer.write(output.stdout.encode())
sys.stderr.write(output.stderr)
sys.exit(output.exit_code)
