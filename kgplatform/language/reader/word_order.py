"""What English word order says of an edge's direction. The model learns how far to trust it."""

from kgplatform.language.english import dictionary
from kgplatform.language.reader.catalog import Hop
from kgplatform.language.reader.links import NAMING, Linked, Tie

_LEAST_SIMILARITY = 0.25
_POSSESSIVE = ("'s", "\N{RIGHT SINGLE QUOTATION MARK}s")


def hint(linked: Linked, hop: Hop, name: int) -> tuple[str, ...]:
    """Whether a hop that arrives at the name starting at word `name` suits the words' order.

    In "who follows Ann" the name comes after the verb, so the edge runs to it. A passive on one
    side, in "followed by" or in FOLLOWED_BY, turns that round, as does "Ann's followers".
    """
    words, links = linked.words, linked.links_to(hop.edge)
    strengths = links[:, :NAMING].max(1) + links[:, Tie.NEAR_A_WORD]
    verbs = [
        place
        for place, strength in enumerate(strengths)
        if place != name and strength >= max(_LEAST_SIMILARITY, 0.8 * strengths.max())
    ]
    if not verbs:
        return ()
    verb, own = min(verbs, key=lambda place: abs(place - name)), hop.edge.words[0].split()
    turns = [
        verb < name,
        "by" in words[verb + 1 : verb + 3],
        own[-1] == "by" or own[0] == "has" or _is_a_noun(own),
        any(word.endswith(_POSSESSIVE) for word in words[name:verb]),
    ]
    suits = (sum(turns) % 2 == 1) == (hop.direction == "out")
    return (f"{'suits' if suits else 'against'} {'its' if strengths[verb] > 1 else 'a near'} word",)


def _is_a_noun(words: list[str]) -> bool:
    """A type such as MANAGER runs to the manager, as HAS_MANAGER would."""
    entries = dictionary.entries(words[0]) if len(words) == 1 else ()
    return len(entries) == 1 and entries[0].word == words[0] and entries[0].parts[0] == "n"
