"""What the RDF of site records says, and how it is kept as records come and go."""

from collections import Counter

import pyoxigraph
import pyshacl
import pytest
import rdflib
from linked_stories import LINKED
from marked_records import NOTES, SKELVOE, Note

from sequela.extractors.records import Referent
from sequela.graph import writer
from sequela.graph.archaeology.classification import stated_types
from sequela.graph.folder import StoreFolder
from sequela.graph.names import Names
from sequela.graph.snapshots import Snapshot
from sequela.ontology import files
from sequela.ontology.vocabulary import CRM, CRMARCHAEO, CRMSCI, SQ
from sequela.queries.prediction.reading import document_views
from support import NEWS, Story, column, exported, write

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")
DATA = "SELECT ?s ?p ?o ?g { GRAPH ?g { ?s ?p ?o } FILTER (?g != graph:ontology) }"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("records")


@pytest.fixture(scope="module")
def store(path):
    return write(path, [*NEWS, *LINKED, *NOTES])


def data(store):
    return {tuple(row.values()) for row in store.query(DATA)}


def graph_of(note):
    graph, loaded = note.graph(Names()), pyoxigraph.Store()
    loaded.load(graph.quads + "".join(graph.shared.values()).encode(), pyoxigraph.RdfFormat.N_QUADS)
    return lambda pattern: bool(
        loaded.query(f"ASK {{ {pattern} }}", prefixes=Names().prefixes, use_default_graph_as_union=True)
    )


def test_an_excavation_is_one_node_in_both_ontologies(store):
    assert store.query("""ASK {
        ?dig a sq:Event, type:Excavation, crmarchaeo:A9_Archaeological_Excavation, crm:E7_Activity ;
            sq:action "excavate" ; sq:actor/sq:denotes ?who ; sq:timeFrame/sq:earliest 18870101 ;
            crm:P14_carried_out_by ?who ; crmarchaeo:AP3_investigated ?site ; ^crm:P70_documents ?record ;
            crm:P4_has_time-span [ a crm:E52_Time-Span ; sq:latest 18871231 ;
                                   crm:P82a_begin_of_the_begin "1887-01-01T00:00:00"^^xsd:dateTime ] ;
            crm:P9_consists_of [ crm:P14_carried_out_by ?who ; crm:P2_has_type/rdfs:label "tenant" ] .
        ?who a crm:E21_Person ; rdfs:label "A. T. Cluness" .
        ?site a crm:E27_Site ; crm:P2_has_type/skos:prefLabel "broch"@en ;
            crm:P1_is_identified_by [ a crm:E42_Identifier ; crm:P190_has_symbolic_content "12" ] ;
            geo:hasGeometry/geo:asWKT "POINT(-0.900000 60.700000)"^^geo:wktLiteral .
        ?record a crm:E31_Document ; crm:P104_is_subject_to/rdfs:label "CC0" ;
            crm:P1_is_identified_by/crm:P190_has_symbolic_content "dig" .
    }""")
    parts = [(row["part"], row["words"]) for row in store.query("source", event="event:notes/dig/14-23")]
    assert {("actor, Agent", "Mr A T Cluness"), ("agentRole", "tenant")} <= set(parts)


def test_found_things_have_their_type_count_and_period(store):
    assert store.query("""ASK {
        ?find a crmsci:S19_Encounter_Event ; crmsci:O19_encountered_object ?pins, ?comb, ?charcoal .
        ?pins a crm:E22_Human-Made_Object ; crm:P57_has_number_of_parts 3 ; crm:P2_has_type/skos:prefLabel "pin"@en .
        ?comb crm:P108i_was_produced_by/crm:P10_falls_within ?period .
        ?period a crm:E4_Period ; crm:P4_has_time-span/sq:earliest ?start .
        ?charcoal a crm:E20_Biological_Object .
        FILTER (?start < 0 && NOT EXISTS { ?find crm:P4_has_time-span [] })
    }""")


def test_each_kind_has_its_class(store):
    query = 'SELECT ?action ?class { ?e sq:action ?action ; a ?class FILTER CONTAINS(STR(?class), "cidoc") }'
    assert {(row["action"], row["class"]) for row in store.query(query)} >= {
        ("survey", CRMSCI.S27_Observation),
        ("visit", CRMSCI.S27_Observation),
        ("open", CRMARCHAEO.A9_Archaeological_Excavation),
        ("describe", CRM.E13_Attribute_Assignment),
        ("build", CRM.E12_Production),
        ("rebuild", CRM.E11_Modification),
        ("move", CRM.E9_Move),
        ("collapse", CRMSCI.S18_Alteration),
    }
    assert not store.query('ASK { [] sq:action "collapse" ; a crm:E7_Activity }')
    assert column(store, "SELECT ?name { [] crm:P26_moved_to/rdfs:label ?name }") == ["Perth"]


