"""Hand-built extractions, so that the store and queries are tested apart from the tagger, and a way to run commands."""

import cProfile
import io
import json
import pstats
import subprocess
import sys
from pathlib import Path

import sequela
from sequela.extractors.grounding.spelling import normalise_name
from sequela.extractors.readers.fields import make_document
from sequela.extractors.records import (
    ENTITY_KINDS,
    Argument,
    Entity,
    Event,
    Extraction,
    Link,
    Quantity,
    Referent,
    Span,
    Time,
)
from sequela.graph import documents
from sequela.graph.folder import StoreFolder
from sequela.graph.shared import Provenance, extractor_node
from sequela.graph.statements import document_graph
from sequela.graph.writer import open_writer

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "sequela"]
PROVENANCE = Provenance("news", "1", "model", "ontology")


class Story:
    """Builds an extraction by naming words instead of offsets. The whole text is one sentence."""

    def __init__(self, id, date, text, *, collection="wire", names=None, **fields):
        self.document, self.fingerprint = make_document({"id": id, "date": date, "text": text, **fields}, collection)
        self.entities = {name: self.entity(name, what) for name, what in (names or {}).items()}
        self.events, self.links = [], []

    def entity(self, words, what):
        """`what` is a label, or a label with a Referent or a Time."""
        label, meaning = what if isinstance(what, tuple) else (what, None)
        if isinstance(meaning, Time):
            return Entity(self.at(words), label, time=meaning)
        kind = ENTITY_KINDS.get(label)
        return Entity(self.at(words), label, meaning or (kind and Referent(kind, normalise_name(words, kind))))

    def at(self, words):
        start = self.document.text.index(words)
        return Span(start, start + len(words))

    def filler(self, slot, words, core=None, *, role=None, concept=None, attribute=None, quantity=None, event=None):
        core = core or words
        entity = self.entities.get(core)
        return Argument(
            span=self.at(words),
            head=self.at(core),
            core=self.at(core),
            concept=concept or core,
            propbank="ARG0" if slot == "actor" else "ARG1",
            role=role,
            slot=slot,
            attributes=(self.at(attribute),) if attribute else (),
            quantity=Quantity(self.at(quantity[0]), *quantity[1:]) if quantity else None,
            entity=entity,
            event=self.at(event) if event else None,
            referent=entity.referent if entity and not (quantity or entity.is_nationality) else None,
        )

    def event(self, trigger, action, *fillers, of=(None, None), status="happened", source=None, nominal=False, **more):
        sentence = Span(0, len(self.document.text))
        by = self.at(source) if source else None
        self.events.append(Event(self.at(trigger), sentence, action, nominal, *of, status, by, 0.875, fillers, **more))
        return self

    def link(self, cause, effect, kind="cause", signal=None, confidence=0.9):
        ends, sentence = (self.at(cause), self.at(effect)), Span(0, len(self.document.text))
        self.links.append(Link(*ends, kind, signal and self.at(signal), confidence, sentence))
        return self

    @property
    def extraction(self):
        return Extraction(self.document, tuple(sorted(self.entities.values())), tuple(self.events), tuple(self.links))

    def graph(self, names, provenance=PROVENANCE):
        return document_graph(self.extraction, self.fingerprint, names, extractor_node(names, provenance))


KILLING = ("murder-42.1-1", "Killing")


def visit(id, who, date="2020-01-01", collection="wire"):
    story = Story(id, date, f"{who} visited Lima.", collection=collection, names={who: "PERSON", "Lima": "GPE"})
    return story.event("visited", "visit", story.filler("actor", who), story.filler("object", "Lima"))


def _news():
    s = Story(
        "blast",
        "2010-03-12",
        "Police said the blast killed at least 5 Afghan troops near Kabul on Tuesday.",
        names={"Afghan": "NORP", "Kabul": "GPE"},
        topics=["war", "asia"],
    )
    yield (
        s.event("said", "say", s.filler("actor", "Police"), s.filler("object", "the blast killed", event="killed"))
        .event("blast", "blast", nominal=True)
        .event(
            "killed",
            "kill",
            s.filler("actor", "the blast", "blast", role="Agent", event="blast"),
            s.filler(
                "object",
                "at least 5 Afghan troops",
                "troops",
                role="Patient",
                concept="troop",
                attribute="Afghan",
                quantity=("at least 5", 5, "at least"),
            ),
            s.filler("location", "near Kabul", "Kabul"),
            s.filler("time", "on Tuesday", "Tuesday"),
            of=KILLING,
        )
    )
    s = Story("plot", "2011", "REBELS MURDERED ADA VOSS IN KABUL", names={"ADA VOSS": "PERSON", "KABUL": "GPE"})
    yield s.event(
        "MURDERED",
        "murder",
        s.filler("actor", "REBELS"),
        s.filler("object", "ADA VOSS"),
        s.filler("location", "IN KABUL", "KABUL"),
        of=("murder-42.1", "Killing"),
    )
    for status, verb in {"denied": "denies", "alleged": "claims", "planned": "vows", "hypothetical": "fears"}.items():
        s = Story(status, "2012-06", f"Orin Tal {verb} that guards kill prisoners.", names={"Orin Tal": "PERSON"})
        fillers = s.filler("actor", "guards", role="Agent"), s.filler("object", "prisoners", role="Patient")
        yield s.event("kill", "kill", *fillers, of=KILLING, status=status, source="Orin Tal")
    s = Story("quake", None, "An earthquake shook Peru and Chile.", names={"Peru": "GPE", "Chile": "GPE"})
    yield s.event("earthquake", "earthquake", of=(None, "Earthquake"), nominal=True).event(
        "shook", "shake", s.filler("object", "Peru"), s.filler("object", "Chile")
    )


NEWS = list(_news())


def write(path, stories, base=None):
    with open_writer(StoreFolder(path), base) as writer:
        for story in stories:
            graph = story.graph(writer.names)
            if documents.is_stored(writer.store, graph.iri):
                writer.replace(graph.iri, graph)
            else:
                writer.add(graph)
    return sequela.Store(path)


def grows_linearly(work, size):
    """Counts function calls, which unlike time do not vary with the machine's load."""

    def calls(count):
        with cProfile.Profile() as profile:
            work(count)
        return pstats.Stats(profile).total_calls

    work(size)  # fills the caches
    return calls(size) < 15 * calls(size // 10)


def exported(path):
    stream = io.BytesIO()
    sequela.Store(path).export(stream)
    return b"".join(line for line in stream.getvalue().splitlines(keepends=True) if not line.startswith(b"#"))


def column(store, query, name=None, /, **parameters):
    result = store.query(query, **parameters)
    return [row[name or result.columns[0]] for row in result]


def write_lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path


def run(*arguments, status=0, **options):
    """Run `sequela`, and check its exit status and that it did not crash."""
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done
