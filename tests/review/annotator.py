"""A simulated annotator, who follows the review's advice through the HTTP API and counts what it costs."""

from collections import Counter
from uuid import uuid4

import numpy as np

from tests.stack import eventually

SLIP_RATE = 0.04
# Finding the odd ones among 60 is harder than naming one picture.
OVERLOOKED_SHARE = 0.2
BATCH_SIZE = 10
MAX_ATTEMPTS = 4


class Annotator:
    """`truth` has each fixation's AOI name by id. An AOI is created when the annotator first meets it."""

    def __init__(self, http, project, truth, seed=0):
        self._http, self._project, self._truth = http, project, truth
        self._random = np.random.default_rng(seed)
        self._aoi_ids = {aoi.name: aoi.id for aoi in project.aois() if aoi.kind != "uncodable"}
        self.decisions, self.keys = Counter(), Counter()  # by step
        self.clicks = 0
        self.checks = []

    def finish_study(self, on_step=lambda review: None):
        self.name_groups()
        while (review := self._call("GET", "/review"))["next_step"] and len(self.checks) <= MAX_ATTEMPTS:
            on_step(review)
            match step := review["next_step"]:
                case "sweep":
                    self.sweep_page()
                case "check":
                    self.check()
                case "protect":
                    self.answer_queue(step, "protect", 5 * BATCH_SIZE)
                case _:
                    self.answer_queue(step, "teach", BATCH_SIZE)
        return review

    def name_groups(self):
        """Skips a group in which no AOI has two thirds, unless three of it show an AOI that has no label yet."""
        for group in self._call("GET", "/review/groups"):
            ids = [member["fixation_id"] for member in group["members"]]
            counts = Counter(self._truth[id_] for id_ in ids).most_common()
            new = [name for name, count in counts if count >= 3 and name not in self._aoi_ids]
            name = new[0] if new else counts[0][0]
            self.decisions["groups"] += 1
            self.keys["groups"] += 1
            if new or 3 * counts[0][1] >= 2 * len(ids):
                kept = [id_ for id_ in ids if self._truth[id_] == name or self._overlooks()]
                self.decisions["groups"] += len(ids) - len(kept)
                self.clicks += len(ids) - len(kept)
                self._label(dict.fromkeys(kept, self._aoi_id("groups", name)), "bulk")
        self._await_model()

    def answer_queue(self, step, asked_step, count):
        items = self._call("POST", "/next", json={"count": count, "step": asked_step})
        for item in items:
            self._label({item["fixation_id"]: self._answer(step, item["fixation_id"])}, "typed")
        self._await_model()

    def sweep_page(self):
        """Sees one crop of each tile. Fixing one takes a click and a key."""
        page = self._call("POST", "/review/pages", json={})
        labels = {}
        for tile in page["tiles"]:
            shown, aoi_id = tile["members"][tile["shown"]]["fixation_id"], page["aoi_id"]
            if self._aoi_ids.get(self._truth[shown]) != aoi_id and not self._overlooks():
                aoi_id = self._answer("sweep", shown)
                self.clicks += 1
            labels |= {member["fixation_id"]: aoi_id for member in tile["members"]}
        self.decisions["sweep"] += 1
        self.keys["sweep"] += 1
        self._label(labels, "bulk")
        self._await_model()

    def check(self):
        self._project.wait()
        check = self._call("POST", "/checks", json={})
        path = f"/checks/{check['number']}"
        while look := (asked := self._call("GET", f"{path}/items"))["look"]:
            for item in asked["items"]:
                aoi_id = self._answer("check", item["fixation_id"], item["choices"])
                answer = {"check": check["number"], "look": look, "fixation_id": item["fixation_id"], "aoi_id": aoi_id}
                self._write({"kind": "answer", **answer})
            self.keys["check"] += 1
            if self._call("GET", path)["stale"]:  # the sample showed an AOI that the project lacked
                check = self._call("POST", f"{path}/cancel")
            else:
                check = self._call("POST", f"{path}/finish-look", json={"look": look})
        self.keys["check"] += 1
        self.checks.append(check)
        self._await_model()

    def _answer(self, step, fixation_id, choices=()):
        """A slip goes to any other AOI, or to the other of two choices."""
        self.decisions[step] += 1
        self.keys[step] += 1
        right = self._aoi_id(step, self._truth[fixation_id])
        others = [aoi_id for aoi_id in choices or self._aoi_ids.values() if aoi_id != right]
        return int(self._random.choice(others)) if others and self._random.random() < SLIP_RATE else right

    def _overlooks(self):
        return self._random.random() < OVERLOOKED_SHARE

    def _aoi_id(self, step, name):
        if name not in self._aoi_ids:
            self.keys[step] += len(name) + 2  # with the keys that open and close the dialog
            self._aoi_ids[name] = self._call("POST", "/aois", json={"name": name})["id"]
        return self._aoi_ids[name]

    def _label(self, labels, source):
        changes = [{"fixation_id": fixation_id, "aoi_id": aoi_id} for fixation_id, aoi_id in labels.items()]
        self._write({"kind": "label", "source": source, "changes": changes})

    def _write(self, write):
        (result,) = self._call("POST", "/writes", json={"writes": [{**write, "key": str(uuid4())}]})["results"]
        assert result["refusal"] is None, result

    def _await_model(self):
        """A person is slower than the model, which this annotator is not."""
        eventually(lambda: self._call("GET", "/model")["state"] in ("ready", "needs_labels"), 600, pause_s=0.2)

    def _call(self, method, path, **options):
        response = self._http.request(method, self._project.path + path, **options)
        assert response.is_success, response.text
        return response.json()
