"""`make wheels-test`: `pip install ".[train]"` needs no compiler on any laptop that the README names.

pip takes a package's newest release even when only older ones have a wheel. So each laptop is resolved twice, as pip
would and with wheels alone, and the two must agree.
"""

import tomllib

import pytest
from packaging.specifiers import SpecifierSet

from support.laptops import PROJECT, SYSTEMS, WHEELS_ONLY, uv_pip

PYTHONS = SpecifierSet(tomllib.loads(PROJECT.read_text(encoding="utf-8"))["project"]["requires-python"])
LAPTOPS = [
    (system, python)
    for system in SYSTEMS
    for python in PYTHONS.filter(f"3.{minor}" for minor in range(30))
    if (system, python) != ("arm-linux", "3.12")  # no pocketsphinx has a wheel for it
]


@pytest.mark.parametrize(("system", "python"), LAPTOPS)
def test_every_release_that_pip_would_take_has_a_wheel(system, python):
    def releases(*options):
        words = [PROJECT, "--extra", "train", "--no-annotate", "--no-header", *options]
        return set(uv_pip("compile", system, python, *words).splitlines())

    assert releases(*WHEELS_ONLY) == releases()
