import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from linked_stories import ATLANTA, GEORGIA, KABUL, LINKED, US_GEORGIA

import sequela
from sequela.extractors.readers.cleaning import clean_text
from sequela.ontology.vocabulary import GN, SQ, TYPE
from support import NEWS, Story, column, visit, write

KILLED = "event:wire/blast/22-28"
REQUIRED = {"class": "Killing", "name": "Kabul", "event": KILLED, "document": "document:wire/blast"}
REQUIRED |= {"place": "Kabul", "incident": KILLED, "kind": "building", "body": "NATO"}


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    return write(tmp_path_factory.mktemp("linked"), LINKED)


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    return write(tmp_path_factory.mktemp("everything"), [*NEWS, *LINKED])


# These need rules, site records, decisions or an analysis, whose own tests run them.
ELSEWHERE = {"rules", "tree", "precedents", "predictions", "excavations", "fieldwork", "finds", "site-history", "sites"}
ELSEWHERE |= {"topics", "bursts", "topic-timeline", "topic-documents", "burst-documents", "burst-events"}
ELSEWHERE |= {"memories", "most-remembered", "memory-sources", "decisions"}
ELSEWHERE |= {"ideas", "idea-relations", "idea-prevalence", "idea-examples", "idea-balance"}


@pytest.mark.parametrize("name", sorted(sequela.named_queries().keys() - ELSEWHERE))
def test_every_named_query_is_described_and_finds_something(everything, name):
    query = sequela.named_queries()[name]
    assert query.summary and all(parameter.help for parameter in query.parameters)
    assert list(everything.query(name, **{p.name: REQUIRED[p.name] for p in query.parameters if p.default is None}))


def test_events_lists_what_happened_newest_first_without_verbs_of_saying(news):
    rows = list(news.query("events"))
    assert [(row["date"], row["action"]) for row in rows] == [
        ("2011", "murder"),
        ("2010-03-12", "blast"),
        ("2010-03-12", "kill"),
        (None, "earthquake"),
        (None, "shake"),
    ]
    slots = [rows[2][slot] for slot in ("actor", "object", "location", "time")]
    assert slots == ["blast", "at least 5 Afghan troops", "Kabul", "on Tuesday"]
    assert sorted(rows[4]["object"].split("; ")) == ["Chile", "Peru"]


def test_a_page_is_full_even_if_the_newest_dates_have_nothing_to_show(news):
    assert column(news, "events", "date", limit=2) == ["2011", "2010-03-12"]


@pytest.mark.parametrize("name", ["events", "killings", "documents"])
def test_dates_are_matched_at_any_precision(news, name):
    assert set(column(news, name, "date", since="2010-03-13", until="December 2011")) == {"2011"}
    assert set(column(news, name, "date", until=2010)) == {"2010-03-12"}


@pytest.mark.parametrize(
    ("word", "actions"),
    [
        *((word, ["murder", "kill"]) for word in ("murder-42.1", "vn:murder-42.1", "levin-42", "Killing", "murder")),
        *((word, ["kill"]) for word in ("murder-42.1-1", "kill")),
        *((word, ["earthquake"]) for word in ("Earthquake", "earthquake", "natural hazard", TYPE.NaturalHazard)),
    ],
)
def test_events_of_a_class_take_in_its_subclasses(news, word, actions):
    assert column(news, "events-of-class", "action", **{"class": word}) == actions


def test_events_of_an_entity_cross_documents(news):
    assert column(news, "events-of-entity", "action", name="kabul") == ["murder", "kill"]
    assert column(news, "events-of-entity", "action", name="Afghan") == ["kill"]
    assert column(news, "events-of-entity", name="Orin Tal") == []


def test_killings(news):
    first, second = news.query("killings")
    assert (first["victim"], first["killer"], first["number"]) == ("ADA VOSS", "REBELS", None)
    assert (second["victim"], second["number"]) == ("at least 5 Afghan troops", 5)
    assert second["sentence"].startswith("Police said the blast killed")


def test_claims(news):
    rows = [(row["status"], row["source"], row["actor"], row["action"], row["object"]) for row in news.query("claims")]
    assert rows == [(status, "Orin Tal", "guards", "kill", "prisoners") for status in ("alleged", "denied")]


