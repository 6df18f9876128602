"""The small talk and emergency answers that every venue inherits."""

import tomllib
from importlib.resources import files

from foyer.core.venue import BUILTIN_PREFIX, Answer, Example


def builtin_answers(agent_name: str, record_sound: bool = False) -> dict[Answer, tuple[Example, ...]]:
    """Each inherited answer with its examples."""

    def named(text: str) -> str:
        return text.replace("$agent", agent_name)

    inherited = {}
    for name, row in tomllib.loads(files(__package__).joinpath("builtin.toml").read_text(encoding="utf-8")).items():
        text = (record_sound and row.get("text_when_recording")) or row["text"]
        answer = Answer(BUILTIN_PREFIX + name, named(text), mood=row.get("mood", "neutral"))
        inherited[answer] = tuple(Example(named(text), answer.id) for text in row["examples"])
    return inherited
