"""`python -m tallygrind`, and the wheel's `tallygrind`: the command itself."""

import os
import signal
import sys

from ._service import command


def main() -> None:
    # Python ignores these, and the command and all that it starts would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(command(), ["tallygrind", *sys.argv[1:]])


if __name__ == "__main__":
    main()
