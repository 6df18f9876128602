"""The CPU and memory of `foyer run` with its screen server, while the microphone hears only a hall's noise.

python benchmarks/idle.py BUNDLE
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from foyer.core.samples import RATE_HZ
from foyer_models.simulation.visitor import SyntheticVisitor
from support.loopback import loopback
from support.running import running_kiosk

IDLE_S = 20
QUESTIONS = ["What time is it?", "What's on today?", "Tell me about the history of this building"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("bundle", type=Path)
    bundle = parser.parse_args().bundle
    questions = list(map(SyntheticVisitor("en_US-john-medium").say, QUESTIONS))
    with loopback() as air, running_kiosk(bundle, "--port", 0, environment=air.environment) as kiosk:
        process = psutil.Process(kiosk.process.pid)
        print(f"start-up: {sum(process.cpu_times()[:2]):.1f} s of CPU")
        process.cpu_percent()
        air.say(np.random.default_rng(0).normal(0, 0.01, IDLE_S * RATE_HZ))
        print(f"idle: {process.cpu_percent():.1f}% of a core, {process.memory_info().rss / 2**20:.0f} MB")
        for question in questions:
            kiosk.press()
            air.say(question)
            time.sleep(3)
        peak_kb = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()[0]
        print(f"after {len(questions)} questions: {process.memory_info().rss / 2**20:.0f} MB", end="")
        print(f", and {int(peak_kb) / 2**10:.0f} MB at the peak")


if __name__ == "__main__":
    main()
