"""Makes kgplatform/language/english/wordnet.tsv.xz from WordNet 3.0's database files.

Usage: python scripts/extract_wordnet.py FOLDER    (Debian's wordnet-base has /usr/share/wordnet)

A line has a word, its parts of speech (the commonest first), the words that it is an irregular
form of, its synonyms, its broader words and the words derived from it. Lines are sorted.
"""

import lzma
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

OUT = Path(__file__).parent.parent / "kgplatform/language/english/wordnet.tsv.xz"
PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
COMMON_SENSES = 4
ANIMALS_AND_PLANTS = {"05", "20"}


@dataclass(frozen=True)
class Synset:
    """A pointer is a symbol, the synset pointed at, and the numbers of the words at each end."""

    spellings: list[str]
    topic: str
    pointers: list[tuple[str, str, int, int]]

    @property
    def words(self) -> list[str]:
        return [plain(spelling) for spelling in self.spellings]

    def keeps(self, word: str) -> bool:
        """Names of people, places and species are left out; "Krebs cycle" stays."""
        if word not in self.words or any(symbol == "@i" for symbol, *_ in self.pointers):
            return False
        if " " in word:
            is_class = any(symbol == "~" for symbol, *_ in self.pointers)
            return (len(self.spellings) > 1 or is_class) and self.topic not in ANIMALS_AND_PLANTS
        spelling = self.spellings[self.words.index(word)]
        return spelling.islower() or spelling.isupper()


def plain(spelling: str) -> str:
    return " ".join(re.findall(r"[a-z0-9]+", re.sub(r"\(\w+\)|'", "", spelling.lower())))


def rows(path: Path) -> Iterator[list[str]]:
    return (line.split() for line in path.read_text().splitlines() if not line.startswith(" "))


def read_synsets(folder: Path) -> dict[str, Synset]:
    synsets = {}
    for part, name in PARTS.items():
        for row in rows(folder / f"data.{name}"):
            end = 4 + 2 * int(row[3], 16)
            pointers = [
                (row[i], row[i + 2] + row[i + 1], int(row[i + 3][:2], 16), int(row[i + 3][2:], 16))
                for i in range(end + 1, end + 1 + 4 * int(row[end]), 4)
            ]
            synsets[part + row[0]] = Synset(row[4:end:2], row[1], pointers)
    return synsets


def main(folder: Path) -> None:
    synsets = read_synsets(folder)
    uses: Counter[tuple[str, str]] = Counter()
    for key, _, count in rows(folder / "cntlist.rev"):
        lemma, _, sense = key.partition("%")
        uses[plain(lemma), "nvara"[int(sense[0]) - 1]] += int(count)
    entries: dict[str, list[list[str]]] = defaultdict(lambda: [[], [], [], [], []])
    for part, name in PARTS.items():
        for form, *bases in rows(folder / f"{name}.exc"):
            if form.isalpha():
                entries[form][1] += map(plain, bases)
        for row in rows(folder / f"index.{name}"):
            word = plain(row[0])
            senses = [part + offset for offset in row[-int(row[2]) :]]
            for sense in [each for each in senses if synsets[each].keeps(word)][:COMMON_SENSES]:
                parts, _, synonyms, broader, derived = entries[word]
                synset = synsets[sense]
                parts.append(part)
                synonyms += synset.words
                for symbol, key, source, target in synset.pointers:
                    if symbol == "@" and (" " not in word or part == "v"):
                        broader += synsets[key].words
                    elif symbol in "+\\" and source and synset.words[source - 1] == word:
                        derived.append(synsets[key].words[target - 1])
    lines = []
    for word, (parts, *lists) in sorted(entries.items()):
        by_use = "".join(sorted(dict.fromkeys(parts), key=lambda part: -uses[word, part]))
        cells = (",".join(each for each in dict.fromkeys(cell) if each != word) for cell in lists)
        lines.append("\t".join([word, by_use, *cells]).rstrip() + "\n")
    OUT.write_bytes(lzma.compress("".join(sorted(lines)).encode("ascii")))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
