"""A hook that denies shell commands containing `rm -rf`, and writes to Copilot's own configuration.

Register `python guard.py pre` for `preToolUse` and `python guard.py post` for `postToolUse`.
"""

import sys

import kendex_copilot as copilot


def judge(target: copilot.ToolTarget, payload: copilot.HookPayload | None) -> copilot.Verdict:
    written = [target.value] if target.kind == "write" else []
    if target.kind == "command":
        if "rm -rf" in target.value:
            return copilot.VerdictDeny(reason="`rm -rf` is not allowed here.")
        written = copilot.shell_write_paths(target.value)
    for path in written:
        if copilot.is_copilot_config(path, (payload and payload.cwd) or "."):
            return copilot.VerdictDeny(reason=f"{path} is Copilot's own configuration.")
    return copilot.VerdictPass()


guard = copilot.Guard("".join(sys.argv[1:2]), sys.stdin.buffer.read(2**24 + 1))  # a guard refuses more than 16 MiB
try:
    payload = guard.payload()
    output = guard.decide([judge(target, payload) for target in guard.targets()])
except Exception as error:
    output = guard.fail(repr(error))
sys.stdout.buffer.write(output.stdout.encode())
sys.stderr.write(output.stderr)
sys.exit(output.exit_code)
