"""Reads a query as far as its groups and clauses, and writes it again. The query must already be known to be valid."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from sequela.graph import terms
from sequela.queries.library import QueryError

_TOKEN = re.compile(
    rf"""
      (?: {terms.SPARQL_DATA} ) (?: @[\w-]+ | \^\^ (?: <[^>]*> | [\w-]*:\w+ ) )?
    | [?$]\w+ | [\w-]*:(?:[\w:%-]|\\.|\.(?=[\w:%\\-]))* | \d*\.?\d+(?:[eE][+-]?\d+)? | \w+
    | \[\s*\] | \|\| | && | [!<>]= | \S
    """,
    re.VERBOSE | re.DOTALL,
)
_BLOCKS = ("OPTIONAL", "LATERAL", "MINUS", "GRAPH", "SERVICE")
_CLAUSES = (*_BLOCKS, "FILTER", "BIND", "VALUES")
_MODIFIERS = ("GROUP", "HAVING", "ORDER", "LIMIT", "OFFSET", "VALUES")


@dataclass
class Brackets:
    """Round ones, or the braces of what is not a graph pattern."""

    items: "list[Item]"
    marks: str = "()"


@dataclass
class Clause:
    """One step of a group. The keyword of triples is empty, and that of one or more plain groups is UNION."""

    keyword: str
    items: "list[Item]" = field(default_factory=list)
    groups: "list[Group]" = field(default_factory=list)


@dataclass(eq=False)
class Group:
    """A graph pattern or, if it has a head such as SELECT ?x, a query."""

    clauses: list[Clause]
    head: "list[Item]" = field(default_factory=list)
    modifiers: "dict[str, list[Item]]" = field(default_factory=dict)


Item = str | Brackets | Group


class UnsupportedError(QueryError):
    def __init__(self, construct: str) -> None:
        super().__init__(f"this query has {construct}, which cannot be run on an endpoint; run it on the store itself")


def tokens(sparql: str) -> list[str]:
    return [token for token in _TOKEN.findall(sparql) if token[0] != "#"]


def word(item: Item | None) -> str:
    return item.upper() if isinstance(item, str) else ""


def parse(sparql: str) -> Group:
    return _query(_nest(iter(tokens(sparql))))


def _nest(stream: Iterator[str]) -> list[Item]:
    items: list[Item] = []
    for token in stream:
        if token in (")", "}"):
            break
        items.append(Brackets(_nest(stream), "()" if token == "(" else "{}") if token in ("(", "{") else token)
    return items


def _is_braces(item: Item) -> bool:
    return isinstance(item, Brackets) and item.marks == "{}"


def _query(items: list[Item]) -> Group:
    at = next(n for n, each in enumerate(items) if _is_braces(each) and word(items[n - 1]) != "CONSTRUCT")
    body = _group(items[at])
    query = Group([Clause("UNION", groups=[body])] if body.head else body.clauses)
    query.head = _expression(each for each in items[:at] if word(each) != "WHERE")
    modifier: list[Item] = []
    for item in _expression(items[at + 1 :]):
        if word(item) in _MODIFIERS:
            modifier = query.modifiers[word(item)] = []
        elif word(item) != "BY":
            modifier.append(item)
    return query


def _group(braces: Item) -> Group:
    assert isinstance(braces, Brackets)
    if braces.items and word(braces.items[0]) == "SELECT":
        return _query(braces.items)
    clauses: list[Clause] = []
    items = braces.items[::-1]
    while items:
        item = items.pop()
        if (keyword := word(item)) in _CLAUSES:
            taken = [items.pop()]
            while not (_is_braces(taken[-1]) or (keyword in ("FILTER", "BIND") and isinstance(taken[-1], Brackets))):
                taken.append(items.pop())
            is_block = keyword in _BLOCKS
            clauses.append(
                Clause(keyword, taken[:-1], [_group(taken[-1])]) if is_block else Clause(keyword, _expression(taken))
            )
        elif keyword == "UNION":
            clauses[-1].groups.append(_group(items.pop()))
        elif _is_braces(item):
            clauses.append(Clause("UNION", groups=[_group(item)]))
        elif clauses and not clauses[-1].keyword:
            clauses[-1].items.append(item)
        elif item != ".":
            clauses.append(Clause("", [item]))
    return Group(clauses)


def _expression(items: Iterable[Item]) -> list[Item]:
    read: list[Item] = []
    for item in items:
        if read and word(read[-1]) == "EXISTS":
            item = _group(item)
        elif isinstance(item, Brackets):
            item = Brackets(_expression(item.items), item.marks)
        read.append(item)
    return read


def variables(items: Iterable[Item | Clause]) -> list[str]:
    """In order and each once, at any depth."""
    text = " ".join(_clause(each) if isinstance(each, Clause) else written([each]) for each in items)
    return list(dict.fromkeys(token for token in tokens(text) if token[0] == "?" and len(token) > 1))


def written(items: Iterable[Item]) -> str:
    """Oxigraph allows no space between some functions and their brackets."""
    return "".join(piece if piece[0] == "(" else f" {piece}" for piece in map(_item, items))


def _item(item: Item) -> str:
    if isinstance(item, Group):
        return f"{{ {written_query(item)} }}"
    return item if isinstance(item, str) else f"{item.marks[0]} {written(item.items)} {item.marks[1]}"


def split(items: Iterable[Item], separator: str) -> list[list[Item]]:
    return [list(run) for is_separator, run in groupby(items, lambda item: item == separator) if not is_separator]


def written_query(group: Group) -> str:
    """Or the inside of a plain group."""
    body = "\n".join(map(_clause, group.clauses))
    if not group.head:
        return body
    modifiers = (
        f"{name}{' BY' if name in ('GROUP', 'ORDER') else ''} {written(group.modifiers[name])}"
        for name in _MODIFIERS
        if name in group.modifiers
    )
    return " ".join([written(group.head), f"WHERE {{\n{body}\n}}", *modifiers])


def _clause(clause: Clause) -> str:
    if clause.keyword == "UNION":
        return " UNION ".join(written([group]) for group in clause.groups)
    if not clause.keyword:
        return written(clause.items) + ("" if clause.items[-1] == "." else " .")
    return written([clause.keyword, *clause.items, *clause.groups])