def test_counts_take_in_subtypes(news):
    counts = {row["type"]: row["events"] for row in news.query("counts-by-type")}
    assert (counts[TYPE.Killing], counts[TYPE.Earthquake], counts[TYPE.NaturalHazard]) == (2, 1, 1)


def test_entities(news):
    assert [(row["name"], row["mentions"]) for row in news.query("entities", limit=2)] == [
        ("Orin Tal", 4),
        ("Kabul", 2),
    ]


def cells(store, query, *names, **parameters):
    return [tuple(row[name] for name in names) for row in store.query(query, **parameters)]


def test_a_country_takes_in_its_cities_and_says_how_each_event_is_dated(linked):
    march = {"place": "Afghanistan", "since": "2010-03", "until": "March 2010"}
    assert cells(linked, "events-in", "date", "dated_by", "place", "country", "action", **march) == [
        ("2010-03-30", "text", "Afghanistan", "Afghanistan", "vote"),
        *[("2010-03-12", "document", "Kabul", "Afghanistan", action) for action in ("bomb", "kill")] * 2,
    ]
    assert column(linked, "events-in", "action", place="Asia", since=2013) == ["dance", "sing"]


@pytest.mark.parametrize(
    ("since", "until", "actions"),
    [
        ("2010-02-21", "2010-02-26", []),
        ("2010-03-13", "2010-03", ["vote"]),
        ("2010-03-01", "2010-03-11", []),
        (2009, 2009, ["feast"]),
        (2000, "2010-01", ["feast"]),
        ("any", "1 BCE", ["mourn"]),
        ("44 BC", "44 B.C.", ["mourn"]),
        ("-0043-03", "-0043-03-15", ["mourn"]),
        ("43 BCE", "AD 79", []),
    ],
)
def test_a_time_lies_in_a_period_only_if_all_of_it_does(linked, since, until, actions):
    for name in ("events", "incidents"):
        assert column(linked, name, "action", since=since, until=until) == actions


@pytest.mark.parametrize("name", ["events", "incidents", "causes", "links"])
def test_undated_rows_come_last_on_every_run(linked, name):
    assert {column(linked, name, "date", limit=1)[0] for _ in range(10)} == {"2015-09-16"}
    assert column(linked, name, "date", limit="all")[-1] is None


def test_a_range_lies_in_a_period_that_has_both_its_ends(linked):
    assert column(linked, "events-in", "action", place="Kabul", since="2010-02", until="2010-03-05") == ["camp"]


def test_a_dated_event_of_an_undated_document_is_listed_once(linked):
    for name in ("events", "incidents"):
        assert column(linked, name, "action", limit="all").count("mourn") == 1


@pytest.mark.parametrize(
    ("place", "actions"),
    [
        ("Georgia, Asia", {"sing", "dance"}),
        ("georgia, U.S.", {"cheer", "jog"}),
        (US_GEORGIA.iri, {"cheer", "jog"}),
        (f"<{ATLANTA.iri}>", {"jog"}),
        ("Paris", {"dine"}),
        ("Paris, Texas", {"fish"}),
        ("Tuvalu", set()),
    ],
)
def test_places_of_one_name_are_never_mixed(linked, place, actions):
    assert set(column(linked, "events-in", "action", place=place)) == actions


@pytest.mark.parametrize(
    ("query", "values", "cause"),
    [
        ("events-in", {"place": "Georgia"}, "2 places; say 'Georgia, United States' .* or 'Georgia, Asia'"),
        ("events-in", {"place": "Afghanistaan"}, "did you mean 'Afghanistan'"),
        ("events-of-kind", {"kind": "buildng"}, "no noun 'buildng'"),
        ("events-of-kind", {"kind": "building", "slot": "victim"}, "not one of actor, object"),
        ("events-of-members", {"body": "NATOO"}, "did you mean 'NATO'"),
        ("links", {"kind": "reason"}, "not one of cause, purpose"),
    ],
)
def test_a_name_that_will_not_do_gets_advice(linked, query, values, cause):
    with pytest.raises(sequela.QueryError, match=cause):
        linked.query(query, **values)


