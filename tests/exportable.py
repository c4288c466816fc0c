"""News and records with all that is awkward to export, and all that a public export must withhold."""

import io
from urllib.parse import unquote

from marked_records import NOTES, Note
from pyoxigraph import Literal, RdfFormat, parse

from sequela.extractors.records import Referent, Time
from sequela.graph.names import DEFAULT_BASE
from support import KILLING, NEWS, Story

BASE = DEFAULT_BASE
KABUL = Referent("Place", "Kabul", "https://sws.geonames.org/1138958/")
LIMA = Referent("Place", "Lima", "https://sws.geonames.org/3936456/")
QUOTE = "we shall never give up the old bridge"
AWKWARD = 'a "quote", \\u0041 and \\ ]]> <&> tab\t return\r\n \u2028\x85 北京 مرحبا 🜚'
OWN_RDF = f"""
<{BASE}entity/person/Ada_Voss> <https://example.com/birth/note> "private to Ada"@en-GB ;
    <https://example.com/at> <geo:51.2,-1.8> ; <https://example.com/seen> <{BASE}document/wire/blast> .
<https://example.com/ides> <https://example.com/on> "-0043-03-15"^^<http://www.w3.org/2001/XMLSchema#date> ;
    <https://example.com/says> {Literal(AWKWARD)} , 0.50 , "007"^^<http://www.w3.org/2001/XMLSchema#int> , "" .
"""


def bombing(id, date, collection, **fields):
    names = {"Kabul": ("GPE", KABUL)}
    s = Story(
        id, date, "A bomb exploded in Kabul and killed 12 pilgrims.", collection=collection, names=names, **fields
    )
    where, dead = (
        s.filler("location", "in Kabul", "Kabul"),
        s.filler("object", "12 pilgrims", "pilgrims", quantity=("12", 12, None)),
    )
    s.event("exploded", "explode", s.filler("object", "A bomb", "bomb"), where, of=(None, "Bombing"), places=(KABUL,))
    return s.event("killed", "kill", dead, of=KILLING, places=(KABUL,)).link("exploded", "killed", confidence=0.82)


def _awkward():
    ides = Time("-0043-03-15", -430000 + 315, -430000 + 315)
    text = f'=Cassius stabbed Цезарь in Lima and said "{QUOTE}". {AWKWARD} <{BASE}x>'
    names = {"Цезарь": "PERSON", "Lima": ("GPE", LIMA)}
    s = Story("ides/北京", "2015-05-05", text, names=names, title=None, **{"2020": "x", "Price (£) net": 0.5})
    s.event("stabbed", "stab", s.filler("actor", "=Cassius"), s.filler("object", "Цезарь"), time=ides, places=(LIMA,))
    s.event("said", "say", s.filler("object", QUOTE, "give")).link("stabbed", "said", confidence=0.85)
    s.events[-1] = s.events[-1]._replace(confidence=0.4)
    return s


HOARD = Note(
    "hoard",
    "A {torc|ARTEFACT patient1} and a {Quillfeather pin|ARTEFACT patient1} were {found|FIND 1} by "
    "{Mr Osric Pellingbrook|PERSNAME agent1} of the {Wexcombe Searchers|ORG} in the {paddock|SITETYPE place1} of "
    "{Nettlecombe Grange|PLACE place1} near {Dundee|PLACE place1} ({NO 41237 31882|ADDRESS place1}) on "
    "{Pellingbrook's birthday|DATE date1}.",
    collection="finds",
    site_name="Tanglewick Hoard",
    grid_reference="NO 41237 31882",
    finder="Osric Pellingbrook",
    rights="CC BY 4.0",
)
STORIES = [
    *NEWS,
    bombing("first", "2013-06-01", "early", source="Daily Lamp"),
    bombing("second", "2013-06-02", "late", url="https://www.beacon.example/a-bomb-exploded"),
    _awkward(),
    *NOTES,
    HOARD,
]
SECRETS = [
    *["Pellingbrook", "Osric", "Cluness", "Tulloch", "JLD", "Wexcombe", "Quillfeather"],
    *["Nettlecombe", "Tanglewick", "Skelvoe", "Achavar", "Dundee", "Aberdeen", "paddock", "41237", '"60.7"'],
    *["never give up", "exploded in Kabul", "a-bomb-exploded", "Daily Lamp", "private to Ada", "was excavated"],
]


def written(store, **options):
    stream = io.BytesIO()
    store.export(stream, **options)
    return stream.getvalue()


def quads(store, **options):
    """Without the ontology's."""
    lines = written(store, **options).split(b"\n")
    return set(parse(b"\n".join(line for line in lines if not line.endswith(b"graph/ontology> .")), RdfFormat.N_QUADS))


def secrets_in(text):
    plain = unquote(text).replace("_", " ").lower()
    return [secret for secret in SECRETS if secret.lower() in plain]


def dangling(found):
    """The nodes under the base that are pointed to and not described."""
    described = {quad.subject for quad in found}
    return {quad.object for quad in found if str(quad.object).startswith(f"<{BASE}")} - described
