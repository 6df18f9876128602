import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foyer.core.bundle import Bundle
from foyer.core.encoder import OnnxEncoder
from foyer.core.errors import FoyerError
from foyer.search.finder import PassageFinder
from foyer_tools.building.documents import add_documents
from foyer_tools.building.writer import write_bundle
from foyer_tools.tables.problems import Problems
from support.documents import pdf, write_zim
from support.english import ENGLISH

MUSEUM = Path(__file__).parents[2] / "benchmarks/search_cases/museum"
ARTICLES = {
    "Ada Lovelace": "<table class=infobox><tr><td>Born</td></tr></table><p>Ada Lovelace was an English mathematician"
    "<sup class=reference>[1]</sup> who wrote about the Analytical Engine.</p><h2>Death</h2>"
    "<p>Lovelace died in London in 1852, at the age of 36.</p>",
    "Otter": "<p>Otters are mammals that live in rivers and on coasts.</p><p>Otters eat fish, crabs and frogs.</p>",
    "Pharmacy": "<p>A pharmacy is a shop in which medicines are sold. Most pharmacies close at 6 pm.</p>",
    "Steam engine": "<p>A steam engine is a machine that works by steam.</p>",
    "Your Name": "<p>Your Name is a Japanese film of 2016.</p>",
}


def build(venue):
    with write_bundle(venue / "bundle") as writer:
        add_documents(venue, ENGLISH.search, writer, Problems())
    return Bundle(venue / "bundle")


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search") / "a venue #1"
    shutil.copytree(MUSEUM, folder)
    (folder / "documents/bees.pdf").write_bytes(pdf(["Bees", "Our beehives give thirty jars of honey a year."]))
    write_zim(folder / "documents/wiki.zim", ARTICLES, {"Lutrinae": "Otter"})
    return folder


@pytest.fixture(scope="module")
def search(venue):
    return PassageFinder(build(venue), ENGLISH)


@pytest.mark.parametrize(
    ("question", "source", "words"),
    [
        ("Who built the mill?", "history.md", "Josiah Crane"),
        ("how much is the roof tour", "visiting.html", "£8"),
        ("can I take photos", "visiting.html", "without flash"),
        ("how old do you have to be to volunteer", "support.txt", "at least 16"),
        ("how much honey do the bees make", "bees.pdf", "thirty jars"),
        ("who was Ada Lovelace", "wiki.zim", "mathematician who wrote"),
        ("when did Ada Lovelace die", "wiki.zim", "1852"),
        ("what do otters eat", "wiki.zim", "crabs"),
        ("what is the steam engine called", "history.md", "Big Agnes"),
    ],
)
def test_a_question_finds_its_passage(search, question, source, words):
    passage = search.find(question, asked_for=False)
    assert passage.source == f"documents/{source}"
    assert words in passage.text


@pytest.mark.parametrize(
    ("query", "title"), [("pharmacy", "Pharmacy"), ("lutrinae", "Otter"), ("crabs and frogs", "Otter")]
)
def test_an_archive_is_searched_by_title_redirect_and_text(search, query, title):
    assert search.find(query, asked_for=True).title == title


def test_a_passage_comes_with_its_title_and_neighbours(search):
    passage = search.find("how tall is the chimney", asked_for=False)
    assert passage.title == "Harbour Mill Museum: a history"
    assert "flywheel" in passage.before
    assert "weavers" in passage.after


@pytest.mark.parametrize(
    "question",
    [
        "my cat likes cheese",
        "I like otters",
        "my dog is called Agnes",
        "how much is the garden tour",
        "where is the police station",
        "who is the director",
        "where is the pharmacy",
        "when does the pharmacy close",
        "what is your name",
        "what is it",
        "",
    ],
)
def test_a_mere_mention_is_no_answer(search, question):
    assert search.find(question, asked_for=False) is None


@pytest.mark.parametrize("query", ['"ghost', "ghost*", "NOT ghost", "ghost AND (", "ghost')--", "ghost\0", "^ghost:"])
def test_a_query_is_words_and_never_syntax(search, query):
    assert "grey lady" in search.best(query, asked_for=True)[1].text


@given(st.text(max_size=60), st.booleans())
def test_any_text_may_be_searched_for(search, query, asked_for):
    passage = search.find(query, asked_for)
    assert passage is None or passage.source.startswith("documents/")


def test_an_archive_with_only_a_title_index_is_searched_by_title(tmp_path):
    (tmp_path / "documents").mkdir()
    write_zim(tmp_path / "documents/wiki.zim", ARTICLES, full_text=False)
    assert PassageFinder(build(tmp_path), ENGLISH).find("otters", asked_for=True).title == "Otter"


def test_no_documents_add_nothing_and_find_nothing(tmp_path):
    bundle = build(tmp_path)
    assert not bundle.manifest.files
    assert PassageFinder(bundle, ENGLISH).find("history", asked_for=True) is None


def test_a_rebuild_embeds_no_unchanged_document(search, tmp_path, monkeypatch):
    shutil.copytree(MUSEUM / "documents", tmp_path / "documents")
    with monkeypatch.context() as patch:
        patch.delattr(OnnxEncoder, "embed")
        bundle = build(tmp_path)
    assert "grey lady" in PassageFinder(bundle, ENGLISH).find("ghosts", asked_for=True).text


def test_a_bad_document_stops_the_build(tmp_path):
    (tmp_path / "documents").mkdir()
    (tmp_path / "documents/guide.pdf").write_bytes(b"%PDF-")
    with pytest.raises(FoyerError, match=r"guide\.pdf: is damaged"):
        build(tmp_path)
