"""Gaze and video whose fixations and head turns are known."""

from functools import cache

import cv2
import numpy as np

from gazenote_extractor.assembly import assemble
from gazenote_extractor.detection import Detected
from gazenote_extractor.files import File
from gazenote_extractor.gaze import Samples
from gazenote_extractor.readers.base import FrameTimes, VideoPart
from tests.videos import write_numbered_video

SIZE_PX = (1600, 1200)
PX_PER_DEG = 1600 / 90  # without a camera
SACCADE_MS = 40


def samples(time_ms, px, confidence=1.0):
    px = np.broadcast_to(np.asarray(px, float), (len(time_ms), 2))
    return Samples(np.asarray(time_ms, float), px[:, 0].copy(), px[:, 1].copy(), np.full(len(time_ms), confidence))


def looks(durations_ms, px):
    ends_ms = np.cumsum(np.add(durations_ms, SACCADE_MS)) - SACCADE_MS
    return Detected(ends_ms - durations_ms, ends_ms, *np.transpose(px).astype(float))


def random_looks(random, seconds):
    """Of 150 to 600 ms each, and 5° to 20° apart."""
    count = round(seconds * 2.4)
    turns = np.cumsum(random.uniform(0.5, 2.9, count))
    px = np.divide(SIZE_PX, 2) + 10 * PX_PER_DEG * np.column_stack([np.cos(turns), np.sin(turns)])
    return looks(random.uniform(150, 600, count), px)


def path_of(truth, time_ms):
    knots_ms = np.column_stack([truth.start_ms, truth.end_ms]).ravel()
    return np.column_stack([np.interp(time_ms, knots_ms, side.repeat(2)) for side in (truth.x_px, truth.y_px)])


def gaze_of(truth, hz, noise_deg=0.03, seed=0):
    time_ms = np.arange(0, truth.end_ms[-1], 1000 / hz)
    noise_px = np.random.default_rng(seed).normal(0, noise_deg * PX_PER_DEG, (len(time_ms), 2))
    return samples(time_ms, path_of(truth, time_ms) + noise_px)


@cache
def _wall():
    random = np.random.default_rng(0)
    layers = [cv2.resize(random.normal(0, 25, (side, side)), (1024, 1024), interpolation=2) for side in (8, 24, 80)]
    return (128 + sum(layers)).clip(0, 255).astype(np.uint8)


def view(size_px, shift_px=(0, 0), roll_deg=0, zoom=1):
    """BGR: a patterned wall that has turned and grown about the picture's centre, and then moved."""
    matrix = cv2.getRotationMatrix2D((512, 512), roll_deg, zoom * max(size_px) / 500)
    matrix[:, 2] += np.divide(size_px, 2) - 512 + shift_px
    return cv2.cvtColor(cv2.warpAffine(_wall(), matrix, size_px, borderMode=cv2.BORDER_REFLECT), cv2.COLOR_GRAY2BGR)


def film(path, draw, times_ms, size_px=(320, 240), **options):
    """`draw` gives a frame from its number."""
    write_numbered_video(path, times_ms - times_ms[0], size=size_px, draw=lambda number, *_: draw(number), **options)
    file = File(path, path.name)
    return VideoPart(file, FrameTimes(file, times_ms))


def footage_of(*parts):
    return assemble(list(parts)).footage


def head_turns(time_ms, peak_deg_per_s):
    """How far the picture has moved, in pixels of SIZE_PX: to and fro every 1.5 s, with a smaller nod."""
    phase = 2 * np.pi * np.asarray(time_ms) / 1500
    return np.column_stack([np.sin(phase), 0.2 * np.sin(1.3 * phase)]) * peak_deg_per_s * PX_PER_DEG * 1.5 / 2 / np.pi


def turning_head(path, truth, peak_deg_per_s, size_px):
    """The video and the gaze of somebody who looks at places on a wall while turning their head."""
    scale = size_px[0] / SIZE_PX[0]
    frame_ms = np.arange(0, truth.end_ms[-1] + 50, 1000 / 30)
    shifts_px = head_turns(frame_ms, peak_deg_per_s) * scale
    footage = footage_of(film(path, lambda number: view(size_px, shifts_px[number]), frame_ms, size_px))
    still = gaze_of(truth, 200)
    px = np.column_stack([still.x_px, still.y_px]) + head_turns(still.time_ms, peak_deg_per_s)
    return footage, samples(still.time_ms, px * scale)
