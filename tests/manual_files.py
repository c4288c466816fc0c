"""The files and the store that the manual's examples name, made up for the tests."""

import gzip
import json
import random
import re
import shutil
from datetime import date, timedelta

import sequela
from sample_files import PAGE, STORY, saved, warc, word, workbook
from sequela.extractors.archaeology.tagging import SHIPPED
from support import ROOT, write_lines

DESKS = {
    "floods": ["Heavy rain caused floods in {}.", "Floods destroyed houses and bridges in {}."],
    "markets": ["Banks raised interest rates in {}.", "Investors sold shares and bonds in {}."],
    "sport": ["The home team won the football cup in {}.", "The coach praised the players in {}."],
}
QUAKE = [
    "An earthquake struck Haiti and killed {} people.",
    "Cholera infected {} people after the earthquake in Haiti.",
]
SUBJECTS = ["Machine translation", "Word alignment", "Dependency parsing", "Speech recognition", "Sentiment analysis"]
MATERIALS = """
    accents adverbs alphabets ballads blogs captions clauses contracts dialects dialogues diaries dictionaries emails
    essays fables forums gestures glossaries grammars headlines hymns idioms interviews jokes journals lectures legends
    letters lyrics manuals menus metaphors minutes novels nouns patents poems prefixes pronouns proverbs puzzles recipes
    reviews rhymes riddles scripts sermons slogans songs sonnets stories subtitles suffixes syllables treaties vowels
"""
QUAKES = {"1964_Alaska_earthquake": "1964-03-27", "1989_Loma_Prieta_earthquake": "1989-10-17"}
NEW_EVENTS = {"2018_Anchorage_earthquake": "2018-11-30", "Malaysia_Airlines_Flight_17": "2014-07-17"}
NAMED = {
    7: ("2010-03-12", "The blast killed at least 5 Afghan troops near Kabul"),
    "envoy-1": ("2009-06-10", "Orin Tahl visited Rome."),
    "envoy-2": ("2009-09-23", "Oren Taal criticised the council."),
    "envoy-3": ("2009-09-27", "Orin Tal visited Caracas."),
    "story-17": ("2011-02-01", "The police arrested Margaret Sinclair, who had opened a bakery in Leith."),
    "story-40": ("2011-05-01", "The judges praised Margaret Sinclair."),
    "napa-1": ("2014-08-24", "An earthquake struck Napa on Sunday, the worst since the 1989 earthquake in California."),
    "shelling": ("2012-04-02", "Rebels destroyed a warehouse. France condemned the attack, which killed 120 soldiers."),
}


def news():
    """Three steady desks over five years, and a burst of reports from Haiti."""
    chance = random.Random(1)
    for day in range(0, 1800, 10):
        desk = chance.choice(sorted(DESKS))
        yield day, desk, chance.choice(DESKS[desk]).format(chance.choice(["Peru", "Kenya", "Nepal", "Spain"]))
    for day in range(900, 940):
        yield day, "haiti", QUAKE[day % 2].format(day)


def stream():
    for number, (day, desk, text) in enumerate(sorted(news()), 10):
        yield {"id": number, "date": str(date(2017, 1, 1) + timedelta(day)), "desk": desk, "text": text}


def papers():
    chance = random.Random(1)
    for number in range(360):
        year = 2000 + number // 30
        first, second = SUBJECTS[:2] if chance.random() < (2014 - year) / 20 else chance.sample(SUBJECTS[2:], 2)
        title = f"{first} {chance.choice(['with', 'for', 'and', 'without'])} {second.lower()}"
        text = f"We study {' and '.join(chance.sample(MATERIALS.split(), 4))}."
        yield {"id": number, "date": str(year), "title": title, "text": text}


def views():
    """Each new event's article begins at its peak, and the older ones rise with it."""
    chance = random.Random(1)
    yield "article,date,views"
    onsets = {article: date.fromisoformat(day) for article, day in (QUAKES | NEW_EVENTS).items()}
    onsets["Malaysia_Airlines_Flight_370"] = date(2014, 3, 8)
    for day in (date(2014, 1, 1) + timedelta(days) for days in range(1850)):
        for article, onset in onsets.items():
            rise = sum(9000 * 0.6 ** (day - each).days for each in onsets.values() if onset <= each <= day)
            if day >= onset:
                yield f"{article},{day},{chance.randint(90, 110) + round(rise)}"


def shown(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)[1]


def write_files(folder):
    shutil.copytree(ROOT / "examples", folder / "examples")
    shutil.copytree(SHIPPED, folder / "my-model")  # in place of one that PyTorch has trained
    write_lines(folder / "news.jsonl", stream())
    write_lines(folder / "today.jsonl", stream())
    write_lines(folder / "papers" / "titles.jsonl", papers())
    write_lines(folder / "notes.jsonl", [{"id": "n1", "text": "A quern was found in 1902."}])
    write_lines(folder / "kept-aside.jsonl", [json.loads(shown("training.md", "json"))])
    events = [f"{article},{day}" for article, day in (QUAKES | NEW_EVENTS).items() if "earthquake" in article]
    files = {
        "wire.jsonl.gz": json.dumps({"id": 1, "text": STORY[0]}),
        "clippings/flood.docx": word("Flood hits valley", STORY),
        "crawl.warc.gz": warc(("https://courier.example/flood", "200 OK", "text/html", PAGE.encode())),
        "export.xlsx": workbook(May=[["Ref", "Story text"], ["a1", STORY[1]]]),
        "views.csv.gz": "\n".join(views()),
        "earthquakes.csv": "\n".join(["article,date", *events]),
        "offices.ttl": shown("own-data.md", "turtle"),
        "staff.nt.gz": '<http://example.com/ann> <http://example.com/drives> "van 1" .\n',
        "vehicles.jsonld": json.dumps({"@id": "http://example.com/van", "http://example.com/seats": 3}),
        "monument-types.rdf.gz": thesaurus("monuments", "broch"),
        "object-types.rdf.gz": thesaurus("objects", "quern"),
        "parishes.csv": "label,lat,lon\nSkelvoe,60.7,-0.9\n",
    }
    for name, content in files.items():
        is_text_to_pack = name.endswith(".gz") and isinstance(content, str)
        saved(folder / name, gzip.compress(content.encode()) if is_text_to_pack else content)


def thesaurus(scheme, term):
    return f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns:skos="http://www.w3.org/2004/02/skos/core#">
      <skos:Concept rdf:about="http://example.com/{scheme}/{term}"><skos:prefLabel>{term}</skos:prefLabel></skos:Concept>
    </rdf:RDF>"""


def write_store(path):
    store = sequela.Store(path)
    named = [{"id": id, "date": day, "text": text} for id, (day, text) in NAMED.items()]
    store.ingest(sequela.Reader([*named, *stream()], collection="wire"))
    store.ingest(sequela.Reader(ROOT / "examples" / "history.jsonl", collection="history"))
    notes = [ROOT / "examples" / "site-notes.csv"]
    store.ingest(sequela.Reader(notes, collection="notes"), domain="archaeology")
    find = {"id": "find-1", "text": "A palstaff was found by a farmer in 1902."}
    store.ingest(sequela.Reader([find], collection="finds"), domain="archaeology")
