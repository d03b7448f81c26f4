"""Fixations' origin and gaze counts, in words."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gazenote.schemas import Detection, FixationSource, GazeCounts, LabelEffect

_MOST_LOST_LINES = 20
_CAUSES = {
    "gone": "no new fixation is there",
    "clash": "it joins a fixation with another label",
    "merged": "it becomes a small part of a longer fixation",
}


def describe_detection(detection: "Detection | None") -> str:
    if detection is None:
        return "the vendor's own"
    values = detection.model_dump(exclude={"method"})
    parameters = (f"{name}={value:g}" if type(value) is float else f"{name}={value}" for name, value in values.items())
    return f"{detection.method} ({', '.join(parameters).lower()})"


def describe_gaze(gaze: "GazeCounts") -> str:
    counts = {
        "valid": gaze.valid_count,
        "outside the picture": gaze.outside_picture_count,
        "before the video": gaze.before_video_count,
        "between its parts": gaze.between_parts_count,
        "after the video": gaze.after_video_count,
    }
    text = ", ".join([f"{gaze.count:,} samples", *(f"{count:,} {what}" for what, count in counts.items() if count)])
    return f"{text}; gaps: {gaze.gap_count:,}, up to {gaze.longest_gap_ms:,.0f} ms" if gaze.gap_count else text


def source_lines(source: "FixationSource") -> Iterator[str]:
    settings = source.settings
    yield f"Fixations  {describe_detection(settings.detection)}"
    if source.gaze:
        yield f"Gaze       {describe_gaze(source.gaze)}"
    if source.clock:
        yield f"Clock      the first frame is at {source.clock.zero} {source.clock.unit} on the vendor's"
    if settings.shift_ms:
        yield f"Shift      {settings.shift_ms:+g} ms"
    for offset in settings.offsets:
        since = "" if offset.start_ms is None else f" from {offset.start_ms:,.0f} ms"
        until = "" if offset.end_ms is None else f" before {offset.end_ms:,.0f} ms"
        yield f"Offset     ({offset.x_px:+g}, {offset.y_px:+g}) px{since}{until}"
    if pending := source.pending:
        yield f"Pending    revision {pending.number}, {pending.state}. {pending.error or ''}".rstrip()


def effect_lines(effect: "LabelEffect", aoi_names: Mapping[int, str]) -> Iterator[str]:
    yield (
        f"{effect.fixation_count:,} fixations. Of {effect.label_count:,} labels, {effect.moved_count:,} go on to "
        f"{effect.new_label_count:,} fixations, and {effect.lost_count:,} are lost."
    )
    for lost in effect.lost[:_MOST_LOST_LINES]:
        yield f"  “{aoi_names[lost.aoi_id]}” at {lost.start_ms / 1000:,.2f} s: {_CAUSES[lost.cause]}"
    if effect.lost_count > _MOST_LOST_LINES:
        yield f"  and {effect.lost_count - _MOST_LOST_LINES:,} more"
