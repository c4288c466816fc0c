"""Extraction with no store: text or files in, records out."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

from sequela.domains import Archaeology, FieldMaps, ModelPath, choose_domain, read_records, reader_for
from sequela.extractors.readers.sources import Reader, Record, Rejection, Source
from sequela.extractors.records import Document, Extraction
from sequela.graph.folder import StoreFolder
from sequela.graph.names import DEFAULT_BASE
from sequela.ontology.errors import SequelaError
from sequela.pipeline import make_setup, run_pipeline
from sequela.serialisation import to_json

_Result = TypeVar("_Result")

Sources = Source | Iterable[Source] | Reader
"""A path, a record, any iterable of those, or a Reader, which takes the options for reading them."""

StorePath = str | os.PathLike[str]
OnReject = Callable[[Rejection], object]


class InputError(SequelaError):
    """A record or file was rejected, and the caller gave no `on_reject`."""


def extract_text(
    text: str,
    *,
    domain: str = "news",
    model: ModelPath | None = None,
    threshold: float | None = None,
    store: StorePath | None = None,
) -> Extraction:
    """The entities and events of one text. `store` names a store whose curators' additions are to be used."""
    (extraction,) = extract({"text": text}, domain=domain, model=model, threshold=threshold, store=store)
    return extraction


def extract(
    sources: Sources,
    *,
    domain: str = "news",
    model: ModelPath | None = None,
    threshold: float | None = None,
    field_map: FieldMaps | None = None,
    store: StorePath | None = None,
    workers: int | None = None,
    on_reject: OnReject | None = None,
) -> Generator[Extraction, None, None]:
    """An extraction for each record, in order, made as they are asked for.

    A string is a path; for text, see `extract_text`. Large input is shared among `workers` processes, by default one
    for each core. Bad records go to `on_reject`; without it, the first raises InputError.

    For the domain "archaeology", `model` is a folder that `train` wrote, `threshold` the least confidence that is kept,
    and `field_map` gives the columns that describe the site: a mapping, a TOML or JSON file, or several of those.
    """
    archaeology = choose_domain(domain, model, threshold, field_map)
    reader = reader_for(as_reader(sources), archaeology, field_map)
    return _extract(_as_is, reader, archaeology, store, workers, on_reject)


def extract_json(
    sources: Sources,
    *,
    domain: str = "news",
    model: ModelPath | None = None,
    threshold: float | None = None,
    field_map: FieldMaps | None = None,
    store: StorePath | None = None,
    workers: int | None = None,
    on_reject: OnReject | None = None,
) -> Generator[bytes, None, None]:
    """As `extract`, but yields what `to_json` gives. It is quicker than calling that, as the workers do it."""
    base = StoreFolder(store).read_manifest().base if store and StoreFolder(store).exists() else DEFAULT_BASE
    archaeology = choose_domain(domain, model, threshold, field_map)
    reader = reader_for(as_reader(sources), archaeology, field_map)
    return _extract(partial(_as_json, base), reader, archaeology, store, workers, on_reject)


def as_reader(sources: Sources) -> Reader:
    return sources if isinstance(sources, Reader) else Reader(sources)


def documents_of(sources: Sources, on_reject: OnReject | None) -> Iterator[tuple[Document, str]]:
    """Each with its fingerprint, for analyses that extract nothing."""
    return ((record.document, record.fingerprint) for record in _accepted(as_reader(sources), on_reject))


def additions_of(store: StorePath | None) -> tuple[Path, ...]:
    folder = curated_folder(store)
    return folder.addition_files() if folder else ()


def curated_folder(store: StorePath | None) -> StoreFolder | None:
    if store is None:
        return None
    folder = StoreFolder(store)
    # Additions may be put in place before the first ingest.
    if folder.exists() or not folder.additions.is_dir():
        folder.read_manifest()
    return folder


def _extract(
    finish: Callable[[Extraction, None], _Result],
    reader: Reader,
    archaeology: Archaeology | None,
    store: StorePath | None,
    workers: int | None,
    on_reject: OnReject | None,
) -> Generator[_Result, None, None]:
    setup = make_setup(archaeology, curated_folder(store))
    return run_pipeline(_documents(read_records(reader, archaeology), on_reject), setup, finish, workers)


def _documents(items: Iterable[Record | Rejection], on_reject: OnReject | None) -> Iterator[tuple[Document, None]]:
    return ((record.document, None) for record in _accepted(items, on_reject))


def _accepted(items: Iterable[Record | Rejection], on_reject: OnReject | None) -> Iterator[Record]:
    for item in items:
        if isinstance(item, Record):
            yield item
        elif on_reject is None:
            raise InputError(str(item))
        else:
            on_reject(item)


def _as_is(extraction: Extraction, tag: None) -> Extraction:
    return extraction


def _as_json(base: str, extraction: Extraction, tag: None) -> bytes:
    return to_json(extraction, base)
