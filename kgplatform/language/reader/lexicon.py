"""The words that the model knows: their pieces, their vectors and their spelling."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA
from tokenizers import BertWordPieceTokenizer

from kgplatform.language.english import dictionary
from kgplatform.language.english.spelling import slips_of

Array = NDArray[np.float32]

_MOST_PIECES_A_WORD = 4


class Lexicon:
    """`words` are those of the training questions, the commonest first."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = BertWordPieceTokenizer(str(folder / "pieces.txt"))
        with np.load(folder / "pieces.npz") as stored:
            self._levels, self._scales, self._centre = (
                stored[name] for name in ("levels", "scales", "centre")
            )
        self.words = dict.fromkeys((folder / "words.txt").read_text(encoding="utf-8").split())
        self.word_vector = lru_cache(maxsize=50_000)(self._word_vector)

    def mended(self, word: str, also: Iterable[str]) -> str:
        """The word or, if it is a slip for one of `also` or for a known word, that word."""
        is_known = word in self.words or len(self._ids(word)) == 1 or dictionary.entries(word)
        if is_known:
            return word
        known = [*also, *self.words]
        # Of a very short word, only swapped letters tell what was meant.
        slips = slips_of(word, known) if len(word) > 3 else {}
        swapped = (other for other in known if _is_swapped(word, other))
        closest = sorted(slips, key=lambda other: (slips[other], not _is_swapped(word, other)))
        return next(iter(closest or swapped), word)

    def sentence(self, words: list[str]) -> tuple[Array, Array]:
        """A vector for each piece, and a matrix that averages them for the whole and each word."""
        pieces = [[self._tokenizer.token_to_id("[CLS]")]]
        pieces += [self._ids(word)[:_MOST_PIECES_A_WORD] for word in words]
        owners = np.array([place for place, ids in enumerate(pieces) for _ in ids] + [0])
        pooling = (np.arange(len(pieces))[:, None] == owners).astype(np.float32)
        ids = [each for ids in pieces for each in ids] + [self._tokenizer.token_to_id("[SEP]")]
        return self._vectors(ids), pooling / pooling.sum(1, keepdims=True)

    def _word_vector(self, word: str) -> Array:
        vector: Array = self._vectors(self._ids(word)).mean(0) - self._centre
        return vector / np.linalg.norm(vector)

    def _ids(self, word: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(word, add_special_tokens=False).ids
        return ids or [self._tokenizer.token_to_id("[UNK]")]

    def _vectors(self, ids: list[int]) -> Array:
        vectors: Array = self._levels[ids] * self._scales[ids]
        return vectors


def _is_swapped(typed: str, word: str) -> bool:
    return OSA.distance(typed, word) == 1 and sorted(typed) == sorted(word)
