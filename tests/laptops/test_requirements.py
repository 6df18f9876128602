import tomllib
from collections import Counter
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))["project"]


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13"])
@pytest.mark.parametrize(("system", "machine"), [("win32", "AMD64"), ("darwin", "arm64"), ("darwin", "x86_64")])
def test_each_laptop_is_asked_for_each_package_exactly_once(system, machine, python):
    laptop = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    requirements = list(map(Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["train"]))
    asked = Counter(one.name for one in requirements if not one.marker or one.marker.evaluate(laptop))
    assert asked == dict.fromkeys((one.name for one in requirements), 1)
