"""Archaeological records on their way in: tables, the field map, and the settings of `extract` and `ingest`."""

import csv
import io
import json
import shutil

import pytest

import sequela
from sequela.extractors.archaeology.sites import site_of
from sequela.extractors.archaeology.tagging import SHIPPED
from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.readers.field_map import read_field_map
from support import run

UNST = "The following were found in Unst by Mr A T Cluness: a steatite dish, two bone pins."
TABLE = 'Ref,Monument No,Place,Remarks\n7,S1,Aithsetter,"Excavated in 1868, and surveyed in 1930."\n'
COLUMNS = {"id": "Ref", "site_id": "monument no", "name": "Place", "text": "Remarks"}


def site(field_map=None, **fields):
    return site_of(sequela.Document("c", "r1", "text", None, None, fields), read_field_map(field_map))


def read(path, content, field_map=None):
    path.write_bytes(content.encode())
    return list(sequela.Reader(path).read(read_field_map(field_map)))


def test_a_record_is_its_own_site_unless_a_column_says_which():
    assert site() == sequela.Site("r1")
    found = site(**{"Site ID": 12.0, "NAME": "Dun  Ban", "Site type": "DUN (IRON AGE, EARLY); KILN", "License": "OGL"})
    assert found == sequela.Site("12", "Dun Ban", ("DUN (IRON AGE, EARLY)", "KILN"), rights="OGL", local=False)
    assert site({"type": ""}, type="note").types == ()


@pytest.mark.parametrize(
    "fields",
    [
        {"latitude": "55,9486", "longitude": -3.2008},
        {"easting": "325,110", "northing": "673490"},
        {"NGR": "NT 2511 7349"},
        {"wkt": "POINT (-3.2008 55.9486)"},
        {"geometry": "SRID=27700;POLYGON ((325100 673480, 325120 673480, 325120 673500, 325100 673480))"},
        {"lat": 0, "lon": 0, "easting": "n/a", "northing": "n/a", "grid_ref": "nt25117349"},
    ],
)
def test_every_form_of_position_gives_the_same_point(fields):
    found = site(**fields)
    assert (found.lat, found.lon) == pytest.approx((55.9486, -3.2008), abs=0.0003)


def test_the_grid_may_be_irish():
    found = site({"easting": "X", "northing": "Y", "grid": "irish"}, X=315900, Y=234670)
    assert (found.lat, found.lon) == pytest.approx((53.35, -6.26), abs=0.01)


def test_a_bad_value_is_refused_only_in_a_column_that_the_user_named():
    assert site(ngr="by the burn") == sequela.Site("r1", grid_reference="by the burn")
    with pytest.raises(RecordError, match="by the burn"):
        site({"grid_reference": "ngr"}, ngr="by the burn")


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n\r\n"),
        "Notes, 1930\n\nRef;Monument No;Place;Remarks\n;;;\n7;S1;Aithsetter;Excavated in 1868, and surveyed in 1930.",
    ],
)
def test_tables_are_read_however_they_were_saved(tmp_path, content):
    ((document, *_),) = read(tmp_path / "sites.csv", content, COLUMNS)
    assert (document.id, document.text) == ("7", "Excavated in 1868, and surveyed in 1930.")
    assert document.fields == {"ref": "7", "monument no": "S1", "place": "Aithsetter"}


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("id,remarks\n1,A cairn\n", None, "--field text=COLUMN"),
        ("id,text,id\n1,A cairn,2\n", None, "two columns"),
        ("id,text\n1,A cairn, much robbed\n", 2, "quote each cell"),
        ('id,text\n\n1,"A cairn\n', 3, "quotation mark"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(tmp_path, content, line, cause):
    (rejection,) = read(tmp_path / "sites.csv", content)
    assert rejection.line == line and cause in rejection.cause


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"field_map": {"sight": "x"}}, "not a field"),
        ({"field_map": {"grid": "french"}}, "not a grid"),
        ({"field_map": "missing.toml"}, "cannot be read"),
        ({"threshold": 50}, "0 to 1"),
        ({"model": "nowhere"}, "no model"),
        ({"domain": "news", "threshold": 0.5}, "--domain archaeology"),
    ],
)
def test_bad_settings_make_no_store(tmp_path, options, cause):
    with pytest.raises(sequela.SequelaError, match=cause):
        sequela.Store(tmp_path / "store").ingest({"text": UNST}, **{"domain": "archaeology"} | options)
    assert not (tmp_path / "store").exists()


def test_a_column_that_no_record_has_is_reported():
    with pytest.raises(sequela.InputError, match="'PRM'"):
        list(sequela.extract({"text": UNST, "PRN": 1}, domain="archaeology", field_map={"site_id": "PRM"}))


def test_a_list_of_finds_is_one_find():
    found = json.loads(sequela.to_json(sequela.extract_text(UNST, domain="archaeology")))
    (event,) = found["events"]
    fillers = [(each["slot"], each["text"]) for each in event["arguments"]]
    assert (event["kind"], event["status"]) == ("FIND", "happened")
    assert fillers == [
        ("place", "Unst"),
        ("agent", "Mr A T Cluness"),
        ("patient", "steatite dish"),
        ("patient", "bone pins"),
    ]
    assert event["arguments"][3]["quantity"]["value"] == 2


@pytest.mark.parametrize("reference", ["HU 3980 0955", "NJ12345678", "NT 251 735", "HY41SW", "O 1534 3421"])
def test_a_grid_reference_in_the_text_places_the_event(reference):
    text = f"A cist was found at {reference} in 1902, with an urn (BM 1902 1215)."
    found = sequela.extract_text(text, domain="archaeology")
    (address,) = [each for each in found.entities if each.label == "ADDRESS"]
    assert address.span.of(text) == reference and 53 < address.referent.lat < 61
    assert ("place", reference) in [(each.slot, each.span.of(text)) for each in found.events[0].arguments]
    assert found.events[0].time.value == "1902"


def test_a_record_is_unchanged_only_if_the_settings_are(tmp_path):
    store, record = sequela.Store(tmp_path / "store"), {"id": 1, "text": UNST, "Ref": "S1"}
    settings = {"domain": "archaeology"}

    def ingest(**changes):
        settings.update(changes)
        report = store.ingest(sequela.Reader([record], collection="notes"), **settings)
        return report.added, report.replaced, report.unchanged

    assert ingest() == (1, 0, 0)
    assert ingest(model=shutil.copytree(SHIPPED, tmp_path / "model")) == (0, 0, 1)
    assert ingest(threshold=0.25) == ingest(field_map={"site_id": "Ref"}) == (0, 1, 0)
    with (tmp_path / "model" / "labels.json").open("a") as labels:
        labels.write("\n")
    assert ingest() == (0, 1, 0)
    assert ingest() == (0, 0, 1)


def test_the_command_takes_the_field_map_from_a_file_and_from_options(tmp_path):
    (tmp_path / "sites.csv").write_text(TABLE)
    (tmp_path / "map.toml").write_text('id = "Ref"\ntext = "Remarks"\nsite_id = "Place"\n')
    options = ("--domain", "archaeology", "--field-map", "map.toml", "--field", "site_id=Monument No")
    rows = csv.DictReader(io.StringIO(run("extract", "sites.csv", *options, "--format", "csv", cwd=tmp_path).stdout))
    found = [(row["id"], row["site_id"], row["kind"], row["when"]) for row in rows]
    assert found == [("7", "S1", "EXCAVATION", "1868"), ("7", "S1", "SURVEY", "1930")]
    assert "EXCAVATION (excavate" in run("extract", "sites.csv", *options, cwd=tmp_path).stdout
