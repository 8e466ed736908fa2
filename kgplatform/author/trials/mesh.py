"""Recovers MeSH's tree, as far as studies' flat lists of terms and ancestors allow."""

from collections import defaultdict
from collections.abc import Iterable

from kgplatform.author.trials.records import MeshTerms


def parents(indexings: Iterable[MeshTerms]) -> dict[str, str]:
    """The nearest known term above each heading that has one.

    A study's ancestors are listed from its first heading upward, so the first is above that
    heading. Where the other headings' ancestors begin is not marked. A parent is believed only if
    every study with the heading lists it.
    """
    candidates: dict[str, dict[str, int]] = defaultdict(dict)
    listed_by_all: dict[str, set[str]] = {}
    for each in indexings:
        if each.headings and each.ancestors:
            # A study's other headings are left out of its ancestors, and may hide a nearer one.
            known, parent = candidates[each.headings[0]], each.ancestors[0]
            known[parent] = min(len(each.headings), known.get(parent, len(each.headings)))
            listed = {*each.headings, *each.ancestors}
            for heading in each.headings:
                listed_by_all[heading] = listed_by_all.get(heading, listed) & listed
    return {
        heading: min(believed, key=lambda parent: (known[parent], parent))
        for heading, known in candidates.items()
        if (believed := known.keys() & listed_by_all[heading])
    }
