"""Guesses how a decoding will go on, from earlier readings of the same question.

The model checks many guessed tokens in one run, so what was read before a pause costs little to read again. A wrong
guess wastes time, and changes no result.
"""

from collections.abc import Sequence

from foyer.hearing.recognisers.steered.tree import END, Tokens

AHEAD_ON_ONE_TOKEN, AHEAD_ON_MORE = 3, 12  # by how much of the decoding's end is found in a draft
LONGEST_MATCH = 4


def continued(tokens: Tokens, drafts: Sequence[Tokens]) -> Tokens:
    """With what follows the place in a draft that is most like their end, and then nearest to it."""
    places = [
        (_match(tokens, draft[:end]), -abs(end - len(tokens)), draft[end:])
        for draft in drafts
        for end in range(1, len(draft))
        if draft[end - 1] == tokens[-1]
    ]
    if not places:
        return tokens
    matched, _, rest = max(places)
    ahead = AHEAD_ON_MORE if matched > 1 or len(tokens) == 1 else AHEAD_ON_ONE_TOKEN
    return (*tokens, *(token for token in rest[:ahead] if token != END))


def _match(one: Tokens, other: Tokens) -> int:
    return max(length for length in range(1, LONGEST_MATCH + 1) if one[-length:] == other[-length:])
