"""Keeps glibc from holding on to freed memory."""

import ctypes
import sys

M_ARENA_MAX = -8


def return_memory() -> None:
    """glibc would otherwise keep a model's freed memory for good."""
    _call_glibc("malloc_trim", 0)


def share_one_heap() -> None:
    """Each new thread would otherwise get a heap of its own, whose free room no other could use."""
    _call_glibc("mallopt", M_ARENA_MAX, 1)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
