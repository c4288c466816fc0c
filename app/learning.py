"""Learning a store's rules, and testing them on its own past."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple, get_args

from sequela.graph.folder import StoreFolder
from sequela.graph.snapshots import Snapshot
from sequela.ontology.errors import SequelaError
from sequela.ontology.lexicon import Lexicon
from sequela.ontology.scratch import scratch_folder
from sequela.queries.periods import days_of
from sequela.queries.prediction import keeping, learning, precedents
from sequela.queries.prediction.evaluation import BackTest, back_test, written_day
from sequela.queries.prediction.learning import Progress
from sequela.queries.prediction.model import Model
from sequela.queries.prediction.records import Relation
from sequela.workers import available_cores

_GATHERING = "gathering precedents"


class LearnReport(NamedTuple):
    precedents: int
    relations: dict[str, int]
    """How many precedents each has: cause, succession, follow-up and setting."""
    nodes: int
    rules: int
    last_date: str | None
    """That of the latest precedent."""


def learn(folder: StoreFolder, until: object, workers: int | None, on_progress: Progress) -> LearnReport:
    day = None if until is None else read_days("until", until)[1]
    threads = _threads(workers)
    folder.read_manifest()
    with scratch_folder(folder.path, ".learning-") as drafts:
        draft = drafts / "model"
        # The precedents are let go before the writer, which needs much memory too, begins.
        report = _learn_draft(Snapshot(folder), day, draft, threads, on_progress)
        on_progress("writing the rules to the store")
        keeping.keep(folder, draft)
    return report


def _learn_draft(snapshot: Snapshot, day: int | None, draft: Path, threads: int, on_progress: Progress) -> LearnReport:
    lexicon = Lexicon.load(*snapshot.folder.addition_files())
    relations = learn_model(snapshot, day, draft, lexicon, on_progress, threads)
    if not relations:
        period, way = (f" dated up to {written_day(day)}", ", or give a later --until") if day else ("", "")
        raise SequelaError(f"no document{period} says that one event followed another; ingest more news{way}")
    model = Model(draft)
    last = model.settings["last_date"]
    counts = {name: relations[name] for name in get_args(Relation)}
    return LearnReport(model.size, counts, len(model.tree.parents), model.rule_count, last and written_day(last))


def learn_model(
    snapshot: Snapshot, until: int | None, path: Path, lexicon: Lexicon, on_progress: Progress, threads: int
) -> Counter[str]:
    """Gives the number of precedents for each relation. If there are none, nothing is written."""
    on_progress(_GATHERING)
    examples, sequels = precedents.gather(snapshot, until, threads)
    if examples:
        version = snapshot.manifest.version
        learning.learn(
            examples,
            path,
            lexicon,
            sequels=sequels,
            threads=threads,
            on_progress=on_progress,
            input_version=version,
            until=until,
        )
    return Counter(example.precedent.relation for example in examples)


def evaluate(
    snapshot: Snapshot, split: object, cases: int, workers: int | None, on_progress: Progress, **flags: bool
) -> BackTest:
    day = None if split is None else read_days("split", split)[0]
    threads, lexicon = _threads(workers), Lexicon.load(*snapshot.folder.addition_files())
    on_progress(_GATHERING)
    gathered = precedents.gather(snapshot, None, threads)
    return back_test(gathered, lexicon, split=day, cases=cases, threads=threads, on_progress=on_progress, **flags)


def read_days(name: str, value: object) -> tuple[int, int]:
    """The first and last day of the year, month or day that an option gives."""
    try:
        days = days_of(str(value))
    except SequelaError as error:
        raise SequelaError(f"{name}: {error}") from None
    if days is None:
        raise SequelaError(f"{name}: {value!r} is not a date; write it like 2010, 2010-03 or 2010-03-12")
    return days


def _threads(workers: int | None) -> int:
    if workers is not None and workers < 1:
        raise SequelaError(f"{workers} is not a number of workers; give 1 or more")
    return workers or available_cores()
