import pytest

from tests.review.colours import import_colours


@pytest.fixture(scope="session")
def imported(stack, tmp_path_factory):
    return import_colours(stack, tmp_path_factory.mktemp("colours"))


@pytest.fixture
def colours(imported):
    imported.start_anew()
    return imported


@pytest.fixture
def taught(colours):
    colours.teach()
    return colours
