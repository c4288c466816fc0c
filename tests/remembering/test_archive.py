"""`remember` on a store: by its own references, and by page views of the articles that its incidents are tied to."""

import json

import numpy as np
import pytest
from linked_stories import CHILE, QUAKE, ROME, SANTIAGO

import sequela
from sequela.extractors.records import Time
from sequela.ontology.vocabulary import TYPE
from sequela.queries.remembering.incidents import Archive
from support import Story, column, run, visit, write

NEW, OLD = "incident:wire/new/3-13", "incident:wire/old/3-13"


class Lead(Story):
    @property
    def extraction(self):
        return super().extraction._replace(main_event=self.events[0].trigger)


def quake(id, date, where, tail="", **fields):
    story = Lead(id, date, f"An earthquake struck {where.name}{tail}.", **fields)
    return story.event("earthquake", "earthquake", of=QUAKE, nominal=True, places=(where,))


def recalling(story, trigger, year, where):
    time = Time(str(year), year * 10000 + 101, year * 10000 + 1231)
    return story.event(trigger, "earthquake", of=QUAKE, nominal=True, places=(where,), time=time)


STORIES = [
    quake("old", "2010-02-27", CHILE, article="Old quake"),
    quake("far", "2012-05-20", ROME),
    recalling(
        quake("new", "2015-09-16", SANTIAGO, ", the worst since the 1985 Algarrobo tremor"), "tremor", 1985, CHILE
    ),
    recalling(Story("aside", "2015-09-21", "Rome mends a church that the 1703 tremor broke."), "tremor", 1703, ROME),
    recalling(Story("memoir", "2016-01-05", "A book tells of the 1985 tremor in Chile."), "tremor", 1985, CHILE),
    recalling(Story("undated", None, "A film tells of the 1960 tremor in Chile."), "tremor", 1960, CHILE),
]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    write(folder := tmp_path_factory.mktemp("archive") / "store", STORIES)
    return folder


def test_only_a_document_about_both_makes_a_revival(path):
    store = sequela.Store(path)
    found = store.remember("2015 Chile earthquake")
    assert [(each.past.date, each.is_revived, each.place) for each in found.memories] == [
        ("1985", True, 2),
        ("1703", False, 0),
    ]
    assert found.memories[0].past.name == "1985 Algarrobo tremor (Chile)"
    assert ("documents left out for having no day", 1, ()) in found.notices
    assert store.remember(save=False).memories == found.memories[:1]
    assert column(store, f"SELECT ?past {{ <{found.event.incident}> sq:bringsBack ?past }}") == [
        found.memories[0].past.incident
    ]
    memory = column(store, "memories", "memory")[0]
    assert "worst since" in column(store, "memory-sources", "sentence", memory=memory)[0]
    assert not store.analyses()[0].is_stale
    write(path, [visit("later", "Ada Voss", "2016-02-01")])
    assert store.analyses()[0].is_stale
    with pytest.raises(sequela.RememberError, match="no Earthquake with a known day fits"):
        store.remember("Japan earthquake")


def test_one_event_reads_the_rest_of_its_category_only_for_the_reports_that_need_it(path, monkeypatch):
    read, happening = [], Archive.happening
    monkeypatch.setattr(Archive, "happening", lambda self, iri, *rest: read.append(iri) or happening(self, iri, *rest))
    found = sequela.Store(path).remember("2015 Santiago earthquake", save=False)
    assert found.memories and not any("wire/far/" in iri for iri in read)
    monkeypatch.setattr(Archive, "referred_to", lambda self, *days: set(self.incidents([TYPE.Earthquake])))
    whole = sequela.Store(path).remember("2015 Santiago earthquake", save=False)
    assert (found.memories, found.triggers, found.notices) == (whole.memories, whole.triggers, whole.notices)
    monkeypatch.undo()
    assert found.spread == sequela.Store(path).remember("2015 Santiago earthquake", top=0, save=False).spread
    assert len(found.series) == len(whole.series) > len(found.memories) + 2


def test_years(path, tmp_path):
    done = run("remember", "--report", "years", "--store", path, "--format", "json", "--plot", tmp_path / "years.svg")
    assert [(row["year"], row["documents"]) for row in json.loads(done.stdout)] == [(1985, 2), (1703, 1)]
    assert "1 undated document" in done.stderr and "1985" in (tmp_path / "years.svg").read_text()
    assert [each.year for each in sequela.recalled_years(path, place="Italy").years] == [1703]


def test_a_column_or_a_curator_ties_an_incident_to_an_article(path, tmp_path):
    days = np.arange("2015-08-01", "2015-10-01", dtype="datetime64[D]")
    lines = [f"{day},{900 * (at == 46)},{50 + 400 * (at == 46) + at % 3}\n" for at, day in enumerate(days)]
    (views := tmp_path / "views.csv").write_text("".join(["Date,New quake,Old quake\n", *lines]))
    (events := tmp_path / "events.csv").write_text(f"article,incident\nNew quake,{NEW}\nOld quake,{OLD}\n")
    store = sequela.Store(path)
    by_table = store.remember("New quake", views=views, events=events, save=False).memories
    assert [(each.category, each.past.date, each.place, each.is_revived) for each in by_table] == [
        ("Earthquake", "2010-02-27", 2, True)
    ]
    with pytest.raises(sequela.RememberError, match="tied to no article"):
        store.remember(NEW, views=views)
    (ties := tmp_path / "ties.nt").write_text(
        '<https://example.org/sequela/event/wire/new/3-13> <https://w3id.org/sequela/core#article> "New_quake" .\n'
    )
    store.import_rdf(ties)
    by_ties = store.remember(NEW, views=views, save=False).memories
    assert [(each.past.incident, each.score) for each in by_ties] == [(by_table[0].past.incident, by_table[0].score)]
