from dataclasses import replace
from uuid import UUID, uuid4

import grpc
import numpy as np
import pytest
import safetensors.numpy
from grpc import StatusCode

from gazenote import chunks, keys, project_tokens
from gazenote.model.v1 import model_pb2 as pb
from gazenote.model.v1.model_pb2_grpc import ModelServiceStub
from gazenote_model.features import RECIPE
from gazenote_model.train import MAX_EXAMPLES
from tests.model.harness import (
    AOIS,
    FULL,
    QUICK,
    SIGNING_KEY,
    Recording,
    embed_request,
    picture,
    predict_request,
    probabilities,
    suggestions,
    train_request,
)

SOME_RECORDING = pb.Recording(id=str(UUID(int=1)), revision=1)


def copy_features(source, recording, target, chunk_indices):
    """A new recording in `target`, made of the given chunks of an embedded one."""
    copy = Recording(recording.truth, pb.Recording(id=str(uuid4()), revision=1))
    for index, original in enumerate(chunk_indices):
        key = source.keys(recording).features(RECIPE, original)
        source.store.copy(key, target.keys(copy).features(RECIPE, index))
    return copy


def test_a_few_labels_give_right_suggestions_for_the_rest(project, recording, version):
    response = project.predict(recording, version)
    assert suggestions(response) == recording.truth
    assert (response.rank_count, list(response.missing_chunks)) == (3, [])
    ranked = probabilities(response)
    assert (np.diff(ranked) <= 0).all()
    assert ((ranked[:, 0] > 0.5) == [aoi is not None for aoi in recording.truth]).all()
    assert not ranked[32:64].any()


def test_embedding_again_does_nothing(project, recording):
    assert project.embed(recording) == 0


def test_a_chunk_without_frames_is_embedded_as_empty(project, version):
    blind = project.add_recording([None, None])
    assert project.embed(blind) == 0
    response = project.predict(blind, version)
    assert (suggestions(response), list(response.missing_chunks)) == ([None, None], [])


def test_a_recording_without_fixations_gets_no_suggestions(project, version):
    assert suggestions(project.predict(project.add_recording([]), version)) == []


def test_what_is_not_embedded_is_skipped_and_reported_until_it_is(project, recording):
    late, example_id = project.add_recording(["ball"] + [None] * 63 + ["box"]), str(uuid4())
    project.embed(late, 1)
    missing = [pb.Chunk(recording=late.message, index=0)]
    examples = [pb.ExampleLabel(example_id=example_id, aoi_index=1)]
    trained = project.train(recording.labels([*range(16), 40]), late.labels([0, 64]), examples=examples)
    assert (trained.example_count, trained.missing_chunks, trained.missing_example_ids) == (17, missing, [example_id])

    response = project.predict(late, trained.version)
    assert (suggestions(response), response.missing_chunks) == ([None] * 64 + ["box"], missing)
    project.embed(late, 0)
    assert suggestions(project.predict(late, trained.version)) == late.truth


@pytest.mark.parametrize(("positions", "embedded_count"), [([], 68), ([0, 4], 68), ([1, 5], 0), ([1, 40], 0)])
def test_no_version_comes_without_an_aoi_and_something_to_tell_it_from(project, recording, positions, embedded_count):
    assert project.train(recording.labels(positions, embedded_count=embedded_count)).version == ""


def test_one_example_of_one_aoi_is_told_from_the_unlabelled_fixations(project, recording):
    trained = project.train(recording.labels([1], embedded_count=68))
    response = project.predict(recording, trained.version)
    pairs = list(zip(recording.truth, suggestions(response), strict=True))
    assert {suggested for truth, suggested in pairs if truth == "ball"} == {"ball"}
    assert {suggested for truth, suggested in pairs if truth == "background"} == {"background"}
    assert not trained.validation.reliable_aois


def test_groups_hold_one_thing_each_and_nothing_that_is_labelled_or_has_no_picture(project, recording):
    everything = recording.labels([0, 1], embedded_count=len(recording.truth) + 500)
    request = pb.FindGroupsRequest(recordings=[everything], group_count=3, group_size=3)
    groups = [[member.position for member in group.members] for group in project.call("FindGroups", request).groups]
    assert len(groups) > 1
    assert all(len({recording.truth[position] for position in group}) == 1 for group in groups)
    assert all(position > 1 and recording.truth[position] for group in groups for position in group)


def test_similar_examples_come_nearest_first_and_leave_out_the_fixation_itself(project, recording, version):
    found = project.similar(recording, version, 2)
    assert {(example.fixation.position, example.aoi) for example in found[:3]} == {(6, "box"), (10, "box"), (14, "box")}
    assert len(found) == 15
    assert not project.similar(recording, version, 40)
    assert not project.similar(recording, version, 4000)


