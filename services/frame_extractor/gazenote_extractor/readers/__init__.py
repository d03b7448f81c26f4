from gazenote_extractor.readers.base import Reader
from gazenote_extractor.readers.plain import PlainReader
from gazenote_extractor.readers.pupil_player import PupilPlayerReader

READERS: list[type[Reader]] = [PupilPlayerReader, PlainReader]
"""The first that recognises a folder reads it."""
