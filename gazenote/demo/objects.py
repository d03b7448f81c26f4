"""The things on the desk, seen from above with the light at the top left."""

import math
from collections.abc import Callable

import numpy as np

from gazenote.demo.sprite import Point, Sprite

_CHART_COLOURS = ("#4c7df0", "#2fb5a3", "#f2a93b", "#e8615a")


def _curve(point_at: Callable[[float], Point], steps: int = 40) -> list[Point]:
    return [point_at(step / steps) for step in range(steps + 1)]


def laptop() -> Sprite:
    sprite = Sprite(560, 640)
    sprite.rectangle((12, 312, 536, 326), "#8f949d", 18)
    sprite.rectangle((12, 308, 536, 324), "#e2e5ea", 18, fade_to="#b3b8c1")
    sprite.rectangle((0, 0, 560, 312), "#aeb3bc", 16)
    sprite.rectangle((3, 3, 554, 306), "#16181d", 14)
    sprite.rectangle((70, 304, 420, 14), "#24262c", 5)
    sprite.disc(280, 10, 2.5, "#3b4250")
    _dashboard(sprite)
    sprite.shade([(330, 0), (470, 0), (300, 308), (190, 308)], "white", 0.07, 14)
    sprite.rectangle((44, 336, 472, 172), "#a6abb4", 8)
    for row, legends in enumerate(("1234567890-=+", "QWERTYUIOP[]/", "ASDFGHJKL;'#*", "<ZXCVBNM,./?^")):
        for column, legend in enumerate(legends):
            sprite.rectangle((48 + 36 * column, 340 + 33.5 * row, 32, 30), "#262930", 4)
            sprite.text(64 + 36 * column, 355 + 33.5 * row, legend, 11, "#cfd3da", "mm")
    for left, width in ((48, 32), (84, 32), (120, 50), (174, 194), (372, 50), (426, 41), (471, 41)):
        sprite.rectangle((left, 474, width, 30), "#262930", 4)
    sprite.rectangle((185, 520, 190, 98), "#d3d7dd", 8, fade_to="#bcc1c9")
    sprite.outline((185, 520, 190, 98), "#a3a8b1", 8, 1)
    return sprite


def _dashboard(sprite: Sprite) -> None:
    sprite.rectangle((15, 18, 530, 276), "#edf1f8", 3)
    sprite.rectangle((15, 18, 96, 276), "#27365c", 3, fade_to="#18213a")
    for row, name in enumerate(("Overview", "Reports", "Calendar", "Files", "Settings")):
        sprite.disc(30, 44 + 24 * row, 4, _CHART_COLOURS[row % 4])
        sprite.text(41, 44 + 24 * row, name, 11, "#c9d3ea")
    sprite.text(124, 38, "Weekly overview", 16, "#1d2742")
    for left, top, width, height in ((123, 56, 268, 128), (401, 56, 134, 128), (123, 193, 412, 92)):
        sprite.rectangle((left, top, width, height), "white", 6)
    trend = _curve(lambda t: (135 + 244 * t, 150 - 62 * t + 13 * math.sin(13 * t) + 5 * math.sin(29 * t)))
    sprite.polygon([*trend, (379, 174), (135, 174)], "#dbe6fd")
    sprite.line(trend, _CHART_COLOURS[0], 2.5)
    for colour, start, span in zip(_CHART_COLOURS, (0, 2.6, 4.3, 5.5), (2.6, 1.7, 1.2, 0.79), strict=True):
        rim = [(468 + 48 * math.sin(angle), 120 - 48 * math.cos(angle)) for angle in np.linspace(start, start + span)]
        sprite.polygon([(468, 120), *rim], colour)
    sprite.disc(468, 120, 29, "white")
    sprite.text(468, 120, "72%", 16, "#1d2742", "mm")
    for bar in range(18):
        rise = 40 + 20 * math.sin(bar * 0.7) + 10 * math.sin(bar * 2.3)
        sprite.rectangle((136 + 21.8 * bar, 277 - rise, 14, rise), _CHART_COLOURS[bar % 2], 2)


