"""Finds a domain's nodes in a document, by their ids."""

from collections import Counter

from kgplatform.language.linking.keys import Key, name_key
from kgplatform.language.linking.linker import Linker
from kgplatform.store.read.domain import Domain

__all__ = ["Key", "Mentions", "name_key"]


class Mentions:
    def __init__(self, domain: Domain) -> None:
        self._linker = domain.derived(Linker)

    def named(self, name: str) -> list[str]:
        return self._linker.named(name)

    def count(self, text: str) -> Counter[str]:
        return self._linker.count(text)
