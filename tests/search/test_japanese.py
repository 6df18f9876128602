"""Passages in a language with no spaces."""

import sqlite3
from contextlib import closing

import pytest

from foyer.language.loading import load
from foyer.search.index import index_words, rows_with
from foyer.search.passages import LONGEST_SENTENCE_WORDS, Block, Excerpt, cut

RULES = load("ja").search
LAST = "屋上の庭園では蜂蜜を販売しています。"


@pytest.mark.parametrize("mark", ["。", "、", ""])
def test_a_long_paragraph_is_kept_whole_in_short_passages(mark):
    paragraph = f"この建物は明治時代に製粉所として建てられました{mark}" * 20 + LAST
    texts = [excerpt.text for excerpt in cut([Block(paragraph)], "", RULES).excerpts]
    assert "".join(texts) == paragraph
    assert max(map(RULES.text.length, texts)) <= LONGEST_SENTENCE_WORDS


@pytest.mark.parametrize("question", ["写真を撮れますか？", "写真を撮れますか。"])
def test_a_question_heads_its_answer_and_a_label_is_no_passage(question):
    answer = "フラッシュなしなら撮影できます"
    blocks = [Block(question), Block(answer), Block("お問い合わせ")]
    assert cut(blocks, "", RULES).excerpts == (Excerpt(question, answer),)


def test_a_passage_is_found_by_its_words():
    texts = [one.text for one in cut([Block("この建物は製粉所でした。" * 30 + LAST)], "", RULES).excerpts]
    question = RULES.text.words("はちみつは販売していますか")
    with closing(sqlite3.connect(":memory:")) as database:
        index_words(database, texts, RULES.text)
        (row,) = rows_with(database, RULES.key_words(question), RULES.text.stem)
    assert texts[row].endswith(LAST)
    assert RULES.could_answer(question, texts[row])
