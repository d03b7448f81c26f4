import json

from typer.testing import CliRunner

from gazenote.cli import app
from tests.posters import write_posters


def test_quality_holds_on_a_generated_study_that_needs_all_the_evidence(tmp_path):
    """Without any one of colour, its correction, the surroundings, time or the weighing, macro F1 is under 0.85."""
    study = write_posters(tmp_path / "posters")
    options = ["--model", "gazenote", "--skip", "base", "--skip", "effort", "--skip", "effort-in-order"]
    done = CliRunner().invoke(app, ["evaluate", str(study), "-o", str(tmp_path), *options], catch_exceptions=False)
    assert done.exit_code == 0, done.stderr
    figures = json.loads((tmp_path / "evaluation.json").read_text())["settings"]["final"]["gazenote"]["mean"]
    assert figures["macro_f1"] > 0.92
    assert figures["calibration_error"] < 0.11  # it holds back, as the labels cover only some 30 looks
    assert figures["green_share"] > 0.6
    assert figures["green_accuracy"] > 0.95
