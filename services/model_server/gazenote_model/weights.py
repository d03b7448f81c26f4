"""Finds the encoder's weights and a device for them."""

import logging
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from safetensors.torch import load_file

from gazenote.errors import GazenoteError
from gazenote_model.encoder import ARCHITECTURE, Encoder

_REPOSITORY = f"timm/{ARCHITECTURE}"
_FILE_NAME = "model.safetensors"

log = logging.getLogger(__name__)


def hub_file(repository: str = _REPOSITORY) -> Path:
    # The cache comes first: without a network, asking the hub for news would wait for a timeout.
    if isinstance(cached := try_to_load_from_cache(repository, _FILE_NAME), str):
        return Path(cached)
    log.info("Downloading %s from the Hugging Face hub", repository)
    return Path(hf_hub_download(repository, _FILE_NAME))


def load_encoder(file: Path | None, device_name: str | None) -> Encoder:
    device = _open_device(device_name or ("cuda" if torch.cuda.is_available() else "cpu"))
    try:
        return Encoder(load_file(file or hub_file()), device)
    except Exception as error:
        raise GazenoteError(
            f"The encoder could not be loaded from {file or 'the Hugging Face hub'}. Download "
            f"https://huggingface.co/{_REPOSITORY}/resolve/main/{_FILE_NAME} on a machine with internet access, "
            "copy it here and set GAZENOTE_ENCODER_FILE to its path."
        ) from error


def _open_device(name: str) -> torch.device:
    try:
        return torch.zeros(1, device=name).device
    except Exception as error:
        raise GazenoteError(f"The device {name!r} cannot be used. Set GAZENOTE_DEVICE=cpu to do without.") from error