def test_what_was_denied_or_planned_is_not_in_crm(store):
    query = "SELECT ?status { ?report sq:eventKind [] ; sq:wouldBe type:%s ; a/sq:status ?status }"
    assert (column(store, query % "Find"), column(store, query % "Excavation")) == (["denied"], ["planned"])
    assert not store.query("""ASK {
        ?report sq:wouldBe [] ; (sq:object|sq:actor)? ?node . { ?node ?p ?o } UNION { ?o ?p ?node }
        FILTER (CONTAINS(STR(?p), "cidoc") || CONTAINS(STR(?o), "cidoc"))
    }""")


def test_a_records_date_dates_no_event_and_hides_none(store):
    dates = {row["action"]: row["date"] for row in store.query("events")}
    assert (dates["collapse"], dates["visit"], dates["describe"]) == (None, "1960-04-27", None)


def test_the_store_conforms_and_the_shapes_bite(store, path):
    quads = list(pyoxigraph.parse(exported(path), pyoxigraph.RdfFormat.N_QUADS))
    assert max(Counter(quad.triple for quad in quads).values()) == 1
    triples = [str(q.triple) for q in quads if q.graph_name.value != Names().ontology_graph or CRM.E55_Type in str(q)]
    graph = rdflib.Graph().parse(data=" .\n".join(triples) + " .", format="nt")
    shapes = rdflib.Graph().parse(data="".join(each.read_text() for each in files.SHAPES), format="turtle")
    conforms, _, report = pyshacl.validate(graph, shacl_graph=shapes)
    assert conforms, report
    denial = graph.value(predicate=rdflib.URIRef(SQ.action), object=rdflib.Literal("recover"))
    graph.add((denial, rdflib.RDF.type, rdflib.URIRef(CRMSCI.S19_Encounter_Event)))
    assert "no class but its status" in pyshacl.validate(graph, shacl_graph=shapes)[2]


def test_every_term_in_use_is_declared(store):
    used = {term for row in data(store) for term in row[1:3] if str(term).startswith((SQ.iri, "http://www.cidoc"))}
    assert used - set(column(store, "SELECT ?term { GRAPH graph:ontology { ?term a [] ; rdfs:label [] } }")) == set()
    assert not store.query("ASK { [] a <http://www.w3.org/ns/shacl#NodeShape> }")


def test_news_analyses_leave_records_alone(store, path):
    assert not [view for view in document_views(Snapshot(StoreFolder(path))) if "/notes/" in view.iri]
    sizes = "SELECT (COUNT(?e) AS ?n) { ?e sq:eventKind [] ; sq:incident ?i . ?other sq:incident ?i } GROUP BY ?e"
    assert set(column(store, sizes)) == {1}


def test_any_history_of_writes_gives_the_graph_of_a_fresh_store(tmp_path):
    first, second, *others = NOTES
    aberdeen = next(entity.referent for entity in others[2].extraction.entities if entity.label == "PLACE")
    names = {"Cluness": ("PERSON", Referent("Person", "A. T. Cluness")), "Aberdeen": ("GPE", aberdeen)}
    story = Story("n", "2020", "Cluness left Aberdeen.", names=names)
    story.event("left", "leave", story.filler("actor", "Cluness"), story.filler("object", "Aberdeen"))
    renamed = Note("dig", "Nothing is known.", **SKELVOE | {"site_name": "Skelvoe", "site_type": "DUN", "lat": 60.1})

    store = write(tmp_path / "used", [*NOTES, story])
    everything = data(store)
    assert data(write(tmp_path / "used", [story])) == everything
    write(tmp_path / "used", [renamed])
    assert sorted(column(store, "SELECT ?t { site:notes\\/12 sq:classification ?t }")) == ["BROCH", "DUN"]
    assert len(list(store.query("SELECT * { site:notes\\/12 rdfs:label ?name ; wgs84:lat ?lat }"))) == 1
    store.remove([note.document.id for note in (first, *others)])
    assert data(store) == data(write(tmp_path / "fresh", [story, second]))
    store.remove(collection="notes")
    assert not [row for row in data(store) if "cidoc" in str(row) or "/site" in str(row)]
    assert data(write(tmp_path / "used", reversed(NOTES))) == everything


