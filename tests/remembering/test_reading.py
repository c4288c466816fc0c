"""Every format of views gives the same series, and tables of events give their places and impact."""

import bz2
import gzip
import json

import numpy as np
import pytest

import sequela
from sequela.extractors.readers.attention.cells import iso_day
from sequela.extractors.readers.attention.events import read_events
from sequela.extractors.readers.attention.views import read_views
from sequela.ontology.world import gazetteer

EXPECTED = {"Côte_fire,_1990": ("2020-03-01", [1200, 0, 7])}
ITEMS = [
    {"article": "Côte_fire,_1990", "granularity": "daily", "timestamp": stamp, "views": views}
    for stamp, views in (("2020030100", 1200), ("2020030300", 7))
]


def read(folder, files, **options):
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    views = read_views([folder], **options)
    return {title: (iso_day(series.first), series.counts.tolist()) for title, series in views.items()}


@pytest.mark.parametrize(
    "text",
    [
        'article,date,views\n"Côte_fire,_1990",2020-03-03,7\n"Côte fire, 1990",20200302,0\n'
        '"côte_fire,_1990",2020030100,1200',
        "\ufeffViews;Page;Day\r\n1.200;Côte fire, 1990;1 March 2020\r\n;;\r\n0;Côte fire, 1990;2020-03-02\r\n"
        "7.0;https://fr.wikipedia.org/wiki/C%C3%B4te_fire,_1990;2020-03-03 00:00:00\r\n",
        'Date,"Côte fire, 1990",Unseen\n2020-03-01,"1,200",\n2020-03-02,0,\n2020-03-03,7,\n',
        'Title,2020-03-01,2020-03-02,2020-03-03\n"Côte fire, 1990",1200,0,7\n',
        json.dumps({"items": ITEMS}, indent=2),
        json.dumps({"items": ITEMS}) + '\n{"title": "Not found.", "detail": "no data"}\n',
        json.dumps(ITEMS),
    ],
    ids=["long", "long, retyped", "pageviews", "massviews", "reply", "replies", "items"],
)
def test_each_format_gives_the_same(tmp_path, text):
    assert read(tmp_path, {"views.gz": gzip.compress(text.encode())}) == EXPECTED


def test_dumps_add_up_devices_and_hours_and_pass_over_the_rest(tmp_path):
    title = "Côte_fire,_1990"
    daily = (
        f"de.wikipedia {title} 4 desktop 9 A9\nen.wikipedia Broken\n desktop 1 A1\nen.wikipedia Other 1 desktop 2 A2\n"
    )
    found = f"en.wikipedia {title} null desktop 1000 A1000\nen.wikipedia {title} mobile-web 200 B200\n"
    files = {"pageviews-20200301-user.bz2": bz2.compress((daily + found).encode() + b"\xff\n")}
    files["pageviews-20200302-user"] = daily
    for hour in range(24):
        line = f"{'en.m' if hour else 'en'} {title if hour < 7 else 'Other'} 1 0\n"
        files[f"pageviews-20200303-{hour:02}0000.gz"] = gzip.compress(line.encode())
    assert read(tmp_path, files, wanted=[title]) == EXPECTED
    (tmp_path / "pageviews-20200303-230000.gz").unlink()
    with pytest.raises(sequela.ViewsError, match="23 hourly dumps"):
        read(tmp_path, {})


def test_a_day_that_a_table_lacks_is_missing_not_zero(tmp_path):
    counts = read(tmp_path, {"a.csv": "article,date,views\nA,2020-03-01,5\nA,2020-03-03,5\nA,2020-03-01,5"})["A"][1]
    assert np.array_equal(counts, [5, np.nan, 5], equal_nan=True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("article,date,views\nA,2020-03-01,5\nA,2020-03-01,6", "two different counts for 2020-03-01"),
        ("article,date,views\nA,2020-03-01,-5", "views:2: '-5' cannot be a count"),
        ("article,date,views\nA,2020-03-01,many", "'many' is not a number"),
        ("article,date,views\nA,03/04/2020,5", "--date-order"),
        ("article,date,views\nA,0202-03-01,5\nA,2020-03-01,5", "stray date"),
        ("article,date,hits\nA,2020-03-01,5", "no column holds the views"),
        ("Date,A\n2020-03,5", "give daily figures"),
        ("article,date,views\n", "there are no views"),
        ('{"items": [{"article": "A", "granularity": "monthly"}]}', "daily ones"),
        ('{"items": [{"article"', "cut short"),
        ("[1]", "no reply"),
        ("en.wikipedia A 1 desktop 2 A2", "name tells its day"),
    ],
)
def test_bad_views_name_the_cause(tmp_path, text, cause):
    with pytest.raises(sequela.SequelaError, match=cause):
        read(tmp_path, {"views": text})


def test_events_have_dates_places_and_impact(tmp_path):
    (table := tmp_path / "events.csv").write_text(
        "Title;Type;Year;Month;Day;Country;Location;Lat;Lon;Total Deaths;Magnitude;Homes\n"
        "Peach flood;Flood;1994;7;4;USA;GEORGIA: MACON;32,8;-83,6;1.200;;40\n"
        "Old flood;flood|Storm;-479;;;;Tbilisi, Georgia;;;n/a;6,5;\n"
    )
    new, old = read_events(table, impact=["homes"])
    assert (new.date, new.point, new.impact) == ("1994-07-04", (32.8, -83.6), {"total_deaths": 1200, "homes": 40})
    assert (old.date, old.categories, old.impact) == ("-0479", ("Flood", "Storm"), {"magnitude": 6.5})
    assert [gazetteer.place(iri).kind for iri in new.places] == ["country", "region", "city"]
    assert gazetteer.country(old.places[0]).code == "GE"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("article,date\nA,2020-01-01\nA,2021-01-01", ":3: A has an earlier row"),
        ("article,lat,lon\nA,120,10", "no point on the globe"),
        ("article;cost\nA;1,250", "thousands or decimals"),
        ("date\n2020", "no column holds the article"),
    ],
)
def test_bad_events_name_the_cause(tmp_path, text, cause):
    (table := tmp_path / "events.csv").write_text(text)
    with pytest.raises(sequela.SequelaError, match=cause):
        read_events(table)
