import pytest

from tests.extractor.uploads import Upload, files_under


@pytest.fixture
def upload(tmp_path_factory):
    """Uploads a folder as a browser does, or the given files."""

    def upload(source):
        return Upload(tmp_path_factory.mktemp("blobs"), source if isinstance(source, dict) else files_under(source))

    return upload
