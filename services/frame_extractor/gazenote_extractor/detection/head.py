"""Takes the head's turns out of the gaze."""

import numpy as np

from gazenote_extractor.detection.lens import Lens
from gazenote_extractor.detection.motion import Motion
from gazenote_extractor.detection.track import Track, interpolate
from gazenote_extractor.frame_index import Floats


def picture_steps(track: Track, motion: Motion | None) -> Floats:
    """For each sample, how far the picture has moved since the sample before, in pixels."""
    if motion is None:
        return np.zeros_like(track.px)
    path_px = interpolate(track.time_ms, motion.time_ms, np.cumsum([motion.x_px, motion.y_px], axis=1).T)
    return np.diff(path_px, axis=0, prepend=path_px[:1])


def steady_directions(px: Floats, steps_px: Floats, lens: Lens) -> Floats:
    """They stay the same while the gaze moves with the picture.

    Each step is taken out where it happens, since their sum leads far outside the picture, where no lens is known.
    """
    directions = lens.directions(px)
    if steps_px.any():
        directions -= np.cumsum(directions - lens.directions(px - steps_px), axis=0)
    return directions
