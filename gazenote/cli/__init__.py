"""The `gazenote` command. Each command imports what it needs when it runs, so that all of them start quickly."""

import sys

import typer

from gazenote.cli.evaluate import evaluate
from gazenote.cli.inspect import inspect
from gazenote.cli.project import export, import_labels, import_recordings, next_fixations
from gazenote.cli.up import up
from gazenote.errors import GazenoteError

app = typer.Typer(
    help="Label the fixations of mobile eye-tracking recordings, with a model that learns as you go.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
labels = typer.Typer(help="Work with a project's labels.", no_args_is_help=True)

app.command()(up)
app.command()(inspect)
app.command("import")(import_recordings)
app.command("next")(next_fixations)
app.command()(export)
app.command()(evaluate)
app.add_typer(labels, name="labels")
labels.command("import")(import_labels)


def main() -> None:
    try:
        app(prog_name="gazenote")
    except GazenoteError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}")
