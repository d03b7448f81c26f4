"""What the fine-tuned baselines share: ImageNet networks, their input and their training loop."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from typing import cast

import timm
import torch
from PIL import Image
from safetensors.torch import load_file
from timm.data.constants import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from torch import Tensor, nn
from torchvision.transforms.v2 import functional as transforms

from gazenote.errors import GazenoteError
from gazenote.evaluation.study import Progress
from gazenote_model.encoder import fastest_dtype
from gazenote_model.settings import EngineSettings
from gazenote_model.weights import hub_file

RESNET_18 = "resnet18.tv_in1k"
MOBILENET_V2 = "mobilenetv2_100.ra_in1k"

_WEIGHTS_FILE = "model.safetensors"
_SHIFT_PX = 4
_BRIGHTNESS_CHANGE = 0.2


def chosen_device() -> torch.device:
    return torch.device(EngineSettings().device or ("cuda" if torch.cuda.is_available() else "cpu"))


class Backbone(nn.Module):
    """A pretrained network without its classifier."""

    def __init__(self, name: str, input_px: int) -> None:
        super().__init__()
        self.device = chosen_device()
        self._input_px = input_px
        self._network = timm.create_model(name)
        self._network.load_state_dict(_pretrained_weights(name))
        self.channel_count = cast(int, self._network.num_features)
        self._network.reset_classifier(0, global_pool="")  # type: ignore[operator]
        self._network.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        if self.device.type == "cuda":
            self._has_bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            self._has_bf16 = fastest_dtype(self.device) == torch.bfloat16

    def decode(self, crops: Sequence[bytes]) -> Tensor:
        """JPEGs to uint8 [n, 3, side, side], with a margin to shift them by."""
        size = (self._input_px + 2 * _SHIFT_PX,) * 2
        images = (Image.open(BytesIO(crop), formats=["JPEG"]).convert("RGB").resize(size) for crop in crops)
        return torch.stack([transforms.pil_to_tensor(image) for image in images])

    def forward(self, images: Tensor) -> Tensor:
        """Decoded crops to float32 feature maps [n, channel, row, column]."""
        pixels = images.to(self.device) / 255
        if self.training:
            # Never mirrored: left and right can be different AOIs.
            top, left = torch.randint(2 * _SHIFT_PX + 1, (2,)).tolist()
            pixels *= torch.empty(len(pixels), 1, 1, 1).uniform_(-1, 1).to(self.device) * _BRIGHTNESS_CHANGE + 1
        else:
            top = left = _SHIFT_PX
        pixels = transforms.crop(pixels, top, left, self._input_px, self._input_px)
        pixels = transforms.normalize(pixels, IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self._has_bf16):
            maps: Tensor = self._network(pixels.contiguous(memory_format=torch.channels_last))
        return maps.float()


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield


def fine_tune(
    groups: Iterable[tuple[Iterable[Tensor], float]], next_loss: Callable[[], Tensor], steps: int, progress: Progress
) -> None:
    """`groups` are parameters with their highest learning rate."""
    optimizer = torch.optim.AdamW([{"params": params, "lr": rate} for params, rate in groups], fused=True)
    warm_up = 1 + steps // 10
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda i: min((i + 1) / warm_up, 1 - i / steps))
    for step in range(steps):
        progress(f"training step {step + 1:,} of {steps:,}")
        optimizer.zero_grad()
        next_loss().backward()
        optimizer.step()
        schedule.step()


def _pretrained_weights(name: str) -> dict[str, Tensor]:
    repository = f"timm/{name}"
    try:
        return load_file(hub_file(repository))
    except Exception as error:
        raise GazenoteError(
            f"The weights {repository} could not be loaded from the Hugging Face hub. Run `hf download {repository} "
            f"{_WEIGHTS_FILE}` with internet access, and copy its cache to this machine if that was another."
        ) from error
