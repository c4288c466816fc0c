import pytest
from exportable import BASE, STORIES, dangling, quads
from pyoxigraph import NamedNode

from sequela.ontology.vocabulary import DCTERMS, SQ
from support import write


def values(found, predicate):
    return {quad.object.value for quad in found if quad.predicate.value == predicate}


def ids(archive, **options):
    found = quads(archive, **options)
    assert not dangling(found)
    return values(found, DCTERMS.identifier)


def test_a_filtered_export_is_that_of_a_store_with_only_those_documents(tmp_path, archive):
    """So the incident has its second report's name, and Peru, "early" and the other records have left no trace."""
    sources = ["late", "finds"]
    found = quads(archive, sources=sources)
    alone = quads(write(tmp_path, [each for each in STORIES if each.document.collection in sources]))
    assert found == {quad for quad in alone if not quad.graph_name.value.endswith("graph/tallies")}
    assert f"{BASE}incident/early/first/7-15" in values(quads(archive), SQ.incident)
    assert values(found, SQ.support) == {"1"}


@pytest.mark.parametrize(
    "options, wanted",
    [
        ({"sources": "daily lamp"}, {"first"}),
        ({"sources": "beacon.example"}, {"second"}),
        ({"since": "2013-06-02", "domain": "news"}, {"second", "ides/北京"}),
        ({"since": 1880, "until": 1900}, {"dig"}),
        ({"since": 1999, "until": 1999}, set()),  # the date of a record is not that of its events
    ],
)
def test_documents_are_chosen(archive, options, wanted):
    assert ids(archive, **options) == wanted


def test_a_record_keeps_only_the_events_of_the_period_and_its_site_only_that_record(archive):
    found = quads(archive, since=1880, until=1900)
    assert values(found, SQ.action) == {"excavate"}
    assert not any(
        word in str(quad)
        for quad in found
        if quad.predicate.value != SQ.text
        for word in ("/visit", "mention/notes/dig/17")
    )
    assert NamedNode(f"{BASE}site/notes/12") in {quad.subject for quad in found}


def test_an_unsure_report_takes_its_links_and_mentions_with_it(archive):
    whole, sure = (quads(archive, domain="news", min_confidence=least) for least in (0.3, 0.5))
    assert not dangling(sure) and sure < whole
    assert values(whole - sure, SQ.action) == {"say"}
    assert {quad.subject.value.removeprefix(BASE).split("/")[0] for quad in whole - sure} == {
        "event",
        "link",
        "mention",
        "incident",
    }
    assert len(values(whole - sure, SQ.causes)) == 1


def test_an_unsure_link_takes_its_direct_edge_and_its_class_edge_with_it(archive):
    whole, sure = (quads(archive, sources="late", min_confidence=least) for least in (0.8, 0.85))
    assert values(whole, SQ.causes) and values(whole, SQ.leadsTo) and len(values(sure, SQ.action)) == 2
    assert not any(values(sure, each) for each in (SQ.causes, SQ.linkKind, SQ.leadsTo))


def test_imported_facts_go_with_their_entity_and_name_no_other_document(archive):
    facts = [str(quad) for quad in quads(archive, since=2011, until=2011) if "import" in quad.graph_name.value]
    assert len(facts) == 2 and not any("blast" in each for each in facts)
