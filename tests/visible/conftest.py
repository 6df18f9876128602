import pytest

from foyer_tools.tables.problems import Problems
from foyer_tools.visible import read_blocks


@pytest.fixture
def problems():
    return Problems()


@pytest.fixture
def blocks(tmp_path, problems):
    def blocks(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        read = read_blocks(tmp_path / name, problems, **options)
        return read and read[1]

    return blocks


@pytest.fixture
def texts(blocks):
    return lambda *file, **options: [block.text for block in blocks(*file, **options)]
