from uuid import uuid4

import pytest
import torch

from gazenote.blobs import open_store
from tests.model.harness import AOIS, Project, server_process, wait_until_serving


@pytest.fixture(scope="package")
def one_thread():
    """As in the server's lanes. OpenMP's threads wait long for one another on a busy machine."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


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
