"""Words in scripts that put no spaces between them: Chinese, Japanese, Thai and its neighbours.

With no dictionary to find the words, a text is matched by its short runs of characters.
"""

import re
from collections.abc import Iterator

from kgplatform.core.scripts import HAN, HIRAGANA, KATAKANA, SOUTH_EAST_ASIAN, UNSPACED

_RUN = re.compile(f"[{HAN}]+|[{HIRAGANA}]{{2,}}|[{KATAKANA}]+|[{SOUTH_EAST_ASIAN}]+")
_IN_PAIRS = re.compile(f"[{HAN}{HIRAGANA}]")
# Question words, particles and endings, in Chinese, Japanese and Thai.
_GRAMMAR = re.compile(
    "[为為]什[么麼]|什[么麼]|怎[么麼][样樣]?|如何|哪[里裡些个個儿]?|多少|[请請][问問]|[谁誰吗嗎呢是的了]"
    "|どのよう[にな]|どうして|どうやって|について|[なだ]ぜ|どこ|だれ|どれ|いつ|なに|とは|[はを]"
    "|(され|し|でき)?(ます|ました)か?|(です|でした)か?|され[るた]|する|である"
    f"|(?<=[{HAN}{KATAKANA}])(から|まで|[がにのでともへや])|何(?![{HAN}])"
    "|อะไร|อย่างไร|ยังไง|ทำไม|ที่ไหน|เมื่อไร|เท่าไร|ใคร|ไหม|คือ"
)
_CHARACTER = re.compile(f"[{UNSPACED}]")
_HAN = re.compile(f"[{HAN}]+")


def search_terms(text: str) -> Iterator[str]:
    """Overlapping pairs of characters, or threes in the scripts that spell by sound.

    >>> list(search_terms("三角洲是怎么形成的")), list(search_terms("コーヒーとDNA"))
    (['三角', '角洲', '形成'], ['コーヒ', 'ーヒー'])
    """
    for run in _RUN.findall(_GRAMMAR.sub(" ", text)):
        size = 2 if _IN_PAIRS.match(run) else 3
        yield from (run[start : start + size] for start in range(max(len(run) - size, 0) + 1))


def without_unspaced(text: str) -> str:
    return _CHARACTER.sub(" ", text)


def is_unspaced(text: str) -> bool:
    """Whether these scripts make up most of a text. A character of theirs is about half a word.

    >>> is_unspaced("DNA是什么"), is_unspaced("What does the word 细胞 mean?")
    (True, False)
    """
    other_words = re.findall(r"\w+", without_unspaced(text))
    return len(_CHARACTER.findall(text)) >= max(2 * len(other_words), 1)


def lone_characters(text: str) -> set[str]:
    """The Chinese characters that are surely words by themselves, with none joined to them.

    >>> lone_characters("水是河流的来源")
    {'水'}
    """
    return {run for run in _HAN.findall(_GRAMMAR.sub(" ", text)) if len(run) == 1}
