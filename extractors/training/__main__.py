"""The steps of `make train`. Each imports only what it needs, so that `fit` can run on a machine without spaCy."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from sequela.extractors.tagger import files

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
OUTPUT = click.Path(path_type=Path)


@click.group()
def main() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("sequela").setLevel(logging.INFO)


@main.command()
@click.argument("data", type=FOLDER)
@click.argument("pipeline", type=FOLDER)
@click.argument("output", type=OUTPUT)
@click.option("--records", default=18_000, show_default=True)
def entities(data: Path, pipeline: Path, output: Path, records: int) -> None:
    """Label names in a sample of DATA with the spaCy PIPELINE."""
    from sequela.extractors.training.entities import label_entities

    output.parent.mkdir(parents=True, exist_ok=True)
    label_entities(data, pipeline, output, records=records)


@main.command()
@click.argument("data", type=FOLDER)
@click.argument("nltk_data", type=FOLDER)
@click.argument("own_labels", type=FOLDER)
@click.argument("entities", type=click.Path(exists=True, path_type=Path))
@click.argument("work", type=FOLDER)
def prepare(data: Path, nltk_data: Path, own_labels: Path, entities: Path, work: Path) -> None:
    """Gather labelled and unlabelled sentences into WORK."""
    from sequela.extractors.training.prepare import prepare

    prepare(data, nltk_data, own_labels, entities, work)


@main.command()
@click.argument("work", type=FOLDER)
@click.option("--start", type=FOLDER, help="A model folder with the same labels, to go on from its weights.")
@click.option("--distil", is_flag=True, help="Train a large teacher first, and learn from it. Needs a GPU.")
@click.option("--teacher", help="A RoBERTa model's name or folder.")
@click.option("--word-pieces", help="An uncased BERT model's name or folder.")
@click.option("--teacher-steps", type=int)
@click.option("--teacher-rate", type=float)
@click.option("--labelled-batch-words", type=int)
@click.option("--student-steps", type=int)
@click.option("--student-batch-words", type=int)
@click.option("--text-share", type=float, help="How much of the unlabelled text to use, from 0 to 1.")
@click.option("--seed", type=int)
def fit(work: Path, start: Path | None, distil: bool, **settings: Any) -> None:
    """Train the network."""
    from sequela.extractors.training.export import dequantized
    from sequela.extractors.training.fit import DISTILLING, Recipe, fit

    recipe = replace(DISTILLING if distil else Recipe(), **_given(settings))
    fit(work, recipe, dequantized(start) if start else None)


@main.command()
@click.argument("work", type=FOLDER)
@click.argument("folder", type=OUTPUT, default=files.SHIPPED)
def ship(work: Path, folder: Path) -> None:
    """Quantise the student into the model FOLDER."""
    from sequela.extractors.training.ship import ship

    ship(work, folder)


@main.command("prepare-archaeology")
@click.argument("data", type=FOLDER)
@click.argument("own_labels", type=FOLDER)
@click.argument("work", type=OUTPUT)
def prepare_archaeology(data: Path, own_labels: Path, work: Path) -> None:
    """Gather labelled passages, unlabelled records and thesaurus terms into WORK."""
    from sequela.extractors.training.records.sources import prepare

    prepare(data, own_labels, work)


@main.command("fit-archaeology")
@click.argument("work", type=FOLDER)
@click.argument("folder", type=OUTPUT)
@click.option("--distil", is_flag=True, help="Train large teachers first, and learn from them. Needs a GPU.")
@click.option("--teacher", help="A RoBERTa model's name or folder.")
@click.option("--teachers", type=int)
@click.option("--teacher-steps", type=int)
@click.option("--variations", type=float)
@click.option("--student-steps", type=int)
@click.option("--seed", type=int)
def fit_archaeology(work: Path, folder: Path, distil: bool, **settings: Any) -> None:
    """Train the record tagger, and quantise it into the model FOLDER."""
    from sequela.extractors.training.records.fit import DISTILLING, Recipe, fit

    fit(work, replace(DISTILLING if distil else Recipe(), **_given(settings)), folder)


def _given(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


if __name__ == "__main__":
    main()
