"""What each decision does to the graph, and that it lasts and can be undone."""

import re

import pytest
from linked_stories import PARIS, TEXAN_PARIS
from marked_records import Note
from reviewed import EDGE, FLED, IN_PARIS, SHOT, event_of, facts, holds, quads, shooting

from sequela.reviewing import ReviewError
from support import column, visit, write


def test_the_queue_is_least_sure_first_and_loses_what_is_decided(store):
    review = store.review
    items = list(review.queue(limit=None))
    assert [review.short(item.iri) for item in items[:2]] == [EDGE, FLED]
    assert [item.confidence for item in items] == sorted(item.confidence for item in items)
    assert len(items) == len(column(store, "SELECT ?x { ?x sq:confidence [] }"))
    assert "Rebels [[shot]] Ada Voss in Paris after guards [[fled]]" in items[0].sentence
    assert {item.domain for item in review.queue(domain="archaeology", limit=None)} == {"archaeology"}
    assert [item.words for item in review.queue("event", document="shot", below=0.7)] == ["fled"]
    review.accept([EDGE, FLED])
    assert [item.words for item in review.queue(collection="wire", document="shot")] == ["shot"]
    assert holds(store, f"{FLED} sq:causes {SHOT} ; sq:confidence 1 . ?edge sq:causeClass vn:escape-51.1")


def test_a_rejected_event_is_in_no_query_and_undoing_it_gives_the_earlier_graph(store, path):
    before = quads(path)
    (decision,) = store.review.reject("event:wire/bomb/19-25", by="Ann", note="doubtful").made
    assert (decision.number, decision.by, decision.words) == (1, "Ann", "killed")
    assert not [quad for quad in facts(path) if re.search("bomb/19-25|/19-25>|soldier-01|class-link", quad)]
    assert holds(store, '?d prov:wasAttributedTo/rdfs:label "Ann" ; prov:generatedAtTime ?t FILTER (YEAR(?t) > 2020)')
    assert column(store, "decisions", "note", by="Ann") == ["doubtful"] and not column(store, "decisions", by="Bo")
    assert store.review.reject("event:wire/bomb/19-25").repeated == [decision]
    store.review.undo()
    assert quads(path) == before


def test_corrections_of_an_event_are_undone_in_any_order(store, path):
    before, review = quads(path), store.review
    review.correct(SHOT, status="alleged")
    review.correct(SHOT, verb_class="hit-18.1", slots={"actor": "guards", "instrument": "café", "location": []})
    assert holds(
        store,
        f"{SHOT} a sq:Allegation ; sq:wouldBe vn:hit-18.1 ; sq:actor ?who ; role:Agent ?who . {FLED} sq:actor ?who",
    )
    assert holds(
        store, f'{SHOT} sq:instrument [ rdfs:label "café" ] FILTER NOT EXISTS {{ {SHOT} sq:place|sq:incident [] }}'
    )
    assert not holds(store, '[] rdfs:label "Rebels"')
    review.undo(1)
    assert holds(store, f"{SHOT} a sq:Event, vn:hit-18.1 ; sq:incident []")
    review.undo(2)
    assert quads(path) == before


def test_an_edge_is_reversed_and_a_rejection_taken_back(store):
    review = store.review
    (turned,) = review.correct(EDGE, reverse=True).made
    assert holds(store, f"{SHOT} sq:causes {FLED}") and not holds(store, f"{EDGE} ?p ?o")
    review.reject(turned.item)
    assert not holds(store, f"?edge sq:cause {SHOT}")
    review.correct(turned.item, kind="purpose")
    assert holds(store, f'?edge sq:cause {SHOT} ; sq:linkKind "purpose" FILTER NOT EXISTS {{ {SHOT} sq:causes [] }}')
    assert [each.state for each in review.decisions()] == ["applied", "overruled", "applied"]


def test_events_follow_a_link_to_another_place(store):
    assert PARIS.iri in [item.link for item in store.review.queue("link", document="shot")]
    store.review.correct(IN_PARIS, to="Paris, Texas")
    assert holds(store, f"{SHOT} sq:place <{TEXAN_PARIS.iri}> . {FLED} sq:place/sq:country/gn:countryCode 'US'")
    assert not holds(store, f"<{PARIS.iri}> ?p ?o")
    assert [item.words for item in store.review.queue("link", document="shot")] == ["Ada Voss"]
    store.review.reject(IN_PARIS)
    assert not holds(store, f"{IN_PARIS} sq:denotes []") and not holds(store, f"{FLED} sq:place []")


def test_a_merge_holds_for_later_documents_and_a_split_takes_some_back(store, path):
    def named(name):
        return sorted(
            row["who"].rpartition("/")[2]
            for row in store.query(f'SELECT ?who {{ [] rdfs:label "{name}" ; sq:denotes ?who }}')
        )

    store.review.merge("Adah Vosse", "Ada Voss")
    write(path, [visit("c", "Adah Vosse")])
    assert named("Adah Vosse") == ["Ada_Voss"] * 2 and not holds(store, "entity:person/Adah_Vosse ?p ?o")
    assert len(list(store.query("events-of-entity", name="Adah Vosse"))) == 4
    store.review.split("Ada Voss", "Ada Voss II [person]", within="a")
    assert named("Ada Voss") == ["Ada_Voss", "Ada_Voss_II"]
    store.review.undo([1, 2])
    assert named("Adah Vosse") == ["Adah_Vosse"] * 2 and quads(path) == facts(path)


