"""The fixation detectors: agreement with the vendors' own, what following the head gains, and speed.

Run: python benchmarks/detection.py RECORDINGS
With pymovements installed, its detectors are timed too.
"""

import argparse
import importlib.util
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import cv2
import numpy as np

from gazenote.schemas import Detection, DispersionDetection
from gazenote.schemas.detection import DETECTION_PRESETS as PRESETS
from gazenote_extractor.detection import Detected, detect
from gazenote_extractor.detection.motion import measure_motion
from gazenote_extractor.files import File
from gazenote_extractor.footage import Footage
from gazenote_extractor.frame_index import Floats
from gazenote_extractor.gaze import Samples
from gazenote_extractor.readers.base import VideoPart
from tests.detection.agreement import INVISIBLE_PX, NEON_PX, compare, compare_with_vendor, gaze_drift_px
from tests.detection.scenes import PX_PER_DEG, SIZE_PX, film, footage_of, gaze_of, random_looks, turning_head, view

METHODS = {
    "tobii-attention": PRESETS["tobii-attention"],
    "tobii-fixation": PRESETS["tobii-fixation"],
    "pupil-core, no longest": DispersionDetection(max_ms=None),
    "neon": PRESETS["neon"],
}
VENDORS = [
    ("neon-native-fixations", NEON_PX, "neon", False),
    ("neon-native-multipart-fixations", NEON_PX, "neon", False),
    ("pupil-cloud-invisible-trampoline", INVISIBLE_PX, "pupil-invisible", False),
    ("pupil-player-gazeclassify", INVISIBLE_PX, "pupil-core", False),
    ("pupil-player-gazeclassify", INVISIBLE_PX, "pupil-core", True),
]
MATCHED_EVERY = 5


def following(detection: Detection, follow_head: bool) -> Detection:
    return detection.model_copy(update={"follow_head": follow_head})


def cpu_s(action: Callable[[], object]) -> float:
    marks = [time.process_time()]
    for _ in range(3):
        action()
        marks.append(time.process_time())
    return min(later - earlier for earlier, later in pairwise(marks))


def against_vendors(recordings: Path) -> None:
    print("Agreement with the vendor. Only pupil-player-gazeclassify has a video in which to follow the head.")
    for name, size_px, preset, follow_head in VENDORS:
        a = compare_with_vendor(recordings / name, size_px, following(PRESETS[preset], follow_head))
        print(
            f"  {name:33} {preset:16} head {'on ' if follow_head else 'off'}  vendor {a.true_count:3}  "
            f"gazenote {a.found_count:3}  kappa {a.kappa:.2f}  F1 {a.f1:.2f}  "
            f"{a.position_px:4.1f} px  {a.edge_ms:4.1f} ms"
        )


def with_a_turning_head(scratch: Path) -> None:
    truth = random_looks(np.random.default_rng(1), 30)
    print(f"F1 on {len(truth.x_px)} known looks, without and with following the head, by the head's peak speed.")
    for peak_deg_per_s in (0, 20, 60, 150):
        footage, gaze = turning_head(scratch / "turning.mp4", truth, peak_deg_per_s, SIZE_PX)
        motion, scores = measure_motion(footage), []
        for name, detection in METHODS.items():
            off, on = (
                compare(truth, detect(gaze, SIZE_PX, None, following(detection, follow), motion), gaze.time_ms).f1
                for follow in (False, True)
            )
            scores.append(f"{name} {off:.2f} {on:.2f}")
        print(f"  {peak_deg_per_s:3}°/s  {'   '.join(scores)}")


def matched_features(video: Path) -> dict[int, tuple[Floats, Floats]]:
    """For some frames, where SIFT's features lay in the frame before and how far they moved, at full size."""
    sift, matcher, matches = cv2.SIFT.create(1000, contrastThreshold=0.02), cv2.BFMatcher(crossCheck=True), {}
    with av.open(video) as container:
        pictures = (frame.to_ndarray(format="gray") for frame in container.decode(video=0))
        for number, pair in enumerate(pairwise(pictures), 1):
            if number % MATCHED_EVERY == 0:
                (before, looks), (after, later_looks) = (sift.detectAndCompute(picture, None) for picture in pair)
                found = np.array(
                    [(before[m.queryIdx].pt, after[m.trainIdx].pt) for m in matcher.match(looks, later_looks)]
                )
                matches[number] = found[:, 0], found[:, 1] - found[:, 0]
    return matches


