"""What a question's wording says about where its answer lies."""

import re
from typing import NamedTuple

from kgplatform.language.english.words import COMMON_WORDS, stems

_EXPLANATION = re.compile(
    r"\W*(why|explain|describe|define|summari[sz]e|how (?!many|much))", re.IGNORECASE
)
_COURSE_STRUCTURE = re.compile(
    r"\b(prereq\w*|concepts?(?! of\b)|categor(y|ies)|unlocks?|dependents|dependencies"
    r"|(topic|lesson|subject)s? (\w+ ){0,3}(need|requir|depend|buil[dt]|rel[yi])\w*"
    r"|(learn|study|know|master)\w* (before|first|after|next)"
    r"|(can|could|may|if) (i|we|they) skip|left before|am i ready|i (start|take) next"
    r"|where (is|are) .* taught|(which|what) chapters?|chapter \w+ cover)\b",
    re.IGNORECASE,
)
_A_COUNT_OF_THE_GRAPH = re.compile(
    r"\bhow many (entities|nodes|edges) (are|in)\b|\bthe most (relationships|connections|edges)\b",
    re.IGNORECASE,
)
_LINKS = re.compile(
    r"\b(relat|connect|link|associat|neighbo|adjacent|edge|path|reach|hop|step|degree)\w*",
    re.IGNORECASE,
)
_THEMES = re.compile(r"\b(themes?|topics)\b", re.IGNORECASE)
_THE_WHOLE = re.compile(
    r"\b(themes?|topics|overall|overview|summar\w+|as a whole|in general|trends|takeaways|list all"
    r"|(main|major|key|top|central|recurring|most important) (\w+s|idea|message|point|topic))\b"
    r"|\bwhat (is|are) (this|these|it|the)( \w+)? about\b",
    re.IGNORECASE,
)
# Words for the text itself, or for what any text has.
_NO_SUBJECT = re.compile(
    r"\b((this|these|my|our) \w+|main|major|key|top|central|recurring|important|across|whole|brief"
    r"|entire|everything|book|novel|stor(y|ies)|narrative|plot|text|doc(ument)?|file|note|corpus"
    r"|collection|data( ?set)?|graph|report|content|moral|lesson|conflict|risk|pattern|insight"
    r"|(happen|discuss|cover|learn|appear|emerge|provide|mention)\w*)s?\b",
    re.IGNORECASE,
)
_WHAT_IS = re.compile(r"\W*what\W+(is|are|was|were|s)\b", re.IGNORECASE)
_LEAST_DESCRIBING_WORDS = 3
_ASKS_FOR_A_TERM = re.compile(
    r"(?:(?:what is )?(?:the )?(?:meaning|definition) of|what(?:'s| is| are)(?: meant by)?"
    r"|what does(?=.* mean\W*$)|define|(?P<loose>explain|who (?:is|was)))\s+"
    r"(?:the (?:concept of|term) )?(?:(?:an?|(?P<the>the))\s+)?"
    r"[\"']?(?P<term>.+?)[\"']?(?:\s+mean)?[\s?.!]*",
    re.IGNORECASE,
)
_LONGEST_TERM = 3
_OF_THE_GRAPH = re.compile(
    r"\b((related|relates?|connected|linked|(mentioned|named|appears?)( together)?(?= with))"
    r"|neighbou?rs?|paths?|edges?|hops?|nodes?|entit(y|ies))\b",
    re.IGNORECASE,
)
_FILLERS = "many list show shortest directly things topics names terms phrases graph"
_THE_TEXT_ITSELF = re.compile(r"\b(themes?|topics|summar\w+|overview|about)\b", re.IGNORECASE)
_NESTED = re.compile(
    r"\w\W* (that|who|whose|whom|where|which|when) \w|'s \w+\b(?! *\?)|\b(both|same|or)\b"
    r"|\bthe \w+( \w+)? (of|in) (the )?(\w+ ){0,2}[A-Z\"]\S* \w"
)


class TermAsked(NamedTuple):
    """Words such as "the longest river" may be a description, which no definition answers."""

    term: str
    is_surely_a_term: bool