def test_causes_are_true_causes_only(linked):
    assert cells(linked, "causes", "cause", "effect", "signal", "confidence", since=2011) == [
        ("earthquake", "tsunami", "set off", 0.95),
        ("fog", "ground French jets", None, 0.9),
    ]
    assert len(column(linked, "causes")) == 8
    assert column(linked, "causes", "sentence", least=0.95, until=2010) == ["An earthquake in Chile set off a tsunami."]


def test_links_say_what_they_are(linked):
    assert sorted(cells(linked, "links", "kind", "status", "from", "to", since=2011, until=2011)) == [
        ("cause", "happened", "fog", "ground French jets"),
        ("cause", "hypothetical", "resign", "riot"),
        ("cause", "unconfirmed", "steal", "arrest Ben Voss"),
        ("purpose", "happened", "save warehouse", "march"),
        ("succession", "happened", "march", "resign"),
    ]
    assert cells(linked, "links", "date", "signal", kind="purpose") == [("2011-05-02", "to")]
    assert column(linked, "links", kind="purpose", since=2012) == column(linked, "links", kind="purpose", least=1) == []
    assert len(column(linked, "links", kind="cause")) == 10


def test_a_link_to_a_mention_has_the_date_of_its_document(tmp_path):
    stories = [Story(id, date, "Smoke came from the burning.") for id, date in (("a", "2001"), ("b", None))]
    store = write(tmp_path, [s.event("burning", "burn").link("burning", "Smoke") for s in stories])
    assert cells(store, "causes", "date", "effect") == [("2001", "Smoke"), (None, "Smoke")]
    assert column(store, "causes", since=2001) == ["2001"] and len(store.causes("event:wire/a/20-27", since=2001).edges)


def test_class_causes_count_incidents(linked):
    assert cells(linked, "class-causes", "cause", "effect", "support", cause="NaturalHazard") == [
        (TYPE.Earthquake, TYPE.Tsunami, 2),
        (TYPE.Tsunami, TYPE.Evacuation, 1),
    ]
    assert cells(linked, "class-causes", "cause", "support", effect="Killing") == [(TYPE.Bombing, 1)]
    assert TYPE.Protest not in column(linked, "class-causes")


def test_each_incident_counts_once(linked):
    quakes = cells(linked, "incidents", "date", "places", "reports", "documents", **{"class": "Earthquake"})
    assert quakes == [("2015-09-16", "Santiago", 1, 1), ("2010-02-27", "Chile", 2, 2)]
    assert column(linked, "incidents", "action", least=3) == ["tsunami"]
    assert column(linked, "incidents", "action", place="Afghanistan", **{"class": "Attack"}) == ["bomb"]
    assert len(column(linked, "incidents", limit="all")) == len(column(linked, "SELECT * { ?i a sq:Incident }"))
    counts = {kind: rest for kind, *rest in cells(linked, "counts-by-type", "type", "events", "incidents")}
    assert (counts[TYPE.Earthquake], counts[TYPE.NaturalHazard]) == ([3, 2], [7, 4])


def test_reports_keep_their_own_numbers(linked):
    (killing,) = column(linked, "incidents", "incident", **{"class": "Killing"})
    assert cells(linked, "reports", "number", "sentence", incident=killing) == [
        (toll, f"A bombing in Kabul killed {toll} soldiers.") for toll in (12, 14)
    ]
    tolls = column(linked, "reports", "toll", incident="event:wire/bomb-2/2-9")
    assert tolls == ["kill 12 soldiers", "kill 14 soldiers"]


def test_places_count_the_incidents_inside_them(linked):
    rows = {row["place"]: row for row in linked.query("places", within="Afghanistan", since="2010-03", until=2010)}
    assert [(row["incidents"], row["here"]) for row in rows.values() if row["type"] == "country"] == [(3, 1)]
    kabul = rows[KABUL.iri]
    assert (kabul["country"], kabul["lat"], kabul["lon"], kabul["here"]) == ("Afghanistan", KABUL.lat, KABUL.lon, 2)


