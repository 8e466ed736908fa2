"""What a question's wording says about where its answer lies."""

import re

from kgplatform.language.english.words import COMMON_WORDS, stems

_EXPLANATION = re.compile(
    r"\W*(why|explain|describe|define|summari[sz]e|how (?!many|much))", re.IGNORECASE
)
_COURSE_STRUCTURE = re.compile(
    r"\b(prereq\w*|concepts?(?! of\b)|categor(y|ies)|unlocks?|dependents|dependencies"
    r"|(topic|lesson|subject)s? (\w+ ){0,3}(need|requir|depend|buil[dt]|rel[yi])\w*"
    r"|(learn|study|know|master)\w* (before|first|after|next))\b",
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


def asks_for_an_explanation(question: str) -> bool:
    return bool(_EXPLANATION.match(question))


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
