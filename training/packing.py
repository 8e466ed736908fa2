"""Builds and packs the variants of the corpus, each in a process of its own."""

import logging
import pickle
from collections import defaultdict
from pathlib import Path

import numpy as np

from kgplatform import KnowledgeBase
from kgplatform.language.reader.lexicon import Lexicon
from training.batches import Arrays, Packer
from training.corpus import variant
from training.examples import Examples

log = logging.getLogger(__name__)

Packed = dict[tuple[str, bool], list[Arrays]]


def pack(number: int, data: Path, work: Path, model: Path, focus: list[str]) -> Path:
    """Writes one variant to a file in `work`, unless it is there already."""
    path = work / f"variant-{number}.pickle"
    if path.exists():
        return path
    lexicon = Lexicon(model)
    packer, packed = Packer(lexicon), defaultdict(list)
    with KnowledgeBase(work / "home") as kb:
        examples = Examples(kb._catalog.open, lexicon)
        for source, is_held_out, example in variant(examples, data, number, focus):
            packed[source, is_held_out].append(packer.pack(example))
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
