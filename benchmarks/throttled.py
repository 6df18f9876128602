"""Runs a command for only a fraction of each moment, as a stand-in for a slower board.

python benchmarks/throttled.py 8 foyer bench BUNDLE TESTS.csv
"""

import signal
import subprocess
import sys
import time

AWAKE_S = 0.002


def main() -> int:
    slower = float(sys.argv[1])
    with subprocess.Popen(sys.argv[2:]) as child:
        try:
            while child.poll() is None:
                woken = time.monotonic()
                time.sleep(AWAKE_S)
                child.send_signal(signal.SIGSTOP)
                time.sleep((time.monotonic() - woken) * (slower - 1))
                child.send_signal(signal.SIGCONT)
        finally:
            child.send_signal(signal.SIGCONT)
    return child.returncode


if __name__ == "__main__":
    sys.exit(main())
