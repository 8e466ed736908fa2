"""Builds and packs the variants of the corpus, each in a process of its own."""

import logging
import pickle
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from kgplatform import KnowledgeBase
from kgplatform.language.reader.network import WordPieces
from training.batches import Arrays, Packer, run_trunk
from training.corpus import variant
from training.examples import Examples
from training.model import Trunk

log = logging.getLogger(__name__)

Packed = dict[tuple[str, bool], list[Arrays]]

_RUN_TOGETHER = 2_000


def pack(number: int, data: Path, work: Path, pieces: Path, weights: dict[str, Tensor]) -> Path:
    """Writes one variant to a file in `work`, unless it is there already."""
    path = work / f"variant-{number}.pickle"
    if path.exists():
        return path
    torch.set_num_threads(1)
    words, trunk = WordPieces(pieces), Trunk(weights).eval()
    packer, packed, waiting = Packer(words), defaultdict(list), []
    with KnowledgeBase(work / "home") as kb:
        examples = Examples(kb._catalog.open, words.word_vector)
        for source, is_held_out, example in variant(examples, data, number):
            waiting.append(packer.pack(example))
            packed[source, is_held_out].append(waiting[-1])
            if len(waiting) == _RUN_TOGETHER:
                run_trunk(waiting, trunk)
                waiting = []
    run_trunk(waiting, trunk)
    for reason, count in examples.skipped.most_common():
        log.info("%d: %s", count, reason)
    path.write_bytes(pickle.dumps((list(packer.tags), dict(packed))))
    return path


def unpack(path: Path, tags: dict[str, int]) -> Packed:
    """Reads a variant, and renumbers its tags as in `tags`, which gains any that are new."""
    own, packed = pickle.loads(path.read_bytes())
    numbers = np.array([tags.setdefault(tag, len(tags)) for tag in own], np.int16)
    for example in (each for group in packed.values() for each in group):
        for key in ("step", "options"):
            example[key][:, 3:] = numbers[example[key][:, 3:]]
    return dict(packed)
