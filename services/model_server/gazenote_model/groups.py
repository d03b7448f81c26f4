"""The FindGroups call: clusters in a sample of the study, for a person to name what is in it."""

from collections import defaultdict
from uuid import UUID

import numpy as np
import torch
from sklearn.cluster import AgglomerativeClustering
from torch import Generator, Tensor
from torch.nn import functional

from gazenote.chunks import CHUNK_SIZE
from gazenote.model.v1 import model_pb2 as pb
from gazenote_model import validation
from gazenote_model.features import RECIPE, FeatureStore
from gazenote_model.lanes import Lane
from gazenote_model.places import SOURCE_SPAN, places_of, run_starts
from gazenote_model.space import fit_space

# Features are read a chunk at a time, so the sample comes from a bounded number of chunks.
_CHUNK_COUNT = 192
_SAMPLE_SIZE = 2000
_LABELLED_CHUNK_COUNT = 128
_LABELLED_SAMPLE_SIZE = 1000
_SMALLEST_GROUP = 3


class Grouper:
    def __init__(self, features: FeatureStore, lane: Lane) -> None:
        self._features = features
        self._lane = lane

    async def find_groups(self, project_id: UUID, request: pb.FindGroupsRequest) -> pb.FindGroupsResponse:
        validation.check_groups(request)
        async with self._lane.turn():
            wanted, labelled = await self._lane.run(_sample, request)
            places, rows = await self._gather(project_id, request, wanted)
            if not places:
                return pb.FindGroupsResponse()
            is_labelled = torch.from_numpy(np.isin(places, labelled))
            groups = await self._lane.run(_group, torch.cat(rows), is_labelled, request)

        def member(row: int) -> pb.Fixation:
            source, position = divmod(places[row], SOURCE_SPAN)
            return pb.Fixation(recording=request.recordings[source].recording, position=position)

        return pb.FindGroupsResponse(groups=[pb.Group(members=map(member, group)) for group in groups])

    async def _gather(
        self, project_id: UUID, request: pb.FindGroupsRequest, wanted: np.ndarray
    ) -> tuple[list[int], list[Tensor]]:
        """The places that have features, and their rows."""
        slots: dict[int, list[int]] = defaultdict(list)
        for place in wanted.tolist():
            slots[place - place % CHUNK_SIZE].append(place % CHUNK_SIZE)
        starts = list(slots)
        recordings = [validation.recording_keys(project_id, each.recording) for each in request.recordings]
        keys = [recordings[at // SOURCE_SPAN].features(RECIPE, at % SOURCE_SPAN // CHUNK_SIZE) for at in starts]
        places, rows = [], []
        async for blocks in self._features.read_in_groups(keys):
            for index, block in blocks.items():
                has_crop = block.has_crop.tolist()
                found = [slot for slot in slots[starts[index]] if has_crop[slot]]
                places += [starts[index] + slot for slot in found]
                rows.append(block.rows[found])
        return places, rows


def _sample(request: pb.FindGroupsRequest) -> tuple[np.ndarray, np.ndarray]:
    """The places to look at, labelled or not, and all labelled places."""
    random = np.random.default_rng(request.seed)
    ends = np.array([recording.embedded_count for recording in request.recordings], np.int64)
    excluded = places_of(recording.excluded_positions for recording in request.recordings)
    starts = run_starts(ends.tolist(), CHUNK_SIZE, excluded).numpy()
    labelled = places_of(recording.positions for recording in request.recordings).numpy()
    anywhere = (random.permutation(starts)[:_CHUNK_COUNT, None] + np.arange(CHUNK_SIZE)).ravel()
    embedded = anywhere[anywhere % SOURCE_SPAN < ends[anywhere // SOURCE_SPAN]]
    unlabelled = np.setdiff1d(embedded, np.concatenate([labelled, excluded.numpy()]))
    labelled_chunks = random.permutation(np.unique(labelled // CHUNK_SIZE))[:_LABELLED_CHUNK_COUNT]
    known = random.permutation(labelled[np.isin(labelled // CHUNK_SIZE, labelled_chunks)])[:_LABELLED_SAMPLE_SIZE]
    return np.union1d(random.permutation(unlabelled)[:_SAMPLE_SIZE], known), labelled


def _group(rows: Tensor, is_labelled: Tensor, request: pb.FindGroupsRequest) -> list[list[int]]:
    everything = torch.arange(len(rows))
    space = fit_space(rows, torch.full_like(everything, -1), everything, Generator().manual_seed(request.seed))
    points = functional.normalize(space.place(rows).centres)
    candidates = everything[~is_labelled]
    if is_labelled.any():
        likeness = (points[candidates] @ points[is_labelled].T).amax(1)
        candidates = candidates[likeness.argsort(stable=True)[: (len(candidates) + 1) // 2]]
    count = min(request.group_count, len(candidates) // (2 * _SMALLEST_GROUP))
    if count < 2:
        return [candidates[: request.group_size].tolist()] if len(candidates) else []

    clusters = torch.from_numpy(AgglomerativeClustering(count).fit_predict(points[candidates].numpy()))
    members = [candidates[clusters == cluster] for cluster in range(count)]
    centres = functional.normalize(torch.stack([points[each].mean(0) for each in members]))
    typical = [
        each[(points[each] @ centre).argsort(descending=True, stable=True)]
        for each, centre in zip(members, centres, strict=True)
    ]
    order = _most_unlike_first(centres, first=int(clusters.bincount().argmax()))
    return [_spread(typical[cluster], request.group_size) for cluster in order]


def _spread(typical_first: Tensor, size: int) -> list[int]:
    """From the more typical half. The very nearest to the centre would be near copies of one another."""
    return typical_first[:: max(1, len(typical_first) // (2 * size))][:size].tolist()


def _most_unlike_first(centres: Tensor, first: int) -> list[int]:
    likeness, order = (centres @ centres.T).fill_diagonal_(torch.inf), [first]
    while len(order) < len(centres):
        order.append(int(likeness[order].amax(0).argmin()))
    return order
