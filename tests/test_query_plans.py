"""The plans that only a large store reaches, and the tallies, give the answers of the plain plans."""

import random
import re
import shutil

import pytest
from linked_stories import AFGHANISTAN, ATLANTA, FRANCE, KABUL, LINKED, PARIS, ROME, TEXAN_PARIS
from pyoxigraph import NamedNode, Store

import sequela
from sequela.extractors.records import Time
from sequela.graph.folder import StoreFolder
from sequela.graph.incidents.index import Index
from sequela.graph.tallies import upkeep
from sequela.graph.writer import open_writer
from sequela.ontology.vocabulary import GN, RDFS, SQ, TYPE
from support import NEWS, Story, column, write

TALLIES = "SELECT * { GRAPH graph:tallies { ?s ?p ?o } } ORDER BY ?s ?p ?o"
PLACES = (AFGHANISTAN, ATLANTA, FRANCE, KABUL, KABUL, PARIS, ROME, TEXAN_PARIS)
TIMES = (None, None, None, Time("1999", 19990101, 19991231), Time("2001-01", 20010101, 20010131))


def any_story(chance, id):
    """Crowded into few days and places, so that incidents have several reports, which may differ in place."""
    day = chance.choice([None, "2001", *(f"2001-01-0{number}" for number in (1, 1, 2, 2, 3, 9))])
    where, other = chance.choice(PLACES), chance.choice(PLACES)
    noun, kind = chance.choice([("earthquake", "Earthquake"), ("bombing", "Bombing"), ("flood", "Flood")])
    s = Story(id, day, f"The {noun} in {where.name} hurt soldiers.", names={where.name: ("GPE", where)})
    slots = "actor", "object", "instrument", "location"
    more = {"time": chance.choice(TIMES), "status": chance.choice(["happened"] * 7 + ["alleged"])}
    named = s.filler(chance.choice(slots), where.name)
    places = tuple({where, chance.choice([where, where, other])})
    s.event(noun, noun, named, of=(None, kind), nominal=True, places=places, **more)
    return s.event("hurt", "hurt", s.filler(chance.choice(slots), "soldiers")._replace(kind="soldier.n.01"))


STORIES = [any_story(random.Random(number), str(number)) for number in range(90)]


def answer(store, name, old="", new="", /, **values):
    """In no order, from the named query with one change to its text."""
    query = sequela.named_queries()[name]
    assert old in query.sparql
    return unordered(store.query(query._replace(sparql=query.sparql.replace(old, new)), **values))


def unordered(rows):
    return sorted(repr([sorted(str(cell).split("; ")) for cell in row.values()]) for row in rows)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    path = tmp_path_factory.mktemp("plans")
    write(path, [*NEWS, *LINKED, *STORIES])
    return path


@pytest.fixture
def path(written, tmp_path):
    return shutil.copytree(written, tmp_path / "store")


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("events-of-class", {"class": "NaturalHazard"}),
        ("events-in", {"place": "Afghanistan"}),
        ("events-of-entity", {"name": "Kabul"}),
        ("incidents", {"least": 2}),
        ("incidents", {"place": "Afghanistan", "class": "NaturalHazard"}),
        *(("events-of-kind", {"kind": "person", "slot": slot}) for slot in ("any", "actor", "instrument", "location")),
        *(
            ("events-of-members", {"body": "NATO", "slot": slot})
            for slot in ("any", "object", "instrument", "location")
        ),
    ],
)
def test_walking_the_dates_finds_what_sorting_does(written, name, values):
    store = sequela.Store(written)
    # The sizes from which a query walks the dates, and from which it looks up each event on the way.
    plans = {re.sub(sizes, "2", sequela.named_queries()[name].sparql) for sizes in ("[128]000", "[128]000|50000")}
    for period in ({}, {"since": 2001, "until": "2001-01"}):
        asked = values | period
        whole = answer(store, name, limit="all", **asked)
        newest = [date and date[:4] for date in column(store, name, "date", limit="all", **asked)[:3]]
        for walking in plans:
            assert unordered(store.query(walking, limit="all", **asked)) == whole != []
            assert [date and date[:4] for date in column(store, walking, "date", limit=3, **asked)] == newest


@pytest.mark.parametrize("values", [{"place": "Afghanistan"}, {"class": "NaturalHazard", "since": 2001}])
def test_a_large_store_without_tallies_has_the_same_incidents(written, values):
    store, query = sequela.Store(written), sequela.named_queries()["incidents"].sparql
    large = store.query(query.replace("graph:tallies", "graph:none").replace("8000", "2"), limit="all", **values)
    assert unordered(large) == answer(store, "incidents", limit="all", **values) != []


@pytest.mark.parametrize("within", ["any", "Afghanistan"])
def test_a_long_period_counts_places_as_a_short_one_does(written, within):
    store, period = sequela.Store(written), {"since": 2001, "until": 2001}
    expected = store.query(
        """SELECT ?place (COUNT(DISTINCT ?incident) AS ?incidents) (COUNT(DISTINCT ?own) AS ?here) {
            ?event sq:timeFrame [ sq:earliest ?first ; sq:latest ?last ] ; sq:place ?spot ; sq:incident ?incident
            FILTER (?first >= 20010101 && ?last <= 20011231) ?spot gn:parentFeature* ?place
            FILTER ($all || EXISTS { ?place gn:parentFeature* <%s> })
            OPTIONAL { ?event sq:incident ?own FILTER (?spot = ?place) }
        } GROUP BY ?place""".replace("%s", AFGHANISTAN.iri),
        all=within == "any",
    )
    counts = sorted(tuple(row.values()) for row in expected)
    for short in ("true", "false"):
        plan, changes = re.subn(r"\(.* AS \?few\)", f"({short} AS ?few)", sequela.named_queries()["places"].sparql)
        rows = store.query(plan, within=within, **period)
        assert changes
        assert sorted((row["place"], row["incidents"], row["here"]) for row in rows) == counts != []


