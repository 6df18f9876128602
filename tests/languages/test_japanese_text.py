"""How Japanese is cut into words, and read."""

import random

import pytest

from foyer.language.loading import load

JAPANESE = load("ja")


@pytest.mark.parametrize(
    ("typed", "usual"),
    [
        ("としょかんはどこですか", "図書館はどこですか"),
        ("こどもがまいごになりました", "子供が迷子になりました"),
        ("いきがくるしい", "息が苦しい"),
        ("3がつ5にちの6じはん", "三月五日の六時半"),
        ("ｶﾌｪは２Ｆ", "カフェは2F"),
        ("二〇一号室", "201号室"),
        ("1,000円", "千円"),
    ],
)
def test_two_ways_to_write_it_have_one_normal_form(typed, usual):
    assert JAPANESE.text.words(typed) == JAPANESE.text.words(usual)


@pytest.mark.parametrize("text", ["時間はないかな", "財布を落としてしまって", "四日市に行きたい"])
def test_no_word_is_found_across_others(text):
    words = JAPANESE.text.words(text)
    assert "".join(words) == text and "日" not in words


def test_any_text_has_words_in_order_and_sounds():
    chance = random.Random(1)
    for text in [
        "あ" * 20_000,
        *("".join(chance.choices("としょかんの図書館一〇万番時々ーｶﾞ゛ 1,.２a'、🙂㍿", k=12)) for _ in range(300)),
    ]:
        tokens = JAPANESE.text.tokens(text)
        assert all(token.word and 0 <= token.start < token.end <= len(text) for token in tokens)
        assert [token.start for token in tokens] == sorted(token.start for token in tokens)
        assert all(JAPANESE.text.stem(token.word) for token in tokens[:12])
        assert isinstance(JAPANESE.speech.phonemes(text[:12]), list)


def test_sounds_come_from_readings():
    assert "".join(JAPANESE.speech.phonemes("図書館は、2階です。")) == "toʃokan wa, ni kai desu"
    assert JAPANESE.speech.sound_of("科学") == JAPANESE.speech.sound_of("化学")


def test_sentences_end_without_spaces():
    said = ["こんにちは！", "「どこ？」と聞いてください。", "2.5キロです。"]
    assert JAPANESE.speech.sentences("".join(said)) == said


def test_a_question_may_stop_short():
    endings = map(JAPANESE.cues.ending, ["図書館の", "図書館はどこですか？"])
    assert list(endings) == ["unfinished", "complete"]
