"""`sequela train`."""

from collections.abc import Mapping
from typing import Any

import click

import sequela
from sequela.commands.learn import threads_option
from sequela.commands.options import format_option
from sequela.commands.output import print_record
from sequela.commands.terminal import Progress, tell

annotations_argument = click.argument("annotations", metavar="ANNOTATIONS...", nargs=-1, required=True)
labels_option = click.option(
    "--labels", metavar="NAMES", help="Your own labels, between commas; or an annotation.conf that lists them all."
)


def tell_left_out(left_out: Mapping[str, int]) -> None:
    for kind, count in left_out.items():
        tell(f"Left out: {kind} ({count:,})")


@click.command()
@annotations_argument
@click.option("--output", metavar="DIR", required=True, help="The folder for the new model.")
@labels_option
@click.option("--start", metavar="DIR", help="The model to start from.  [default: the shipped one]")
@click.option("--epochs", metavar="N", type=click.IntRange(1), default=15, show_default=True, help="Passes over them.")
@click.option("--seed", metavar="N", type=click.IntRange(0, 2**32), default=0, help="For the order of the passages.")
@click.option("--replace", is_flag=True, help="Replace a model that is already in the folder.")
@threads_option
@format_option()
def train(annotations: tuple[str, ...], output: str, format: str, **settings: Any) -> None:
    """Train a tagger for records on your own annotations.

    ANNOTATIONS are JSON Lines files or brat folders. Repeat an interrupted command to go on from its checkpoint.

    \b
      sequela train annotated/ --output my-model
      sequela extract notes.jsonl --domain archaeology --model my-model
    """
    progress = Progress()

    def on_progress(step: int, steps: int) -> None:
        progress.update(lambda: f"step {step:,} of {steps:,}")
        if step == steps:
            tell("Quantising the model")

    try:
        report = sequela.train(annotations, output, on_progress=on_progress, **settings)
    finally:
        progress.close()
    tell_left_out(report.left_out)
    record = report._asdict()
    if format not in ("json", "jsonl"):
        del record["left_out"]
        record = {name: ", ".join(value) if isinstance(value, list) else value for name, value in record.items()}
    print_record(record, format)
