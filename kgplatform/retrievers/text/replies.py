"""Picks the sentence or the table rows that answer a question, if any do."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from kgplatform.core.tables import tables_in
from kgplatform.core.text import Chunk
from kgplatform.language.english.definitions import terms_defined
from kgplatform.language.english.dictionary import entries
from kgplatform.language.english.words import content_words, is_english, stems
from kgplatform.language.linking.keys import name_key, spellings
from kgplatform.language.statements import facts_of, is_item, sentences_of, unmarked
from kgplatform.retrievers.text.question_types import asks_why, term_asked_for
from kgplatform.retrievers.text.sentences import candidates

_QUOTED_ROWS, _CHUNKS_WITH_ROWS = 5, 3
_QUOTED_ITEMS = 8
_LONGEST_QUOTE = 900
_ANY_CELL = "much many value number amount list show find get"
_GIVES_A_REASON = re.compile(r"\b(because|since|caus\w+|result\w*|reason|so|to|therefore|thus)\b")
# The share of a question's words that a sentence must have, if no model can judge it.
_ENOUGH_SHARED = 0.6
# The model takes about a millisecond for a token, so it reads only this much.
_CHUNKS_SEARCHED, _MOST_READ, _WORDS_OF_CONTEXT = 10, 5, 60
# On the scale of `Span.score`, and chosen on the first half of SQuAD's questions.
_SURE, _LEAST, _CLOSE = 7.0, 4.0, 11.0
_LEAST_FOR_TWO_STEPS = 29.0  # The model would otherwise answer only the first.
_FOR_FIT, _FOR_MISSING_WORDS, _FOR_ITS_PLACE = 20.0, 10.0, 3.0


class Reply(NamedTuple):
    text: str
    chunk: Chunk


def replies_to(
    question: str, chunks: Sequence[Chunk], *, may_use_a_model: bool, takes_two_steps: bool
) -> list[Reply]:
    """None, one or, if the model finds two about as likely, both. `chunks` are best first."""
    if asked := term_asked_for(question):
        found = definition_of(asked.term, chunks)
        if found or asked.is_surely_a_term:
            return [found] if found else []
    if rows := next(filter(None, (_rows(question, c) for c in chunks[:_CHUNKS_WITH_ROWS])), None):
        return [rows]
    if may_use_a_model and is_english(question):
        return _by_model(question, chunks, _LEAST_FOR_TWO_STEPS if takes_two_steps else _LEAST)
    return _by_words(question, chunks)


def definition_of(term: str, chunks: Sequence[Chunk]) -> Reply | None:
    """A glossary's entry, or else the first sentence that defines this very term."""
    wanted = _keys([term])
    for chunk in chunks:
        if chunk.term and wanted & _keys([chunk.term]) and (said := sentences_of(facts_of(chunk))):
            return Reply(_quoted(said, 0), chunk)
    for chunk in chunks:
        # An entry for another term may say in passing what something is called.
        sentences = [] if chunk.term else sentences_of(facts_of(chunk))
        for index, sentence in enumerate(sentences):
            defined = terms_defined(sentence)
            # "Ada May Stone was a pilot" defines Ada Stone, under that heading.
            is_titled = not index and wanted & _keys([chunk.title])
            is_fuller = is_titled and any(stems(term) <= stems(each) for each in defined)
            bracketed = (f"{re.escape(each)} \\(([^()]+)\\)" for each in defined)
            other_names = [n for each in bracketed for n in re.findall(each, unmarked(sentence))]
            if is_fuller or wanted & _keys([*defined, *other_names]):
                return Reply(_quoted(sentences, index), chunk)
    return None


def _keys(terms: Iterable[str]) -> set[tuple[str, ...]]:
    """A final sign counts: B+ is not B-."""
    names = (each for term in terms for each in spellings(term))
    return {(*name_key(each), each[len(each.rstrip("+-")) :]) for each in names}


def _by_model(question: str, chunks: Sequence[Chunk], least: float) -> list[Reply]:
    best = sorted(_readings(question, chunks), key=lambda reading: -reading[0])
    if not best or best[0][0] < least:
        return []
    (top, first), *others = best
    close = (reply for score, reply in others[:1] if score > top - _CLOSE)
    return [first, *(reply for reply in close if reply.text not in first.text)]


