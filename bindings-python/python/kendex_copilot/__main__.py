"""The `kendex-copilot` program, which is also `python -m kendex_copilot`."""

import signal
import sys

from . import _native


def main() -> int:
    # Python would hold an interrupt back until the program had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
