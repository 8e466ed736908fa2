"""Rewrites a model's or a person's Cypher so that it can match only one domain.

Every node pattern gets the domain's label, anonymous ones and those in subqueries too. Filtering
the rows afterwards would get counts wrong. What cannot be rewritten with certainty is refused.
"""

import re
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from kgplatform.core.errors import QueryError
from kgplatform.store.cypher.lexer import tokenize

_SYMBOLS = set("()[]{}<>-+*/%^=~!&|:,.$;")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_SELECTORS = {"ALL", "ANY", "SHORTEST", "PATH", "PATHS", "GROUP", "GROUPS"}
_MATCH_MODES = {
    *("REPEATABLE", "ELEMENT", "ELEMENTS", "BINDINGS"),
    *("DIFFERENT", "RELATIONSHIP", "RELATIONSHIPS", "EDGE", "EDGES"),
}
_PATH_MODES = {"WALK", "TRAIL", "SIMPLE", "ACYCLIC"}
_PATH_FUNCTIONS = {"SHORTESTPATH", "ALLSHORTESTPATHS"}
_PATTERN_WORDS = _SELECTORS | _MATCH_MODES | _PATH_MODES | _PATH_FUNCTIONS
_BUILT_IN_NAMESPACES = {
    "DATE",
    "DATETIME",
    "DURATION",
    "LOCALDATETIME",
    "LOCALTIME",
    "POINT",
    "TIME",
}

LongEdges: TypeAlias = Literal["any", "typed", "none"]


@dataclass
class Confined:
    """`labels` and `types` are those that the query names."""

    query: str = ""
    labels: set[str] = field(default_factory=set)
    types: set[str] = field(default_factory=set)


def confine(query: str, label: str, long_edges: LongEdges = "any") -> Confined:
    """`label` is a label expression. Long edges can pass through nodes that no pattern names.

    >>> confine("MATCH (a:A|B)-->() RETURN count(a)", "D").query
    'MATCH (a:(A|B)&D)-->(:D) RETURN count(a)'
    """
    return _Rewriter(query, label, long_edges).rewrite()


def as_written(text: str, label: str) -> str:
    """A column's name or a server's message, without what `confine` put in the query.

    A message ends with a place in the confined query and an excerpt from it, so these go too.

    >>> as_written("size((a:(A|B)&D)-->(:D)) is wrong (line 1, column 8 (offset: 7))...", "D")
    'size((a:A|B)-->()) is wrong'
    """
    added = rf":(?:\(([^()]*)\)&)?{re.escape(label)}(?!\w)"
    text = re.split(r"\s*\(line \d+, column \d+", text)[0]
    return re.sub(added, lambda match: f":{match[1]}" if match[1] else "", text)


