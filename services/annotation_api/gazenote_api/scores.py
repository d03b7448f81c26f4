"""The figures that follow from a validation's confusion matrix."""

from collections.abc import Collection

import numpy as np

from gazenote.model.v1 import model_pb2 as pb
from gazenote.schemas import Confusion


class Scores:
    """Among these AOIs only. A share is None where there is nothing to take it of."""

    def __init__(self, validation: pb.Validation, aoi_ids: Collection[int]) -> None:
        size = len(validation.aois)
        kept = [index for index, aoi in enumerate(validation.aois) if int(aoi) in aoi_ids]
        self._aoi_ids = [int(validation.aois[index]) for index in kept]
        # [label, suggestion]
        self._counts = np.array(validation.confusion, np.int64).reshape(size, size)[kept][:, kept]
        self._right, self._held_out, self._suggested = (
            dict(zip(self._aoi_ids, counts.tolist(), strict=True))
            for counts in (self._counts.diagonal(), self._counts.sum(1), self._counts.sum(0))
        )

    @property
    def held_out_count(self) -> int:
        return int(self._counts.sum())

    @property
    def accuracy(self) -> float | None:
        return _share(sum(self._right.values()), self.held_out_count)

    @property
    def macro_f1(self) -> float | None:
        """Over the AOIs that had examples held out."""
        tested = [aoi_id for aoi_id in self._aoi_ids if self._held_out[aoi_id]]
        return _share(sum(map(self.f1, tested)), len(tested))

    def held_out(self, aoi_id: int) -> int:
        return int(self._held_out.get(aoi_id, 0))

    def precision(self, aoi_id: int) -> float | None:
        return _share(self._right.get(aoi_id, 0), self._suggested.get(aoi_id, 0))

    def recall(self, aoi_id: int) -> float | None:
        return _share(self._right.get(aoi_id, 0), self.held_out(aoi_id))

    def f1(self, aoi_id: int) -> float:
        return _share(2 * self._right.get(aoi_id, 0), self.held_out(aoi_id) + self._suggested.get(aoi_id, 0)) or 0

    def confusions(self) -> list[Confusion]:
        """The commonest first."""
        mistakes = [
            Confusion(aoi_id=self._aoi_ids[i], suggested_aoi_id=self._aoi_ids[j], count=int(self._counts[i, j]))
            for i, j in np.argwhere(self._counts).tolist()
            if i != j
        ]
        return sorted(mistakes, key=lambda confusion: -confusion.count)


def _share(part: float, whole: int) -> float | None:
    return part / whole if whole else None
