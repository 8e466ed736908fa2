"""Splits a chunk into the sentences that state facts. Code, quizzes and questions state none."""

import re

from kgplatform.core.tables import tables_in
from kgplatform.core.text import FENCE, Chunk

_CODE = re.compile(rf"{FENCE}.*?(?:{FENCE}[`~]*|\Z)", re.MULTILINE | re.DOTALL)
_CALLOUT = re.compile(r"^[ \t]*(?:(?:!!!|\?\?\?\+?) .*|-{3,}|!\[.*)$", re.MULTILINE)
_QUOTE_MARK = re.compile(r"^[ \t]*>+ ?", re.MULTILINE)
_ITEM = r"[ \t]*(?:[-*+\u2022]|\d{1,3}[.)]|\(?[A-Ha-h][.)])[ \t]+"
_LETTER = r"[ \t]*(?:[-*+] )?(?:\[[ xX]\] )?\W{0,2}%s[.)]\W{0,2}[ \t].*\n+"
_LETTERED_OPTIONS = re.compile(
    rf"(?<=\?)\W*\n{_LETTER % '[Aa]'}(?:{_LETTER % '[B-Hb-h]'})+", re.MULTILINE
)
_LIST = re.compile(rf"(?:^{_ITEM}.*\n+)+", re.MULTILINE)
_ANSWER_KEY = re.compile(
    r"(?i:\b(?:correct answer|answer key|answers?)\b(?: is)?)"
    r"[^\w.]*?[\s*(][A-H](?:[)*]|\.(?! [a-z])|[ \t]*$)",
    re.MULTILINE,
)
_A_QUIZ = re.compile(r"\b(quiz(zes)?|multiple.choice|answer.key)\b", re.IGNORECASE)
_BLOCK_END = re.compile(rf"\n[ \t]*\n|\n(?={_ITEM})")
_SHORT_FORMS = "Dr Mr Mrs Ms St Mt Jr Sr Prof Gen Col Lt Rev Fig No vs ca al approx"
_SENTENCE_END = re.compile(
    "".join(rf"(?<!\b{each}\.)" for each in (*_SHORT_FORMS.split(), "[A-Za-z]"))
    + r"(?:(?<=[.!?])|(?<=[.!?][\"')\u201d])|(?<=[.!?]\*\*))\s+(?=[^a-z])"
    + r"|(?<=[\u3002\uff01\uff1f])(?=\w)"
)
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3})(?=[^\s*])(.+?)(?<=[^\s*])\1(?!\*)")
_A_QUESTION = re.compile(r"[?\uff1f][*\s]*$")


def facts_of(chunk: Chunk) -> str:
    """The chunk's text without its title, its code and its quiz."""
    if chunk.is_aside:
        return ""
    text = _CODE.sub("", f"{chunk.text}\n")
    if key := _ANSWER_KEY.search(text):
        # The quiz starts with the paragraph before its options.
        options = _LIST.search(text, 0, key.start())
        text = text[: (options or key).start()].rstrip().rpartition("\n\n")[0]
    elif _A_QUIZ.search(f"{chunk.source} {chunk.heading}".replace("_", " ")):
        text = _LIST.sub("\n", text)
    text = _LETTERED_OPTIONS.sub("\n\n", f"{text}\n").removeprefix(f"{chunk.title}\n")
    return _QUOTE_MARK.sub("", _CALLOUT.sub("", text)).strip()


def sentences_of(text: str) -> list[str]:
    r"""The sentences and list items outside tables, each on one line. Questions are left out.

    >>> sentences_of("Why? J. Hayes met Dr. Ode.\nIt rained:\n- all day\n- all night")
    ['J. Hayes met Dr. Ode.', 'It rained:', '- all day', '- all night']
    """
    for table in reversed(list(tables_in(text))):
        text = f"{text[: table.start]}\n\n{text[table.rows[-1][1] :]}"
    blocks = (re.sub(r"^\d{1,3}\. ", "- ", " ".join(b.split())) for b in _BLOCK_END.split(text))
    sentences = (sentence for block in blocks for sentence in _SENTENCE_END.split(block))
    return [s for s in sentences if any(map(str.isalpha, s)) and not _A_QUESTION.search(s)]


def is_item(sentence: str) -> bool:
    return bool(re.match(r"[-*+\u2022] ", sentence))


def unmarked(sentence: str) -> str:
    """
    >>> unmarked("- A **limit** of 2*3*4")
    'A limit of 2*3*4'
    """
    return _EMPHASIS.sub(r"\2", sentence[2:] if is_item(sentence) else sentence)
