"""What goes into one upload: a recording, or several that share a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from gazenote.client.transfer import LocalFile
from gazenote.errors import BadInput
from gazenote.names import as_text, name_after

if TYPE_CHECKING:
    from gazenote_extractor.discovery import Found


@dataclass(frozen=True)
class Parcel:
    names: dict[str, str]  # by each recording's place in the upload
    files: list[LocalFile]

    @classmethod
    def of(cls, group: list["Found"]) -> "Parcel":
        """The paths are those that a browser sends for the same folder, so that messages read the same."""
        base = min((found.reader.root.base for found in group), key=lambda path: len(path.parts))

        def in_upload(path: Path) -> str:
            top, *rest = path.relative_to(base).parts or ("",)
            return as_text("/".join([name_after(top.lstrip(".")), *rest]))  # the server passes over hidden folders

        def place(found: "Found") -> str:
            return in_upload(found.root) + found.place.removeprefix(as_text(found.reader.root.relative_path))

        sources = sorted({path for found in group for path in found.files})
        return cls(
            {place(found): name_after(found.name) for found in group},
            [LocalFile(path, in_upload(path), path.stat().st_size) for path in sources],
        )

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def title(self) -> str:
        first, *others = self.names.values()
        return f"{first} and {len(others)} more" if others else first

    @property
    def naming(self) -> dict[str, object]:
        return {"names": self.names} if len(self.names) > 1 else {"name": self.title}


def problems_of(group: list["Found"]) -> dict[str, str]:
    """By name, if no recording of the group can be read. Otherwise the server tells of those that cannot."""
    problems = {}
    for found in group:
        try:
            found.check()
        except BadInput as error:
            problems[found.name] = str(error)
        else:
            return {}
    return problems
