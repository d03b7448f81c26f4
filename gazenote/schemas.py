"""The bodies of the HTTP API. The server, the Python client and the UI's types all come from these."""

from datetime import datetime
from pathlib import PurePosixPath
from typing import Annotated, Literal
from uuid import UUID

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from gazenote.extraction import MAX_FIXATIONS
from gazenote.model import GREEN_FROM
from gazenote.names import MAX_NAME_LENGTH, tidy

MAX_UPLOAD_FILES = 100_000
MAX_FILE_BYTES = 200 * 2**30


def _one_line(text: str) -> str:
    if any(character < " " for character in text):
        raise ValueError("must not hold line breaks or other control characters")
    return text


def _tidy_name(name: str) -> str:
    if not tidy(name):
        raise ValueError("must not be empty")
    return _one_line(tidy(name))


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("must not hold a NUL character")
    return text


def _inside_upload(path: str) -> str:
    parts = PurePosixPath(path).parts
    if not parts or parts[0].startswith("/") or ".." in parts:
        raise ValueError("must be a relative path without '..'")
    return "/".join(parts)


Name = Annotated[str, StringConstraints(min_length=1, max_length=MAX_NAME_LENGTH), AfterValidator(_tidy_name)]
Prose = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000), AfterValidator(_storable)]
Colour = Annotated[str, StringConstraints(pattern=r"^#[0-9a-fA-F]{6}$", to_lower=True)]
AoiKey = Annotated[str, StringConstraints(pattern=r"^[1-9a-zA-Z]$")]
Id = Annotated[int, Field(ge=1, lt=2**53)]
Count = Annotated[int, Field(ge=0, lt=2**53)]
RelativePath = Annotated[
    str, StringConstraints(max_length=1000), AfterValidator(_one_line), AfterValidator(_inside_upload)
]

