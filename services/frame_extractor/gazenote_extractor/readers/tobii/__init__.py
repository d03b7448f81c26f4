from gazenote_extractor.readers.tobii.glasses2 import Glasses2Reader
from gazenote_extractor.readers.tobii.glasses3 import Glasses3Reader
from gazenote_extractor.readers.tobii.pro_lab import ProLabReader

__all__ = ["Glasses2Reader", "Glasses3Reader", "ProLabReader"]
