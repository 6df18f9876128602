"""What the chat loop says aloud. The words that the screen shows are in foyer/screen/pages/english.js."""

from foyer.core.venue import Settings


def spoken_greetings(settings: Settings) -> tuple[str, ...]:
    return (
        f"Hello! I'm {settings.agent_name}. What would you like to know?",
        "Hello there. Can I help you find something?",
        "Welcome! Ask me a question if you like.",
    )
