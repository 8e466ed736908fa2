"""Links chunks to the nodes that they name or define."""

import math
from collections import Counter

from kgplatform.core.text import HEADING_SEPARATOR, Chunk
from kgplatform.language.linking.linker import Linker
from kgplatform.store.read.domain import Domain
from kgplatform.store.text.writer import ChunkLink

MENTIONS, DEFINES = "MENTIONS", "DEFINES"

# What a name adds to a link's weight when it is in the chunk's own heading, or in one above.
IN_HEADING, _IN_OUTER_HEADING = 2.0, 0.5


def links_by_name(chunk: Chunk, domain: Domain) -> list[ChunkLink]:
    """Link a chunk to the nodes that it names. A weight says how much it is about that node."""
    names = domain.derived(Linker)
    defined = names.named(chunk.term) if chunk.term else []
    outer, _, own = chunk.heading.rpartition(HEADING_SEPARATOR)
    in_own, in_outer = names.count(own), names.count(outer)
    counts = names.count(chunk.text) | in_own | Counter(defined)
    links = [ChunkLink(domain.name, node, DEFINES, 1.0) for node in defined]
    for node, count in counts.items():
        weight = 1 + math.log(count)
        weight += IN_HEADING * (node in in_own) + _IN_OUTER_HEADING * (node in in_outer)
        links.append(ChunkLink(domain.name, node, MENTIONS, round(weight, 2)))
    return links
