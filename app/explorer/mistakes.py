"""Finds where a query goes wrong. Oxigraph tries keywords by reading ahead, so the place it gives is a little late."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from pyoxigraph import Store

from sequela.graph import terms

_POSITION = re.compile(r"error at (\d+):(\d+):? ?")
_TOKEN = re.compile(terms.SPARQL_DATA + r"""| [{}()\[\],;] | [^\s{}()\[\],;"'<\#]+ | \S=?""", re.VERBOSE | re.DOTALL)
_READ_AHEAD = 20
# The parser reaches the end of this only if all before it could begin a query. It is never valid, so nothing is run.
_ENDING = "\n" + " " * _READ_AHEAD + "\n\0"
_LONGEST_TOKEN = 40


class Mistake(NamedTuple):
    message: str
    line: int
    column: int
    """Both count from 1."""
    length: int = 1


def find_mistake(error: str, bound: str, written: str, prefixes: Mapping[str, str]) -> Mistake | None:
    """None unless `error` is one of syntax. `bound` is the query as it was parsed, with values for its parameters."""
    if (found := _POSITION.search(error)) is None:
        return None
    cause, late = error[found.end() :], _offset(bound, int(found[1]), int(found[2]))
    for token in _TOKEN.finditer(bound):
        if token.start() > late:
            break
        if token.end() >= late - _READ_AHEAD and not _could_begin(bound[: token.end()], prefixes):
            words = token[0][:_LONGEST_TOKEN]
            is_undeclared = "Prefix not found" in cause
            message = f"the prefix of “{words}” is not declared" if is_undeclared else f"“{words}” is not expected here"
            return Mistake(message, *_as_written(token.start(), bound, written), len(token[0]))
    # What is left is a rule of SPARQL that the whole breaks, which the parser words as a sentence.
    rule = re.search(r"\b(?:The|SELECT|Same|All|Unexpected) .*", cause)
    message = rule[0] if rule else "the query ends too soon; look for a bracket that is not closed"
    return Mistake(message, *_as_written(min(late, len(bound.rstrip())), bound, written))


def _could_begin(start: str, prefixes: Mapping[str, str]) -> bool:
    try:
        Store().query(start + _ENDING, prefixes=dict(prefixes))
    except SyntaxError as error:
        found = _POSITION.search(str(error))
        return bool(found and int(found[1]) > (start + _ENDING).count("\n"))
    return False


def _offset(text: str, line: int, column: int) -> int:
    return sum(len(each) + 1 for each in text.split("\n")[: line - 1]) + column - 1


def _as_written(offset: int, bound: str, written: str) -> tuple[int, int]:
    """A parameter's value moves what follows it on its line."""
    line, before = bound.count("\n", 0, offset), offset - bound.rfind("\n", 0, offset) - 1
    own, parsed = written.split("\n")[line], bound.split("\n")[line]
    if own[:before] != parsed[:before]:
        before += len(own) - len(parsed)
    return line + 1, min(max(before, 0), len(own)) + 1
