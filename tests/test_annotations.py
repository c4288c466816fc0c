"""Users' annotations: reading them, refusing bad ones, and `sequela evaluate`. Training is in tests/training."""

import json
from importlib.util import find_spec

import pytest

import sequela
from sequela.extractors.archaeology.annotations.reading import read_annotations
from sequela.extractors.archaeology.annotations.scoring import Item, Tally
from sequela.extractors.archaeology.tagging import SHIPPED, read_labels
from sequela.extractors.records import Span
from support import run

TEXT = "A quern and a comb were found in Fife by Mr Orr. No coins were found."
BRAT = """\
E1\tFIND:T5 patient:T1 patient2:T2
T1\tARTEFACT 2 7\tquern
T2\tARTEFACT 14 18\tcomb
T3\tPLACE 33 37\tFife
T4\tPERSNAME 41 47\tMr Orr
T5\tFIND 24 29\tfound
T6\tARTEFACT 52 57\tcoins
T7\tFIND 63 68\tfound
R1\tplace Arg1:E1 Arg2:T3
R2\tagent Arg1:T4 Arg2:T5
E2\tFIND:T7 patient:T6
A1\tNegation E2
#1\tAnnotatorNotes T1\tcheck this
"""


def at(words, after=0):
    start = TEXT.index(words, after)
    return {"start": start, "end": start + len(words)}


def record():
    labels = {"quern": "ARTEFACT", "comb": "ARTEFACT", "Fife": "PLACE", "Mr Orr": "PERSNAME", "coins": "ARTEFACT"}
    find = {"patient": [at("quern"), at("comb")], "place": [at("Fife")], "agent": [at("Mr Orr")], "date": []}
    no_find = {"status": "denied", "arguments": [at("coins") | {"slot": "patient"}, {"slot": "site"}]}
    return {
        "id": "note",
        "text": TEXT,
        "entities": [at(words) | {"label": label} for words, label in (labels | {"found": "EVENT"}).items()],
        "events": [
            {"kind": "FIND", "trigger": at("found")} | find,
            {"kind": "FIND", "trigger": at("found", 40)} | no_find,
        ],
    }


def json_lines(folder, *rows):
    (folder / "notes.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder / "notes.jsonl"


def brat(folder, lines=BRAT):
    (folder / "brat").mkdir(exist_ok=True)
    (folder / "brat/note.txt").write_text(TEXT)
    (folder / "brat/note.ann").write_bytes(lines.encode())
    return folder / "brat"


def read(path, labels=None):
    return read_annotations([path], read_labels(SHIPPED), labels)


def test_both_formats_give_the_same_passage(tmp_path):
    (passage,) = read(json_lines(tmp_path, record())).passages
    assert read(brat(tmp_path)).passages == [passage]
    assert read(brat(tmp_path, "\ufeff" + BRAT.replace("\n", "\r\n\r\n"))).passages == [passage]
    entities, (find, no_find) = passage.marked
    assert [(link.slot, entities[link.mark].span.of(TEXT)) for link in find.links] == [
        ("patient", "quern"),
        ("patient", "comb"),
        ("place", "Fife"),
        ("agent", "Mr Orr"),
    ]
    assert (len(entities), find.status, no_find.status) == (5, "happened", "denied")


@pytest.mark.parametrize(
    ("part", "change", "message"),
    [
        ("entities", {"end": 99}, "offsets 2-99 are off the text"),
        ("entities", {"start": "2"}, "not whole numbers"),
        ("entities", {"text": "comb"}, "give 'quern', not 'comb'"),
        ("entities", {"label": "ARTIFACT"}, "'ARTIFACT' is unknown; use one of ADDRESS, ARTEFACT"),
        ("events", {"kind": "SALE"}, "'SALE' is unknown"),
        ("events", {"status": "maybe"}, "'maybe' is unknown"),
        ("events", {"buyer": [at("Mr Orr")]}, "slot 'buyer' is unknown"),
        ("events", {"place": [at("were")]}, "not among the entities"),
        ("events", {"place": "Fife"}, "not a list of objects"),
        ("events", {"trigger": None}, "no .trigger."),
    ],
)
def test_a_bad_line_is_refused_with_its_number(tmp_path, part, change, message):
    bad = record()
    bad[part][0] |= change
    with pytest.raises(sequela.AnnotationError, match=f"notes.jsonl, line 2: .*{message}"):
        read(json_lines(tmp_path, record(), bad))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("T8\tPLACE 60 80\tFife", "off the text"),
        ("T8\tPLACE 32 36\tFife", "give ' Fif', not 'Fife'"),
        ("T8\tCOUNTY 33 37\tFife", "'COUNTY' is unknown"),
        ("T1\tPLACE 33 37\tFife", "used twice"),
        ("T8\tPLACE 33\tFife", "cannot be read"),
        ("E3\tFIND:T5 patient:T9", "no entity or event T9"),
        ("R3\towner Arg1:E1 Arg2:T4", "'owner' is unknown"),
        ("A2\tStatus E1 Dubious", "'Dubious' is unknown"),
    ],
)
def test_a_bad_line_of_brat_is_refused_with_its_number(tmp_path, line, message):
    with pytest.raises(sequela.AnnotationError, match=f"note.ann, line 14: .*{message}"):
        read(brat(tmp_path, BRAT + line))


