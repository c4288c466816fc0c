"""Made-up streams of news for topic tracking, steady or with a burst, and the ways in which collections spoil them."""

from datetime import UTC, datetime, timedelta, timezone

import numpy as np

START = datetime(2020, 1, 1, tzinfo=UTC)
WORDS = {
    "flood": "flood river rain levee rescue boat village evacuation dam torrent mud shelter",
    "market": "market share profit bank bond trader index dividend merger loan rally broker",
    "match": "match goal striker coach league stadium referee penalty season keeper derby trophy",
    "vote": "vote ballot candidate party campaign poll rival debate turnout mayor coalition runoff",
}
COMMON = "report official local week city national people plan group state"


def headline(random, topic):
    return " ".join([*random.choice(WORDS[topic].split(), 4, replace=False), *random.choice(COMMON.split(), 2)])


def arrivals(random, rate, first, end):
    """In days from the start."""
    return random.uniform(first, end, random.poisson(rate * (end - first))).tolist()


def steady(random, rates, days=120):
    """Pairs of a time and a topic."""
    return [(day, topic) for topic, rate in rates.items() for day in arrivals(random, rate, 0, days)]


def records(random, pairs, *, timed=False):
    def date(day):
        time = (START + timedelta(days=day)).replace(microsecond=0)
        return time.isoformat() if timed else time.date().isoformat()

    return [
        {"id": f"n{number}", "date": date(day), "title": headline(random, topic), "desk": topic}
        for number, (day, topic) in enumerate(sorted(pairs))
    ]


def with_burst(seed=0, *, timed=False, rates=None):
    """Floods run at twelve times their rate from 2020-02-20 to 2020-02-26."""
    random = np.random.default_rng(seed)
    rates = rates or {"flood": 1, "market": 3, "match": 2}
    burst = [(day, "flood") for day in arrivals(random, 11 * rates["flood"], 50, 57)]
    return records(random, steady(random, rates) + burst, timed=timed)


def in_other_zones(random, documents):
    zones = [timezone(timedelta(minutes=minutes)) for minutes in (-480, 0, 330, 780)]
    return [
        each | {"date": datetime.fromisoformat(each["date"]).astimezone(zones[random.integers(4)]).isoformat()}
        for each in documents
    ]


def spoiled(seed, rates):
    """Streams in which no topic bursts, by what is wrong with them."""
    random = np.random.default_rng(seed)
    pairs = steady(random, rates)
    timed = records(random, pairs, timed=True)
    office = [
        (day, topic) for day, topic in steady(random, {t: 4 * r for t, r in rates.items()}) if 0.35 < day % 1 < 0.7
    ]
    yield "dates only", records(random, pairs)
    yield "clock times", timed
    yield "mixed zones, unsorted", list(random.permutation(in_other_zones(random, timed)))
    for name, share in (("a few", 0.05), ("many", 0.4)):
        yield f"{name} without a time", [e | {"date": e["date"][:10]} if random.random() < share else e for e in timed]
    yield "a batch with one time", records(random, pairs + [(60.5, topic) for _, topic in pairs[::3]], timed=True)
    yield "a batch of one topic", records(random, pairs + 100 * [(60.5, "flood")], timed=True)
    yield "a backlog", records(random, [(80.0 if 60 < day < 80 else day, topic) for day, topic in pairs], timed=True)
    yield "weekly batches", records(random, [(day // 7 * 7 + 0.25, topic) for day, topic in pairs], timed=True)
    yield "office hours", records(random, [(day, topic) for day, topic in office if day % 7 < 5], timed=True)
    yield "quiet weekends", records(random, [(day, topic) for day, topic in office if day % 7 < 5 or day % 1 < 0.4])
    for name, is_timed in (("dates", False), ("times", True)):
        holed = [(day + 300 * (day // 20), topic) for day, topic in pairs]
        yield f"long holes in {name}", records(random, holed, timed=is_timed)
    yield "misdated strays", records(random, [*pairs, (-18262, "flood"), (-4000, "flood"), (9000, "flood")])
    if len(rates) > 1:  # with one topic, these two are bursts
        yield "a batch with one date", records(random, pairs + [(60.5, topic) for _, topic in pairs[::3]])
        more = steady(random, {topic: 3 * rate for topic, rate in rates.items()})
        yield "a new source", records(random, pairs + [(day, topic) for day, topic in more if day > 90])


def drifting(seed=0, documents=1200):
    """Two topics whose words are wholly replaced, little by little. Only the first 40 documents have a label."""
    random, found = np.random.default_rng(seed), []
    for number in range(documents):
        topic, centre = "ab"[random.integers(2)], 40 * number // documents
        words = [
            f"{'xy'[(topic == 'a') != (random.random() < 0.05)]}{centre + at}" for at in random.integers(10, size=6)
        ]
        date = (START + timedelta(days=number // 6)).date().isoformat()
        found.append({"id": number, "date": date, "text": " ".join(words), "truth": topic})
    return [each | {"desk": each["truth"]} for each in found[:40]] + found[40:]
