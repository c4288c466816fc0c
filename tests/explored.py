"""A store with something for every page of the explorer, and hostile text wherever a document can put text."""

import random
from datetime import date, timedelta
from html.parser import HTMLParser
from pathlib import Path

from linked_stories import AFGHANISTAN, CHILE, KABUL, QUAKE, SANTIAGO, TSUNAMI

from sequela.extractors.records import Referent, Time
from sequela.server.settings import Settings
from sequela.server.view import View
from support import KILLING, NEWS, Story, write

HOSTILE = "<img src=x onerror=alert(1)>\"'&{{7*7}}</textarea></svg>"
VILLAIN = f"Ivo {HOSTILE}"


class Lead(Story):
    @property
    def extraction(self):
        return super().extraction._replace(main_event=self.events[0].trigger)


def quake(id, day, tail="", **fields):
    s = Lead(id, day, f"An earthquake struck Santiago and set off a tsunami{tail}.", **fields)
    s.event("earthquake", "earthquake", of=QUAKE, nominal=True, places=(SANTIAGO,))
    return s.event("tsunami", "tsunami", of=TSUNAMI, nominal=True, places=(CHILE,)).link("earthquake", "tsunami")


def shooting(id, day, tail=".", **fields):
    s = Story(id, day, f"Gunmen killed Ada Voss in Kabul{tail}", names={"Ada Voss": "PERSON"}, **fields)
    fillers = s.filler("actor", "Gunmen", role="Agent"), s.filler("object", "Ada Voss", role="Patient")
    return s.event("killed", "kill", *fillers, of=KILLING, places=(KABUL,))


def _stories():
    yield from NEWS
    yield quake("quake", "2015-09-16", ", the worst since the 1985 Algarrobo tremor", outlet="Daily Wire").event(
        "tremor", "earthquake", of=QUAKE, nominal=True, places=(CHILE,), time=Time("1985", 19850101, 19851231)
    )
    yield quake("quake-again", "2015-09-17", sources=["The Post", "Daily Wire"])
    yield shooting("shooting", "2013-05-02", url="https://www.post.example/2013/5")
    names = {VILLAIN: ("PERSON", Referent("Person", VILLAIN))}
    fields = {"outlet": HOSTILE, "url": "javascript:alert(1)", HOSTILE: HOSTILE}
    s = Story(HOSTILE, "2014-01-05", f"{VILLAIN} lit a fire that \u202eshut the port.", names=names, **fields)
    s.event("lit", "light", s.filler("actor", VILLAIN, role="Agent"), places=(AFGHANISTAN,))
    yield s.event("shut", "shut", s.filler("object", "the port")).link("lit", "shut")

    # A strike that flares in March, and a harvest that gives way to it.
    chance = random.Random(1)
    days = [*range(0, 180, 4), *[70 + at // 4 for at in range(24)]]
    for number, offset in enumerate(days):
        is_strike = number >= 45 or chance.random() < 0.15
        text = f"Dockers strike at the harbour. {HOSTILE}" if is_strike else "Farmers gather the barley harvest."
        s = Story(f"day-{number}", str(date(2016, 1, 1) + timedelta(offset)), text, collection="gazette")
        yield s.event("strike", "strike") if is_strike else s.event("gather", "gather")


STORIES = list(_stories())


def write_analysed(path):
    store = write(path, STORIES)
    store.remember("2015 Chile earthquake")
    own = ["dockers", "harbour", "barley", "farmers"]
    store.ideas(also=own, period="month", since="2016", min_period_documents=0, min_support=1)
    store.bursts(keywords=["dockers"], since="2016")
    return path


def view_of(path):
    return View(Settings(store=Path(path)))


class Page(HTMLParser):
    """What a browser would make of some HTML: its elements, its links and its text."""

    def __init__(self, html):
        super().__init__()
        self.elements, self._pieces = [], []
        self.feed(html)
        self.text = " ".join("".join(self._pieces).split())
        self.links = [attributes["href"] for tag, attributes in self.elements if tag == "a"]

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self._pieces.append(data)
