"""Which records are extracted again, and under what name."""

from contextlib import closing

import pytest

from sequela.extractors.readers.ledger import Ledger
from sequela.extractors.readers.sources import Record
from sequela.graph.folder import StoreFolder
from sequela.graph.planning import Planner
from sequela.graph.shared import extractor_node
from sequela.graph.writer import open_writer
from support import PROVENANCE, visit, write

STORED, EDITED, COPY = visit("a", "Ada"), visit("a", "Bo"), visit("a", "Ada", collection="copy")


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    path = tmp_path_factory.mktemp("planning")
    write(path, [STORED, visit("1", "Cy", collection="unnamed")])

    def plan(*stories, provenance=PROVENANCE):
        with open_writer(StoreFolder(path)) as writer, closing(Ledger()) as met:
            planner = Planner(writer, extractor_node(writer.names, provenance).iri, met)
            steps = [planner.plan(Record(story.document, story.fingerprint, "file", 1)) for story in stories]
        return [(outcome, document.collection) for outcome, document in steps]

    return plan


def test_a_record_is_unchanged_only_if_all_that_it_says_is(plan):
    assert plan(STORED) == [("unchanged", "wire")]
    assert plan(EDITED) == plan(visit("a", "Ada", date="1999")) == [("replaced", "wire")]


@pytest.mark.parametrize("part", PROVENANCE._fields)
def test_another_extractor_reads_it_again_under_its_stored_name(plan, part):
    other = PROVENANCE._replace(**{part: "other"})
    assert plan(STORED, provenance=other) == plan(COPY, provenance=other) == [("replaced", "wire")]


def test_the_same_record_is_not_stored_twice(plan):
    new = visit("b", "Bo")
    assert plan(COPY) == [("duplicates", "copy")]
    outcomes = [outcome for outcome, _ in plan(new, new, visit("b", "Bo", collection="copy"))]
    assert outcomes == ["added", "duplicates", "duplicates"]


def test_a_copy_is_kept_once_its_original_is_replaced(plan):
    assert plan(EDITED, COPY) == [("replaced", "wire"), ("added", "copy")]


def test_the_same_id_in_another_collection_is_another_document(plan):
    assert plan(visit("a", "Bo", collection="other")) == [("added", "other")]


def test_a_record_with_no_collection_replaces_nothing(plan):
    assert plan(visit("1", "Di", collection="unnamed")) == [("refused", "unnamed")]
