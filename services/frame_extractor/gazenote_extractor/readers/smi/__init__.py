from gazenote_extractor.readers.smi.begaze import BeGazeReader

__all__ = ["BeGazeReader"]
