import io
import sys

import pytest

from foyer_tools.cli import main


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("kind", "expected"), [(io.TextIOWrapper, "Łódź".encode()), (Terminal, b"\\u0141\xf3d\\u017a")], ids=["file", "tty"]
)
def test_letters_that_the_code_page_lacks_are_printed(tmp_path, monkeypatch, kind, expected):
    for name in ("stdout", "stderr"):
        monkeypatch.setattr(sys, name, kind(io.BytesIO(), "cp1252", write_through=True))
    assert main(["new", str(tmp_path / "Łódź"), "--blank"]) == 0
    assert main(["ask", str(tmp_path / "Łódź"), "Hello"]) == 1
    assert expected in sys.stdout.buffer.getvalue()
    assert expected in sys.stderr.buffer.getvalue()