def test_what_is_known_of_a_place(linked):
    facts = set(cells(linked, "place", "property", "value", place="Afghanistan"))
    assert {(SQ.capital, "Kabul"), (SQ.borders, "Iran"), (SQ.demonym, "Afghan"), (GN.parentFeature, "Asia")} <= facts
    assert ("City",) in cells(linked, "place", "value", place="Kabul")


def test_events_of_a_kind(linked):
    assert cells(linked, "events-of-kind", "filler", "as", "action", kind="buildings") == [
        ("warehouse", "object", "rebuild")
    ]
    assert column(linked, "events-of-kind", "filler", kind="military personnel") == ["12 soldiers", "14 soldiers"]
    assert column(linked, "events-of-kind", kind="soldier.n.01", slot="actor") == []


def test_events_of_a_bodys_members(linked):
    assert sorted(cells(linked, "events-of-members", "member", "action", body="nato", since=2011)) == [
        ("France", "dine"),
        ("France", "ground"),
        *(("United States", action) for action in ("cheer", "fish", "jog")),
    ]
    assert column(linked, "events-of-members", "action", body="body:NATO", slot="object") == ["ground"]


def test_an_entity_is_found_by_alias_surname_nationality_or_iri(linked):
    def actions(name):
        return sorted(column(linked, "events-of-entity", "action", name=name))

    assert actions("North Atlantic Treaty Organization") == ["rebuild"]
    assert actions("Voss") == ["arrest", "march", "resign"]
    assert (actions("France"), actions(GEORGIA.iri), actions("Mission: Impossible")) == (["ground"], ["sing"], [])


def test_more_labels_and_types_double_no_rows(tmp_path):
    local = Story(
        "local", "2010", "Smith left.", names={"Smith": ("PERSON", sequela.Referent("Person", "Smith", local=True))}
    )
    store = write(tmp_path / "store", [*LINKED, local.event("left", "leave", local.filler("actor", "Smith"))])
    asked = {"entities": {}, "places": {}, "incidents": {}, "events-in": {"place": "Kabul"}}
    before = [list(store.query(name, **values)) for name, values in asked.items()]
    (tmp_path / "more.ttl").write_text(
        f'<{KABUL.iri}> a <urn:x:Town> ; <http://www.w3.org/2000/01/rdf-schema#label> "Kaboul"@fr , "Cabul" .'
    )
    store.import_rdf(tmp_path / "more.ttl")
    assert [list(store.query(name, **values)) for name, values in asked.items()] == before
    entities = [(row["name"], row["kind"], row["mentions"]) for row in before[0]]
    assert entities[0] == ("Kabul", SQ.Place, 5) and ("Smith", SQ.Person, 1) in entities
    assert len(before[0]) == len({row["entity"] for row in before[0]})


def test_the_source_of_an_event(news):
    rows = list(news.query("source", event=KILLED))
    assert [(set(row["part"].split(", ")), row["words"]) for row in rows[1:]] == [
        ({"actor", "Agent"}, "blast"),
        ({"action"}, "killed"),
        ({"object", "Patient"}, "at least 5 Afghan troops"),
        ({"location"}, "Kabul"),
        ({"time"}, "on Tuesday"),
    ]
    assert all(rows[0]["words"][row["start"] : row["end"]] == row["words"] for row in rows)


def test_offsets_count_code_points(tmp_path):
    store = write(tmp_path, [visit("a", "𝒜da 🙂")])
    assert column(store, "source", "words", event=column(store, "events", "event")[0])[1:] == [
        "𝒜da 🙂",
        "visited",
        "Lima",
    ]


def test_annotations_select_the_trigger(news):
    said = {
        (row["subject"], row["predicate"][-3:]): row["object"]
        for row in news.query("annotations", **{"document": "document:wire/blast"})
    }
    selector = "https://example.org/sequela/event/wire/blast/22-28/selector"
    assert (said[selector, "art"], said[selector, "end"]) == (22, 28)


@given(st.text(st.characters() | st.sampled_from("\"'\\}{$#\nu2")) | st.sampled_from(["\\u0022 } #", "$other", '"""']))
def test_a_parameter_stays_data(news, text):
    assert column(news, "SELECT ?x { BIND ($value AS ?x) BIND ($other AS ?y) }", value=text, other=1) == [
        clean_text(text)
    ]


