import bz2
import csv
import gzip
import io
import json
import lzma

import pytest
import rdflib
from exportable import AWKWARD, BASE, quads, written
from pyoxigraph import Literal, RdfFormat, parse, serialize

import sequela
from sequela.graph.export.rebasing import Rebasing
from sequela.graph.export.syntaxes import write_rdf

RDFLIB = {
    "nquads": "nquads",
    "trig": "trig",
    "ntriples": "nt",
    "turtle": "turtle",
    "rdfxml": "xml",
    "jsonld": "json-ld",
}
EX = "https://example.com/"


def as_format(nquads, format):
    stream = io.BytesIO()
    return write_rdf([nquads], stream, format), stream.getvalue()


def read(data, format):
    dataset = rdflib.Dataset()
    dataset.parse(io.BytesIO(data), format=RDFLIB[format])
    return {quad[:3] for quad in dataset.quads()}


@pytest.fixture(scope="module")
def awkward(archive):
    """The whole store is read in thorough/."""
    kept = (quad for quad in quads(archive) if "ides" in str(quad) or "import" in quad.graph_name.value)
    return serialize(sorted(kept, key=lambda quad: (str(quad.graph_name), str(quad))), format=RdfFormat.N_QUADS)


@pytest.mark.parametrize("format", RDFLIB)
def test_rdflib_reads_every_format_to_the_same_triples(awkward, format):
    wanted, (left_out, data) = read(awkward, "nquads"), as_format(awkward, format)
    assert {AWKWARD, "-0043-03-15", "Цезарь", "geo:51.2,-1.8"} <= {str(value) for _, _, value in wanted}
    unnamed = {each for each in wanted if format == "rdfxml" and each[1].endswith("field/2020")}
    assert read(data, format) == wanted - unnamed
    assert left_out == (format == "rdfxml")


@pytest.mark.parametrize("format", RDFLIB)
def test_control_characters_survive_or_are_refused(format):
    text = "nul\0 bell\a escape\x1b beef"
    line = f"<{EX}s> <{EX}p> {Literal(text)} <{EX}g> .\n".encode()
    if format == "rdfxml":
        with pytest.raises(sequela.SequelaError, match=r"example.com/s> has the character U\+0000.*Turtle"):
            as_format(line, format)
    else:
        assert [str(value) for _, _, value in read(as_format(line, format)[1], format)] == [text]


def test_rdfxml_refuses_a_property_that_it_cannot_name():
    with pytest.raises(sequela.SequelaError, match="ends in no XML name"):
        as_format(f"<{EX}s> <{EX}123> <{EX}o> <{EX}g> .\n".encode(), "rdfxml")


def test_jsonld_uses_its_inline_context(awkward):
    document = json.loads(as_format(awkward, "jsonld")[1])
    assert document["@context"]["sq"] == "https://w3id.org/sequela/core#"
    assert {node["sq:action"] for node in document["@graph"] if "sq:action" in node} == {"stab", "say"}


@pytest.mark.parametrize("suffix, unpack", [("GZ", gzip.decompress), ("bz2", bz2.decompress), ("xz", lzma.decompress)])
def test_the_name_gives_the_format_and_the_compression(tmp_path, archive, suffix, unpack):
    report = archive.export(file := tmp_path / f"a.ttl.{suffix}", profile="crm")
    assert unpack(file.read_bytes()) == written(archive, format="turtle", profile="crm")
    assert report[:3] == (2, "turtle", len(list(parse(unpack(file.read_bytes()), RdfFormat.TURTLE))))


def test_the_table_has_a_row_for_each_report_and_no_formula(archive):
    rows = list(csv.DictReader(io.StringIO(written(archive, format="csv").decode(), newline="")))
    status = archive.status()
    assert len(rows) == status.events + status.unconfirmed
    assert len({row["incident"] for row in rows if row["status"] == "happened"}) == status.incidents
    oldest = rows[0]
    assert (oldest["actor"], oldest["object"], oldest["place"], oldest["date"]) == (
        "'=Cassius",
        "Цезарь",
        "Lima",
        "'-0043-03-15",
    )
    assert oldest["sentence"].startswith("'=Cassius stabbed") and float(oldest["lat"]) < 0


def test_places_are_points_with_the_longitude_first(archive):
    features = json.loads(written(archive, format="geojson"))["features"]
    named = {each["properties"]["name"]: each for each in features}
    assert named["Broch of Skelvoe"]["geometry"] == {"type": "Point", "coordinates": [-0.9, 60.7]}
    assert [named["Kabul"]["properties"][key] for key in ("kind", "events")] == ["city", 4]
    assert named["Tanglewick Hoard"]["properties"]["kind"] == "site"


def test_the_base_changes_in_iris_and_not_in_text(archive):
    moved = quads(archive, base="https://archive.example/ld")
    original = quads(archive)
    assert len(moved) == len(original)
    assert not any(str(term).startswith(f"<{BASE}") for quad in moved for term in quad)
    literals = [{quad.object for quad in each if isinstance(quad.object, Literal)} for each in (moved, original)]
    assert literals[0] == literals[1] and any(BASE in each.value for each in literals[0])
    for format in ("csv", "geojson"):
        assert b"https://archive.example/site/" in written(archive, format=format, base="https://archive.example/")


def test_a_base_that_begins_our_vocabulary_leaves_that_alone():
    line = b"<https://w3id.org/event/1> <https://w3id.org/sequela/core#a> <https://w3id.org/x> .\n"
    (moved,) = Rebasing("https://w3id.org/", "urn:x:").chunks([line])
    assert moved == b"<urn:x:event/1> <https://w3id.org/sequela/core#a> <urn:x:x> .\n"


@pytest.mark.parametrize(
    "name, options, message",
    [
        ("a.zip", {}, "no .zip files"),
        ("a.nq", {"format": "n3"}, "no format 'n3'"),
        ("a.nq", {"profile": "open"}, "no profile 'open'"),
        ("a.nq", {"domain": "sport"}, "no domain"),
        ("a.nq", {"since": "2020", "until": "2019"}, "swap them"),
        ("a.nq", {"min_confidence": 80}, "from 0 to 1"),
        ("a.nq", {"sources": ["wire", "wyre"], "profile": "crm"}, "no document has the source 'wyre'"),
        ("a.nq", {"base": "not an IRI"}, "is not an IRI"),
        ("a.nq", {"title": "Sites"}, "add --bag"),
        ("a.nq", {"changed_since": 1}, "end its name in .ru"),
        ("a.csv", {"profile": "crm"}, "CIDOC CRM is RDF"),
        ("a.ru", {}, "give --changed-since"),
        ("a.ru", {"changed_since": 9}, "no version 9"),
        ("a.ru", {"changed_since": "absent.nq"}, "no file absent.nq"),
        ("a.ru", {"changed_since": 1, "domain": "news"}, "earlier export's file"),
    ],
)
def test_a_refused_export_keeps_the_older_file_and_leaves_no_other(tmp_path, archive, name, options, message):
    (tmp_path / name).write_text("older")
    with pytest.raises(sequela.SequelaError, match=message):
        archive.export(tmp_path / name, **options)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(name, "older")]


def test_an_export_cannot_overwrite_the_store(archive, archive_path):
    with pytest.raises(sequela.SequelaError, match="part of the store"):
        archive.export(archive_path / "store.json")
