"""Writes exports as SMI BeGaze does."""

from tests.formats.looks import LOOKS, SAMPLE_TIMES_MS, look_at
from tests.formats.tobii import write_table

ZERO_US = 3_382_450_806_427
VIDEO = "001-2-recording.avi"


def event_statistics(stimulus=VIDEO, participant="001", eye="Binocular", x_shift=0):
    def row(category, index, start, end, x="-", y="-", content="-"):
        return {
            "Trial": "Trial001",
            "Stimulus": stimulus,
            "Participant": participant,
            "Category": category,
            "Eye L/R": eye,
            "Index": index,
            "Content": content,
            "Event Start Trial Time [ms]": f"{start:.1f}",
            "Event End Trial Time [ms]": f"{end:.1f}",
            "Visual Intake Position X [px]": x,
            "Visual Intake Position Y [px]": y,
        }

    rows = [row("Separator", "-", 0, 0), row("User Event", 1, 400, 400, content="go"), row("Saccade", 1, 300, 500)]
    return rows + [row("Visual Intake", n, a, b, f"{x + x_shift}.0", y) for n, (a, b, x, y) in enumerate(LOOKS, 1)]


def write_event_statistics(folder):
    return write_table(folder / "Event Statistics - Single.txt", event_statistics())


def write_event_list(folder):
    lines = [
        *("[BeGaze]", "Version:\tBeGaze 3.7", "Subject:\t001", ""),
        "Table Header for Fixations:",
        "Event Type\tTrial\tNumber\tStart\tEnd\tDuration\tLocation X\tLocation Y\tDispersion X",
        *("", "Table Header for Blinks:", "Event Type\tTrial\tNumber\tStart\tEnd\tDuration"),
        *("", "Table Header for User Events:", "Event Type\tTrial\tNumber\tStart\tDescription", ""),
        f"Blink L\t1\t1\t{ZERO_US + 40_000}\t{ZERO_US + 80_000}\t40000",
        f"UserEvent\t1\t1\t{ZERO_US + 400_000}\t# Message: go",
    ]
    for number, (start, end, x, y) in enumerate(LOOKS, 1):
        times = f"{ZERO_US + 1000 * start}\t{ZERO_US + 1000 * end}\t{1000 * (end - start)}"
        lines += [
            f"Fixation {eye}\t1\t{number}\t{times}\t{x + shift}.00\t{y}.00\t9" for eye, shift in (("L", 0), ("R", 3))
        ]
    (folder / "001-2-recording Events.txt").write_text("\n".join(lines) + "\n")


def write_samples(folder):
    lines = ["## [BeGaze]", "## Subject:\t001", "## ", "Time\tType\tTrial\tB POR X [px]\tB POR Y [px]\tFrame"]
    for ms in SAMPLE_TIMES_MS:
        _, x, y = look_at(ms) or (0, 0, 0)
        lines.append(f"{ZERO_US + 1000 * ms}\tSMP\t1\t{x:.2f}\t{y:.2f}\t00:00:{ms // 1000:02}:{ms % 1000 // 40:02}")
        lines += [f"{ZERO_US + 400_000}\tMSG\t1\t# Message: go"] * (ms == 400)
    (folder / "001-2-recording Samples.txt").write_text("\n".join(lines) + "\n")


def write_raw_data(folder):
    """It starts after the video does, which only its column of video times tells."""
    rows = []
    for ms in SAMPLE_TIMES_MS[4:]:
        number, x, y = look_at(ms) or ("-", "-", "-")
        rows.append(
            {
                "RecordingTime [ms]": f"{2554850.763 + ms:.4f}",
                "Stimulus": VIDEO,
                "Participant": "001",
                "Category Binocular": "User Event" if ms == 400 else "Blink" if x == "-" else "Visual Intake",
                "Index Binocular": number,
                "Content": "go" if ms == 400 else "-",
                "Point of Regard Binocular X [px]": x,
                "Point of Regard Binocular Y [px]": y,
                "Video Time [h:m:s:ms]": f"00:00:{ms // 1000:02}:{ms % 1000:03}",
            }
        )
    write_table(folder / "Raw Data.txt", rows, delimiter=",")
