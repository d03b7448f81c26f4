import pytest

from tests.api.helpers import Study, import_demo, write_recording


@pytest.fixture(scope="session")
def small_recording(tmp_path_factory):
    return write_recording(tmp_path_factory.mktemp("small") / "r1")


@pytest.fixture
def study(stack, project, small_recording):
    """A project with the 8 fixations of `r1`, and the AOIs cup and book."""
    return Study(stack, project, small_recording)


@pytest.fixture
def desk(project, demo):
    """A project with the demo's recordings and AOIs, and no labels."""
    return import_demo(project, demo)
