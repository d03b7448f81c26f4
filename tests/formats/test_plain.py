import pytest

from gazenote.errors import BadInput
from gazenote_extractor.discovery import find_recordings
from gazenote_extractor.readers import READERS
from tests.formats.damage import check_damage
from tests.formats.looks import FRAMES, LOOKS, SAMPLE_TIMES_MS, check_stills, look_at, problem, read, write_video
from tests.formats.tobii import g3_gaze, pro_lab_rows, write_lines, write_table

HEADER = "fixation_id,start_ms,end_ms,x_px,y_px"


@pytest.fixture
def folder(tmp_path):
    return write_video(tmp_path / "walk/video.mp4").parent


def write_fixations(folder, header=HEADER, per_ms=1):
    rows = (f"{n},{a * per_ms:g},{b * per_ms:.10g},{x},{y}" for n, (a, b, x, y) in enumerate(LOOKS, 1))
    write_lines(folder / "fixations.csv", [header, *rows])


def write_gaze(folder, header="time_ms,x_px,y_px", per_ms=1):
    rows = ("{:.10g},{},{}".format(ms * per_ms, *(look_at(ms) or ("", "", ""))[1:]) for ms in SAMPLE_TIMES_MS)
    write_lines(folder / "gaze.csv", [header, *rows])


def test_gaze_samples_alone_have_their_fixations_detected(folder, upload):
    write_gaze(folder)
    (folder / "events.csv").write_text("name,time_ms\ntrial start,90.50\n")
    recording = check_stills(upload, folder)

    assert not recording.source.has_vendor_fixations
    assert (recording.source.gaze.count, recording.source.gaze.valid_count) == (70, 39)
    assert [(e.name, e.time_ms, e.vendor_time) for e in recording.events] == [("trial start", 90.5, "90.50")]


def test_gaze_beside_fixations_changes_no_fixation(folder):
    write_fixations(folder)
    alone = read(folder)
    write_gaze(folder, "Time (s),x_px,y_px", per_ms=0.001)
    both = read(folder)
    (folder / "gaze.csv").write_text("time_ms,x_px,y_px\n0,left,1\n20,1,1\n40,right,1\n")
    faulty = read(folder)

    assert alone.fingerprint() == both.fingerprint() == faulty.fingerprint()
    assert both.gaze.time_ms.tolist() == list(SAMPLE_TIMES_MS)
    assert faulty.warnings == [
        "The gaze samples were left out. walk/gaze.csv, row 2: x_px is 'left', but must be a number. "
        "Rows with such a fault up to row 4: 2."
    ]


def test_confidence_is_kept_and_none_of_it_means_lost(folder):
    write_fixations(folder)
    (folder / "gaze.csv").write_text("time_ms;x_px;y_px;confidence\n0;5;5;0,5\n20;0;0;0\n40;5;5;\n60;;;1\n")
    gaze = read(folder).gaze

    assert (gaze.confidence.tolist(), gaze.is_valid.tolist()) == ([0.5, 0, 1, 0], [True, False, True, False])


@pytest.mark.parametrize(
    ("start", "end", "per_ms", "unit", "text"),
    [
        ("start [μs]", "end [\xb5s]", 1000, "µs", "100000"),
        ("start_s", "End (s)", 0.001, "s", "0.1"),
        ("start [ms]", "end [ms]", 1, "ms", "100"),
        ("start_ns", "end_ns", 10**6, "ns", "1e+08"),
    ],
)
def test_each_unit_in_the_header_gives_the_same_fixations(folder, start, end, per_ms, unit, text):
    write_fixations(folder)
    in_ms = read(folder)
    write_fixations(folder, f"fixation_id,{start},{end},x_px,y_px", per_ms)
    recording = read(folder)

    assert recording.fingerprint() == in_ms.fingerprint()
    assert (recording.source.clock.unit, recording.fixations.vendor_starts[0]) == (unit, text)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("fixations.csv", "fixation_id,start [frames],end_ms,x_px,y_px", "'start [frames]' has no unit that gazenote"),
        ("fixations.csv", "fixation_id,start,end,x_px,y_px", "'start' has no unit that gazenote knows"),
        ("fixations.csv", "fixation_id,start_s,end_ms,x_px,y_px", "start_s and end_ms have different units"),
        ("fixations.csv", "fixation_id,start_ms,x_px,y_px", "fixations.csv, row 1: the header has no column end_ms"),
        ("gaze.csv", "time_ms,x_px", "gaze.csv, row 1: the header has no column y_px"),
        ("gaze.csv", "time_ms,x_px,y_px", "gaze.csv has a header but no gaze samples"),
        ("gaze.csv", "time_ms,x_px,y_px\n,1,1", "row 2: time_ms is empty"),
        ("gaze.csv", "time_ms,x_px,y_px,confidence\n0,1,1,80", "row 2: confidence must be from 0 to 1"),
    ],
)
def test_a_faulty_table_is_refused_with_the_cause(folder, name, content, message):
    (folder / name).write_text(content)

    assert message in problem(folder)


def test_other_columns_are_ignored_even_if_their_names_start_alike(folder):
    (folder / "fixations.csv").write_text(f"start_frame,start_s,{HEADER}\n2,9,1,100,300,4,4\n")

    assert read(folder).fixations.start_ms == [100]


def test_a_vendors_recording_that_was_converted_to_the_plain_format_stays_plain(folder):
    write_fixations(folder)
    write_lines(folder / "gazedata.gz", g3_gaze(400))
    write_table(folder / "export.tsv", pro_lab_rows())
    (folder / "gaze.csv").write_text("timestamp [ns],gaze x [px],gaze y [px]\n")
    [found] = find_recordings(folder)

    assert [path.name for path in found.files] == ["fixations.csv", "video.mp4"]
    assert read(folder).fixations.frames == FRAMES


def test_an_unknown_layout_is_told_every_format_and_its_files(folder):
    (folder / "glasses4.json").write_text('{"gaze": []}')

    with pytest.raises(BadInput) as error:
        find_recordings(folder)
    assert all(f"{reader.format}: {reader.looks_for}" in str(error.value) for reader in READERS)
    assert all(name in str(error.value) for name in ["gazedata.gz", "livedata.json.gz", "BeGaze", "gaze.csv"])


@pytest.mark.parametrize(
    ("name", "content", "remedy"),
    [
        ("001-2-recording.idf", "", "from BeGaze"),
        ("info.csv", "key,value\nStart Time (Synced),12.5\n", "Open it once in Pupil Player"),
        ("scenevideo.mp4", "", "Copy the recording's whole folder"),
    ],
)
def test_a_known_layout_that_cannot_be_read_is_refused_with_its_remedy(tmp_path, name, content, remedy):
    (tmp_path / name).write_text(content)

    assert remedy in problem(tmp_path)


@pytest.mark.parametrize("writers", [[write_gaze], [write_gaze, write_fixations]])
def test_damage_gives_a_result_or_a_clear_error(folder, writers):
    for write in writers:
        write(folder)
    (folder / "events.csv").write_text("name,time_ms\nstart,90\nend,1300\n")
    check_damage(folder, examples=20)
