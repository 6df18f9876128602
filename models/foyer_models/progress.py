"""Shows that a long step is moving: a bar on a terminal, and a line now and then in a log."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def progress(items: Iterable[T], title: str, total: int | None = None) -> Iterator[T]:
    interval_s = 0.2 if sys.stderr.isatty() else 15
    style = "{desc}: {percentage:3.0f}% |{bar:20}| {n_fmt}/{total_fmt}, {elapsed} so far"
    yield from tqdm(items, title, total, bar_format=style, mininterval=interval_s, maxinterval=30, delay=0.5)
