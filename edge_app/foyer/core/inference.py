"""Opens ONNX models the way a kiosk needs them."""

import os
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import TypeAlias, TypeVar

import onnxruntime

Session: TypeAlias = onnxruntime.InferenceSession
T = TypeVar("T")
R = TypeVar("R")

onnxruntime.disable_telemetry_events()


class Cancellation(Event):
    """Setting it also breaks off any model that was run with its `options`."""

    def __init__(self) -> None:
        super().__init__()
        self.options = onnxruntime.RunOptions()
        self.options.log_severity_level = 4

    def set(self) -> None:
        super().set()
        self.options.terminate = True


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_all_cores(work: Callable[[T], R], items: Iterable[T]) -> Generator[R, None, None]:
    """As `map`, for work that is mostly a model's. What is left is dropped if the caller stops."""
    workers = ThreadPoolExecutor(usable_cores())
    try:
        yield from workers.map(work, items)
    finally:
        workers.shutdown(cancel_futures=True)


def open_model(model: Path | bytes, *, threads: int = 1, keep_memory: bool = True) -> Session:
    """Without `keep_memory`, the working memory of a long input goes back to the system after each call."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(threads, usable_cores())
    options.enable_cpu_mem_arena = keep_memory
    options.enable_mem_pattern = False  # every input has a new length
    options.log_severity_level = 3
    options.add_session_config_entry("session.force_spinning_stop", "1")  # nothing spins between calls
    return Session(model if isinstance(model, bytes) else str(model), options, providers=["CPUExecutionProvider"])
