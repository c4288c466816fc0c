"""Prints what `sequela ideas` found."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from sequela.commands.output import Row, print_record, print_rows
from sequela.commands.terminal import tell
from sequela.graph.ideas.records import Balance, Example, Pair
from sequela.graph.ideas.result import Ideas

_Listing = tuple[Sequence[str], Iterable[Row]]
_DIGITS = {"expected": 1, "keyness": 1, "share": 4, "first_share": 4, "second_share": 4, "by_chance": 4}
_PAIR_EXAMPLES = 3


class View(NamedTuple):
    show: str | None
    about: str | None
    pair: tuple[str, str] | None
    relation: str | None
    top: int | None

    @property
    def subjects(self) -> Sequence[str]:
        return self.pair or ([self.about] if self.about else [])


def print_ideas(found: Ideas, view: View, format: str) -> None:
    if view.pair and view.show is None and format in ("table", "json", "jsonl"):
        _print_pair(found, view._replace(top=_PAIR_EXAMPLES), format)
        return
    columns, rows = _LISTINGS[view.show or "relations"](found, view)
    rows = list(rows)
    if not rows and view.show in (None, "relations"):
        tell("No pairs were found. Lower --min-support or --min-confidence, or give more documents.")
    _print(columns, rows, format)


def _print_pair(found: Ideas, view: View, format: str) -> None:
    scores = found.pair(*view.subjects)._asdict()
    parts = {"prevalence": _prevalence(found, view), "examples": _examples(found, view)}
    if format != "table":
        print_record(scores | {name: list(rows) for name, (_, rows) in parts.items()}, format)
        return
    print_record({name: value for name, value in _rounded(scores).items() if value is not None}, format)
    for columns, rows in parts.values():
        print()
        _print(columns, list(rows), format)


def _print(columns: Sequence[str], rows: list[Row], format: str) -> None:
    if format != "table":
        print_rows(columns, rows, format)
    elif rows:
        filled = [name for name in columns if name != "document" and any(row[name] is not None for row in rows)]
        print_rows(filled, map(_rounded, rows), format)


def _rounded(row: Row) -> dict[str, Any]:
    return {k: f"{v:.{_DIGITS.get(k, 2)}f}" if isinstance(v, float) else v for k, v in row.items()}


def _relations(found: Ideas, view: View) -> _Listing:
    if view.pair:
        return Pair._fields, [found.pair(*view.pair)._asdict()]
    columns = Pair._fields[:-1]
    pairs = found.strongest(view.top, relation=view.relation, about=view.about)
    return columns, (dict(zip(columns, pair, strict=False)) for pair in pairs)


def _ideas(found: Ideas, view: View) -> _Listing:
    rows = (
        {
            "idea": idea.label,
            "kind": idea.kind,
            "documents": idea.documents,
            "keyness": idea.keyness,
            "terms": None if idea.iri or idea.terms == (idea.label,) else ", ".join(idea.terms),
            "iri": idea.iri,
        }
        for idea in ([found.idea(view.about)] if view.about else found.ideas)
    )
    return ("idea", "kind", "documents", "keyness", "terms", "iri"), rows


def _prevalence(found: Ideas, view: View) -> _Listing:
    if view.pair:
        columns = ("period", "total", "first_documents", "first_share", "second_documents", "second_share")
        both = zip(*map(found.prevalence, view.pair), strict=True)
        cells = ((one.period, one.total, one.documents, one.share, other.documents, other.share) for one, other in both)
        return columns, (dict(zip(columns, each, strict=True)) for each in cells)
    labels = [found.idea(view.about).label] if view.about else [idea.label for idea in found.ideas]
    rows = ({"idea": label, **point._asdict()} for label in labels for point in found.prevalence(label))
    return ("idea", "period", "documents", "total", "share"), rows


def _examples(found: Ideas, view: View) -> _Listing:
    top = view.top or found.documents
    if view.pair:
        first, second = (found.idea(name).label for name in view.pair)
        groups = {
            "both": found.examples(first, second, top=top),
            f"only {first}": found.examples(first, without=second, top=top),
            f"only {second}": found.examples(second, without=first, top=top),
        }
    else:
        groups = {found.idea(name).label: found.examples(name, top=top) for name in view.subjects}
    rows = ({"has": has, **example._asdict()} for has, examples in groups.items() for example in examples)
    return ("has", *Example._fields), rows


def _balance(found: Ideas, view: View) -> _Listing:
    return Balance._fields, (balance._asdict() for balance in found.balance())


def _triangles(found: Ideas, view: View) -> _Listing:
    columns = ("a", "b", "c", "a_b", "b_c", "c_a", "strength", "balanced_pmi", "balanced_correlation")
    cells = (
        (*ideas, *(side.relation for side in sides), *rest)
        for ideas, sides, *rest in found.triangles(view.top, about=view.about)
    )
    return columns, (dict(zip(columns, each, strict=True)) for each in cells)


_LISTINGS: dict[str, Callable[[Ideas, View], _Listing]] = {
    "relations": _relations,
    "ideas": _ideas,
    "prevalence": _prevalence,
    "examples": _examples,
    "balance": _balance,
    "triangles": _triangles,
}
