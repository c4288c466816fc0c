"""A full export makes the same store again, and nothing less is taken for one."""

import gzip
import hashlib
import json

import pytest
from click.testing import CliRunner
from deposited import BASE

import sequela
from sequela.commands.main import cli
from sequela.graph.deposit.marks import mark
from sequela.graph.folder import StoreFolder
from support import column


def test_a_restored_store_is_the_same_and_works_on(original, full_export, tmp_path):
    done = CliRunner().invoke(cli, ["import", str(full_export), "--store", str(tmp_path / "new"), "--format", "json"])
    old, new = sequela.Store(original), sequela.Store(tmp_path / "new")
    assert json.loads(done.stdout)["documents"] == old.status().documents == 10
    new.export(tmp_path / "again.nq")
    assert (tmp_path / "again.nq").read_bytes() == full_export.read_bytes()

    assert (new.status(), new.imports(), new.analyses()) == (old.status(), old.imports(), old.analyses())
    assert [each.is_stale for each in new.analyses()] == [True, False]
    for files in (StoreFolder.addition_files, StoreFolder.thesaurus_files):
        ((theirs,), (ours,)) = files(StoreFolder(original)), files(StoreFolder(tmp_path / "new"))
        assert (ours.name, ours.read_bytes()) == (theirs.name, theirs.read_bytes())
    with pytest.raises(sequela.StoreError, match="restored at version"):
        list(new.changes(1))

    # What was withheld from the second import was in no graph of the export, and still comes back.
    assert [(each.name, each.withheld) for each in new.imports()] == [("first", 1), ("second", 2)]
    new.remove_imports("first")
    staff = f"SELECT ?n {{ GRAPH <{BASE}graph/import/second> {{ ?s <http://example.org/staff> ?n }} }}"
    assert column(new, staff) == [12.5]
    assert new.status().incidents == old.status().incidents


@pytest.fixture(scope="module")
def small(full_export):
    """The lines of a sealed export with few quads, given the other lines that it is to carry."""
    opening, *lines = full_export.read_bytes().splitlines(keepends=True)
    quads = [line for line in lines if line.endswith(b"/wire/blast> .\n")]

    def sealed(*pieces, **changed):
        first = mark("opening", json.loads(opening.split(b" ", 2)[2]) | changed)
        digest = hashlib.sha256(b"".join(line.rstrip() for line in (first, *pieces))).hexdigest()
        return [first, *quads, *pieces, mark("seal", {"quads": len(quads), "sha256": digest})]

    return sealed


def piece(name, data="eA=="):
    return mark("piece", {"file": name, "data": data})


def without(lines, at):
    return lines[:at] + lines[at + 1 :]


FAULTS = {
    "cut at a line's end": (lambda small: small()[:-1], "stops short"),
    "cut within a line": (lambda small: [b"".join(small())[:2000]], "stops short"),
    "cut after the opening": (lambda small: small()[:1], "stops short"),
    "cut in gzip": (lambda small: [gzip.compress(b"".join(small()))[:-30]], "stops short"),
    "a quad lost": (lambda small: without(small(), 5), "was written with"),
    "a file lost": (lambda small: without(small(piece("additions/a.ttl")), len(small()) - 1), "been changed"),
    "two joined": (lambda small: small() + small(), "another export follows"),
    "no opening": (lambda small: small()[1:], "not a full export"),
    "a newer format": (lambda small: small(format=2), "format 2.*upgrade Sequela"),
    "a version past the limit": (lambda small: small(version=10**12), "version is not"),
    "a path upwards": (lambda small: small(piece("additions/../../../stray.ttl")), "not a file that a store has"),
    "the manifest": (lambda small: small(piece("store.json")), "not a file that a store has"),
    "a claim that is no triple": (
        lambda small: small(piece("imports.jsonl", "WyJ3YXRjaGVkIiwgIn0gOyBEUk9QIEFMTCJd")),
        "not a whole export",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_export_leaves_nothing(small, tmp_path, fault):
    lines, message = FAULTS[fault]
    (file := tmp_path / "export.nq").write_bytes(b"".join(lines(small)))
    with pytest.raises(sequela.SequelaError, match=message):
        sequela.Store(tmp_path / "deep" / "new").restore(file)
    with pytest.raises(sequela.SequelaError):
        sequela.Store(tmp_path / "other").import_rdf(file)
    assert list(tmp_path.iterdir()) == [file]


def test_line_ends_and_compression_do_not_matter(small, tmp_path):
    (file := tmp_path / "export").write_bytes(gzip.compress(b"".join(small()).replace(b"\n", b"\r\n")))
    assert sequela.Store(tmp_path / "new").restore(file).documents == 1


def test_nothing_is_restored_over_a_store_or_among_other_files(original, full_export, tmp_path):
    with pytest.raises(sequela.StoreError, match="there is a store"):
        sequela.Store(original).restore(full_export)
    (tmp_path / "database").mkdir()
    with pytest.raises(sequela.StoreError, match="not an empty folder"):
        sequela.Store(tmp_path).restore(full_export)
    with pytest.raises(sequela.SequelaError, match="omit --base"):
        sequela.Store(tmp_path / "new", base="https://other.example/").restore(full_export)
    assert [each.name for each in tmp_path.iterdir()] == ["database"]
