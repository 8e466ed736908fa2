"""Ranks the sentences of some chunks by the question's words, of which the rare count most."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kgplatform.core.text import Chunk
from kgplatform.language.english.words import stems
from kgplatform.language.statements import facts_of, sentences_of

# What a word counts for if only the sentence before has it, and if the chunk has it anywhere.
_IN_THE_ONE_BEFORE, _IN_THE_CHUNK = 0.4, 0.5
_FOR_ITS_PLACE = 0.12


class Candidate(NamedTuple):
    """The sentence at `at` of a chunk's `sentences`. `place` is the chunk's, from 0."""

    fit: float
    chunk: Chunk
    place: int
    sentences: Sequence[str]
    at: int


def candidates(question: str, chunks: Sequence[Chunk]) -> list[Candidate]:
    """Best first. The `fit` of one in the best chunk, with all the words, is 1.5."""
    asked, found = stems(question), []
    split = [sentences_of(facts_of(chunk)) for chunk in chunks]
    shared = [[asked & stems(sentence) for sentence in each] for each in split]
    counts = Counter(word for each in shared for words in each for word in words)
    weights = {word: math.log(1 + sum(map(len, split)) / (1 + counts[word])) for word in asked}

    def share(words: set[str]) -> float:
        return math.fsum(weights[word] for word in words) / (math.fsum(weights.values()) or 1)

    for place, (chunk, sentences, own) in enumerate(zip(chunks, split, shared, strict=True)):
        whole = _IN_THE_CHUNK * share(asked & stems(chunk.text))
        whole -= _FOR_ITS_PLACE * math.log2(1 + place)
        for at, (words, before) in enumerate(zip(own, [set(), *own], strict=False)):
            fit = whole + share(words) + _IN_THE_ONE_BEFORE * share(before - words)
            found.append(Candidate(fit, chunk, place, sentences, at))
    return sorted(found, key=lambda each: -each.fit)
