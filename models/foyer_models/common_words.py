"""The common words of a language, from wordfreq. They show which tokens a model needs, and which language is typed."""

from functools import cache
from itertools import islice

MOST_WORDS = 40_000


@cache
def common_words(code: str) -> dict[str, float]:
    """In lower case, each with its share of all words."""
    import wordfreq

    shares = wordfreq.get_frequency_dict(code)
    # Its lists have "ss" for "ß", which no model would write.
    words = dict(islice(shares.items(), MOST_WORDS))
    return words | {
        word.replace("ss", "ß"): share / 2 for word, share in words.items() if code == "de" and "ss" in word
    }
