from gazenote_extractor.readers.base import Reader
from gazenote_extractor.readers.plain import PlainReader
from gazenote_extractor.readers.pupil import PUPIL_READERS

READERS: list[type[Reader]] = [*PUPIL_READERS, PlainReader]
"""The first that recognises a folder reads it."""
