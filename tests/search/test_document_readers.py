import pytest
from hypothesis import given
from hypothesis import strategies as st

from foyer.search.passages import LONGEST_SENTENCE_WORDS, Block, cut
from foyer_tools.building.documents import check_documents
from foyer_tools.tables.problems import Problems
from support.documents import pdf
from support.english import ENGLISH


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        path = tmp_path / "documents" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        problems = Problems()
        documents, _ = check_documents(tmp_path, ENGLISH.search, problems)
        path.unlink()
        return documents.get(f"documents/{name}"), [str(problem) for problem in problems.errors + problems.warnings]

    return read


def passages(document):
    return [(excerpt.heading, excerpt.text) for excerpt in document.excerpts]


FIRST = "Dr. Lee’s café opened in 1987, when the old warehouse was bought by its neighbours"
SECOND = "for £1. It seats forty."
SAME_DOCUMENT = {
    "a.md": f"---\nlayout: page\n---\n# Our story\n\n## The café\n\n{FIRST}\n**{SECOND}**\n",
    "a.TXT": f"Our story\n=========\n\nThe café\n\n{FIRST}\n{SECOND}\n",
    "a.html": f"<title>Site</title><nav>Home</nav><script>x()</script><h1>Our story</h1><h2>The café</h2><p>{FIRST}"
    f"<sup class=reference>[1]</sup>\n<i>{SECOND}</i><p hidden>Draft</p>",
}


@pytest.mark.parametrize("name", SAME_DOCUMENT)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_one_document_reads_the_same_however_it_is_saved(read, name, encoding, newline):
    document, problems = read(name, SAME_DOCUMENT[name].replace("\n", newline).encode(encoding))
    assert (document.title, passages(document), problems) == ("Our story", [("The café", f"{FIRST} {SECOND}")], [])


def test_a_pdf_loses_its_running_heads_and_keeps_a_sentence_across_pages(read):
    pages = [["Our story", "The café", FIRST], [SECOND], ["Tea is free."]]
    document, _ = read("a.pdf", pdf(*(["Visitor guide", *lines, f"Page {n}"] for n, lines in enumerate(pages, 1))))
    assert document.title == "Our story"
    assert passages(document) == [("The café", f"{FIRST} {SECOND}"), ("The café", "Tea is free.")]


def test_tables_lists_and_questions_make_sense_aloud(read):
    text = "| Room | Seats |\n|-|-|\n| Hall | 150 |\n\nBring:\n\n- a towel\n- goggles\n\nCan I park?\n\nYes, behind us."
    document, _ = read("room-hire.md", text)
    assert document.title == "room hire"
    assert passages(document) == [
        ("", "Hall, Seats: 150."),
        ("", "Bring: a towel; goggles."),
        ("Can I park?", "Yes, behind us."),
    ]


def test_contents_lines_and_stray_labels_are_no_passages(read):
    document, _ = read("a.txt", "Guide\n\nBees . . . . . . . 2\n\n1. Bees\nThey make honey.\n\nsee more")
    assert passages(document) == [("1. Bees", "They make honey.")]


LOCKED = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}> >> /ID [<00> <00>]"
BAD_FILES = {
    "cut.pdf": (pdf(["Some text."])[:200], "is damaged"),
    "empty.pdf": (b"", "is damaged"),
    "locked.pdf": (pdf(["Some text."], trailer=LOCKED), "password"),
    "scan.pdf": (pdf([]), "only pictures"),
    "picture.txt": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0", "text"),
    "deep.html": ("<div>" * 100_000, "nests"),
    "guide.docx": (b"PK", "save it as PDF"),
    "wiki.zim": (b"not a ZIM" * 20, "is damaged"),
    "empty.txt": ("", "no text"),
    "empty.md": ("", "no text"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_named_with_its_cause(read, name):
    document, (problem,) = read(name, BAD_FILES[name][0])
    assert document is None
    assert name in problem
    assert BAD_FILES[name][1] in problem


@pytest.mark.parametrize("name", ["._guide.pdf", "~$guide.docx", ".git/notes.txt", "photo.jpg"])
def test_litter_and_pictures_are_passed_over(read, name):
    assert read(name, b"\0\5\x16\7") == (None, [])


@given(st.lists(st.sampled_from(["word", "Word", "end.", "clause,", "Mr.", "1.5"]), max_size=400))
def test_cutting_keeps_every_word_in_short_passages(words):
    texts = [
        excerpt.text.split()
        for excerpt in cut([Block(" ".join(["Start", *words, "end."]))], "", ENGLISH.search).excerpts
    ]
    assert [word for text in texts for word in text] == ["Start", *words, "end."]
    assert max(map(len, texts)) <= LONGEST_SENTENCE_WORDS
