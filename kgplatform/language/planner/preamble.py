"""Finds the question in a message that starts with talk."""

from kgplatform.language.linking.linker import Linker
from kgplatform.language.planner.pieces import lexicon
from kgplatform.language.planner.tokens import Sentence

_OPENERS = {"WHAT", "WHO", "ASK", "COUNT", "HOW", "WHEN"}
_LIMITS = {"NOT", "NOR", "EXCEPT", "ASIDE", "ONLY", "WHY", "MOST", "LEAST", "AMONG"}
_FIRST_PERSON = {"i", "im", "ive", "id", "we", "my", "our", "us"}
_SHORTEST = 4


def without_preamble(sentence: Sentence, linker: Linker) -> tuple[Sentence, str] | None:
    """The question proper and the talk before it, unless the talk may narrow the question.

    It may if it excludes, counts, or names something that the question does not name again.
    "In children, which ..." is too short to be talk.
    """
    words = sentence.words
    tags = [lexicon().at(words, place)[0] for place in range(len(words))]
    for start in (
        place for place, tag in enumerate(tags) if tag in _OPENERS and place >= _SHORTEST
    ):
        talk = sentence.between(0, start)
        question = sentence.between(start, len(words))
        if _LIMITS & set(tags[:start]) or any(map(str.isdigit, words[:start])):
            return None
        if _named(talk, linker) - _named(question, linker):
            return None
        if words[start - 1] == "." or _FIRST_PERSON & set(words[: start + 1]):
            return Sentence.of(question), talk
    return None


def _named(text: str, linker: Linker) -> set[str]:
    return {node.id for mention in linker.nodes.mentions(text) for node in mention.things}
