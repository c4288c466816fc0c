"""The `sequela` command, and the one place where errors become messages and exit statuses."""

import io
import os
import signal
import sqlite3
import sys

import click

import sequela
from sequela.commands.causes import causes
from sequela.commands.evaluate import evaluate
from sequela.commands.export import export
from sequela.commands.extract import extract
from sequela.commands.ideas import ideas
from sequela.commands.ingest import ingest
from sequela.commands.knowledge import enrich, import_rdf
from sequela.commands.learn import learn
from sequela.commands.ontology import ontology
from sequela.commands.predict import predict
from sequela.commands.publish import publish
from sequela.commands.query import query
from sequela.commands.remember import remember
from sequela.commands.remove import remove
from sequela.commands.review import review
from sequela.commands.serve import serve
from sequela.commands.status import status
from sequela.commands.terminal import tell
from sequela.commands.topics import topics
from sequela.commands.train import train
from sequela.ontology.errors import SequelaError

FAULT, USAGE = 1, 2
# As a shell reports a command that SIGINT or SIGPIPE ended.
INTERRUPTED, PIPE_CLOSED = 130, 141


@click.group(
    commands=[
        extract,
        ingest,
        remove,
        status,
        query,
        causes,
        learn,
        predict,
        remember,
        ideas,
        topics,
        train,
        evaluate,
        export,
        import_rdf,
        enrich,
        ontology,
        review,
        publish,
        serve,
    ],
    invoke_without_command=True,
)
@click.version_option(sequela.__version__, "--version", message="sequela %(version)s")
@click.pass_context
def cli(context: click.Context) -> None:
    """Read news, and store who did what to whom as RDF that leads back to its words.

    \b
      sequela extract --text "Rebels seized the airport on Monday."
      sequela ingest news.jsonl
      sequela query events
      sequela causes Earthquake
      sequela predict "Magnitude 7 earthquake strikes off Chile"
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Files and pipes get UTF-8 whatever the locale; a terminal gets what it can show.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it too tidies up
    sys.exit(_run(sys.argv[1:]))


def _run(arguments: list[str]) -> int:
    try:
        try:
            with cli.make_context("sequela", arguments, help_option_names=["-h", "--help"]) as context:
                cli.invoke(context)
        finally:
            sys.stdout.flush()
    except click.exceptions.Exit as exit:
        return exit.exit_code
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "sequela"
        return _fail(f"{error.format_message()} See `{command} --help`.", USAGE)
    except SequelaError as error:
        return _fail(str(error), FAULT)
    except sqlite3.OperationalError as error:
        return _fail(f"{error}; check the free space, also that of TMPDIR", FAULT)
    except KeyboardInterrupt:
        return _fail("interrupted", INTERRUPTED)
    except OSError as error:
        # Python flushes again on the way out, and would complain a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return PIPE_CLOSED
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
        return _fail(f"{cause}; check the path, its permissions and the free space", FAULT)
    return 0


def _fail(message: str, status: int) -> int:
    tell(f"sequela: {message}")
    return status
