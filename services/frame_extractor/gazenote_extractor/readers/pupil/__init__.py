"""Pupil Labs' formats."""

from gazenote_extractor.readers.base import Reader
from gazenote_extractor.readers.pupil.cloud import PupilCloudReader
from gazenote_extractor.readers.pupil.core import PupilCoreReader
from gazenote_extractor.readers.pupil.early_neon_player import EarlyNeonPlayerReader
from gazenote_extractor.readers.pupil.native import NativeReader
from gazenote_extractor.readers.pupil.player import PupilPlayerReader

PUPIL_READERS: list[type[Reader]] = [
    PupilPlayerReader,
    EarlyNeonPlayerReader,
    PupilCoreReader,  # a converted recording keeps some of the phone's files
    NativeReader,
    PupilCloudReader,
]
