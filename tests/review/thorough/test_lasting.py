"""Decisions made at random, killed half way, and carried to another store."""

import random
import subprocess
import sys
from collections import Counter
from contextlib import suppress

import pyoxigraph
import pyshacl
import pytest
import rdflib
from explored import view_of
from reviewed import DOCUMENTS, EDGE, FLED, SHOT, facts, holds, quads

import sequela
from sequela.explorer.rendering import Visit
from sequela.explorer.search.findings import find
from sequela.ontology import files
from sequela.ontology.vocabulary import CRM
from sequela.reviewing import ReviewError
from support import exported, visit, write

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

KILLED = """
import os, sys
import sequela
from sequela.graph import changes, writer

writer._UPDATE_DOCUMENTS = 1
note, left = changes.note, [int(sys.argv[2])]

def note_or_die(*arguments):
    left[0] -= 1
    if left[0] < 0:
        os.kill(os.getpid(), 9)
    note(*arguments)

changes.note = note_or_die
sequela.Store(sys.argv[1]).review.merge("Ada Voss", "Adah Vosse", by="Ann")
"""


def decide_at_random(review, chance):
    item = chance.choice(list(review.queue(["event", "edge", "link"], limit=None)))
    words = chance.choice(item.sentence.replace("[", "").replace("]", "").strip(".").split())
    is_news = item.domain == "news"
    corrections = {
        "event": [
            {"status": chance.choice(["happened", "denied"])},
            {"verb_class": "hit-18.1"} if is_news else {"kind": chance.choice(["FIND", "CREATION", "EXCAVATION"])},
            {"slots": {"object": words} if is_news else {"patient": f"{words} [ARTEFACT]"}},
            {"slots": {"actor" if is_news else "date": []}},
            {"when": "1968-9"},
        ],
        "edge": [{"reverse": True}, {"kind": "prevention"}],
        "link": [{"to": chance.choice(["Acme [organisation]", "Kabul", "heritage:quern"]), "link": item.link}],
    }
    with suppress(ReviewError):  # a term where an entity is wanted, or words that come twice
        if chance.random() < 0.25:
            review.reject(item.iri, link=item.link or "")
        elif item.link and chance.random() < 0.4:
            review.merge(item.link, chance.choice(["Ida Roe [person]", "heritage:axe"]))
        else:
            review.correct(item.iri, **chance.choice(corrections[item.what]))


@pytest.mark.parametrize("seed", [1, 2])
def test_random_decisions_keep_the_shapes_outlive_ingest_and_are_undone_exactly(store, path, seed):
    chance, before = random.Random(seed), quads(path)
    for _ in range(30):
        decide_at_random(store.review, chance)
    numbers = [each.number for each in store.review.decisions()]
    assert len(numbers) > 15
    found = list(pyoxigraph.parse(exported(path), pyoxigraph.RdfFormat.N_QUADS))
    assert max(Counter(quad.triple for quad in found).values()) == 1
    triples = [str(q.triple) for q in found if not q.graph_name.value.endswith("/ontology") or CRM.E55_Type in str(q)]
    graph = rdflib.Graph().parse(data=" .\n".join(triples) + " .", format="nt")
    shapes = rdflib.Graph().parse(data="".join(each.read_text() for each in files.SHAPES), format="turtle")
    conforms, _, report = pyshacl.validate(graph, shacl_graph=shapes)
    assert conforms, report
    decided = quads(path)
    write(path, DOCUMENTS)
    assert quads(path) == decided
    chance.shuffle(numbers)
    for start in range(3):
        store.review.undo(numbers[start::3])
    assert quads(path) == before


@pytest.mark.parametrize("steps", [0, 1, 3, 5])
def test_a_killed_merge_is_absent_or_is_finished_by_the_next_writer(store, path, steps):
    before = quads(path)
    assert subprocess.run([sys.executable, "-c", KILLED, path, str(steps)]).returncode == -9
    assert quads(path) == before
    write(path, [])
    assert len(store.review.decisions()) == (steps > 0)
    assert holds(store, "[] sq:denotes entity:person/Ada_Voss") == (steps == 0)
    assert not holds(store, "[] sq:awaitsDecisions []")
    store.review.undo([each.number for each in store.review.decisions()])
    assert quads(path) == before


def test_an_export_carries_decisions_to_another_store(store, path, tmp_path):
    before = facts(path)
    store.review.correct(EDGE, reverse=True)
    store.review.correct(SHOT, status="denied", slots={"instrument": "café"})
    store.review.reject(FLED)
    store.review.merge("Adah Vosse", "Ada Voss")
    assert not holds(store, '[] sq:decisionData|sq:difference ?json FILTER CONTAINS(?json, "example.org")')
    store.export(tmp_path / "all.nq")
    copy = sequela.Store(tmp_path / "copy")
    copy.restore(tmp_path / "all.nq")
    write(tmp_path / "copy", [visit("c", "Adah Vosse")])
    assert not holds(copy, "[] sq:denotes entity:person/Adah_Vosse")
    copy.remove("c")
    copy.review.undo(range(1, 5))
    assert quads(tmp_path / "copy") == before


def test_the_explorers_search_follows_a_decision_and_its_undoing(store, path):
    def killings():
        return find(view_of(path), Visit("", (("class", "Killing"),)), 10)[0].incidents

    assert killings() == 2
    store.review.reject(SHOT)
    assert killings() == 1
    store.review.undo()
    assert killings() == 2
