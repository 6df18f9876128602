"""Gives freed memory back to the system."""

import ctypes
import sys


def return_memory() -> None:
    """glibc would otherwise keep a model's freed memory for good."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
