"""Runs the extractor over a stream of documents, in this process, in workers or on a cluster, and keeps their order."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from sequela.domains import Archaeology
from sequela.extractors.records import Document, Extraction
from sequela.graph.folder import StoreFolder
from sequela.ontology import thesaurus
from sequela.ontology.errors import SequelaError
from sequela.ontology.lexicon import Lexicon
from sequela.workers import available_cores, parallel_map

if TYPE_CHECKING:
    from sequela.extractors.archaeology.extractor import RecordExtractor
    from sequela.extractors.news import NewsExtractor

_Tag = TypeVar("_Tag")
_Result = TypeVar("_Result")

BATCH_CHARACTERS = 60_000
"""About 10,000 words, the size at which the tagger is quickest."""

# Up to here the work takes about as long as starting a worker would.
_BATCHES_IN_PROCESS = 2


class Setup(NamedTuple):
    """What a worker needs to make the same extractor as its parent."""

    archaeology: Archaeology | None
    """None for news."""
    additions: tuple[Path, ...]
    thesauri: tuple[Path, ...]
    ontology_version: str


def make_setup(archaeology: Archaeology | None, folder: StoreFolder | None) -> Setup:
    """With the additions to the ontology in a store's folder. News does not depend on its thesauri."""
    additions = folder.addition_files() if folder else ()
    thesauri = folder.thesaurus_files() if folder and archaeology else ()
    setup = Setup(archaeology, additions, thesauri, "")
    return setup._replace(ontology_version=_ontology_version(setup))


def _ontology_version(setup: Setup) -> str:
    version = lexicon_with(setup.additions).version
    return f"{version} terms={thesaurus.version(setup.thesauri)}" if setup.archaeology else version


def run_pipeline(
    documents: Iterable[tuple[Document, _Tag]],
    setup: Setup,
    finish: Callable[[Extraction, _Tag], _Result],
    workers: int | None = None,
    scheduler: str | None = None,
) -> Generator[_Result, None, None]:
    """`finish(extraction, tag)` for each document. It runs beside the extractor, so it must be importable."""
    if workers is not None and workers < 1:
        raise SequelaError(f"{workers} is not a number of workers; give 1 or more")
    batches = _batches(documents)
    if scheduler is not None:
        from sequela.cluster.mapping import cluster_map

        if workers is not None:
            raise SequelaError("a cluster's workers are started with Dask; give --workers or --scheduler, not both")
        with closing(cluster_map(partial(_process, finish), setup, batches, scheduler, _weight)) as results:
            yield from chain.from_iterable(results)
        return
    work = partial(_process, finish, setup)
    first = list(islice(batches, _BATCHES_IN_PROCESS + 1))
    if len(first) <= _BATCHES_IN_PROCESS and sum(map(_weight, first)) <= _BATCHES_IN_PROCESS:
        yield from chain.from_iterable(map(work, first))
    else:
        # Even one worker is a process of its own, so that the model and the store never add up in one.
        results = parallel_map(work, chain(first, batches), workers or available_cores(), weight=_weight)
        with closing(results):
            yield from chain.from_iterable(results)


def _batches(documents: Iterable[tuple[Document, _Tag]]) -> Iterator[list[tuple[Document, _Tag]]]:
    batch, size = [], 0
    for document, tag in documents:
        batch.append((document, tag))
        # Fields take memory too, though far less for their length than text does.
        size += len(document.text) + 10 + (len(str(document.fields)) // 20 if document.fields else 0)
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _weight(batch: list[tuple[Document, _Tag]]) -> int:
    """How many ordinary batches it is worth: one long document can make many."""
    return max(1, sum(len(document.text) for document, _ in batch) // BATCH_CHARACTERS)


def _process(
    finish: Callable[[Extraction, _Tag], _Result], setup: Setup, batch: list[tuple[Document, _Tag]]
) -> list[_Result]:
    extractions = _extractor(setup).extract([document for document, _ in batch])
    return [finish(extraction, tag) for extraction, (_, tag) in zip(extractions, batch, strict=True)]


def lexicon_with(additions: tuple[Path, ...]) -> Lexicon:
    """Loaded once, unless a file is edited."""
    return _lexicon(additions, tuple(map(Path.read_bytes, additions)))


@lru_cache(maxsize=1)
def _lexicon(additions: tuple[Path, ...], contents: tuple[bytes, ...]) -> Lexicon:
    """The contents are only the key, so that an edit is noticed."""
    return Lexicon.load(*additions)


@lru_cache(maxsize=1)
def _extractor(setup: Setup) -> "NewsExtractor | RecordExtractor":
    lexicon = lexicon_with(setup.additions)
    if _ontology_version(setup) != setup.ontology_version:
        raise SequelaError("the ontology's files changed during the run; run it again")
    if settings := setup.archaeology:
        from sequela.extractors.archaeology.extractor import Interpreter, RecordExtractor

        interpreter = Interpreter(lexicon, setup.additions + setup.thesauri, settings.field_map)
        return RecordExtractor(interpreter, model=settings.model, threshold=settings.threshold)
    from sequela.extractors.news import NewsExtractor

    return NewsExtractor(lexicon)
