"""Zips that must be refused, in the same words by the command line and the browser."""

import stat
import struct
import warnings
import zipfile

from tests.sending import write_zip

_DIRECTORY_FIELDS = {"flags": (8, "<H"), "method": (10, "<H"), "size": (24, "<I")}
_TABLE = b"id,start_ms\n" * 50


def write_bad_zips(folder):
    """Returns part of the message for each one's path."""
    link = zipfile.ZipInfo("link.csv")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    causes = {
        write_zip(folder / f"escape{number}.zip", {name: b"x"}): "points outside its folder"
        for number, name in enumerate(["../up.csv", "a/../../up.csv", "/top.csv", "..\\up.csv", "C:\\top.csv"])
    }
    with warnings.catch_warnings(action="ignore"):
        twice = write_zip(folder / "twice.zip", {zipfile.ZipInfo("a.csv"): b"1", zipfile.ZipInfo("a.csv"): b"2"})
    cut = write_zip(folder / "cut.zip", {"a.csv": _TABLE})
    cut.write_bytes(cut.read_bytes()[:60])
    flipped = write_zip(folder / "flipped.zip", {"a.csv": _TABLE}, zipfile.ZIP_STORED)
    flipped.write_bytes(flipped.read_bytes().replace(b"start", b"stArt", 1))
    return causes | {
        write_zip(folder / "link.zip", {link: b"../../elsewhere"}): "'link.csv' is a link",
        twice: "'a.csv' is in it twice",
        cut: "is damaged",
        flipped: "is damaged",
        _claiming(folder / "encrypted.zip", flags=1): "'a.csv' is encrypted",
        _claiming(folder / "deflate64.zip", method=9): "Deflate64",
        _claiming(folder / "understated.zip", size=10): "is damaged",
        _claiming(folder / "overstated.zip", size=10_000): "is damaged",
        _claiming(folder / "bomb.zip", size=2**31): "more than 200 times its size",
    }


def _claiming(path, **fields):
    content = bytearray(write_zip(path, {"a.csv": _TABLE}).read_bytes())
    for name, value in fields.items():
        offset, layout = _DIRECTORY_FIELDS[name]
        struct.pack_into(layout, content, content.rindex(b"PK\1\2") + offset, value)
        struct.pack_into(layout, content, offset - 2, value)  # the entry's own header
    path.write_bytes(content)
    return path
