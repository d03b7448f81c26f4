"""A generated study that needs every kind of evidence: `python -m tests.posters FOLDER [PAIRS] [FIXATIONS]`.

Posters hang in pairs. Every other pair are twins, which differ only in what is beside them, and the rest differ only
in colour. Looks come in runs, some are badly blurred, and each recording has a light of its own.
"""

import csv
import sys
from pathlib import Path

import cv2
import numpy as np

from tests.videos import write_plain_recording

FRAME_SIZE_PX = (640, 360)
POSTER_PX = 150
PITCH_PX = 260
LIGHTS = [(1.0, 1.0, 1.0), (0.75, 0.95, 1.1), (1.1, 0.95, 0.78)]


def draw_poster(random):
    poster = np.full((POSTER_PX, POSTER_PX, 3), random.integers(30, 230, 3), np.uint8)
    corner_count, size_px = random.integers(3, 7), random.integers(10, 45)
    for _ in range(1500 // size_px**2 + 12):
        corners = random.integers(0, POSTER_PX, 2) + random.integers(-size_px, size_px, (corner_count, 2))
        cv2.fillPoly(poster, [corners.astype(np.int32)], (poster[0, 0] + random.integers(-70, 70, 3)).tolist())
    return poster


def hang_posters(pair_count, random):
    """The wall, and each AOI's left edge. Between two AOIs hangs a poster that is none."""
    wall = np.full((POSTER_PX + 2 * PITCH_PX, (4 * pair_count + 3) * PITCH_PX, 3), 170, np.uint8)
    posters = {}
    for pair in range(pair_count):
        poster = draw_poster(random)
        other = ("recoloured", np.roll(poster, 1, axis=2)) if pair % 2 else ("twin", poster)
        posters |= {f"poster {pair}": poster, f"poster {pair} {other[0]}": other[1]}
    lefts = dict(zip(posters, (2 * PITCH_PX * (1 + random.permutation(len(posters)))).tolist(), strict=True))
    hung = {left: posters[aoi] for aoi, left in lefts.items()}
    for left in range(PITCH_PX, wall.shape[1] - PITCH_PX, PITCH_PX):
        wall[PITCH_PX:-PITCH_PX, left : left + POSTER_PX] = hung[left] if left in hung else draw_poster(random)
    return wall, lefts


def plan_looks(wall, lefts, count, random):
    """Each fixation's AOI and its point on the wall."""
    looks = []
    while len(looks) < count:
        for aoi in random.permutation([*lefts, *["background"] * (len(lefts) // 2 + 1)]).tolist():
            left = lefts.get(aoi) or random.choice(list(lefts.values())) + random.choice([-1, 1]) * PITCH_PX
            top = PITCH_PX if aoi in lefts else PITCH_PX + random.choice([-120, 0, 120])
            corner = np.array([left, top])
            looks += [(aoi, random.uniform(8, POSTER_PX - 8, 2) + corner) for _ in range(random.integers(2, 6))]
    return looks[:count]


def write_recording(folder, wall, looks, light, random):
    gaze = random.normal(np.divide(FRAME_SIZE_PX, 2), (45, 30), (len(looks), 2))

    def draw(number, *size):
        point = looks[number][1]
        matrix = cv2.getRotationMatrix2D(point.tolist(), random.normal(0, 6), random.uniform(0.6, 1.1))
        matrix[:, 2] += gaze[number] - point
        frame = cv2.warpAffine(wall, matrix, size, borderMode=cv2.BORDER_REPLICATE)
        blurred = cv2.GaussianBlur(frame, (0, 0), 9 if random.random() < 0.12 else 0.8)
        return (blurred * light).clip(0, 255).astype(np.uint8)

    fixations = [(n + 1, 300 * n, 300 * n + 200, x, y) for n, (x, y) in enumerate(gaze)]
    write_plain_recording(folder, range(0, 300 * len(looks), 300), fixations, size=FRAME_SIZE_PX, draw=draw)


def write_posters(folder, pair_count=4, fixations_per_recording=110):
    """Three recordings and `truth.csv`."""
    random = np.random.default_rng(0)
    wall, lefts = hang_posters(pair_count, random)
    truth = [("recording", "fixation_id", "aoi")]
    for number, light in enumerate(LIGHTS, 1):
        looks = plan_looks(wall, lefts, fixations_per_recording, random)
        write_recording(folder / f"r{number}", wall, looks, light, random)
        truth += [(f"r{number}", id_, aoi) for id_, (aoi, _) in enumerate(looks, 1)]
    with (folder / "truth.csv").open("w", newline="") as file:
        csv.writer(file).writerows(truth)
    return folder


if __name__ == "__main__":
    write_posters(Path(sys.argv[1]), *map(int, sys.argv[2:]))
