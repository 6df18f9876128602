import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from foyer.search.passages import MINOR_HEADING, Block
from foyer_tools.visible import read_visible_text
from support.venues import INPUTS

HIDING_STYLES = [
    "DISPLAY : None",
    "visibility:hidden",
    "opacity:0",
    "font-size:0",
    "font-size:1pt",
    "color:#fff",
    "color:rgb(250,250,250)",
    "color:transparent",
    "color:navy;background:navy",
    "--paper:white;color:var(--paper)",
    "text-decoration:underline line-through",
    "position:absolute;left:-9999px",
    "text-indent:-999em",
    "position:absolute;clip:rect(0,0,0,0)",
    "clip-path:inset(50%)",
    "max-height:0;overflow:hidden",
    "transform:scale(0)",
    "mso-hide:all",
]
HIDING_MARKUP = [
    *(f'<div style="{style}"><p>Code 4471.</p></div>' for style in HIDING_STYLES),
    *(f"<style>h9, div > .a {{ {style} }}</style><div><p class=a>Code 4471.</p></div>" for style in HIDING_STYLES),
    *(f"<{tag}>Code 4471.</{tag}>" for tag in ["del", "s", "strike", "template", "dialog", "details", "noscript"]),
    "<p hidden>Code 4471.</p>",
    "<!-- Code 4471. -->",
    "<style>/* Code 4471. */ p { margin: 0 }</style>",
    "<font color=white>Code 4471.</font>",
    "<style>@media screen and (min-width: 600px) { .a { display: none } }</style><p class=a>Code 4471.</p>",
    "<style>.a { display: none !important }</style><p class=a style='display: block'>Code 4471.</p>",
    "<link rel=stylesheet href='site.css?v=2'><p class=old>Code 4471.</p>",
    "<img hidden alt='Code 4471.'>",
]


@pytest.mark.parametrize("markup", HIDING_MARKUP)
@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_what_a_browser_hides_is_neither_read_nor_kept(texts, tmp_path, problems, name, markup):
    (tmp_path / "site.css").write_text(".old { display: none }")
    assert texts(name, f"<p>Tea is free.</p>\n\n{markup}") == ["Tea is free."]
    assert "4471" not in read_visible_text(tmp_path / name, problems)


@pytest.mark.parametrize(
    "markup",
    [
        "<div style='background:#123'><p style='color:white'>Tea is free.</p></div>",
        "<div style='background:url(a.jpg)'><p style='color:white'>Tea is free.</p></div>",
        "<body bgcolor=black text=white>Tea is free.",
        "<div style='visibility:hidden'><p style='visibility:visible'>Tea is free.</p></div>",
        "<div style='font-size:0'><p style='font-size:12px'>Tea is free.</p></div>",
        "<style>#a { display: block } p { display: none }</style><p id=a>Tea is free.</p>",
        "<style>@media print { p { display: none } } p::after, p:hover { display: none }</style><p>Tea is free.",
        "<style>@media (max-width: 500px) { p { display: none } } p:nonsense( { a }</style><p>Tea is free.",
        "<details open><p>Tea is free.</p></details>",
    ],
)
def test_what_a_browser_shows_is_read(texts, markup):
    assert texts("a.html", markup) == ["Tea is free."]


@pytest.mark.parametrize("remark", ["~~£1~~ ", "<!-- 4471 -->", "{--£1 --}", "{>>4471<<}", "%%4471%%"])
def test_markdowns_struck_words_and_remarks(texts, remark):
    assert texts("a.md", f"---\ncode: 4471\n\n---\nTea is {remark}£2.\n\n[//]: # (4471)") == ["Tea is £2."]


def test_a_merged_cell_counts_in_each_row_and_column(texts):
    assert texts("a.html", (INPUTS / "html-hidden-and-spans/documents/rules.html").read_bytes())[-3:] == [
        "Oak hall, Weekday price: £30, Weekend price: £30.",
        "Elm hall, Weekday price: £20, Weekend price: £25.",
        "Ash hall, Weekday price: £20, Weekend price: £45.",
    ]


def test_two_rows_of_headings_and_an_unseen_cell(blocks):
    table = """<table><tr><th rowspan=2>Room<th colspan=2>Members<tr><td><b>Peak</b><td><b>Quiet</b>
        <tr><td>Oak<td style="visibility:hidden">£9<td>£5</table>"""
    (row,) = blocks("a.html", table)
    assert row == Block("Oak, Members Quiet: £5.", 0, ("Oak", "", "£5"), ("Room", "Members Peak", "Members Quiet"))


@pytest.mark.parametrize(
    "markup",
    [
        "<p><strong>Is room 2 free?</strong></p><p>Yes.</p>",
        "<p><b>Is room 2 free?</b><br>Yes.</p>",
        "<p><span style='font-weight:700'>Is room 2 free?</span> Yes.</p>",
        "<details><summary>Is room 2 free?</summary>Yes.</details>",
        "<style>.shut { display: none }</style><button aria-controls=a>Is room 2 free?</button><p id=a class=shut>Yes.",
    ],
)
def test_a_bold_or_folding_question_is_a_heading(blocks, markup):
    assert blocks("a.html", markup, unfold=True) == [Block("Is room 2 free?", MINOR_HEADING), Block("Yes.")]


MARKUP = [
    "<table>",
    "<tr>",
    "<td rowspan=0>",
    "<th colspan=9999>",
    "</table>",
    "<p>",
    "<b>",
    "<br>",
    "<li>",
    "Tea?",
    " ",
]


@seed(1)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None)
@given(st.lists(st.sampled_from([*MARKUP, "<s>4471</s>", "<i hidden>4471</i>"])).map("".join))
def test_no_markup_round_a_hidden_word_brings_it_out(texts, markup):
    assert "4471" not in " ".join(texts("a.html", markup))


@pytest.mark.parametrize(("markup", "cause"), [("<p style='color:#fff'>Tea.", "colour"), ("<details>Tea.", "folded")])
def test_a_loss_that_the_author_may_not_expect_is_named(blocks, problems, markup, cause):
    assert blocks("a.html", markup) == []
    assert cause in problems.warnings[0].cause