def test_decisions_outlive_a_new_model_and_a_moved_sentence(store, path):
    store.review.accept([SHOT, EDGE])
    store.review.reject("event:wire/a/9-16")
    decided = facts(path)
    for model in (shooting(found=False), shooting(trigger="shot Ada", of=("hit-18.1", None))):
        write(path, [model, visit("a", "Ada Voss")])
        assert facts(path) == decided
    write(path, [shooting("Update: ", found=False)])
    assert holds(store, "event:wire/shot/51-55 sq:causes event:wire/shot/15-19 . [] sq:decidedOn event:wire/shot/15-19")
    store.review.undo([1, 2])
    assert not holds(store, '[] sq:action "shoot"')


def test_a_decision_lapses_while_its_sentence_differs_and_goes_with_its_document(store, path):
    store.review.reject("event:wire/a/9-16")
    write(path, [visit("a", "Eva Moss")])
    assert holds(store, "event:wire/a/9-16 a sq:Event") and not holds(store, "[] sq:decidedOn []")
    assert [each.state for each in store.review.decisions()] == ["lapsed"]
    write(path, [visit("a", "Ada Voss")])
    assert not holds(store, "event:wire/a/9-16 ?p ?o")
    store.remove("a")
    assert quads(path) == facts(path)


def test_a_corrected_record_is_as_if_it_had_been_marked_so(store, path):
    def note(find, dig, kind, agent):
        return Note(
            "mended",
            f"Two {{Roman|PERIOD}} {{coins|ARTEFACT patient1}} were {{found|FIND 1 {find}}} in {{Perth|PLACE place1}}. "
            f"A {{ditch|SITETYPE patient2}} was {{dug|EXCAVATION 2 {dig}}} by {{Ian Muir|PERSNAME agent2}} in "
            f"{{1902|DATE date2}}. A {{pit|SITETYPE patient3}} was {{raised|{kind} 3}}; see {{Rae|PERSNAME {agent}}}.",
        )

    def apart_from_confidence():
        return {re.sub(r"(making/notes/mended)/\d+", r"\1", quad) for quad in facts(path) if "#confidence" not in quad}

    write(path, [note("denied", "", "ALTERATION", "agent3")])
    review, before = store.review, quads(path)
    review.correct(event_of(store, "mended", "find"), status="happened")
    review.correct(event_of(store, "mended", "dig"), status="planned")
    review.correct(event_of(store, "mended", "raise"), kind="CREATION", slots={"agent": "none"})
    corrected = apart_from_confidence()
    review.undo(range(1, 4))
    assert quads(path) == before
    write(path, [note("", "planned", "CREATION", "")])
    assert corrected == apart_from_confidence()


def test_a_term_is_corrected_and_a_rejected_find_leaves_crm(store):
    (comb,) = column(store, 'SELECT ?m { ?m sq:concept "comb" }')
    store.review.correct(comb, to="quern")
    assert holds(store, f"<{comb}> crm:P2_has_type heritage:quern") and not holds(
        store, "[] ?p heritage:comb FILTER (?p IN (crm:P2_has_type, crm:P67_refers_to))"
    )
    (find,) = column(store, f"SELECT ?e {{ ?e sq:object <{comb}> }}")
    store.review.reject(find)
    assert not holds(store, f"<{comb}> ?p ?o") and not holds(store, f"[] crm:P9_consists_of|crm:P70_documents <{find}>")


def test_a_bad_request_is_refused_and_changes_nothing(store, path):
    review, before = store.review, quads(path)
    for cause, attempt in {
        "not in the store": lambda: review.reject([SHOT, "event:wire/shot/1-2"]),
        "not an event, a mention": lambda: review.accept("shot"),
        "no verb class; give one such as .*murder-42.1": lambda: review.correct(SHOT, verb_class="murder"),
        "does not have the words": lambda: review.correct(SHOT, slots={"actor": "police"}),
        "slot 'agent' is unknown": lambda: review.correct(SHOT, slots={"agent": "Rebels"}),
        "does not apply to a causal edge": lambda: review.correct(EDGE, verb_class="hit-18.1"),
        "is unclear": lambda: review.correct(SHOT, when="3/4/2020"),
        "nothing is given": lambda: review.correct(SHOT),
        "could mean any of": lambda: review.correct(IN_PARIS, to="Springfield"),
        "both are": lambda: review.merge("Ada Voss", "entity:person/Ada_Voss"),
        "no decision 7": lambda: review.undo(7),
    }.items():
        with pytest.raises(ReviewError, match=cause):
            attempt()
    assert quads(path) == before
