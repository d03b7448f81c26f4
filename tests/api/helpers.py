import csv
import json
from contextlib import contextmanager
from uuid import uuid4

from gazenote_api.settings import Settings
from tests.stack import exported
from tests.videos import write_plain_recording


def write_recording(folder, count=8):
    """Fixation n, from 1, has its midpoint on frame n."""
    fixations = [(n, 100 * n - 20, 100 * n + 20, 30 * n % 320, 120) for n in range(1, count + 1)]
    return write_plain_recording(folder, range(0, 100 * (count + 2), 100), fixations)


def import_demo(project, demo):
    for aoi in demo.aois:
        project.add_aoi(aoi.name)
    assert not any(result.error for result in project.import_recordings(*demo.recordings))
    return project


def read_labels(path):
    """(recording, fixation id) to AOI."""
    with path.open(newline="") as file:
        return {(row["recording"], row["fixation_id"]): row["aoi"] for row in csv.DictReader(file)}


def accuracy(rows, truth):
    return sum(row["suggested_aoi"] == truth[row["recording"], row["fixation_id"]] for row in rows) / len(rows)


def labels_of(project, demo, recording="P01"):
    """The true AOI of each of a demo recording's fixations, by gazenote's id."""
    truth, fixations = read_labels(demo.truth), project.fixations(recording)
    return {id_: truth[recording, vendor] for id_, vendor in zip(fixations.ids, fixations.vendor_ids, strict=True)}


def worker_settings(stack, **changes):
    """For a test that plays the worker."""
    environment = stack.process("worker").environ()
    names = "database_url", "nats_url", "blob_url", "signing_key", "model_server"
    return Settings(**{name: environment[f"GAZENOTE_{name.upper()}"] for name in names} | changes)


@contextmanager
def notices(stack, project, **query):
    """An open event stream, past its greeting."""
    with stack.http.stream("GET", f"{project.path}/events", params=query) as response:
        stream = (json.loads(line[5:]) for line in response.iter_lines() if line.startswith("data:"))
        assert next(stream)["topic"] == "everything"
        yield stream


class Study:
    def __init__(self, stack, project, folder):
        self.http, self.project = stack.http, project
        (result,) = project.import_recordings(folder)
        self.recording_path = f"{project.path}/recordings/{result.recording.id}"
        self.ids = project.fixations(result.name).ids
        self.cup, self.book = project.add_aoi("cup").id, project.add_aoi("book").id

    def label_write(self, aoi_id, *positions, **more):
        changes = [{"fixation_id": self.ids[position], "aoi_id": aoi_id} for position in positions]
        return {"kind": "label", "key": str(uuid4()), "changes": changes, **more}

    def send(self, *writes):
        """The refusal of each write, or None."""
        response = self.http.post(f"{self.project.path}/writes", json={"writes": writes}).raise_for_status()
        return [result["refusal"] for result in response.json()["results"]]

    def get(self, path, **query):
        return self.http.get(f"{self.recording_path}/{path}", params=query).raise_for_status().json()

    def column(self, name="aoi"):
        return [row[name] for row in exported(self.project)]

    def import_table(self, text):
        content = text if isinstance(text, bytes) else text.encode()
        return self.http.post(f"{self.project.path}/label-imports?filename=labels.csv", content=content)
