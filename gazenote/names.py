"""Names that look the same are the same, whichever keyboard, file system or spreadsheet they came through."""

import re
import unicodedata

MAX_NAME_LENGTH = 200

# Of the built-in AOIs.
BACKGROUND = "background"
UNCODABLE = "uncodable"
CANNOT_TELL = "cannot tell"  # how the screen shows `uncodable`

_NOT_TEXT = re.compile(r"[\x00-\x1f\ud800-\udfff]")  # surrogates stand for a file name's bytes that are not UTF-8


def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def name_key(name: str) -> str:
    """Lowers letter by letter, as PostgreSQL does for its unique names."""
    return "".join(letter.lower()[0] for letter in tidy(name))


def as_text(file_name: str) -> str:
    return _NOT_TEXT.sub("\N{REPLACEMENT CHARACTER}", file_name)


def name_after(file_name: str) -> str:
    """A valid name for whatever a file or folder is called. The end is what tells long names apart."""
    return tidy(tidy(as_text(file_name))[-MAX_NAME_LENGTH:]) or "unnamed"