def test_sites_are_mended_after_a_crash(tmp_path, monkeypatch):
    store = write(tmp_path, NOTES[:2])
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(writer, "update_sites", lambda writer: 1 / 0)
        store.remove("dig")
    assert column(write(tmp_path, []), "sites", "records") == [1]


def test_archives_keep_their_sites_apart_and_their_files_together(tmp_path):
    filed = ["north", "north:visits", "south", "a:b/one.csv", "a:b/two.csv"]
    notes = [Note("7", f"Seen from {name}.", name, site_id="7") for name in filed]
    store = write(tmp_path, [*notes, Note("7", "No site id.", "west"), Note("8", "One.", "west", site_id="7")])
    assert sorted(column(store, "sites", "records")) == [1, 1, 1, 1, 1, 2]


@pytest.mark.parametrize(
    ("marked", "is_stated"),
    [
        ("This site is a {chambered cairn|SITETYPE}.", True),
        ("It is ruined. The monument comprises the remains of a small {fort|SITETYPE}, now under trees.", True),
        ("This well-preserved {broch|SITETYPE} stands on a knoll.", True),
        ("Dun Mor is a {broch|SITETYPE} with a gallery.", True),
        ("This site is not a {cairn|SITETYPE}.", False),
        ("This site is a possible {cairn|SITETYPE}.", False),
        ("This site is a {cairn|SITETYPE}, or perhaps a clearance heap.", False),
        ("This site is a mound near a {cairn|SITETYPE}.", False),
        ("Grant thought this site is a {cairn|SITETYPE}.", False),
        ("A mound lies to the north. This is a {cairn|SITETYPE}.", False),
        ("This is a {church|SITETYPE} bell.", False),
    ],
)
def test_only_a_plain_statement_classifies_the_site(marked, is_stated):
    assert bool(stated_types(Note("1", marked, site_name="Dun Mor").extraction)) == is_stated


@pytest.mark.parametrize(
    ("sequel", "belongs"),
    [
        ("A {pin|ARTEFACT patient2} was {found|FIND 2}.", True),
        ("The {excavation|EXCAVATION 3} {revealed|FIND 2} a {pin|ARTEFACT patient2}.", True),
        ("{Sutor|PERSNAME agent2} {found|FIND 2} a {pin|ARTEFACT patient2}.", True),
        ("{Tom Orr|PERSNAME agent2} {found|FIND 2} a {pin|ARTEFACT patient2}.", False),
        ("A {pin|ARTEFACT patient2} was {found|FIND 2} in {1930|DATE date2}.", False),
        ("A {pin|ARTEFACT patient2} was {found|FIND 2} at {Keiss|PLACE place2}.", False),
        ("A {pin|ARTEFACT patient2} was later {found|FIND 2}.", False),
        ("{Visited|VISIT 3} in {1960|DATE date3}. A {pin|ARTEFACT patient2} was {found|FIND 2}.", False),
        ("\n\nA {pin|ARTEFACT patient2} was {found|FIND 2}.", False),
    ],
)
def test_a_find_belongs_to_the_excavation_before_it_unless_something_tells_against_that(sequel, belongs):
    says = graph_of(Note("1", "{Dug|EXCAVATION 1} by {Helen Sutor|PERSNAME agent1} in {1866|DATE date1}. " + sequel))
    assert says("?dig crm:P14_carried_out_by [] ; crm:P9_consists_of [ a type:Find ]") == belongs


def test_a_users_own_labels_kinds_and_slots_are_kept():
    says = graph_of(
        Note(
            "1",
            "{Ada|CONSERVATOR agent1} {cleaned|Conservation 1} the {shield|ARMOUR patient1} with "
            "{acetone|SOLVENT cleaner1}. It is of {bronze|MATERIAL}.",
        )
    )
    assert says("""
        ?event a sq:Event, type:RecordedEvent, crm:E7_Activity ; sq:eventKind "CONSERVATION" ;
            crm:P2_has_type/rdfs:label "conservation" ; crm:P14_carried_out_by [ a crm:E39_Actor ; rdfs:label "Ada" ] ;
            crm:P12_occurred_in_the_presence_of [ a crm:E18_Physical_Thing ; sq:entityLabel "ARMOUR" ] ;
            slot:cleaner/rdfs:label "acetone" .
        ?document sq:mentions [ sq:entityLabel "MATERIAL" ; rdfs:label "bronze" ] .
    """)
