"""Turns a table of terms or of places, as CSV or TSV, into SKOS."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Quad

from sequela.extractors.readers import tables
from sequela.extractors.readers.cleaning import clean_text
from sequela.graph.imports.reading import RdfError
from sequela.ontology.vocabulary import KIND, RDF, SKOS, SQ, WGS84, XSD
from sequela.ontology.world import gazetteer

_COLUMNS = {
    "label": "pref_label preferred_label preferred_term label term name",
    "geonames": "geonameid geonames_id",
    "id": "uri iri id uid term_id concept_id period_uid code",
    "others": "alt_label alt_labels alternative_label alternative_labels synonyms",
    "broader": "broader broader_term broader_uri parent parent_id parent_uid",
    "note": "scope_note definition description",
    "first": "start start_year first_year from_year min_date",
    "last": "end end_year last_year to_year max_date",
    "lat": "lat latitude",
    "lon": "lon lng long longitude",
}
_IRI = re.compile(r"(?:https?://|urn:)\S+")
_SEVERAL = re.compile(r"\s*[|;]\s*|\s+(?=https?://)")
_YEAR = re.compile(
    r"(?:(?:AD|CE) ?)?([-−]?)([0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,7})(?:\.0+)? ?(?:(BCE?)|AD|CE)?", re.IGNORECASE
)


class _Row(NamedTuple):
    where: str
    iri: str
    cells: dict[str, str]


def is_table(file: str) -> bool:
    return tables.is_table(file)


def read_tables(files: Sequence[str], base: str) -> Iterator[Quad]:
    """Rows with one id are one concept, whose first label is preferred. IRIs that must be made begin with `base`."""
    rows = [_Row(where, _iri(where, cells, base), cells) for file in files for where, cells in _cells(file)]
    known = {row.cells["label"].casefold(): row.iri for row in reversed(rows)}
    known |= {row.cells["id"].casefold(): row.iri for row in rows if "id" in row.cells}
    preferred: dict[str, str] = {}
    for row in rows:
        label = row.cells["label"]
        facts = list(_facts(row, known))
        if row.iri not in preferred:
            preferred[row.iri] = label
            facts += [(RDF.type, NamedNode(SKOS.Concept)), (SKOS.prefLabel, Literal(label))]
        elif label.casefold() != preferred[row.iri].casefold():
            facts.append((SKOS.altLabel, Literal(label)))
        yield from (Quad(NamedNode(row.iri), NamedNode(predicate), value) for predicate, value in facts)


def _cells(file: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's file and line, and its cells under our names for them."""
    count = 0
    try:
        with tables.open_table(file, {"labels": _COLUMNS["label"]}) as table:
            places = {
                field: [at for name in names.split() if (at := table.column(name)) is not None]
                for field, names in _COLUMNS.items()
            }
            for line, cells in table:
                found = {field: next(filter(None, (cells[at] for at in ats)), "") for field, ats in places.items()}
                if not found["label"]:
                    raise RdfError(f"{file}:{line}: the row has no label; give it one, or delete the row")
                count += 1
                yield f"{file}:{line}", {field: clean_text(cell).strip() for field, cell in found.items() if cell}
    except tables.TableError as error:
        raise RdfError(str(error)) from None
    if not count:
        raise RdfError(f"{file}: there are no rows in it; give a header and a row for each term")


def _iri(where: str, cells: dict[str, str], base: str) -> str:
    if "id" not in cells and cells.get("geonames", "").isdecimal():
        return gazetteer.iri_of(str(int(cells["geonames"])))
    name = cells.get("id") or "_".join(filter(None, map(cells.get, ("label", "lat", "lon"))))
    if not _IRI.match(name):
        return base + quote(name.replace(" ", "_"), safe="")
    return _checked(where, name)


def _checked(where: str, iri: str) -> str:
    try:
        return NamedNode(iri).value
    except ValueError as error:
        raise RdfError(f"{where}: {iri!r} is not an IRI ({error}); mend it") from None


def _facts(row: _Row, known: dict[str, str]) -> Iterator[tuple[str, NamedNode | Literal]]:
    cells = row.cells
    yield from ((SKOS.altLabel, Literal(label)) for label in _SEVERAL.split(cells.get("others", "")) if label)
    for name in filter(None, _SEVERAL.split(cells.get("broader", ""))):
        name = KIND[name.removeprefix("kind:")] if name.startswith("kind:") else name
        if name.casefold() not in known and not _IRI.match(name):
            raise RdfError(f"{row.where}: the broader term {name!r} is no row's id or label; add a row for it")
        yield SKOS.broader, NamedNode(known.get(name.casefold()) or _checked(row.where, name))
    if "note" in cells:
        yield SKOS.scopeNote, Literal(cells["note"])
    if "first" in cells and "last" in cells:
        yield SQ.firstYear, Literal(_year(row.where, cells["first"]))
        yield SQ.lastYear, Literal(_year(row.where, cells["last"]))
    if gazetteer.place(row.iri):  # A second point for it would double the rows of queries.
        yield RDF.type, NamedNode(SQ.Place)
    elif "lat" in cells or "lon" in cells:
        yield WGS84.lat, _degrees(row.where, cells.get("lat", ""), 90)
        yield WGS84.long, _degrees(row.where, cells.get("lon", ""), 180)


def _year(where: str, cell: str) -> int:
    """In a table -800 is 800 BC, as people write it. In the graph that is -799."""
    found = _YEAR.fullmatch(cell)
    if not found:
        raise RdfError(f"{where}: {cell!r} is not a year; write it like 410, -800 or 800 BC")
    number = int(found[2].replace(",", ""))
    return 1 - number if found[1] or found[3] else number


def _degrees(where: str, cell: str, most: int) -> Literal:
    try:
        if abs(degrees := float(cell.replace(",", ".").replace("−", "-"))) <= most:
            return Literal(f"{degrees:.7f}", datatype=NamedNode(XSD.decimal))
    except ValueError:
        pass
    raise RdfError(f"{where}: {cell!r} is not degrees from -{most} to {most}; give decimal degrees of WGS 84")
