"""Examples as tensors: small to keep, and padded into batches."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import numpy as np
import torch
from torch import Tensor

from kgplatform.language.reader.lexicon import Array, Lexicon
from kgplatform.language.reader.network import Progress, option_inputs, step_inputs
from training.examples import Example

Arrays = dict[str, Any]
Tensors = dict[str, Tensor]

_SORTED_TOGETHER = 12


class Packer:
    """Numbers each tag when it first sees it, and keeps each vector once."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.tags = {"": 0}
        self._lexicon = lexicon
        self._shared: dict[bytes, Array] = {}

    def pack(self, example: Example) -> Arrays:
        linked, progress = example.linked, Progress.start(example.linked)
        steps, used, right = [], [], []
        options: list[list[int]] = []
        for number, (decision, chosen) in enumerate(example.steps):
            for tag in (decision.kind, *(tag for each in decision.options for tag in each.tags)):
                self.tags.setdefault(tag, len(self.tags))
            steps.append(step_inputs(progress, decision, self.tags))
            used.append(progress.used)
            right.append(len(options) + chosen)
            options += [[number, *option_inputs(each, self.tags)] for each in decision.options]
            progress = progress.after(decision, decision.options[chosen], linked)
        pieces, pooling = self._lexicon.sentence(linked.words)
        return {
            "pieces": self._kept_once(pieces),
            "pooling": pooling,
            "word_vectors": self._kept_once(linked.word_vectors),
            "word_traits": linked.word_traits,
            "item_vectors": self._kept_once(linked.item_vectors),
            "item_traits": linked.item_traits.astype(np.uint8),
            "links": linked.links.astype(np.float16),
            "structure": linked.structure.astype(np.uint8),
            "step": np.array(steps, np.int16),
            "used": np.array(used, np.uint8),
            "options": np.array(options, np.int16),
            "right": np.array(right),
        }

    def _kept_once(self, vectors: Array) -> list[Array]:
        return [self._shared.setdefault(row[::16].tobytes(), row.copy()) for row in vectors]


def batches(packed: Sequence[Arrays], size: int, random: Random) -> Iterator[Tensors]:
    """Examples of like size go together, so that little of a batch is padding."""
    shuffled, parts = random.sample(packed, len(packed)), []
    for start in range(0, len(shuffled), size * _SORTED_TOGETHER**2):
        pool = shuffled[start : start + size * _SORTED_TOGETHER**2]
        pool.sort(key=lambda e: (len(e["item_traits"]) // 8, len(e["step"]) // 8, len(e["pieces"])))
        parts += [pool[at : at + size] for at in range(0, len(pool), size)]
    random.shuffle(parts)
    return map(collated, parts)


def collated(group: Sequence[Arrays]) -> Tensors:
    """Padding the words moves the items along, so each place in the memory is renumbered."""
    words = max(len(each["word_traits"]) for each in group)
    steps, used, right = [], [], []
    options: list[Array] = []
    for row, each in enumerate(group):
        own = len(each["word_traits"])
        step, listed = each["step"].astype(np.int64), each["options"].astype(np.int64)
        for places in (step[:, :3], listed[:, 1:3]):
            places += (places > own) * (words - own)
        steps.append(step)
        used.append(np.insert(each["used"], [own + 1] * (words - own), 0, axis=1))
        right.append(each["right"] + sum(map(len, options)))
        options.append(np.insert(listed, 0, row, axis=1))
    plain = group[0].keys() - {"step", "used", "options", "right"}
    return {key: _padded([each[key] for each in group]) for key in plain} | {
        "step": _padded(steps).long(),
        "used": _padded(used),
        "options": torch.from_numpy(np.concatenate(options)),
        "right": torch.from_numpy(np.concatenate(right)),
    }


def _padded(arrays: Sequence[Array]) -> Tensor:
    arrays = [np.asarray(each) for each in arrays]
    padded = np.zeros((len(arrays), *np.max([each.shape for each in arrays], 0)), np.float32)
    for row, each in zip(padded, arrays, strict=True):
        row[tuple(map(slice, each.shape))] = each
    return torch.from_numpy(padded)
