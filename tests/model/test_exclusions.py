"""The model neither learns from excluded fixations nor takes them as evidence."""

import grpc
import numpy as np
import pytest

from gazenote.model.v1 import model_pb2 as pb
from tests.model.harness import FULL, QUICK, probabilities, suggestions


def test_a_fit_is_as_if_the_excluded_fixations_were_not_there(project, recording):
    def learned(**fields):
        version = project.train(recording.labels(range(8), **fields)).version
        return probabilities(project.predict(recording, version))

    excluding = learned(embedded_count=32, excluded_positions=range(16, 32))
    assert np.array_equal(excluding, learned(embedded_count=16))
    assert not np.array_equal(excluding, learned(embedded_count=32))


def test_a_version_that_learned_from_what_is_now_excluded_is_fitted_anew(project, recording, version):
    def kind(labelled, excluded):
        labels = recording.labels(labelled, excluded_positions=excluded)
        return project.train(labels, kind=QUICK, base_version=version).kind

    assert (kind(range(16), [20]), kind(range(15), [15])) == (QUICK, FULL)


def test_an_excluded_fixation_is_ranked_but_is_no_neighbour_in_time(project, version):
    look = project.add_recording(["ball"] * 5)
    project.embed(look)
    response = project.predict(look, version, excluded_positions=[2])
    assert suggestions(response) == look.truth
    assert [bool(likeness) for likeness in response.likeness] == [False, True, False, False, True]


def test_excluded_fixations_are_in_no_group(project, recording):
    labels = recording.labels([], embedded_count=68, excluded_positions=range(4, 68))
    found = project.call("FindGroups", pb.FindGroupsRequest(recordings=[labels], group_count=5, group_size=10))
    assert [member.position for group in found.groups for member in group.members] == [0, 1, 2, 3]


def test_wrong_excluded_positions_are_refused(project, recording, version):
    for excluded, cause in ([21, 20], "excluded_positions must ascend"), ([3], "one of positions is excluded"):
        with pytest.raises(grpc.RpcError, match=cause):
            project.train(recording.labels(range(16), excluded_positions=excluded))
    with pytest.raises(grpc.RpcError, match="past the last fixation"):
        project.predict(recording, version, excluded_positions=[68])
