import select
import socket
from dataclasses import replace
from subprocess import PIPE

import numpy as np
import pytest
from safetensors.torch import load_file, save_file

from gazenote_model.weights import hub_file
from tests.model.harness import probabilities, server_process, suggestions, wait_until_serving


@pytest.fixture
def silent_hub():
    """Takes connections and never answers, like a network behind a firewall."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


def variables_for(hub):
    return {"HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}", "no_proxy": "127.0.0.1"}


def was_called(hub, within_s=0):
    return bool(select.select([hub], [], [], within_s)[0])


def last_words(blobs, **variables):
    with server_process(blobs, stderr=PIPE, **variables) as (process, _):
        log = process.communicate(timeout=200)[1]
    assert process.returncode == 1
    return log.splitlines()[-1]


def test_a_second_server_starts_offline_and_gives_the_same_answers(blobs, project, recording, version, silent_hub):
    expected = project.predict(recording, version)
    with server_process(blobs, **variables_for(silent_hub)) as (process, channel):
        wait_until_serving(channel)
        second = replace(project, channel=channel)
        assert second.embed(recording) == 0
        assert second.predict(recording, version) == expected
        assert project.predict(recording, second.train(recording.labels(range(16))).version) == expected
        process.terminate()
        assert process.wait(60) == 0
    assert not was_called(silent_hub)


def test_a_local_half_precision_file_stands_in_for_the_hub(blobs, project, recording, version, tmp_path):
    file = tmp_path / "encoder.safetensors"
    save_file({name: weight.half() for name, weight in load_file(hub_file()).items()}, file)
    variables = {"GAZENOTE_ENCODER_FILE": str(file), "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    with server_process(blobs, **variables) as (_, channel):
        wait_until_serving(channel)
        copy = project.add_recording(recording.truth[:8])
        replace(project, channel=channel).embed(copy)
    response = project.predict(copy, version)
    assert suggestions(response) == copy.truth
    np.testing.assert_allclose(
        probabilities(response), probabilities(project.predict(recording, version))[:8], atol=0.03
    )


def test_a_file_that_lacks_a_weight_is_refused(blobs, tmp_path):
    file, weights = tmp_path / "encoder.safetensors", load_file(hub_file())
    del weights["norm.bias"]
    save_file(weights, file)
    assert f"could not be loaded from {file}" in last_words(blobs, GAZENOTE_ENCODER_FILE=str(file))


def test_without_the_hub_it_says_how_to_bring_the_encoder(blobs, tmp_path):
    assert "set GAZENOTE_ENCODER_FILE" in last_words(blobs, HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="1")


def test_an_unknown_device_is_named(blobs):
    assert "'abacus' cannot be used" in last_words(blobs, GAZENOTE_DEVICE="abacus")


def test_it_never_shares_a_port(blobs):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as other:
        address = f"127.0.0.1:{other.getsockname()[1]}"
        assert f"Cannot listen on {address}" in last_words(blobs, GAZENOTE_MODEL_LISTEN=address)


def test_sigterm_stops_it_during_a_download_that_hangs(blobs, tmp_path, silent_hub):
    variables = {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "0", "HF_HUB_ETAG_TIMEOUT": "1000"}
    with server_process(blobs, **variables, **variables_for(silent_hub)) as (process, _):
        assert was_called(silent_hub, within_s=200)
        process.terminate()
        assert process.wait(60) == 0
