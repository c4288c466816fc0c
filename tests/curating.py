"""What the tests of curation share: texts for the example file, and ways to write additions and edit an export."""

import io
import random

from pyoxigraph import BlankNode, Quad, RdfFormat, parse, serialize

import sequela
from sequela.ontology.vocabulary import PREFIXES
from support import ROOT

EXAMPLE = ROOT / "examples" / "curator.ttl"
OURS = "https://example.org/ours/"
HEADING = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in (PREFIXES | {"": OURS}).items())

TOUCHED = {
    "verb": "The company deplatformed two extremists.",
    "moved": "The generals cowed the judges.",
    "class": "Trolls doxed the senator.",
    "noun": "Police investigated the cyberstalking of a reporter.",
    "role": "Kenya expelled three diplomats.",
    "pattern": "The minister resigned hard on the heels of the riots.",
    "name": "The Z.W.F. rejected the offer.",
    "body": "The Atlantic Alliance condemned the attack.",
    "alias": "Rebels attacked a convoy in Khabbool.",
    "place": "Troops arrived at Camp Larkspur.",
    "thesaurus": "Soldiers destroyed two quadrotors.",
}
UNTOUCHED = {"quake": "An earthquake struck Chile.", "camp": "Workers built a camp near the front."}
NEWS = [{"id": id, "date": "2020-03-04", "text": text} for id, text in (TOUCHED | UNTOUCHED).items()]
RECORDS = [
    {"id": "fauld", "text": "Visited in 1971.", "Category": "Fauld", "Ref": "S1"},
    {"id": "stance", "text": "A sheep stance was recorded in 1980.", "Category": "Sheep stance", "Ref": "S2"},
    {"id": "cairn", "text": "The cairn was excavated in 1902.", "Category": "Cairn", "Ref": "S3"},
]
SETTINGS = {"domain": "archaeology", "threshold": 0.3, "field_map": {"type": "Category", "site_id": "Ref"}}


def ingested(path, additions=(), news=NEWS, records=RECORDS):
    """A store whose additions were in place from the start."""
    put(path, additions)
    store = sequela.Store(path)
    if news:
        store.ingest(sequela.Reader(news, collection="wire"))
    if records:
        store.ingest(sequela.Reader(records, collection="sites"), **SETTINGS)
    return store


def put(path, additions):
    (path / "additions").mkdir(parents=True, exist_ok=True)
    for file in additions:
        (path / "additions" / file.name).write_bytes(file.read_bytes())
    return path


def turtle(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(HEADING + text, "utf-8")
    return path


def quads_of(text):
    return list(parse(HEADING + text, RdfFormat.TURTLE))


def export_of(store=None):
    stream = io.BytesIO()
    sequela.export_ontology(stream, format="turtle", store=store)
    return list(parse(stream.getvalue(), RdfFormat.TURTLE))


def edited(quads, remove="", add=""):
    """As an editor would leave them: in another order, and with other blank nodes."""
    gone, blanks = set(quads_of(remove)), {}
    assert gone <= set(quads)

    def renamed(term):
        return blanks.setdefault(term, BlankNode()) if isinstance(term, BlankNode) else term

    kept = [Quad(renamed(q.subject), q.predicate, renamed(q.object)) for q in quads if q not in gone] + quads_of(add)
    random.Random(0).shuffle(kept)
    return kept


def saved(path, quads):
    format = RdfFormat.TURTLE if path.suffix == ".ttl" else RdfFormat.RDF_XML
    serialize((quad.triple for quad in quads), path, format, prefixes={"v": PREFIXES["vn"], "x": PREFIXES["lex"]})
    return path