PARAMETERS = sorted({p.kind: (q.name, p.name) for q in sequela.named_queries().values() for p in q.parameters}.values())
BREAKING = ['" } #', "> ?p ?o } #", "a:b> <c:d", "1 } UNION { ?s ?p ?o", "\\", "$limit", "\n", "'''", "Kabul", "1"]


@pytest.mark.parametrize(("name", "parameter"), PARAMETERS)
@settings(max_examples=10)
@given(pieces=st.lists(st.sampled_from(BREAKING) | st.text(max_size=3), min_size=1, max_size=3))
def test_a_parameter_of_any_kind_is_refused_or_becomes_whole_terms(news, name, parameter, pieces):
    (declared,) = (each for each in sequela.named_queries()[name].parameters if each.name == parameter)
    query = f"# $x ({declared.kind})\nSELECT ?x ?after {{ VALUES ?x {{ $x }} BIND (7 AS ?after) }}"
    try:
        rows = list(news.query(query, x="".join(pieces)))
    except sequela.QueryError as error:
        assert str(error).startswith("x: ")
    else:
        assert {row["after"] for row in rows} == {7}


def test_only_a_variable_is_a_parameter(news):
    query = (
        "SELECT * { BIND (\"$n\" AS ?a) BIND ('''it's $n''' AS ?b) BIND (<a:#$n> AS ?c) # it's $n\n BIND ($n AS ?d) }"
    )
    assert list(news.query(query, n=2.5)) == [{"a": "$n", "b": "it's $n", "c": "a:#$n", "d": 2.5}]


@pytest.mark.parametrize(
    ("query", "values", "cause"),
    [
        ("evnts", {}, "did you mean events"),
        ("my queries/lost.rq", {}, "no named query or file"),
        ("events", {"limt": 5}, "no parameter .limt; it has since, until, limit"),
        ("events", {"limit": "5 OFFSET 1"}, "not a number of rows"),
        ("events", {"since": "last week"}, "since: the date"),
        ("events-of-class", {}, "needs class=VALUE"),
        ("events-of-class", {"class": "Kiling"}, "try Killing"),
        ("events-in", {"place": "Kabul"}, "not linked to a known place"),
        ("source", {"event": "a:b> ?p ?o } #"}, "not an IRI"),
        ("SELECT ?x { ?x a }", {}, "valid SPARQL: error at 1:"),
        ("DROP ALL", {}, "not a SELECT"),
        ("ASK { ?s ?p $x }", {"x": [1]}, "not text"),
    ],
)
def test_errors_name_the_cause(news, query, values, cause):
    with pytest.raises(sequela.QueryError, match=cause):
        news.query(query, **values)


def test_a_file_declares_its_own_parameters(news, tmp_path):
    (tmp_path / "big.rq").write_text(
        "# Large numbers.\n# $least (number = 3): the least\nSELECT ?n { [] sq:number ?n FILTER (?n >= $least) }"
    )
    assert column(news, tmp_path / "big.rq") == [5]
    assert column(news, str(tmp_path / "big.rq"), least="6") == []


def test_from_narrows_the_default_graph(news):
    actions = "SELECT ?from {} WHERE {{ [] sq:action ?from FILTER (?from != 'from') }} # from"
    assert column(news, actions.format("from <https://example.org/sequela/document/wire/plot>")) == ["murder"]
    assert len(column(news, actions.format(""))) == 10


def test_values_come_as_python_values(tmp_path):
    store = write(tmp_path, [Story("a", None, "Rain.", count=3, share=0.5, live=True, note="3")])
    query = "SELECT * { ?d field:count ?a ; field:share ?b ; field:live ?c ; field:note ?e OPTIONAL { ?d sq:date ?f } }"
    assert [type(value) for value in next(iter(store.query(query))).values()] == [
        *(int, float, bool, sequela.Iri, str, type(None))
    ]


def test_standard_formats(news):
    stream = io.BytesIO()
    news.query("ASK { [] a sq:Event }").write(stream, "sparql-json")
    assert json.loads(stream.getvalue())["boolean"] is True
    with pytest.raises(sequela.QueryError, match="use sparql-json"):
        news.query("events").write(stream, "turtle")
