"""Drawing one object with smooth edges, on a clear ground."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

_OVERSAMPLING = 3

Box = tuple[float, float, float, float]  # left, top, width, height
Point = tuple[float, float]


class Sprite:
    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGBA", (width * _OVERSAMPLING, height * _OVERSAMPLING))
        self._draw = ImageDraw.Draw(self._image)

    def rectangle(self, box: Box, colour: str, radius: float = 0, *, fade_to: str | None = None) -> None:
        if fade_to is None:
            self._draw.rounded_rectangle(_corners(box), radius * _OVERSAMPLING, colour)
            return
        left, top, right, bottom = _corners(box)
        size = (right - left, bottom - top)
        mask = Image.new("L", size)
        ImageDraw.Draw(mask).rounded_rectangle((0, 0, *size), radius * _OVERSAMPLING, 255)
        ramp = Image.fromarray(np.array([[0, 100], [155, 255]], np.uint8))
        corners = Image.composite(Image.new("RGBA", (2, 2), fade_to), Image.new("RGBA", (2, 2), colour), ramp)
        self._image.paste(corners.resize(size, Image.Resampling.BILINEAR, (0.5, 0.5, 1.5, 1.5)), (left, top), mask)

    def disc(self, x: float, y: float, radius: float, colour: str, *, fade_to: str | None = None) -> None:
        self.rectangle((x - radius, y - radius, 2 * radius, 2 * radius), colour, radius, fade_to=fade_to)

    def outline(self, box: Box, colour: str, radius: float, width: float) -> None:
        self._draw.rounded_rectangle(_corners(box), radius * _OVERSAMPLING, None, colour, _scaled(width))

    def line(self, points: Sequence[Point], colour: str, width: float) -> None:
        self._draw.line(_scaled_points(points), colour, _scaled(width), joint="curve")

    def polygon(self, points: Sequence[Point], colour: str) -> None:
        self._draw.polygon(_scaled_points(points), colour)

    def text(self, x: float, y: float, text: str, size: float, colour: str, anchor: str = "lm") -> None:
        self._draw.text((_scaled(x), _scaled(y)), text, colour, ImageFont.load_default(_scaled(size)), anchor)

    def shade(self, points: Sequence[Point], colour: str, opacity: float, softness: float) -> None:
        """A soft shadow or highlight on what is already drawn."""
        mask = Image.new("L", [side // _OVERSAMPLING for side in self._image.size])
        ImageDraw.Draw(mask).polygon(points, round(255 * opacity))
        mask = mask.filter(ImageFilter.GaussianBlur(softness)).resize(self._image.size, Image.Resampling.NEAREST)
        self._image.paste(colour, mask=ImageChops.multiply(mask, self._image.getchannel("A")))

    def pixels(self) -> NDArray[np.uint8]:
        """RGBA, with the colours multiplied by alpha."""
        return np.asarray(self._image.convert("RGBa").reduce(_OVERSAMPLING))


def _scaled(length: float) -> int:
    return round(length * _OVERSAMPLING)


def _scaled_points(points: Sequence[Point]) -> list[tuple[int, int]]:
    return [(_scaled(x), _scaled(y)) for x, y in points]


def _corners(box: Box) -> tuple[int, int, int, int]:
    left, top, width, height = box
    return _scaled(left), _scaled(top), _scaled(left + width), _scaled(top + height)
