import csv
import json
import subprocess
import sys
from collections import Counter
from html.parser import HTMLParser

import pytest
from huggingface_hub import constants as hub
from typer.testing import CliRunner

from gazenote.cli import app
from gazenote.evaluation import experiment
from gazenote.evaluation.plan import Model
from tests.stack import exported

ODD_NAMES = {"mug": '<b title="x">', "phone": "$x$", "plant": "_a"}
ONLY_FINAL = ("--skip", "base", "--skip", "effort", "--skip", "effort-in-order")


def write_labels(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("recording", "fixation_id", "aoi"), *rows])
    return path


@pytest.fixture(scope="module")
def truth(demo):
    """With odd names. The training recording has no laptop, and some fixations are unlabelled or uncodable."""
    with demo.truth.open(newline="") as file:
        rows = [(name, id_, ODD_NAMES.get(aoi, aoi)) for name, id_, aoi in list(csv.reader(file))[1:]]
    rows = [row for row in rows if (row[0], row[2]) != ("P01", "laptop") and row[1] != "5"]
    return [(name, id_, "uncodable" if id_ == "9" else aoi) for name, id_, aoi in rows]


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def evaluate(demo, truth, cache, tmp_path_factory):
    labels = write_labels(tmp_path_factory.mktemp("labels") / "labels.csv", truth)

    def evaluate(*options):
        output = tmp_path_factory.mktemp("evaluation")
        arguments = [demo.truth.parent, "--labels", labels, "--cache", cache, "-o", output, "--baseline-epochs", 1]
        done = CliRunner().invoke(app, ["evaluate", *map(str, arguments), *options], catch_exceptions=False)
        return done, json.loads((output / "evaluation.json").read_text()), (output / "report.html").read_text()

    return evaluate


@pytest.fixture(scope="module")
def everything(evaluate):
    done, figures, page = evaluate("--draws", "2")
    assert done.exit_code == 0, done.stderr
    return done, figures, page


def test_every_model_is_measured_in_both_settings_on_the_same_labels(everything):
    done, figures, _ = everything
    final, base = figures["settings"]["final"], figures["settings"]["base"]
    assert list(final) == list(base) == list(Model)
    given = {tuple(aoi["given_count"] for aoi in run["aois"]) for result in base.values() for run in result["runs"]}
    assert given == {tuple(min(10, aoi["given_count"]) for aoi in final["gazenote"]["runs"][0]["aois"])}
    laptop = figures["study"]["aois"].index("laptop")
    for result in final.values():
        assert result["runs"][0]["aois"][laptop]["f1"] == 0
    for model in ("gazenote", "paper", "resnet", "mobilenet"):
        assert final[model]["mean"]["macro_auc"] > 0.6
    assert final["paper"]["mean"]["accuracy"] > final["commonest"]["mean"]["accuracy"] + 0.2
    assert [curve["reached"]["accuracy"] >= 0.95 for curve in figures["effort"].values()] == [True, True]
    assert f"{final['gazenote']['mean']['macro_f1']:.3f}" in done.stdout.splitlines()[1]


def test_the_figures_are_those_of_the_running_product(everything, demo, truth, project, tmp_path):
    _, figures, _ = everything
    project.import_recordings(demo.truth.parent)
    project.import_labels(write_labels(tmp_path / "given.csv", [row for row in truth if row[0] == "P01"]))
    suggested = {row["fixation_id"]: row for row in exported(project, wait=True) if row["recording"] == "P02"}
    tested = [(aoi, suggested[id_]) for name, id_, aoi in truth if name == "P02" and aoi != "uncodable"]

    aois, (run,) = figures["study"]["aois"], figures["settings"]["final"]["gazenote"]["runs"]
    pairs = Counter((aoi, row["suggested_aoi"]) for aoi, row in tested)
    assert run["confusion"] == [[pairs[label, suggestion] for suggestion in aois] for label in aois]
    total_confidence = sum(bin_["count"] * bin_["confidence"] for bin_ in run["calibration"])
    assert total_confidence == pytest.approx(sum(float(row["confidence"]) for _, row in tested), abs=0.01)


def test_the_report_needs_no_network_and_keeps_names_as_text(everything):
    tags, texts = [], set()
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.add
    parser.feed(everything[2])
    assert set(ODD_NAMES.values()) <= texts
    assert not {"a", "b", "link", "script"} & {tag for tag, _ in tags}
    assert {attributes["src"].partition(";")[0] for tag, attributes in tags if tag == "img"} == {"data:image/svg+xml"}


def test_a_second_run_gives_the_same_figures_and_leaves_the_cache_as_it_is(everything, evaluate, cache):
    def files():
        return {path: path.stat().st_mtime_ns for path in cache.rglob("*") if path.is_file()}

    before = files()
    _, figures, _ = evaluate("--model", "gazenote", "--model", "paper", *ONLY_FINAL)
    assert files() == before != {}
    for model, result in figures["settings"]["final"].items():
        assert result["runs"][0]["calibration"] == everything[1]["settings"]["final"][model]["runs"][0]["calibration"]


def test_missing_weights_and_an_interruption_lose_nothing_that_was_done(evaluate, monkeypatch, tmp_path):
    def press_control_c(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(hub, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(hub, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setitem(experiment._FINE_TUNINGS, Model.RESNET, press_control_c)
    done, figures, page = evaluate("--model", "commonest", "--model", "paper", "--model", "resnet", *ONLY_FINAL)
    assert done.exit_code == 130
    assert list(figures["settings"]["final"]) == ["commonest"]
    assert [step["model"] for step in figures["unfinished"]] == ["paper", "resnet"]
    for text in (done.stderr, page):
        assert "timm/resnet18.tv_in1k could not be loaded" in text
        assert "ResNet-18, final: not finished" in text


def test_the_command_line_starts_without_the_evaluations_libraries():
    code = "import sys, gazenote.cli; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "gazenote.cli.evaluate" in modules
    assert not {"torch", "sklearn", "matplotlib"} & set(modules)
