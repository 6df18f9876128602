import subprocess
import sys

BUSY_THREADS = """
import ctypes, threading
from foyer.core.memory import share_one_heap

{first}
together = threading.Barrier(4)
threads = [threading.Thread(target=lambda: (bytearray(10_000), together.wait())) for _ in range(4)]
[thread.start() for thread in threads], [thread.join() for thread in threads]
ctypes.CDLL(None).malloc_stats()
"""


def heaps_after(first):
    program = BUSY_THREADS.format(first=first)
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    return done.stderr.count("Arena ")


def test_threads_share_one_heap():
    assert heaps_after("share_one_heap()") == 1 < heaps_after("")