def test_own_labels_are_declared_by_name_or_in_a_configuration(tmp_path):
    folder = brat(tmp_path, BRAT.replace("ARTEFACT", "Thing").replace("agent", "Finder"))
    named = read(folder, "Thing, Finder").passages
    configuration = (
        "[entities]\n!Any\n\tThing\nPLACE\nPERSNAME\n[relations]\nFinder Arg1:FIND, Arg2:PERSNAME\n[events]\n"
    )
    (folder / "annotation.conf").write_text(configuration + "FIND patient*:Thing, place?:PLACE\n[attributes]\n")
    assert read(folder).passages == named
    assert named[0].marked.entities[0].label == "Thing"
    with pytest.raises(sequela.AnnotationError, match=r"line 2: .*'ARTEFACT' is unknown.*annotation\.conf"):
        read(brat(tmp_path))


def test_what_cannot_be_learned_is_counted(tmp_path):
    folder = brat(tmp_path, BRAT + "R3\tNear Arg1:T1 Arg2:T2\nR4\tBefore Arg1:E1 Arg2:E2\nA2\tBroken T1\n")
    (folder / "to-do.ann").touch()
    assert sorted(read(folder).left_out.values()) == [1, 1, 1, 1]


def test_matching_is_one_to_one():
    wanted = [Item("PLACE", Span(60, 70)), Item("ORG", Span(0, 10))]
    found = [Item("PLACE", Span(65, 70)), Item("PLACE", Span(60, 69)), Item("ORG", Span(0, 4))]
    near, exact = Tally(), Tally(exact=True)
    for tally in (near, exact):
        tally.add("entities", wanted, found)
    assert [each[1:] for each in near.scores()] == [("ORG", 1, 1, 0), ("PLACE", 1, 2, 1), ("all", 2, 3, 1)]
    assert (near.scores()[-1].f1, exact.scores()[-1].right) == (0.4, 0)


def test_relations_are_scored_apart_from_the_entities(tmp_path):
    """The tagger would never call a quern a site, but can still link it when told that it is one."""
    row = record()
    row["entities"][0]["label"] = "SITETYPE"
    row["events"][0]["kind"] = "CREATION"
    evaluation = sequela.evaluate(json_lines(tmp_path, row))
    assert evaluation.score("entities", "SITETYPE")[2:] == (1, 0, 0)
    assert evaluation.score("relations")[2:] == (4, 4, 4)
    assert evaluation.score("pipeline")[2:] == (4, 4, 0)


def test_the_command_evaluates_by_class(tmp_path):
    rows = json.loads(run("evaluate", "--format", "json", brat(tmp_path)).stdout)
    totals = {row["stage"]: (row["annotated"], row["f1"]) for row in rows if row["label"] == "all"}
    assert totals == {"entities": (5, 1), "events": (1, 1), "relations": (4, 1), "pipeline": (4, 1)}
    assert {"ARTEFACT", "FIND", "patient"} < {row["label"] for row in rows}


def test_training_checks_everything_before_it_writes(tmp_path):
    with pytest.raises(sequela.AnnotationError, match="line 14"):
        sequela.train(brat(tmp_path, BRAT + "T8\tPLACE 0 900\tFife"), tmp_path / "model")
    with pytest.raises(sequela.AnnotationError, match="no entities or events"):
        sequela.train(json_lines(tmp_path, {"text": TEXT, "entities": []}), tmp_path / "model")
    with pytest.raises(sequela.TrainingError, match="already holds a model"):
        sequela.train(brat(tmp_path), SHIPPED)
    if find_spec("torch") is None:
        with pytest.raises(sequela.TrainingError, match=r"pip install 'sequela\[train\]'"):
            sequela.train(brat(tmp_path), tmp_path / "model")
    assert not (tmp_path / "model").exists()