def mug() -> Sprite:
    sprite = Sprite(230, 180)
    sprite.rectangle((150, 72, 78, 36), "#ee6a55", 17, fade_to="#a8321f")
    sprite.disc(90, 90, 88, "#f47a63", fade_to="#b23520")
    sprite.disc(90, 88, 80, "#fffdf8", fade_to="#eee7db")
    sprite.disc(90, 88, 73, "#bfb4a3", fade_to="#fffaf0")
    sprite.disc(90, 91, 63, "#5a3016", fade_to="#9a6030")
    sprite.disc(90, 91, 55, "#a96b35", fade_to="#cf9a5e")
    for size, colour in ((2.3, "#f6e7cd"), (1.75, "#c48c52"), (1.4, "#fbf1de")):
        angles = np.linspace(0, math.tau, 60)
        heights = 13 * np.cos(angles) - 5 * np.cos(2 * angles) - 2 * np.cos(3 * angles) - np.cos(4 * angles)
        sprite.polygon([*zip(90 + size * 16 * np.sin(angles) ** 3, 88 - size * heights, strict=True)], colour)
    return sprite


def notebook() -> Sprite:
    sprite = Sprite(470, 320)
    sprite.rectangle((0, 0, 470, 320), "#2c6e73", 12, fade_to="#1a4a50")
    sprite.rectangle((9, 10, 452, 303), "#d9d1bd", 7)
    sprite.rectangle((12, 8, 446, 301), "#fffcf2", 7, fade_to="#f2ebd8")
    for row in range(12):
        sprite.line([(24, 50 + 21 * row), (446, 50 + 21 * row)], "#cdd9e2", 1)
    sprite.text(32, 37, "This week", 20, "#27408b")
    tasks = ("Calibrate the glasses", "Book the lab", "Print consent forms", "Pilot session", "Charge batteries")
    for row, task in enumerate((*tasks, "Draft the methods")):
        y = 82 + 42 * row if row < 5 else 282
        sprite.outline((32, y - 6, 12, 12), "#27408b", 2, 1.3)
        sprite.text(52, y, task, 15, "#33477f")
        if row in (0, 1, 3):
            sprite.line([(33, y - 1), (38, y + 5), (48, y - 10)], "#d2452f", 2.2)
    sprite.line([(272, 44), (272, 156), (436, 156)], "#3c4150", 1.8)
    sprite.line(_curve(lambda t: (276 + 154 * t, 150 - 92 * math.exp(-(((t - 0.5) / 0.2) ** 2)))), "#d2452f", 2.2)
    for row, length in enumerate((165, 150, 168, 120, 140)):
        xs = np.arange(0, length, 0.7)
        ys = 190 + 21 * row + 3.5 * np.sin(xs * 0.9 + row) * np.sin(xs * 0.13 + 2 * row)
        sprite.line([*zip(266 + xs + 2 * np.cos(xs * 0.9 + row), ys, strict=True)], "#33477f", 1.2)
    sprite.shade([(226, 8), (246, 8), (246, 310), (226, 310)], "#5b4d2e", 0.35, 8)
    for ring in range(14):
        sprite.rectangle((222, 20 + 21 * ring, 26, 4.5), "#f3f4f6", 2, fade_to="#4b505a")
    return sprite


def plant() -> Sprite:
    sprite = Sprite(380, 380)
    sprite.disc(190, 190, 118, "#f6f2ea", fade_to="#bdb5a6")
    sprite.disc(190, 190, 103, "#2a1d14", fade_to="#4b3626")
    greens = (("#2f7046", "#245a38"), ("#3f8c53", "#317545"), ("#5aa862", "#468f52"), ("#86c675", "#6ab063"))
    for layer, (count, length) in enumerate(((9, 184), (8, 146), (6, 104), (5, 58))):
        angles = [math.tau * leaf / count + layer * 0.9 + 0.14 * math.sin(leaf * 5) for leaf in range(count)]
        leaves = [_leaf(angle, length * (0.92 + 0.08 * math.cos(angle * 7))) for angle in angles]
        sprite.shade([(x + 5, y + 7) for left, _, right in leaves for x, y in left + right[::-1]], "black", 0.45, 5)
        for left, vein, right in leaves:
            sprite.polygon(left + vein[::-1], greens[layer][0])
            sprite.polygon(right + vein[::-1], greens[layer][1])
            for step in range(8, 32, 5):
                sprite.line([left[step + 5], vein[step], right[step + 5]], greens[min(layer + 1, 3)][1], 0.8)
            sprite.line(vein, "#b5dd9c", 1.3)
    return sprite


