from uuid import uuid4

import pytest

from gazenote.blobs import open_store
from tests.model.harness import AOIS, Project, server_process, wait_until_serving


@pytest.fixture(scope="package")
def blobs(tmp_path_factory):
    return tmp_path_factory.mktemp("blobs")


@pytest.fixture(scope="package")
def project(blobs):
    with server_process(blobs) as (_, channel):
        wait_until_serving(channel)
        yield Project(open_store(str(blobs)), channel, uuid4())


@pytest.fixture(scope="package")
def recording(project):
    """Embedded. 32 fixations with a frame, then none until the last four, which are in a second chunk."""
    recording = project.add_recording(AOIS * 8 + [None] * 32 + AOIS)
    assert [project.embed(recording, index) for index in (0, 1)] == [32, 4]
    return recording


@pytest.fixture(scope="package")
def version(project, recording):
    """Trained on four labels of each AOI."""
    return project.train(recording.labels(range(16))).version
