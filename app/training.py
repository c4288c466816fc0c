"""Training the record tagger on one's own annotations, and measuring it on them."""

from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from sequela.extractors.archaeology.annotations.passages import AnnotationError
from sequela.extractors.archaeology.annotations.reading import Annotations, Declared, read_annotations
from sequela.extractors.archaeology.annotations.scoring import ALL, Score, score
from sequela.extractors.archaeology.tagging import SHIPPED, RecordTagger
from sequela.extractors.tagger import files
from sequela.ontology.errors import SequelaError

Location = str | PathLike[str]

DEFAULT_EPOCHS = 15
_EXTRA = ("torch", "onnx", "onnxscript")


class TrainingError(SequelaError):
    """Training cannot start."""


class TrainReport(NamedTuple):
    model: str
    passages: int
    entities: int
    events: int
    links: int
    entity_labels: list[str]
    event_kinds: list[str]
    slots: list[str]
    """These three are the new model's."""
    steps: int
    resumed_at: int
    """The step of the checkpoint that it went on from, or 0."""
    left_out: Mapping[str, int]
    """How many there were of each kind of thing that the tagger cannot learn from."""


class Evaluation(NamedTuple):
    passages: int
    scores: list[Score]
    """For each stage (entities, events, relations, pipeline), a row for each class and one for "all"."""
    left_out: Mapping[str, int]

    def score(self, stage: str, label: str = ALL) -> Score:
        """With counts of 0 if neither the annotations nor the tagger had any such thing."""
        return next((each for each in self.scores if each[:2] == (stage, label)), Score(stage, label, 0, 0, 0))


def _read(annotations: Location | Iterable[Location], tagger: RecordTagger, labels: Declared) -> Annotations:
    paths = [annotations] if isinstance(annotations, str | PathLike) else annotations
    return read_annotations(map(Path, paths), tagger.labels, labels)


def train(
    annotations: Location | Iterable[Location],
    output: Location,
    *,
    labels: Declared = None,
    start: Location | None = None,
    epochs: int = DEFAULT_EPOCHS,
    seed: int = 0,
    workers: int | None = None,
    replace: bool = False,
    on_progress: Callable[[int, int], None] | None = None,
) -> TrainReport:
    """Train a record tagger on JSON Lines files or brat folders, starting from the shipped one or from `start`.

    Every annotation is checked first. `labels` declares one's own: a list of names, or an annotation.conf. An
    interrupted run goes on from its checkpoint when it is repeated. `on_progress` is given the step and the last step.
    """
    if epochs < 1:
        raise TrainingError(f"there cannot be {epochs} epochs; give 1 or more")
    origin, folder = SHIPPED if start is None else Path(start), Path(output)
    passages, left_out = _read(annotations, RecordTagger(origin), labels)
    marked = [passage.marked for passage in passages]
    if not any(each.entities or each.events for each in marked):
        raise AnnotationError("the passages have no entities or events to learn from; annotate some")
    if not replace and any((folder / name).exists() for name in (files.NETWORK, files.LABELS, files.PIECES)):
        raise TrainingError(f"{folder} already holds a model; name another folder, or give --replace")
    if missing := [name for name in _EXTRA if find_spec(name) is None]:
        raise TrainingError(f"training needs {', '.join(missing)}; install the extra: pip install 'sequela[train]'")
    folder.mkdir(parents=True, exist_ok=True)
    # By name, so that types can be checked where PyTorch is not installed.
    tuned = import_module("sequela.extractors.training.records.tuning").tune(
        passages, origin, folder, epochs=epochs, seed=seed, threads=workers, on_step=on_progress or (lambda *_: None)
    )
    if tuned.too_long:
        left_out[f"entities of more than {tuned.labels.longest} words"] = tuned.too_long
    return TrainReport(
        model=str(folder),
        passages=len(passages),
        entities=sum(len(each.entities) for each in marked),
        events=sum(len(each.events) for each in marked),
        links=sum(len(event.links) for each in marked for event in each.events),
        entity_labels=tuned.labels.entities,
        event_kinds=tuned.labels.kinds,
        slots=list(tuned.labels.slots),
        steps=tuned.steps,
        resumed_at=tuned.resumed_at,
        left_out=dict(left_out),
    )


def evaluate(
    annotations: Location | Iterable[Location],
    *,
    model: Location | None = None,
    labels: Declared = None,
    threshold: float | None = None,
    exact: bool = False,
) -> Evaluation:
    """Compare the shipped record tagger, or `model`, with annotations. It needs no PyTorch.

    Spans match if they share half of the longer one, and triggers if they overlap; if `exact`, only when equal.
    """
    tagger = RecordTagger(SHIPPED if model is None else Path(model), threshold)
    passages, left_out = _read(annotations, tagger, labels)
    return Evaluation(len(passages), score(tagger, passages, exact=exact), dict(left_out))
