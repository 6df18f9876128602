import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parent.parent
README = ROOT / "README.md"
DOCS = sorted((ROOT / "docs").glob("*.md"))
PACKAGE_FOLDERS = {"foyer": "edge_app", "foyer_models": "models", "foyer_tools": "tools"}
SOURCE_PATH = re.compile(r"(?<![\w/.-])(?:benchmarks|edge_app|firmware|models|systemd|tests|tools)/[\w./@-]*")
DOTTED_NAME = re.compile(r"(foyer|foyer_models|foyer_tools)(\.\w+){2,}")

each_page = pytest.mark.parametrize("page", [README, *DOCS], ids=lambda page: page.name)


@cache
def blocks(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def tokens(page, *types):
    return [token for block in blocks(page) for token in [block, *(block.children or [])] if token.type in types]


def anchors(page):
    """As GitHub makes them from the headings."""
    parsed = blocks(page)
    titles = [parsed[index + 1].content for index, block in enumerate(parsed) if block.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def local_links(page):
    for token in tokens(page, "link_open", "image"):
        address = urlsplit(token.attrs.get("href") or token.attrs["src"])
        if not address.scheme:
            yield (page.parent / unquote(address.path)).resolve() if address.path else page, unquote(address.fragment)


def is_in_source(dotted_name):
    """A package, a module, or a class or function at the top of a module."""
    parts = dotted_name.split(".")
    path = ROOT.joinpath(PACKAGE_FOLDERS[parts[0]], *parts)
    if (path / "__init__.py").exists() or path.with_suffix(".py").exists():
        return True
    module = path.parent.with_suffix(".py")
    return module.exists() and re.search(rf"^(class|def) {parts[-1]}\b", module.read_text(encoding="utf-8"), re.M)


@each_page
def test_links_lead_to_files_and_headings_that_exist(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in local_links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    assert set(DOCS) <= {target for target, _ in local_links(README)}


@each_page
def test_the_source_files_and_modules_that_a_page_names_exist(page):
    code = [token.content for token in tokens(page, "code_inline", "fence")]
    paths = [path for text in code for path in SOURCE_PATH.findall(text)]
    assert [path for path in paths if not (ROOT / path).exists()] == []
    assert [name for name in code if DOTTED_NAME.fullmatch(name) and not is_in_source(name)] == []