def test_all_aois_can_be_ranked_and_labels_of_unknown_ones_are_passed_over(project, recording, version):
    response = project.predict(recording, version, rank_count=99, labelled_positions=[3], labelled_aois=["new"])
    assert (response.rank_count, suggestions(response)) == (4, recording.truth)
    np.testing.assert_allclose(probabilities(response)[:32].sum(1), 1, rtol=1e-5)


def test_a_project_can_start_from_example_images_alone(project, recording):
    examples = [pb.ExampleLabel(example_id=project.add_example(picture(AOIS[i], 99)), aoi_index=i) for i in (1, 2, 3)]
    for example in examples:
        assert project.call("Embed", pb.EmbedRequest(example_id=example.example_id)).embedded_count == 1
    trained = project.train(examples=examples)
    assert (trained.example_count, sum(trained.validation.confusion), trained.validation.reliable_aois) == (3, 0, [])
    assert project.similar(recording, trained.version, 2)[0] == pb.Example(example_id=examples[1].example_id, aoi="box")
    assert len(project.similar(recording, trained.version, 2)) == 3
    response = project.predict(recording, trained.version)
    assert sorted(response.aois) == AOIS
    pairs = zip(recording.truth, suggestions(response), strict=True)
    assert all(truth == suggested for truth, suggested in pairs if truth != "background")


def test_a_quick_update_follows_aois_as_they_come_and_go(project, recording):
    before, after = ["background", "ball", "box"], ["fence", "box", "unused", "background"]
    base = project.train(recording.labels(range(16), before), aois=before).version
    answer = project.predict(recording, base)
    updated = project.train(recording.labels(range(16), after), aois=after, kind=QUICK, base_version=base)
    response = project.predict(recording, updated.version)
    assert (updated.kind, response.aois) == (QUICK, ["background", "fence", "box"])
    pairs = zip(recording.truth, suggestions(response), strict=True)
    assert all(truth == suggested for truth, suggested in pairs if truth != "ball")
    assert project.predict(recording, base) == answer


def test_a_full_fit_depends_on_neither_ids_nor_history(project, recording, version):
    other = replace(project, id=uuid4())
    copy, names = copy_features(project, recording, other, [0, 1]), [str(uuid4()) for _ in AOIS]
    base = other.train(copy.labels(range(20, 28))).version
    again = other.train(copy.labels(range(16)), aois=names, background_aoi=names[0], base_version=base)
    first, second = project.predict(recording, version), other.predict(copy, again.version)
    assert (again.kind, second.aoi_indices, second.probabilities) == (FULL, first.aoi_indices, first.probabilities)
    assert again.version != version


def test_past_the_limit_the_commonest_aois_are_thinned(project, recording, version):
    long = copy_features(project, recording, project, [0] * 900)
    long.truth = recording.truth[:64] * 900
    positions = [at for at, aoi in enumerate(long.truth) if aoi and (aoi != "fence" or at < 16)]
    fitted = project.train(long.labels(positions))
    assert fitted.example_count == len(positions) > MAX_EXAMPLES >= sum(fitted.validation.confusion)
    assert suggestions(project.predict(recording, fitted.version)) == recording.truth
    trained = project.train(long.labels(positions[1:]), kind=QUICK, base_version=fitted.version)
    assert suggestions(project.predict(recording, trained.version)) == recording.truth


@pytest.mark.parametrize("fate", ["deleted", "of another recipe"])
def test_an_unusable_version_is_not_found_and_means_a_full_fit(project, recording, version, fate):
    labels = recording.labels(range(8))
    old = project.train(labels, kind=QUICK, base_version=version).version
    project.predict(recording, old)
    key = keys.model_version(project.id, "main", old)
    if fate == "deleted":
        project.store.delete(key)
    else:
        old = "older"
        key = keys.model_version(project.id, "main", old)
        project.store.put(key, safetensors.numpy.save({"about": np.frombuffer(b'{"recipe": "older"}', np.uint8)}))
    assert project.start("Predict", predict_request(recording, old)).code() == StatusCode.NOT_FOUND
    assert project.train(labels, kind=QUICK, base_version=old).kind == FULL


def test_another_project_reaches_no_crops_features_or_versions(project, recording, version):
    other = replace(project, id=uuid4())
    assert other.start("Embed", embed_request(recording)).code() == StatusCode.NOT_FOUND
    assert other.start("Predict", predict_request(recording, version)).code() == StatusCode.NOT_FOUND
    trained = other.train(recording.labels(range(16)))
    assert (trained.version, len(trained.missing_chunks)) == ("", 1)


