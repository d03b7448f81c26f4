from tests.extractor.conftest import upload

__all__ = ["upload"]