def _readings(question: str, chunks: Sequence[Chunk]) -> Iterator[tuple[float, Reply]]:
    """The likeliest sentences with their scores, until the model is sure of one."""
    from kgplatform.models.span_finder import best_span

    found = candidates(question, chunks[:_CHUNKS_SEARCHED])
    if asks_why(question):
        found = [each for each in found if _may_explain(question, each.sentences[each.at])]
    for each in found[:_MOST_READ]:
        chunk, sentences, at = each.chunk, each.sentences, each.at
        before = unmarked(sentences[at - 1]).split()[-_WORDS_OF_CONTEXT:] if at else []
        lead = f"{chunk.title}\n" * bool(chunk.title) + "".join(f"{word} " for word in before)
        text = lead + unmarked(sentences[at])
        # A glossary's entry answers a description with its own title.
        span = best_span(question, text, 0 if chunk.term and not at else len(lead))
        missing = 1 - _share(stems(question), f"{chunk.heading} {chunk.text}")
        score = span.score + _FOR_FIT * each.fit - _FOR_MISSING_WORDS * missing
        score -= _FOR_ITS_PLACE * math.log2(1 + each.place)
        yield score, Reply(_quoted(sentences, at, text[span.start : span.end]), chunk)
        if span.score > _SURE:
            return


def _may_explain(question: str, sentence: str) -> bool:
    """The model would take "A tide is the rise of the sea" for the reason that there are tides."""
    is_on_it = bool(stems(question) & stems(sentence)) and not terms_defined(sentence)
    return is_on_it or bool(_GIVES_A_REASON.search(sentence))


def _by_words(question: str, chunks: Sequence[Chunk]) -> list[Reply]:
    asked, best, top = stems(question), [], (_ENOUGH_SHARED, 0.0)
    for chunk in chunks:
        sentences = sentences_of(facts_of(chunk))
        for index, sentence in enumerate(sentences):
            shares = _share(asked - stems(chunk.title), sentence), _share(asked, sentence)
            if shares > top:
                best, top = [Reply(_quoted(sentences, index), chunk)], shares
    return best


def _quoted(sentences: Sequence[str], at: int, answer: str = "") -> str:
    """A sentence that leads into a list comes with the list. A long one is cut around `answer`."""
    text = unmarked(sentences[at])
    items = takewhile(is_item, sentences[at + 1 :][:_QUOTED_ITEMS]) if text[-1] == ":" else ()
    text = "\n".join([text, *(f"- {unmarked(item)}" for item in items)])
    start = max(0, min(text.find(answer) - _LONGEST_QUOTE // 2, len(text) - _LONGEST_QUOTE))
    end = start + _LONGEST_QUOTE
    return f"{'...' * bool(start)}{text[start:end]}{'...' * (end < len(text))}"


def _rows(question: str, chunk: Chunk) -> Reply | None:
    """A table's best rows under their header, if they have more of the words than any sentence."""
    text, asked = facts_of(chunk), stems(question) - stems(chunk.title)
    best, top = None, max((_share(asked, each) for each in sentences_of(text)), default=0.0)
    for table in tables_in(text):
        rows = [text[start:end] for start, end in table.rows if asked & stems(text[start:end])]
        # "PX-160" is in one row, though "PX" and "160" may both be in others.
        merits = {
            row: (_share(asked, f"{table.header} {row}"), len(_pairs(question) & _pairs(row)))
            for row in rows
        }
        most = max(merits.values(), default=(0.0, 0))
        chosen = [row for row in rows if merits[row] == most]
        if most[0] > top and _has_all(question, f"{chunk.heading} {table.header}", chosen[0]):
            more = ["..."] * (len(chosen) > _QUOTED_ROWS)
            shown = "\n".join([table.header, *chosen[:_QUOTED_ROWS], *more]).strip()
            best, top = Reply(shown, chunk), most[0]
    return best


def _has_all(question: str, header: str, row: str) -> bool:
    """A row that lacks one word is about another thing, or has no such column."""
    headed, found = stems(header), stems(f"{header} {row} {_ANY_CELL}")

    def is_met(word: str) -> bool:
        others = (each for entry in entries(word) for each in (*entry.synonyms, *entry.derived))
        return stems(word) <= found or any(stems(each) & headed for each in others)

    codes = re.findall(r"\w+-\d\w*", question.lower())
    return all(map(is_met, content_words(question))) and all(c in row.lower() for c in codes)


def _share(asked: set[str], text: str) -> float:
    return len(asked & stems(text)) / max(len(asked), 1)


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(re.findall(r"\w+", text.lower())))