def decode_only(video: Path) -> None:
    with av.open(video) as container:
        container.streams.video[0].thread_type = "AUTO"
        for _ in container.decode(video=0):
            pass


def motion_cost(footage: Footage) -> str:
    motion_s, decoding_s = (
        cpu_s(partial(measure_motion, footage)),
        cpu_s(partial(decode_only, footage.parts[0].video.path)),
    )
    return f"{1000 * motion_s / len(footage.time_ms):.1f} ms a frame, {motion_s / decoding_s:.2f} times plain decoding"


def motion_in_videos(recordings: Path, scratch: Path) -> None:
    print("Motion against SIFT matches: how far the median feature moves, and is from its predicted place. Its cost.")
    for video in sorted(recordings.glob("*/*.mp4")):
        footage = footage_of(VideoPart(File(video, video.name)))
        warps = measure_motion(footage).warps
        moved_px, missed_px = np.mean(
            [
                np.median(np.linalg.norm([shifts, shifts - cv2.transform(px[None], warps[number])[0]], axis=2), axis=1)
                for number, (px, shifts) in matched_features(video).items()
            ],
            axis=0,
        )
        print(
            f"  {video.parent.name:27} measured in {warps[1:].any(axis=(1, 2)).mean():4.0%} of frames  "
            f"moves {moved_px:4.1f} px  missed by {missed_px:3.1f} px  {motion_cost(footage)}"
        )
        print(
            "    gaze moves {:.1f} px in 200 ms, and {:.1f} px against the picture".format(*gaze_drift_px(video.parent))
        )
    size_px, options = (1280, 720), {"codec": "mjpeg", "pixel_format": "yuvj422p", "options": {"qmax": "4"}}
    part = film(scratch / "jpeg.mp4", lambda n: view(size_px, (3 * n, 0)), np.arange(150) * 33.0, size_px, **options)
    print(f"  generated 720p MJPEG: {motion_cost(footage_of(part))}")


def pymovements_detectors(gaze: Samples) -> dict[str, Callable[[], Detected]]:
    """With the thresholds of the presets that they are set beside."""
    import pymovements
    from pymovements.transforms.numpy import pos2vel

    degrees, time_ms = np.column_stack([gaze.x_px, gaze.y_px]) / PX_PER_DEG, gaze.time_ms.astype(np.int64)

    def detected(events: pymovements.Events) -> Detected:
        return Detected(*events.frame.select("onset", "offset").to_numpy().T, *np.zeros((2, len(events))))

    def ivt() -> Detected:
        speeds = pos2vel(degrees, sampling_rate=200, method="smooth")
        return detected(pymovements.events.ivt(speeds, time_ms, minimum_duration=60, velocity_threshold=100))

    def idt() -> Detected:
        return detected(pymovements.events.idt(degrees, time_ms, minimum_duration=80, dispersion_threshold=1.5))

    return {f"pymovements {pymovements.__version__} I-VT": ivt, f"pymovements {pymovements.__version__} I-DT": idt}


def speed() -> None:
    truth = random_looks(np.random.default_rng(2), 3600)
    gaze = gaze_of(truth, 200, noise_deg=0.1)
    print(f"CPU time for an hour at 200 Hz with {len(truth.x_px):,} looks.")
    ways = {name: partial(detect, gaze, SIZE_PX, None, detection, None) for name, detection in METHODS.items()}
    if importlib.util.find_spec("pymovements"):
        ways |= pymovements_detectors(gaze)
    for name, way in ways.items():
        print(f"  {name:26} {len(way().start_ms):7,} fixations  {cpu_s(way):6.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, help="the folder of real test recordings")
    recordings = parser.parse_args().recordings
    with TemporaryDirectory() as scratch:
        against_vendors(recordings)
        with_a_turning_head(Path(scratch))
        motion_in_videos(recordings, Path(scratch))
        speed()


if __name__ == "__main__":
    main()
