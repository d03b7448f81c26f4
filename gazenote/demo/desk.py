"""The demo's scene: a wooden desk with five AOIs and some clutter."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from gazenote.demo import objects
from gazenote.demo.sprite import Sprite

WIDTH_PX, HEIGHT_PX = 2800, 1800
CENTRE = np.array([WIDTH_PX, HEIGHT_PX]) / 2
BACKGROUND = "background"

_PLANK_PX = 300
_SHADOW_MARGIN_PX = 70


@dataclass(frozen=True)
class DemoAoi:
    name: str
    definition: str


AOIS = (
    DemoAoi("laptop", "The laptop's screen, keyboard and trackpad. The mouse is background."),
    DemoAoi("mug", "The red mug, with its handle and the coffee in it."),
    DemoAoi("notebook", "Both pages of the open notebook. Loose paper and sticky notes are background."),
    DemoAoi("plant", "The plant's leaves and its pot."),
    DemoAoi("phone", "The phone's screen and frame."),
)
LABELS = (BACKGROUND, *(aoi.name for aoi in AOIS))


@dataclass(frozen=True)
class _Thing:
    draw: Callable[[], Sprite]
    x_px: int  # from the desk's centre
    y_px: int
    turn_deg: float
    height_px: float  # sets the shadow's length
    label: str = BACKGROUND


_THINGS = (
    _Thing(objects.printout, -860, 20, 12, 1.5),
    _Thing(objects.printout, 880, 330, -17, 1.5),
    _Thing(partial(objects.sticky_note, "#ffe680", "Lab at 3"), 390, -320, -8, 2),
    _Thing(partial(objects.sticky_note, "#ffc2cf", "Call back"), 510, -380, 11, 2),
    _Thing(partial(objects.sticky_note, "#bfe8f5", "Backup!"), 130, 390, 6, 2),
    _Thing(objects.paper_clip, 640, -290, 30, 1.5),
    _Thing(objects.paper_clip, 690, -250, -50, 1.5),
    _Thing(objects.paper_clip, -10, 340, 70, 1.5),
    _Thing(partial(objects.pencil, "#f4b731"), -150, 440, 24, 4),
    _Thing(partial(objects.pencil, "#3d6fd1"), 790, -60, -68, 4),
    _Thing(objects.glasses, -860, -10, -18, 6),
    _Thing(objects.mouse, 385, 175, 9, 10),
    _Thing(objects.notebook, -545, 235, 8, 6, "notebook"),
    _Thing(objects.phone, 570, 215, -13, 5, "phone"),
    _Thing(objects.laptop, 10, -70, 0, 11, "laptop"),
    _Thing(objects.mug, 485, -105, 25, 19, "mug"),
    _Thing(objects.plant, -510, -220, 0, 21, "plant"),
)


@dataclass(frozen=True)
class Desk:
    picture: MatLike  # RGB
    labels: NDArray[np.uint8]  # for each pixel, its place in LABELS


def arrange_desk(random: np.random.Generator) -> Desk:
    """Every participant finds the things in slightly different places, and in another light."""
    desk = Desk(_wood().copy(), np.zeros((HEIGHT_PX, WIDTH_PX), np.uint8))
    for thing in _THINGS:
        _put(desk, thing, random.uniform(-14, 14, 2), random.uniform(-4, 4))
    y, x = np.mgrid[-1:1:18j, -1:1:28j]
    lamp = 1.03 - 0.13 * (x + random.uniform(0.1, 0.5)) ** 2 - 0.1 * (y + 0.3) ** 2
    light = (200 * lamp[..., None] * (1 + random.uniform(-0.03, 0.03) * np.array([1, 0, -1]))).astype(np.uint8)
    return Desk(cv2.multiply(desk.picture, cv2.resize(light, (WIDTH_PX, HEIGHT_PX)), scale=1 / 200), desk.labels)


@cache
def _wood() -> MatLike:
    random = np.random.default_rng(0)

    def streaks(rows: int, columns: int) -> NDArray[np.float32]:
        noise = random.standard_normal((rows, columns), np.float32)
        return np.asarray(cv2.resize(noise, (WIDTH_PX, _PLANK_PX), interpolation=cv2.INTER_CUBIC), np.float32)

    planks = []
    for _ in range(HEIGHT_PX // _PLANK_PX):
        rings = np.sin(np.arange(_PLANK_PX, dtype=np.float32)[:, None] / 4.5 + 4.5 * streaks(4, 5)) ** 4
        plank = 150 + random.uniform(-12, 12) - 17 * rings + 9 * streaks(14, 5) + 7 * streaks(170, 45)
        plank[:2] -= 70
        planks.append(plank.clip(0, 255).astype(np.uint8))
    palette = np.linspace((140, 96, 58), (246, 218, 176), 256).astype(np.uint8)
    return cv2.applyColorMap(np.vstack(planks), palette[:, None])


@cache
def _pixels(thing: _Thing) -> NDArray[np.uint8]:
    return thing.draw().pixels()


def _put(desk: Desk, thing: _Thing, shift_px: NDArray[np.float64], turn_deg: float) -> None:
    height, width = _pixels(thing).shape[:2]
    side = round(float(np.hypot(width, height))) + 2 * _SHADOW_MARGIN_PX
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), thing.turn_deg + turn_deg, 1)
    turn[:, 2] += (side - width) / 2, (side - height) / 2
    sprite = cv2.warpAffine(_pixels(thing), turn, (side, side)).astype(np.float32)
    cover = sprite[..., 3] / 255

    uncovered = 1 - cover
    for length_px, darkness in ((thing.height_px, 0.38), (thing.height_px / 4, 0.25)):
        shifted = np.roll(cover, (round(length_px * 1.1), round(length_px * 0.8)), (0, 1))
        uncovered *= 1 - darkness * cv2.GaussianBlur(shifted, (0, 0), 0.5 + 0.8 * length_px)

    left, top = (CENTRE + shift_px + (thing.x_px, thing.y_px) - side / 2).astype(int)
    area = np.s_[top : top + side, left : left + side]
    desk.picture[area] = (desk.picture[area] * uncovered[..., None] + sprite[..., :3]).clip(0, 255)
    desk.labels[area][cover > 0.5] = LABELS.index(thing.label)
