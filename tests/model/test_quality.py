import json

from typer.testing import CliRunner

from gazenote.cli import app
from tests.posters import write_posters


def test_quality_holds_on_a_generated_study_that_needs_all_the_evidence(tmp_path):
    """Macro F1 is 0.98. It is 0.94 without the unlabelled fixations, and 0.9 or less without any one of colour,
    its correction for the light, the surroundings, time, or the weighing."""
    study = write_posters(tmp_path / "posters")
    options = ["--model", "gazenote", "--skip", "base", "--skip", "effort", "--skip", "effort-in-order"]
    done = CliRunner().invoke(app, ["evaluate", str(study), "-o", str(tmp_path), *options], catch_exceptions=False)
    assert done.exit_code == 0, done.stderr
    figures = json.loads((tmp_path / "evaluation.json").read_text())["settings"]["final"]["gazenote"]["mean"]
    assert figures["macro_f1"] > 0.95
    assert figures["calibration_error"] < 0.11  # it holds back, as the labels cover only some 30 looks
    assert figures["green_share"] > 0.6
    assert figures["green_accuracy"] > 0.97