def _leaf(angle: float, length: float) -> list[list[Point]]:
    """Its left edge, its vein and its right edge."""
    along = np.linspace(0, 1, 41)
    half_width = 0.21 * np.sin(math.pi * along**1.35)
    turned = length * np.exp(1j * angle)
    lines = [190 + 190j + turned * (along + 1j * (0.1 * along**2 + side * half_width)) for side in (-1, 0, 1)]
    return [[(point.real, point.imag) for point in line] for line in lines]


def phone() -> Sprite:
    sprite = Sprite(136, 272)
    sprite.rectangle((0, 0, 136, 272), "#8a8f9b", 23, fade_to="#2d3038")
    sprite.rectangle((2.5, 2.5, 131, 267), "#0c0d11", 21)
    sprite.rectangle((7, 7, 122, 258), "#4536c9", 17, fade_to="#f0709a")
    sprite.rectangle((50, 13, 36, 10), "#0c0d11", 5)
    sprite.text(68, 60, "10:24", 33, "white", "mm")
    sprite.text(68, 85, "Tuesday", 10, "#e6dcff", "mm")
    for row in range(3):
        top = 122 + 38 * row
        sprite.rectangle((14, top, 108, 32), "#f1e6fa", 9)
        sprite.rectangle((20, top + 7, 18, 18), _CHART_COLOURS[row + 1], 5)
        sprite.rectangle((44, top + 9, 44, 4), "#4a4360", 2)
        sprite.rectangle((44, top + 19, 68 - 9 * row, 3.5), "#a49bb8", 2)
    sprite.rectangle((48, 255, 40, 3), "white", 1.5)
    return sprite


def pencil(colour: str) -> Sprite:
    sprite = Sprite(260, 16)
    sprite.polygon([(0, 8), (32, 1), (32, 15)], "#ecd2a4")
    sprite.polygon([(0, 8), (10, 5.8), (10, 10.2)], "#33343a")
    sprite.rectangle((226, 1, 33, 14), "#eb9a9a", 5)
    sprite.rectangle((31, 1, 196, 14), colour)
    sprite.rectangle((224, 0.5, 19, 15), "#e8eaee", fade_to="#8d929b")
    sprite.shade([(0, 11), (260, 11), (260, 16), (0, 16)], "black", 0.25, 1)
    return sprite


def sticky_note(colour: str, words: str) -> Sprite:
    sprite = Sprite(112, 112)
    sprite.rectangle((0, 0, 112, 112), colour, 2)
    sprite.shade([(0, 0), (112, 0), (112, 20), (0, 20)], "black", 0.06, 3)
    sprite.text(56, 60, words, 18, "#4a4438", "mm")
    return sprite


def printout() -> Sprite:
    sprite = Sprite(290, 400)
    sprite.rectangle((0, 0, 290, 400), "#ffffff", 2, fade_to="#e9eaec")
    sprite.text(26, 38, "Reading list", 17, "#2b2e36")
    for row in range(27):
        length = 238 if row % 7 < 5 else 130 * (row % 7 == 5)
        if length:
            sprite.rectangle((26, 64 + 11.5 * row, length - 9 * (row % 3), 3), "#b4b8c0", 1.5)
    return sprite


def glasses() -> Sprite:
    sprite = Sprite(230, 100)
    sprite.line([(8, 34), (150, 6), (182, 16)], "#4b2f1e", 5)
    sprite.line([(222, 34), (80, 6), (48, 16)], "#3b2417", 5)
    sprite.line(_curve(lambda t: (100 + 30 * t, 50 - 9 * math.sin(math.pi * t))), "#2a1a12", 6)
    for left in (4, 126):
        sprite.outline((left, 24, 100, 74), "#2a1a12", 33, 7)
    return sprite


def paper_clip() -> Sprite:
    sprite = Sprite(54, 18)
    sprite.outline((0, 0, 54, 17), "#dfe3ea", 8.5, 2)
    sprite.outline((10, 4, 44, 13), "#b8bec9", 6.5, 2)
    return sprite


def mouse() -> Sprite:
    sprite = Sprite(92, 152)
    sprite.rectangle((0, 0, 92, 152), "#ffffff", 44, fade_to="#b4b9c3")
    sprite.line([(46, 1), (46, 62)], "#a2a7b1", 1.2)
    sprite.rectangle((41, 22, 10, 26), "#555a65", 5)
    return sprite
