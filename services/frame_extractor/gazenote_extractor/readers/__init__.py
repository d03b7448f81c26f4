from gazenote_extractor.readers.base import Reader
from gazenote_extractor.readers.plain import PlainReader
from gazenote_extractor.readers.pupil import PUPIL_READERS
from gazenote_extractor.readers.smi import BeGazeReader
from gazenote_extractor.readers.tobii import Glasses2Reader, Glasses3Reader, ProLabReader

READERS: list[type[Reader]] = [Glasses3Reader, Glasses2Reader, *PUPIL_READERS, ProLabReader, BeGazeReader, PlainReader]
"""The first that recognises a folder reads it: see `recognition.py`."""
