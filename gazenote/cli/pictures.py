"""Writes the pictures that go with a table, each with the gaze mark and the number of its row."""

import io
import math
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from gazenote.chunks import CROP_PX
from gazenote.client import ApiError, Project
from gazenote.client.waiting import Report
from gazenote.schemas import NamedFixation, ShownFixation

_OWN_FILE = re.compile(r"gazenote-(sheet|item)-\d+\.jpg")
_CROPS_PER_SHEET = 60
_SHEET_ASPECT = 5 / 3
_TILE_PX = 224
_GAP_PX = 6
_CAPTION_PX = 30
_MARK_RADIUS_PX = 10
_PAPER = "#1c1e22"
# Pillow's own font has no letters beyond ASCII, and a title can hold an AOI's name.
_FONT = ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"), 18)


class PictureFolder:
    """It holds one table's pictures. Those of an earlier table go, as their numbers would be taken for this one's."""

    def __init__(self, project: Project, folder: Path, report: Report) -> None:
        self._project = project
        self._folder = folder
        self._report = report
        self._sheet_count = 0
        self._crop_count = 0
        folder.mkdir(parents=True, exist_ok=True)
        for file in folder.iterdir():
            if _OWN_FILE.fullmatch(file.name):
                file.unlink()

    def add_sheets(self, title: str, fixations: Sequence[NamedFixation]) -> None:
        """Contact sheets of crops, which are numbered on from the last sheet's."""
        for start in range(0, len(fixations), _CROPS_PER_SHEET):
            self._sheet_count += 1
            self._report(f"Drawing sheet {self._sheet_count:,}")
            numbered = enumerate(fixations[start : start + _CROPS_PER_SHEET], self._crop_count + 1)
            crops = {str(number): self._crop(fixation, _TILE_PX) for number, fixation in numbered}
            self._crop_count += len(crops)
            sheet = _grid(crops, math.ceil(math.sqrt(len(crops) * _SHEET_ASPECT)))
            self._save(f"sheet-{self._sheet_count:04}", title, [sheet])

    def add_items(self, title: str, items: Sequence[ShownFixation]) -> None:
        """The sheets, and for each item its whole frame above its crop and those of its neighbours in time."""
        self.add_sheets(title, items)
        widths_px = {recording.id: recording.width_px for recording in self._project.recordings()}
        for number, item in enumerate(items, 1):
            self._report(f"Drawing item {number:,} of {len(items):,}")
            crops = {
                caption: self._crop(item.model_copy(update={"position": item.position + step}), CROP_PX)
                for caption, step in (("before", -1), (f"item {number}", 0), ("after", 1))
            }
            parts = [_grid(crops, len(crops))]
            if still := _fetch(self._project.still, item):
                scale = still.width / widths_px[item.recording_id]
                parts.insert(0, _with_mark(still, item.x_px * scale, item.y_px * scale))
            self._save(f"item-{number:04}", f"{title}, item {number}", parts)

    def _crop(self, fixation: NamedFixation, side_px: int) -> Image.Image:
        if crop := _fetch(self._project.crop, fixation):
            return _with_mark(crop.resize((side_px, side_px)), side_px / 2, side_px / 2)
        blank = Image.new("RGB", (side_px, side_px), _PAPER)
        _write(blank, "no picture", 0, side_px // 2)
        return blank

    def _save(self, name: str, title: str, parts: Sequence[Image.Image]) -> None:
        width, top = max(part.width for part in parts), _CAPTION_PX
        page = Image.new("RGB", (width, top + sum(part.height for part in parts)), _PAPER)
        _write(page, title, _GAP_PX, 0)
        for part in parts:
            page.paste(part, ((width - part.width) // 2, top))
            top += part.height
        page.save(self._folder / f"gazenote-{name}.jpg", quality=90)


def _fetch(picture_of: Callable[[NamedFixation], bytes], fixation: NamedFixation) -> Image.Image | None:
    """None before a recording's first fixation, after its last, and where the video has no frame."""
    try:
        return Image.open(io.BytesIO(picture_of(fixation))).convert("RGB")
    except ApiError as error:
        if error.status != 404:
            raise
        return None


def _grid(crops: Mapping[str, Image.Image], column_count: int) -> Image.Image:
    """Squares of one size, each under its caption."""
    side_px = next(iter(crops.values())).width
    width, height = side_px + _GAP_PX, _CAPTION_PX + side_px + _GAP_PX
    size = _GAP_PX + width * column_count, height * math.ceil(len(crops) / column_count)
    grid = Image.new("RGB", size, _PAPER)
    for index, (caption, crop) in enumerate(crops.items()):
        row, column = divmod(index, column_count)
        _write(grid, caption, _GAP_PX + column * width, row * height)
        grid.paste(crop, (_GAP_PX + column * width, row * height + _CAPTION_PX))
    return grid


def _with_mark(picture: Image.Image, x_px: float, y_px: float) -> Image.Image:
    """A ring, light on dark so that it shows on anything, and open so that it hides little."""
    draw = ImageDraw.Draw(picture)
    draw.circle((x_px, y_px), _MARK_RADIUS_PX + 1, outline="black", width=4)
    draw.circle((x_px, y_px), _MARK_RADIUS_PX, outline="yellow", width=2)
    return picture


def _write(picture: Image.Image, text: str, left: int, top: int) -> None:
    ImageDraw.Draw(picture).text((left, top + _GAP_PX), text, fill="white", font=_FONT)