@pytest.mark.parametrize("method", ["Embed", "Train", "Predict", "FindSimilar"])
@pytest.mark.parametrize("token", ["none", "garbled", "expired", "foreign"])
def test_every_call_needs_a_valid_token(project, method, token):
    tokens = {
        "garbled": "abc",
        "expired": project_tokens.sign(project.id, SIGNING_KEY, lifetime_s=-10),
        "foreign": project_tokens.sign(project.id, SIGNING_KEY.upper()),
    }
    metadata = [("authorization", f"Bearer {tokens[token]}")] if token in tokens else []
    with pytest.raises(grpc.RpcError) as failure:
        getattr(ModelServiceStub(project.channel), method)(getattr(pb, f"{method}Request")(), metadata=metadata)
    assert failure.value.code() == StatusCode.UNAUTHENTICATED


def labels(positions, aoi_indices):
    return train_request(pb.RecordingLabels(recording=SOME_RECORDING, positions=positions, aoi_indices=aoi_indices))


def gaze(x, y):
    return pb.EmbedRequest(fixations=pb.ChunkToEmbed(chunk=pb.Chunk(recording=SOME_RECORDING), gaze_x=x, gaze_y=y))


def prediction(version="v", **fields):
    return predict_request(Recording(["ball"], SOME_RECORDING), version, **fields)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (pb.EmbedRequest(), "fixations or example_id"),
        (pb.EmbedRequest(example_id="../x"), "example_id must be a UUID"),
        (gaze([0.5], []), "equally long"),
        (gaze([0.5] * 65, [0.5] * 65), "64 at most"),
        (train_request(model="../main"), "model must be"),
        (train_request(model="main\n"), "model must be"),
        (train_request(base_version="a/b"), "base_version must be"),
        (train_request(kind=0), "kind must be"),
        (train_request(aois=["background", "a", "a"]), "twice"),
        (train_request(aois=["a", "b"]), "background_aoi"),
        (train_request(aois=map(str, range(300))), "256 AOIs at most"),
        (train_request(pb.RecordingLabels()), "recording.id must be a UUID"),
        (train_request(examples=[pb.ExampleLabel(example_id=SOME_RECORDING.id, aoi_index=4)]), "aoi_index"),
        (labels([1, 2], [0]), "equally long"),
        (labels([2, 2], [0, 1]), "ascend"),
        (labels([2**32 - 1], [0]), "under 1,000,000"),
        (labels([1], [4]), "not in aois"),
        (train_request(*[pb.RecordingLabels(recording=SOME_RECORDING)] * 2), "a recording twice"),
        (train_request(examples=[pb.ExampleLabel(example_id=SOME_RECORDING.id)] * 2), "an example image twice"),
        (train_request(pb.RecordingLabels(recording=SOME_RECORDING, embedded_count=2**20)), "embedded_count"),
        (prediction(labelled_positions=[0]), "labelled_aois must be equally long"),
        (prediction(labelled_positions=[1], labelled_aois=["ball"]), "past the last fixation"),
        (prediction(start_ms=[0] * 50_000, end_ms=[0] * 50_000, rank_count=256), "ranks at most"),
        (pb.FindSimilarRequest(), "recording.id must be a UUID"),
        (pb.FindGroupsRequest(group_size=5), "group_count must be"),
        (pb.FindGroupsRequest(group_count=5, group_size=5, recordings=[pb.RecordingLabels()]), "must be a UUID"),
        (prediction(version=""), "version must be"),
        (prediction(end_ms=[]), "equally long"),
        (prediction(start_ms=[0] * 1_000_001, end_ms=[0] * 1_000_001), "1,000,000 fixations at most"),  # 16 MB
    ],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_a_bad_request_is_refused_with_its_cause(project, message, cause):
    call = project.start(type(message).__name__.removesuffix("Request"), message)
    assert call.code() == StatusCode.INVALID_ARGUMENT
    assert cause in call.details()


def test_a_chunk_is_not_cached_with_gaze_for_only_some_of_its_crops(project):
    recording = project.add_recording(["ball", "box"])
    call = project.start("Embed", embed_request(replace(recording, truth=["ball"])))
    assert call.code() == StatusCode.INVALID_ARGUMENT
    assert project.embed(recording) == 2


@pytest.mark.parametrize(
    "blob", [b"short", chunks.pack([b"no JPEG"]), chunks.pack([picture("ball", 0)[:900]])], ids=len
)
def test_damaged_crops_are_refused(project, blob):
    recording = project.add_recording(["ball"])
    project.store.put(project.keys(recording).crops(0), blob)
    call = project.start("Embed", embed_request(recording))
    assert call.code() == StatusCode.INVALID_ARGUMENT
    assert "damaged" in call.details()