def term_asked_for(question: str) -> TermAsked | None:
    """
    >>> term_asked_for("What is a rip tide?"), term_asked_for("What is the longest river?")[1]
    (TermAsked(term='rip tide', is_surely_a_term=True), False)
    """
    if not (asked := _ASKS_FOR_A_TERM.fullmatch(question.strip())):
        return None
    words = re.findall(r"\w+", asked["term"].lower())
    is_bare = len(words) <= _LONGEST_TERM and COMMON_WORDS.isdisjoint(words)
    ends_in_a_verb = len(words) > 1 and words[-1].endswith("ed")
    is_sure = is_bare and not (asked["the"] or asked["loose"] or ends_in_a_verb)
    return TermAsked(asked["term"], is_sure)


def is_nested(question: str) -> bool:
    """Whether it describes one named thing by another, or compares two.

    >>> is_nested("Where did Ada's father die?"), is_nested("Who was Ada's father?")
    (True, False)
    """
    return bool(names_in(question) and _NESTED.search(question))


def asks_only_for_links(unnamed: str) -> bool:
    """Whether a question, with its names taken out, has only words for a graph and its parts.

    >>> asks_only_for_links("What is linked to ?"), asks_only_for_links("What degree did  earn?")
    (True, False)
    """
    rest = stems(_OF_THE_GRAPH.sub(" ", unnamed))
    return speaks_of_the_graph(unnamed) and rest <= stems(_FILLERS)


def speaks_of_the_graph(question: str) -> bool:
    return bool(_OF_THE_GRAPH.search(question))


def asks_what_the_text_is_about(question: str) -> bool:
    """
    >>> [asks_what_the_text_is_about(f"What are the main {w}?") for w in ("themes", "symptoms")]
    [True, False]
    """
    return bool(_THE_TEXT_ITSELF.search(question)) and not subject_of(question)


def asks_for_an_explanation(question: str) -> bool:
    return bool(_EXPLANATION.match(question))


def asks_why(question: str) -> bool:
    return bool(re.match(r"\W*why\b", question, re.IGNORECASE))


def asks_for_structure(question: str) -> bool:
    """Whether it asks about prerequisites or categories, which passages cannot answer.

    >>> asks_for_structure("Which topics need it?"), asks_for_structure("What are the main topics?")
    (True, False)
    """
    return bool(_COURSE_STRUCTURE.search(question)) and not asks_for_an_explanation(question)


def counts_the_graph(question: str) -> bool:
    return bool(_A_COUNT_OF_THE_GRAPH.search(question))


def speaks_of_links(question: str) -> bool:
    return bool(_LINKS.search(question))


def asks_for_themes(question: str) -> bool:
    return bool(_THEMES.search(question))


def is_about_the_whole(question: str) -> bool:
    return bool(_THE_WHOLE.search(question))


def subject_of(question: str) -> set[str]:
    """The stems of the subject to which a broad question is limited, if there is one.

    >>> subject_of("What are the main themes of this saga?"), subject_of("Summarize the war")
    (set(), {'war'})
    """
    return stems(_NO_SUBJECT.sub(" ", _THE_WHOLE.sub(" ", question)))


def names_in(question: str) -> list[str]:
    """The words that are capitalised as names and not as a sentence's start, in lower case.

    >>> names_in("Did Ada's firm obey KVL? Name it."), names_in("Who Founded The Firm?")
    (['ada'], [])
    """
    words = re.findall(r"(?<=[^\s.?!:])[\s\"'(]+([^\W_]+)", question.strip())
    capitalised = [word.lower() for word in words if word.istitle()]
    is_a_title = len(capitalised) == len(words)
    return [] if is_a_title else [word for word in capitalised if word not in COMMON_WORDS]


def name_asked_for(question: str) -> set[str]:
    """The stems that a passage must have: all those of a name, or the names in a description.

    >>> name_asked_for("What is the daily rise of the Nile?"), sorted(name_asked_for("A rip tide?"))
    ({'nile'}, ['rip', 'tide'])
    """
    if speaks_of_links(question):
        return stems(_LINKS.sub(" ", question))
    is_described = asks_for_an_explanation(question) or _describes_a_thing(question)
    return stems(" ".join(names_in(question)) if is_described else question)


def _describes_a_thing(question: str) -> bool:
    """Whether it asks "what is" of a description, which has words like "of" among its own."""
    shape = "".join(" " if w in COMMON_WORDS else "w" for w in re.findall(r"\w+", question.lower()))
    is_long = shape.count("w") >= _LEAST_DESCRIBING_WORDS and " " in shape.strip()
    return is_long and bool(_WHAT_IS.match(question))
