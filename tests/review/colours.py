"""One small study of plain colours, which the model gets right."""

from uuid import uuid4

import numpy as np

from tests.stack import exported
from tests.videos import write_plain_recording

COLOURS = {"red": (200, 40, 40), "blue": (40, 40, 200), "background": (120, 160, 120)}
# Runs of four, and in the first recording one visit of a single fixation.
TRUTHS = {"r1": ["background", "red", "background", "blue"] * 5, "r2": ["blue", "background", "red", "red"] * 5}
TRUTHS = {name: np.repeat(runs, 4).tolist() for name, runs in TRUTHS.items()}
LONE_POSITION = 41
TRUTHS["r1"][LONE_POSITION] = "blue"


def write_colours(folder, truth):
    random = np.random.default_rng(0)

    def draw(number, width, height):
        return (COLOURS[truth[number]] + random.integers(-30, 30, (height, width, 3))).astype(np.uint8)

    fixations = [(n + 1, 300 * n, 300 * n + 200, 80, 60) for n in range(len(truth))]
    return write_plain_recording(folder, range(0, 300 * len(truth), 300), fixations, size=(160, 120), draw=draw)


class Colours:
    def __init__(self, stack, project):
        self.stack, self.project = stack, project
        self.ids = [id_ for name in TRUTHS for id_ in project.fixations(name).ids]
        self.truth = dict(zip(self.ids, TRUTHS["r1"] + TRUTHS["r2"], strict=True))

    def start_anew(self):
        for table in "checks", "claims", "labels", "actions":
            self.stack.sql(f"DELETE FROM {table} WHERE project_id = $1", self.project.id)
        for aoi in self.project.aois():
            if aoi.name not in (*COLOURS, "uncodable"):
                self.project.remove_aoi(aoi.name)
        self.project.configure(target=0.8)

    def teach(self):
        """Every fifth fixation, from the third on."""
        self.project.label({id_: self.truth[id_] for id_ in self.ids[2::5]})
        self.project.wait()

    def rows(self):
        return dict(zip(self.ids, exported(self.project), strict=True))

    def with_source(self, source):
        return [id_ for id_, row in self.rows().items() if row["source"] == source]

    def wrong(self, fixation_id):
        return "red" if self.truth[fixation_id] != "red" else "blue"

    def look(self, check, answer=None):
        """Answers the open look, by default rightly, and finishes it."""
        checks, answer = self.project.checks, answer or self.truth.get
        checks.answer(check, {item.fixation_id: answer(item.fixation_id) for item in checks.items(check)})
        return checks.finish_look(check)

    def run_check(self, answer=None, **wish):
        check = self.project.checks.start(**wish)
        while not check.finished_at:
            check = self.look(check, answer)
        return check


def import_colours(stack, folder):
    project = stack.client.project(f"Colours {uuid4().hex[:8]}", create=True)
    project.import_recordings(*(write_colours(folder / name, truth) for name, truth in TRUTHS.items()))
    project.add_aoi("red")
    project.add_aoi("blue")
    project.review.groups(wait=True)
    return Colours(stack, project)
