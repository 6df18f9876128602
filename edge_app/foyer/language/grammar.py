"""The grammar that data cannot express. A language that needs some extends this in its `rules.py`."""

from collections.abc import Iterator


class Grammar:
    """As it stands, it suits a language with no articles, in which names do not change."""

    def name_forms(self, name: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        """Other forms in which a visitor may say a name. All are in normal form."""
        return iter(())

    def slurred_forms(self, name: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        """Those among them that only a recogniser would write."""
        return iter(())

    def definite(self, name: str) -> str:
        """The name as the subject of a sentence."""
        return name

    def number(self, name: str) -> str:
        """The CLDR plural category with which a verb agrees."""
        return "one"

    def opens_with_article(self, text: str) -> bool:
        return False

    def ends_with_article(self, text: str) -> bool:
        return False

    def with_name(self, text: str, name: str) -> str:
        """The author's text, and then a name that it was not written for."""
        return text + name

    def agreeing(self, before: str, name: str, after: str) -> str:
        """The author's text after such a name."""
        return after
