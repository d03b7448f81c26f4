"""Repeats `gazenote evaluate` through the running product, with the same draws, and adds a trial with wrong labels.

    python benchmarks/accuracy.py STUDY...

A study is a folder of recordings with a `truth.csv` (recording, fixation_id, aoi) that labels every fixation.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from gazenote.client import Project
from gazenote.evaluation import effort, plan
from gazenote.evaluation.answers import Answers
from gazenote.evaluation.results import Run
from gazenote.evaluation.scoring import score
from gazenote.evaluation.split import draw_examples, split_study
from gazenote.evaluation.study import Indices, Mask, Study, read_study
from tests.stack import Stack, exported

WRONG_SHARE = 0.05


class Trial:
    def __init__(self, project: Project, study: Study) -> None:
        self.project, self.study, self.split = project, study, split_study(study, [])
        self.ids = np.concatenate([project.fixations(recording.name).ids for recording in study.recordings])
        self._stored = np.full(len(self.ids), -1)
        for aoi in study.aois[1:]:
            project.add_aoi(aoi)

    def answers(self, given: Mask, labels: Indices, tested: Mask) -> Answers:
        """Makes these the project's only labels, and reads the export."""
        wanted, names = np.where(given, labels, -1), [*self.study.aois, None]
        self.project.label({int(self.ids[row]): names[wanted[row]] for row in np.flatnonzero(wanted != self._stored)})
        self._stored = wanted
        rows = np.array(exported(self.project, wait=True))[tested]
        suggestions = np.array([names.index(row["suggested_aoi"]) for row in rows])
        probabilities = np.zeros((len(rows), len(self.study.aois)), np.float32)
        probabilities[range(len(rows)), suggestions] = [row["confidence"] for row in rows]
        return Answers(suggestions, probabilities, 0, np.array([row["green"] == "1" for row in rows]))

    def test(self, given: Mask, labels: Indices) -> Run:
        tested = self.split.tested
        return score(self.study.aois, labels[given], self.study.labels[tested], self.answers(given, labels, tested))

    def share_to_label(self) -> float:
        study = self.study
        given = draw_examples(study, study.is_scorable, effort.STARTING_LABELS_PER_AOI, np.random.default_rng(0))
        while True:
            wrong = self.answers(given, study.labels, ~given).suggestions != study.labels[~given]
            if 1 - wrong.sum() / len(given) >= effort.TARGET_ACCURACY:
                return given.mean()
            asked = self.project.next(effort.batch_size(given), step="teach")
            given |= np.isin(self.ids, [item.fixation_id for item in asked])


def describe(run: Run) -> str:
    return (
        f"accuracy {run.accuracy:.3f}, macro F1 {run.macro_f1:.3f}, ECE {run.calibration_error:.3f}, "
        f"green {run.green_share:.1%}, of which {run.green_accuracy or 0:.1%} right"
    )


def report(trial: Trial) -> None:
    study, training = trial.study, trial.split.training
    print(f"{study.name}\n  first recording: {describe(trial.test(training, study.labels))}")

    random = np.random.default_rng(0)
    wrong = random.choice(np.flatnonzero(training), round(WRONG_SHARE * training.sum()), replace=False)
    slipped = study.labels.copy()
    slipped[wrong] = (slipped[wrong] + random.integers(1, len(study.aois), len(wrong))) % len(study.aois)
    print(f"  with {len(wrong)} wrong labels: {describe(trial.test(training, slipped))}")
    listed = np.isin([slip.fixation.fixation_id for slip in trial.project.slips()], trial.ids[wrong])
    print(f"    {listed.sum()} of them are among the {len(listed)} suspected slips")

    randoms = np.random.default_rng(0).spawn(plan.BASE_DRAW_COUNT)
    draws = [draw_examples(study, training, plan.BASE_EXAMPLES_PER_AOI, random) for random in randoms]
    print(f"  base: macro F1 {np.mean([trial.test(given, study.labels).macro_f1 for given in draws]):.3f}")
    print(f"  labelled for 95 % right: {trial.share_to_label():.1%}", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, Stack(Path(scratch, "data")) as stack:
        for folder in (Path(argument).resolve() for argument in sys.argv[1:]):
            stack.cli("import", folder.name, folder)
            report(
                Trial(stack.client.project(folder.name), read_study(folder, folder / "truth.csv", [], lambda _: None))
            )
