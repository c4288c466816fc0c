"""From documents to relations, with a notice for whatever is left out on the way."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csc_array

from sequela.graph.corpus import Text
from sequela.graph.ideas.gathering import Gathering
from sequela.graph.ideas.periods import AMPLE, Periods, divide
from sequela.graph.ideas.records import Found, IdeasError, Settings
from sequela.graph.ideas.result import Ideas
from sequela.graph.ideas.scores import score
from sequela.graph.names import Names
from sequela.graph.snapshots import Snapshot

MOST_IDEAS = 5000
"""Memory grows with the square of their number, to about 2 GB here."""

_UNEVEN_LENGTH = 3
_NAMES_SHOWN = 10


def analyse(
    texts: Sequence[Text], settings: Settings, names: Names, background: Sequence[str] | None, snapshot: Snapshot | None
) -> Ideas:
    """`snapshot` is the store that the texts are from, if they are."""
    if not texts:
        raise IdeasError("there are no documents; give files or a store that has some, and check --since and --until")
    dated = [text for text in texts if text.date]
    worded = [text for text in dated if text.text]
    if not worded:
        raise IdeasError(
            "no dated document has a title; leave --titles out"
            if dated
            else f'none of the {len(texts):,} documents has a date; give each a "date"'
        )
    periods = divide([text.date or "" for text in worded], settings.period, settings.min_period_documents)
    used = [text for text, number in zip(worded, periods.numbers.tolist(), strict=True) if number >= 0]
    periods = periods._replace(numbers=periods.numbers[periods.numbers >= 0])

    gathering = Gathering(used, settings, background, snapshot)
    _check_count(gathering, len(used))
    scores = score(_presence(gathering.found, len(used)), periods.numbers)
    flat = [found.idea.label for found, varies in zip(gathering.found, scores.varies, strict=True) if not varies]
    omissions = {
        "Documents left out for having no date": len(texts) - len(dated),
        "Documents left out for having no title": len(dated) - len(worded),
        f"Documents left out for not being dated to a {periods.unit}": periods.vague,
        f"Periods left out for having under {periods.least} documents": _named(
            [f"{label} ({size})" for label, size in periods.thin.items()]
        ),
        "Ideas that no document has": _named(gathering.absent),
        "Ideas whose prevalence never changes, so that they have no relations": _named(flat),
    }
    notices = [
        f"{what}: {f'{which:,}' if isinstance(which, int) else which}." for what, which in omissions.items() if which
    ]
    return Ideas(
        gathering.found,
        scores,
        gathering.kin(scores.together),
        periods,
        used,
        names,
        settings,
        [*notices, *_cautions(used, periods)],
    )


def _check_count(gathering: Gathering, documents: int) -> None:
    count = len(gathering.found)
    if count > MOST_IDEAS:
        raise IdeasError(f"{count:,} ideas are more than the limit of {MOST_IDEAS:,}; lower --count, or list fewer")
    if count < 2:
        absent = f" (none has {_named(gathering.absent)})" if gathering.absent else ""
        raise IdeasError(
            f"a relation needs two ideas, and the {documents:,} documents have {count}{absent}; "
            "give more documents, more ideas, or another --kind"
        )


def _presence(found: Sequence[Found], documents: int) -> csc_array:
    rows = np.concatenate([each.documents for each in found])
    bounds = np.cumsum([0, *(len(each.documents) for each in found)])
    return csc_array((np.ones(len(rows), dtype=np.int32), rows, bounds), shape=(documents, len(found)))


def _cautions(texts: Sequence[Text], periods: Periods) -> list[str]:
    cautions = []
    if len(periods.labels) < AMPLE / 1.5:
        cautions.append(
            f"With only {len(periods.labels)} {periods.unit}s, correlations are rough; mind the confidence."
        )
    lengths = np.bincount(periods.numbers, [len(text.text) for text in texts]) / np.bincount(periods.numbers)
    if lengths.max() > _UNEVEN_LENGTH * lengths.min():
        longest, shortest = periods.labels[lengths.argmax()], periods.labels[lengths.argmin()]
        cautions.append(
            f"Documents are {lengths.max() / lengths.min():.0f} times as long in {longest} as in {shortest}, which "
            "makes all ideas rise and fall together; try --titles, or --since and --until."
        )
    return cautions


def _named(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