def assert_tallies_are_right(store):
    asked = [("counts-by-type", {}), ("places", {}), ("places", {"within": "Europe"})]
    asked += [("incidents", {"least": 2, "limit": "all"}), ("incidents", {"place": "Kabul", "limit": "all"})]
    for name, values in asked:
        assert answer(store, name, **values) == answer(store, name, "graph:tallies", "graph:none", **values) != []
    often = "SELECT ?x (COUNT(*) AS ?n) { [] sq:denotes ?x } GROUP BY ?x HAVING (COUNT(*) >= 10) ORDER BY ?x"
    kept = list(store.query("SELECT ?x ?n { [] sq:tallyOf ?x ; sq:mentionCount ?n } ORDER BY ?x"))
    assert kept == list(store.query(often)) != []
    later = """SELECT ?report ?first {
        ?report sq:incident ?incident BIND (IRI(REPLACE(STR(?incident), "/incident/", "/event/")) AS ?first)
        FILTER (?report != ?first)
    }"""
    listed = "SELECT ?report ?first { ?report sq:firstReport ?first FILTER (?report != ?first) }"
    assert unordered(store.query(listed)) == unordered(store.query(later)) != []
    for limit in (len(kept), 100):
        assert answer(store, "entities", limit=limit) == answer(store, "entities", ":tallies", ":none", limit=limit)


@pytest.mark.parametrize("seed", range(2))
def test_tallies_follow_any_history(path, seed):
    chance, ids = random.Random(seed), set(map(str, range(len(STORIES))))
    for size in (25, 1, 6):
        changed = list(map(str, chance.sample(range(120), size)))
        store = write(path, [any_story(chance, id) for id in changed])
        assert_tallies_are_right(store)
        gone = chance.sample(sorted(ids.union(changed)), 5)
        store.remove(gone)
        ids = ids.union(changed).difference(gone)
        assert_tallies_are_right(store)
    store.remove(collection="wire")
    assert column(store, TALLIES) == []


def test_tallies_follow_curators_decisions(path):
    store = sequela.Store(path)
    before = list(store.query(TALLIES))
    store.review.reject(column(store, "events-in", "event", place="Kabul")[:4], by="a curator")
    store.review.merge(PARIS.iri, ROME.iri, by="a curator")
    assert_tallies_are_right(store)
    assert list(store.query(TALLIES)) != before
    store.review.undo(column(store, "decisions", "number"))
    assert list(store.query(TALLIES)) == before


def test_tallies_follow_imports(path):
    store, file = sequela.Store(path), path.with_name("mine.nt")
    before = list(store.query(TALLIES))
    quake = column(store, "events-of-class", "event", **{"class": "Earthquake"})[0]
    triples = [
        (KABUL.iri, GN.parentFeature, FRANCE.iri),
        (TYPE.Flood, RDFS.subClassOf, TYPE.Attack),
        (quake, SQ.place, ROME.iri),
        ("urn:x:mine", "http://www.w3.org/1999/02/22-rdf-syntax-ns#type", TYPE.Flood),
        ("urn:x:words", SQ.denotes, KABUL.iri),
        ("urn:x:mine", SQ.incident, column(store, "incidents", "incident")[0]),
        ("urn:x:mine", SQ.place, KABUL.iri),
    ]
    for some in (triples[:1], triples[1:2], triples):
        file.write_text("".join("<{}> <{}> <{}> .\n".format(*triple) for triple in some))
        store.import_rdf(file)
        assert_tallies_are_right(store)
        assert list(store.query(TALLIES)) != before
    store.remove_imports("mine")
    assert list(store.query(TALLIES)) == before


@pytest.mark.parametrize(("owner", "step"), [(upkeep.Counts, "roll_up"), (Index, "forget_regrouped")])
def test_a_writer_that_is_cut_off_leaves_no_wrong_tally(path, monkeypatch, owner, step):
    before = list(sequela.Store(path).query(TALLIES))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(owner, step, lambda *_, **__: 1 / 0)
        sequela.Store(path).remove([str(number) for number in range(30)])
    assert list(write(path, STORIES[:30]).query(TALLIES)) == before


def test_a_store_from_before_tallies_gets_them_at_its_next_write(path):
    before = list(sequela.Store(path).query(TALLIES))
    database = Store(str(path / "database"))
    database.remove_graph(NamedNode("https://example.org/sequela/graph/tallies"))
    database.flush()
    del database
    index = Index(path / "index.sqlite")
    index.database.executescript("DELETE FROM stamp WHERE rules LIKE 'tallies%'; DROP TABLE totals")
    index.close()
    with open_writer(StoreFolder(path)) as writer:
        writer.note([])
    assert list(sequela.Store(path).query(TALLIES)) == before
