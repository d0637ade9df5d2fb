"""The `kendex-copilot` program, which is also `python -m kendex_copilot`."""

import json
import os
import sys

from . import _native


def main() -> int:
    # The typed `run_command` would spend longer on importing its classes than a check takes.
    answer = json.loads(_native.call("run_command", json.dumps({"arguments": sys.argv[1:]}), None, b""))
    if "error" in answer:
        print(f"kendex-copilot: {answer['error']['message']}", file=sys.stderr)
        return 2
    output = answer["ok"]
    try:
        for stream, text in [(sys.stdout, output["stdout"]), (sys.stderr, output["stderr"])]:
            stream.buffer.write(text.encode())
            stream.flush()
    except BrokenPipeError:
        # A reader such as `head` has had enough. Python would complain once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(f"kendex-copilot: the report cannot be written: {error}", file=sys.stderr, flush=True)
        os._exit(2)
    return int(output["exitCode"])


if __name__ == "__main__":
    sys.exit(main())
