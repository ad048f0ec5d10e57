"""The roclab command."""

import os
import signal
import subprocess
import sys

from ._program import BINARY


def main() -> None:
    if sys.platform != "win32":
        os.execv(BINARY, ["roclab", *sys.argv[1:]])
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is the program's to answer
    sys.exit(subprocess.call([BINARY, *sys.argv[1:]]))


if __name__ == "__main__":
    main()
