"""What gazenote uses of Pupil Labs' library. It is slow to import, and finding recordings needs none of it."""

import av.logging
from pupil_labs.neon_recording.calib import Calibration
from pupil_labs.neon_recording.timeseries.array_record import Array

av.logging.set_level(None)  # importing the library turns on FFmpeg's messages for the whole process

__all__ = ["Array", "Calibration"]
