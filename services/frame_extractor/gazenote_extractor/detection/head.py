"""Takes the head's turns out of the gaze."""

import numpy as np

from gazenote_extractor.detection.lens import Lens
from gazenote_extractor.detection.motion import Motion
from gazenote_extractor.detection.track import Track, interpolate
from gazenote_extractor.frame_index import Floats


def picture_steps(track: Track, lens: Lens, motion: Motion | None) -> Floats:
    """For each sample, how far the picture has moved under the gaze since the sample before, in pixels."""
    steps_px = np.zeros_like(track.px)
    if motion is not None:
        totals = motion.warps.cumsum(axis=0)
        for column, factor in enumerate([*track.px.clip(0, lens.size_px).T[:, :, None], 1]):
            path = interpolate(track.time_ms, motion.time_ms, totals[:, :, column])
            steps_px += np.diff(path, axis=0, prepend=path[:1]) * factor
    return steps_px


def steady_directions(px: Floats, steps_px: Floats, lens: Lens) -> Floats:
    """They stay the same while the gaze moves with the picture.

    Each step is taken out where it happens, since their sum leads far outside the picture, where no lens is known.
    """
    directions = lens.directions(px)
    if steps_px.any():
        directions -= np.cumsum(directions - lens.directions(px - steps_px), axis=0)
    return directions
