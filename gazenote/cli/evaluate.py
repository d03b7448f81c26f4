from pathlib import Path
from typing import Annotated

import typer

from gazenote.errors import GazenoteError


def evaluate(study: Annotated[Path, typer.Argument(exists=True, help="A folder of recordings.")]) -> None:
    """Measure the model on a labelled study, beside the paper's baselines. Needs no server."""
    raise GazenoteError(f"{study} cannot be evaluated yet.")
