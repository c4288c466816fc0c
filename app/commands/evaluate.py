"""`sequela evaluate`, with a command for each task."""

import os
from typing import Any

import click

import sequela
from sequela.commands.learn import stage_teller, threads_option
from sequela.commands.options import format_option, store_option
from sequela.commands.output import print_record, print_rows
from sequela.commands.terminal import counted
from sequela.commands.train import annotations_argument, labels_option, tell_left_out


class _Tasks(click.Group):
    """`annotations` is the task unless another is named."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_named = not args or args[0] in (*self.commands, *ctx.help_option_names)
        return super().parse_args(ctx, args if is_named else ["annotations", *args])


@click.group(cls=_Tasks, invoke_without_command=True)
@click.pass_context
def evaluate(context: click.Context) -> None:
    """Measure how well a task is done on your own data.

    \b
      sequela evaluate annotated.jsonl --model my-model
      sequela evaluate prediction
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


@evaluate.command("annotations")
@annotations_argument
@click.option("--model", metavar="DIR", help="A model that `sequela train` wrote.  [default: the shipped one]")
@labels_option
@click.option("--threshold", metavar="P", type=click.FloatRange(0, 1), help="The least confidence that counts.")
@click.option("--exact", is_flag=True, help="Spans must be equal.  [default: share half of the longer one]")
@format_option()
def on_annotations(annotations: tuple[str, ...], format: str, **settings: Any) -> None:
    """Score the tagger for records on annotations (the default).

    ANNOTATIONS are JSON Lines files or brat folders. It reports entities, events, relations (the links between the
    annotated entities and triggers) and the whole pipeline (the links, from the bare text).
    """
    evaluation = sequela.evaluate(annotations, **settings)
    tell_left_out(evaluation.left_out)

    def shown(share: float | None) -> float | str | None:
        return share if share is None else f"{share:.3f}" if format == "table" else round(share, 4)

    shares = ("precision", "recall", "f1")
    rows = [each._asdict() | {name: shown(getattr(each, name)) for name in shares} for each in evaluation.scores]
    print_rows([*sequela.Score._fields, *shares], rows, format)


@evaluate.command()
@click.option("--split", metavar="DATE", help="The cases begin here.  [default: the last fifth]")
@click.option(
    "--cases", metavar="N", type=click.IntRange(1), default=1000, show_default=True, help="Try at most this many."
)
@click.option("--plot", metavar="FILE", help="Draw the calibration to a .png, .svg or .pdf file.")
@threads_option
@store_option
@format_option()
def prediction(split: str | None, cases: int, plot: str | None, workers: int | None, store: str, format: str) -> None:
    """Back-test prediction on the store's own past.

    It learns from what is dated before the split, predicts the effects that later documents state, and changes nothing.

    \b
      sequela evaluate prediction --split 2020 --plot calibration.svg
    """
    from sequela.workers import ONE_THREAD

    os.environ.update(ONE_THREAD)
    from sequela.graph.figures import check_figure_path

    if plot is not None:
        check_figure_path(plot)  # before the long work
    test = sequela.Store(store).evaluate_prediction(
        split=split, cases=cases, workers=workers, on_progress=stage_teller()
    )
    methods = {"rules": test.rules._asdict(), "baseline": test.baseline._asdict()}
    if format == "table":
        _print_tables(test)
    elif format in ("json", "jsonl"):
        print_record(test._asdict() | methods | {"calibration": [each._asdict() for each in test.calibration]}, format)
    else:
        rows = [{"method": name, "split": test.split, "cases": test.cases, **each} for name, each in methods.items()]
        print_rows(list(rows[0]), rows, format)
    if plot is not None:
        test.plot(plot)


def _print_tables(test: "sequela.BackTest") -> None:
    print(
        f"Learned from {counted(test.precedents, 'precedent')} before {test.split}, "
        f"and predicted {counted(test.cases, 'later effect')}.\n"
    )
    methods = [
        {
            "method": name,
            "answered": f"{scores.answered:.1%}",
            "hits@1": f"{scores.hits_at_1:.1%}",
            "hits@10": f"{scores.hits_at_10:.1%}",
            "MRR@10": f"{scores.mrr_at_10:.3f}",
            "standard error": f"{scores.standard_error:.3f}",
        }
        for name, scores in (("learned rules", test.rules), ("commonest effects", test.baseline))
    ]
    print_rows(list(methods[0]), methods, "table")
    bins = [
        {
            "probability": f"{each.low:.0%} to {each.high:.0%}",
            "predictions": f"{each.predictions:,}",
            "mean": f"{each.predicted:.1%}",
            "came true": f"{each.observed:.1%}",
        }
        for each in test.calibration
    ]
    if bins:
        print()
        print_rows(list(bins[0]), bins, "table")
        print(f"\nExpected calibration error: {test.calibration_error:.3f}")
