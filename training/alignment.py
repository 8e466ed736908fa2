"""Finds the words of a question that give each value of its known answer."""

from datetime import date

from dateutil import parser
from rapidfuzz import fuzz

from kgplatform.language.linking.keys import question_key
from kgplatform.language.reader import literals
from kgplatform.language.reader.catalog import Item
from kgplatform.language.reader.links import Linked
from kgplatform.language.reader.mentions import Span
from training.pattern import UnusableError

TODAY = date(2026, 1, 15)
_LEAST_SIMILARITY = 72


class Alignment:
    def __init__(self, linked: Linked) -> None:
        self.linked, self._question = linked, linked.question
        self._taken: list[Span] = []

    def span(self, value: str, item: Item | None) -> Span:
        if not (found := self._exact(value, item) or self._near(value)):
            raise UnusableError("a value that is not in the question")
        self._taken.append(min(found, key=lambda span: any(map(span.overlaps, self._taken))))
        return self._taken[-1]

    def has(self, value: str, item: Item | None) -> bool:
        return bool(self._exact(value, item))

    def _exact(self, value: str, item: Item | None) -> list[Span]:
        question, mentions = self._question, self.linked.mentions
        number, key = literals.number(value), question_key(value)
        found = [m.span for m in mentions if m.item is item and key in map(question_key, m.values)]
        if item and item.kind in ("date", "time"):
            dates = (m.span for m in mentions if m.kind == "date")
            found += [span for span in dates if _is_within(value, question[span])]
        if number is not None:
            numbers = (m.span for m in mentions if m.kind == "number")
            found += [span for span in numbers if literals.number(question[span]) == number]
        return found or [s for s in question.spans(12) if key and question_key(question[s]) == key]

    def _near(self, value: str) -> list[Span]:
        if not any(map(str.isalpha, value)) or len(value) < 4:
            return []
        scores = {
            span: fuzz.token_sort_ratio(self._question[span].lower(), value.lower())
            for span in self._question.spans(10)
        }
        best = max(scores, key=scores.__getitem__)
        return [best] if scores[best] >= _LEAST_SIMILARITY else []


def _is_within(value: str, text: str) -> bool:
    try:
        moment = parser.parse(value, dayfirst="/" in value)
    except (ValueError, OverflowError):
        return False
    if clock := literals.clock_time(text):
        return clock == moment.time()
    return any(first <= moment.date() <= last for first, last in literals.periods(text, TODAY))
