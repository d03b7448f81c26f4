"""Runs of consecutive samples."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gazenote_extractor.frame_index import Flags, Floats, Ints


@dataclass(frozen=True)
class Runs:
    """In order, with no sample in two of them."""

    firsts: Ints
    lasts: Ints

    @classmethod
    def linked_by(cls, is_link: Flags) -> Self:
        """`is_link` says of each step whether its two samples belong together. Lone samples are left out."""
        edges = np.flatnonzero(np.diff(is_link, prepend=False, append=False))
        return cls(edges[::2], edges[1::2])

    @property
    def counts(self) -> Ints:
        return self.lasts - self.firsts + 1

    def where(self, is_kept: Flags) -> Self:
        return type(self)(self.firsts[is_kept], self.lasts[is_kept])

    def joined(self, joins_next: Flags) -> Self:
        return type(self)(
            np.delete(self.firsts, np.flatnonzero(joins_next) + 1), np.delete(self.lasts, np.flatnonzero(joins_next))
        )

    def means(self, rows: Floats) -> Floats:
        bounds = np.stack([self.firsts, self.lasts + 1], axis=1).ravel()
        sums = np.add.reduceat(rows, bounds[bounds < len(rows)])[::2]
        return sums / self.counts[:, None]