class _Rewriter:
    def __init__(self, query: str, label: str, long_edges: LongEdges) -> None:
        self._label, self._long_edges = label, long_edges
        self._typed_edge_ends: set[int] = set()
        self._tokens, self._spaces = _code_tokens(query)
        self._output = list(self._tokens)
        self._closer = self._pair_brackets()
        self._result = Confined()

    def rewrite(self) -> Confined:
        self._refuse_ways_out()
        self._scan(0, len(self._tokens), in_pattern=False)
        spaced = (space + token for space, token in zip(self._spaces, self._output, strict=True))
        self._result.query = "".join(spaced).strip()
        return self._result

    def _at(self, index: int) -> str:
        return self._tokens[index].upper() if 0 <= index < len(self._tokens) else ""

    def _pair_brackets(self) -> dict[int, int]:
        closer, opened = {}, []
        for index, token in enumerate(self._tokens):
            if token in _CLOSERS:
                opened.append(index)
            elif token in _CLOSERS.values():
                if not opened or _CLOSERS[self._tokens[opened[-1]]] != token:
                    raise QueryError(f"The query has a '{token}' that closes nothing.")
                closer[opened.pop()] = index
            if len(opened) > 100:
                raise _refusal("brackets nested this deeply")
        if opened:
            raise QueryError(f"The query has a '{self._tokens[opened[-1]]}' that is never closed.")
        return closer

    def _refuse_ways_out(self) -> None:
        for index in range(len(self._tokens)):
            before, token, after = (self._at(index + offset) for offset in (-1, 0, 1))
            follows_union = "UNION" in (before, self._at(index - 2))
            starts_query = (before in ("", "{") or follows_union) and _is_name(after)
            if starts_query and token in ("USE", "CYPHER", "EXPLAIN", "PROFILE", "SHOW"):
                raise _refusal(token)
            if token == ";":
                raise _refusal("more than one statement")
            if token.startswith("$"):
                raise _refusal("parameters (write the values in)")
            if token == "." and self._at(index + 2) == "(" and _is_name(after):
                is_built_in = before in _BUILT_IN_NAMESPACES and self._at(index - 2) != "."
                if not is_built_in:
                    raise _refusal("procedures or plug-in functions")

    def _scan(self, index: int, end: int, *, in_pattern: bool) -> None:
        """Walk one level of brackets. In a pattern, each ( opens a node or a group of them."""
        while index < end:
            token = self._at(index)
            if token in _CLOSERS:
                self._enter(index, in_pattern)
                index = self._closer[index]
            elif token == "MATCH" and self._at(index - 1) not in (".", ":"):
                after = self._at(index + 1)  # As a variable, it would have a symbol after it.
                in_pattern = in_pattern or after == "(" or _is_name(after)
            elif _is_name(token) and self._at(index + 1) != "=":
                in_pattern = in_pattern and token in _PATTERN_WORDS
            elif token in ("+", "*") and in_pattern and self._at(index - 1) in ("-", ">"):
                self._allow_long_edge(self._follows_typed_edge(index))
            index += 1

    def _enter(self, start: int, in_pattern: bool) -> None:
        end, bracket, before = self._closer[start], self._at(start), self._at(start - 1)
        holds_pattern = False
        if bracket == "{":
            holds_pattern = before in ("EXISTS", "COUNT", "COLLECT") and self._at(start + 2) != ":"
            holds_pattern |= before in ("EXISTS", "COUNT") and self._at(start + 1) == "("
            if in_pattern and before in ("-", ">"):
                self._allow_long_edge(self._follows_typed_edge(start))
        elif bracket == "[":
            if before == "-" and self._at(end + 1) == "-":
                self._note_edge(start, end)
        elif in_pattern and (self._at(start + 1) == "(" or self._holds_named_path(start)):
            holds_pattern = True
        elif in_pattern or self._touches_edge(start, end):
            self._label_node(start, end)
        self._scan(start + 1, end, in_pattern=holds_pattern)

    def _holds_named_path(self, start: int) -> bool:
        is_function = self._at(start + 1) in _PATH_FUNCTIONS and self._at(start + 2) == "("
        return is_function or self._at(start + 2) == "="

    def _touches_edge(self, start: int, end: int) -> bool:
        before = "".join(self._at(start - offset) for offset in (3, 2, 1))
        after = "".join(self._at(end + offset) for offset in (1, 2, 3))
        return before.endswith(("--", "->", "]-")) or after.startswith(("--", "-[", "<--", "<-["))

    def _label_node(self, start: int, end: int) -> None:
        first = start + 1
        is_keyword = self._at(first) in ("WHERE", "IS") and self._at(first + 1) not in (
            ")",
            ":",
            "{",
            "WHERE",
            "IS",
        )
        first += _is_name(self._at(first)) and not is_keyword
        if self._at(first) not in (":", "IS"):
            if first < end and self._at(first) not in ("{", "WHERE"):
                if self._at(start - 1) == "-" or self._at(end + 1) == "-":
                    raise _refusal("arithmetic that reads like a pattern (drop its brackets)")
                raise QueryError(f"'{self._tokens[first]}' cannot stand there in a node pattern.")
            self._output[first - 1] += f":{self._label}{' ' * (first < end)}"
            return
        last = self._end_of_names(first, end)
        self._result.labels |= self._names_in(first + 1, last)
        for index in range(first + 1, last):
            self._output[index] = "&" if self._at(index) == ":" else self._output[index]
        self._output[first] = ":("
        self._output[last - 1] += f")&{self._label}"

    def _note_edge(self, start: int, end: int) -> None:
        colon = next((i for i in (start + 1, start + 2) if self._at(i) == ":"), None)
        if colon:
            self._result.types |= self._names_in(colon, self._end_of_names(colon, end))
            self._typed_edge_ends.add(end)
        if "*" in self._tokens[start:end]:
            self._allow_long_edge(bool(colon))

    def _end_of_names(self, index: int, end: int) -> int:
        """Where a label or type expression ends. After an operator, even WHERE is a name."""
        index += 1
        while index < end and self._at(index) not in ("{", "*"):
            if self._at(index) == "WHERE" and self._at(index - 1) not in (*":&|!(", "IS"):
                break
            index += 1
        return index

    def _names_in(self, start: int, end: int) -> set[str]:
        names = filter(_is_name, self._tokens[start:end])
        return {name[1:-1].replace("``", "`") if name[0] == "`" else name for name in names}

    def _follows_typed_edge(self, index: int) -> bool:
        return bool(self._typed_edge_ends & {index - 2, index - 3})

    def _allow_long_edge(self, is_typed: bool) -> None:
        if self._long_edges == "typed" and not is_typed:
            raise _refusal("a variable-length edge with no type (name the types, like [:A|B*])")
        if self._long_edges == "none":
            raise _refusal("a variable-length edge (write it as (a) (()-[:T]->()){1,3} (b))")


def _code_tokens(query: str) -> tuple[list[str], list[str]]:
    """Tokens, and the space before each. Comments go, so nothing can hide in one."""
    # The server expands these before it parses, so it would see other tokens than we do.
    if "\\u" in query:
        raise _refusal("\\u escapes (write the character itself)")
    tokens, spaces, space = [], [], ""
    for kind, text in tokenize(query):
        if kind == "space":
            space = "\n" if "\n" in space + text else " "
        elif kind == "unclosed" or (kind == "symbol" and text not in _SYMBOLS):
            raise QueryError(f"The query has a stray or unclosed {text[0]} outside its strings.")
        else:
            tokens.append(text)
            spaces.append(space)
            space = ""
    while tokens and tokens[-1] == ";":
        del tokens[-1], spaces[-1]
    return tokens, spaces


def _is_name(token: str) -> bool:
    return bool(token) and (token[0] in "`_" or token[0].isalpha())


def _refusal(what: str) -> QueryError:
    return QueryError(f"The query may not use {what}.")
