"""Reads from word order which end of a relation a head is at."""

from typing import Literal, TypeAlias

from kgplatform.language.planner.meanings import Modifier
from kgplatform.language.planner.vocabulary import Word

# The agent does what the verb says. "If level" holds only between two nodes of one label.
End: TypeAlias = Literal[
    "agent", "patient", "agent if level", "patient if level", "source", "target"
]

_PREPOSITIONS = {"OF", "TO", "FOR", "WITH", "IN", "AT"}


def end_of_head(modifier: Modifier, word: Word, *, is_active: bool) -> End:
    """A verb that `is_active` takes a plain object, so "cited in" is passive."""
    verb = modifier.verb
    assert verb is not None
    is_last = modifier.order == "verb last"
    ways = modifier.gap if verb.has("THROUGH") else verb.after
    is_edge = verb.has("THROUGH", "EDGE", "TYPED") or "EDGE" in verb.after
    is_edge |= verb.has("THE") and verb.has("HAVE", "WITH") and not word.is_abstract
    if is_edge and ("TO" in ways or "FROM" in ways):  # "An edge of type T to X".
        is_object = is_last and not verb.has("THROUGH")  # "Which does X have a route to?"
        return "target" if ("TO" in ways) == is_object else "source"
    is_adjective = word.is_participle and " " not in word.text and not verb.has("HAVE")
    if is_active and is_adjective and verb.after[:1] in (["IN"], ["WITH"]):
        return "agent if level" if is_last else "patient if level"
    is_noun = word.parts[:1] == "n" and ("v" not in word.parts or verb.has("THE", "WHOSE", "AS"))
    if is_last:
        is_owned = word.parts == "n" and not verb.gap  # "Whos bobs dad".
        is_agent = is_owned or (modifier.is_passive and not is_noun)
    elif word.parts == "n" and word.is_plural and not modifier.phrase:  # "The most followers".
        is_agent = False
    elif is_noun and modifier.phrase:  # "Is the manager of X", but "whose manager is X".
        is_agent = bool({*verb.after, word.text.rpartition(" ")[2].upper()} & _PREPOSITIONS)
    else:
        is_done_to = not modifier.phrase and word.is_participle and not verb.has("HAVE")
        is_agent = not (
            modifier.is_passive or (is_done_to and (modifier.is_left or verb.has("BE")))
        )
    return "agent" if is_agent else "patient"