LabelSource = Literal["typed", "confirmed", "bulk", "imported", "automatic"]
ModelState = Literal["needs_labels", "embedding", "training", "predicting", "waiting", "ready", "unavailable", "failed"]
Standing = Literal["no_examples", "untested", "weak", "good"]
Service = Literal["database", "nats", "worker", "extractor", "model_server"]


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Output(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class Problem(Output):
    message: str


class SignIn(Input):
    token: str = Field(max_length=200)


class User(Output):
    id: UUID
    name: str


class Services(Output):
    missing: list[Service]


class NewProject(Input):
    name: Name


class ProjectChange(Input):
    """Fields that are left out stay as they are."""

    name: Name | None = None
    assisted: bool | None = None
    retrain_every: Annotated[int, Field(ge=1, le=10_000)] | None = None


class Project(Output):
    id: UUID
    name: str
    assisted: bool = Field(description="Whether the workspace shows suggestions.")
    retrain_every: int = Field(description="The model learns after this many new labels, or after a pause.")
    default_green_from: float = Field(GREEN_FROM, description="The confidence that is green at the default trust.")
    created_at: datetime
    recording_count: int
    fixation_count: int
    labelled_count: int


class NewAoi(Input):
    """A colour and a key that are left out are chosen from the free ones."""

    name: Name
    colour: Colour | None = None
    key: AoiKey | None = None
    definition: Prose = ""


class AoiChange(Input):
    """Fields that are left out stay as they are. Taking another AOI's key swaps the two keys."""

    name: Name | None = None
    colour: Colour | None = None
    key: AoiKey | None = None
    definition: Prose | None = None
    green_from: Annotated[float, Field(ge=0.5, le=1)] | None = Field(None, description="Null clears it.")


class Aoi(Output):
    id: int
    kind: Literal["custom", "background", "uncodable"]
    name: str
    colour: str
    key: str | None = Field(description="One character. A capital letter is typed with shift.")
    definition: str
    green_from: float | None = Field(description="Its own threshold, in place of the trust's. 1 means never green.")
    removed: bool = Field(description="Its fixations count as unlabelled until it is restored.")
    label_count: int
    example_ids: list[UUID]


class Example(Output):
    id: UUID


class ExampleSource(Input):
    from_project_id: UUID


class ExampleCopy(Output):
    created_aois: list[str]
    added_count: int = Field(description="Example images that the project did not have yet.")


class FileToUpload(Input):
    path: RelativePath
    size: int = Field(ge=0, le=MAX_FILE_BYTES)


class NewUpload(Input):
    files: list[FileToUpload] = Field(min_length=1, max_length=MAX_UPLOAD_FILES)
    name: Name | None = Field(None, description="For a single recording, in place of its folder's name.")


class UploadOutcome(Output):
    recording_id: UUID
    duplicate: bool = Field(description="The project had this recording already, and keeps it as it was.")


class Upload(Output):
    id: UUID
    state: Literal["receiving", "scanning", "done"]
    wanted: list[int] = Field(description="Indices of the files still to send. Others are of no use to gazenote.")
    outcomes: list[UploadOutcome] = Field(description="Once done. What could not be read is a failed recording.")


class Recording(Output):
    id: UUID
    name: str
    state: Literal["extracting", "ready", "failed"]
    error: str | None
    warnings: list[str]
    format: str
    revision: int
    width_px: int
    height_px: int
    frame_count: int
    duration_ms: float
    fixation_count: int
    extracted_count: int
    embedded_count: int
    labelled_count: int
    playback: Literal["waiting", "ready", "failed"]
    suggestions: Literal["none", "waiting", "running", "done", "failed"]


class RecordingChange(Input):
    name: Name


class Fixations(Output):
    """Columns in time order. An index into them is the fixation's position."""

    ids: list[int]
    vendor_ids: list[str]
    start_ms: list[float]
    end_ms: list[float]
    x_px: list[float]
    y_px: list[float]
    frames: list[int | None] = Field(description="Null where the video has no picture, and so no still or crop.")


class ImageQuery(Input):
    revision: Count | None = Field(None, description="The recording's. With it, a browser may keep the picture.")


class Gaze(Output):
    """Valid gaze samples, thinned for playback. Empty for a format that has only fixations."""

    time_ms: list[float]
    x_px: list[float]
    y_px: list[float]


class LabelsQuery(Input):
    after: Count = Field(0, description="Only what changed after this event.")


class Labels(Output):
    """Columns. They include labels of removed AOIs."""

    last_event: int
    positions: list[int]
    aoi_ids: list[int | None] = Field(description="Null where the label was cleared.")
    sources: list[LabelSource]


class Flag(Output):
    position: int
    note: str


class Suggestions(Output):
    """Columns by position, empty while there is no model. A fixation without a suggestion has null and 0."""

    model_version: int | None
    aoi_ids: list[int | None]
    confidences: list[float]
    alternative_aoi_ids: list[int | None] = Field(description="The runner-up, where the model is torn between the two.")
    alternative_confidences: list[float]
    reliable_aoi_ids: list[int] = Field(description="Only these AOIs can be green, whatever the thresholds.")


class LabelChange(Input):
    fixation_id: Id
    aoi_id: Id | None = Field(description="Null clears the label.")


class LabelWrite(Input):
    kind: Literal["label"]
    key: UUID
    source: Literal["typed", "confirmed", "bulk"] = "typed"
    changes: list[LabelChange] = Field(min_length=1, max_length=MAX_FIXATIONS)
    decision_ms: Annotated[int, Field(ge=0, lt=2**31)] | None = Field(None, description="From seeing to deciding.")
    assisted: bool = Field(False, description="Whether suggestions were on screen.")


class UndoWrite(Input):
    """Takes back one of the user's own writes, except where the label has changed since. To redo, undo the undo."""

    kind: Literal["undo"]
    key: UUID
    undoes: UUID


class FlagWrite(Input):
    kind: Literal["flag"]
    key: UUID
    fixation_id: Id
    note: Prose | None = Field(description="Null removes the flag.")


Write = LabelWrite | UndoWrite | FlagWrite


class Writes(Input):
    """Stored in order. Each has a key of the client's choice, so that sending it again changes nothing."""

    writes: list[Annotated[Write, Field(discriminator="kind")]] = Field(min_length=1, max_length=500)


class WriteResult(Output):
    key: UUID
    refusal: str | None = Field(description="Why nothing of this write was stored. The others are not affected.")


class WriteResults(Output):
    last_event: int = Field(description="Labels read at this event or later include these writes.")
    results: list[WriteResult]


class FileQuery(Input):
    filename: Name = Field("the file", description="For error messages.")


class LabelImport(Output):
    stored_count: int
    unchanged_count: int
    created_aois: list[str]


class LabelEvent(Output):
    number: int
    at: datetime
    user: str
    aoi_id: int | None
    source: LabelSource
    undo: bool


class ModelStatus(Output):
    state: ModelState
    message: str = Field(description="What the model is doing, in a sentence.")
    version: int | None
    example_count: int = Field(description="Labels and example images that the current version learned from.")
    new_label_count: int = Field(description="Label events since then.")


class FitRequest(Input):
    mark: Count | None = Field(None, description="From the first answer; it stands for the labels stored by then.")


class FitProgress(Output):
    mark: int
    done: bool = Field(description="All suggestions come from a full fit on the labels up to the mark.")
    model: ModelStatus


class NextQuery(Input):
    count: int = Field(20, ge=1, le=MAX_FIXATIONS)


class NamedFixation(Output):
    recording_id: UUID
    recording: str
    revision: int
    fixation_id: int
    vendor_id: str
    position: int


class LabelledExample(Output):
    """Something that the model learns from: either a labelled fixation or an example image."""

    fixation: NamedFixation | None
    example_id: UUID | None
    aoi_id: int


class Slip(LabelledExample):
    """A label that a model trained without it contradicts."""

    suggested_aoi_id: int
    confidence: float


class AoiReport(Output):
    aoi_id: int
    name: str
    example_count: int = Field(description="Its labels and example images now.")
    held_out_count: int = Field(description="Labels only: example images are not counted in the test.")
    precision: float | None = Field(description="Of the held-out labels taken for this AOI, the share that were it.")
    recall: float | None = Field(description="Of this AOI's held-out labels, the share that were recognised.")
    suggestion_count: int = Field(description="Among the unlabelled fixations.")
    reliable: bool = Field(description="Whether its suggestions can be green.")
    standing: Standing
    needs_examples: bool
    advice: str


class Confusion(Output):
    aoi_id: int = Field(description="The label.")
    suggested_aoi_id: int
    count: int


class Evidence(Output):
    kind: str = Field(description="shape, detail, colour, surroundings, position or time.")
    text: str = Field(description="What that means.")
    share: float


class FitPoint(Output):
    at: datetime
    example_count: int
    accuracy: float
    macro_f1: float


class ModelReport(Output):
    """From the last full fit, in which labels were tested on models trained without their block of time."""

    fitted_at: datetime | None = Field(description="Null while there is no model.")
    example_count: int = Field(description="Labels and example images that this fit learned from.")
    held_out_count: int
    accuracy: float | None = Field(description="On labelled fixations, which may be harder than the others.")
    macro_f1: float | None
    suggestion_count: int = Field(description="Unlabelled fixations that have a suggestion now.")
    green_count: int = Field(description="Those of them that are green at the default trust.")
    expected_accuracy: float | None = Field(description="Their mean confidence. A guess while `accuracy` is null.")
    aois: list[AoiReport]
    confusions: list[Confusion] = Field(description="The commonest first.")
    evidence: list[Evidence] = Field(description="How much the model leans on each kind, most first.")
    history: list[FitPoint] = Field(description="Full fits, oldest first and thinned.")


class EventsQuery(Input):
    recording_id: UUID | None = Field(None, description="The recording on screen. Its suggestions are made first.")


class Notice(Output):
    """Says what to read again. `everything` opens each stream, and follows any time that notices may have been lost."""

    model_config = ConfigDict(frozen=True)

    topic: Literal["everything", "project", "aois", "recordings", "labels", "flags", "suggestions", "model", "services"]
    recording_id: UUID | None = None
