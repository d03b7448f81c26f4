"""The frozen image encoder: crops in, the tokens around the gaze out."""

from collections.abc import Mapping

import timm
import torch
from timm.data.constants import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from timm.layers.attention import Attention
from timm.models.vision_transformer import VisionTransformer, checkpoint_filter_fn
from torch import Tensor

ARCHITECTURE = "vit_small_patch14_reg4_dinov2.lvd142m"
PATCH_PX = 14
GRID = 17  # odd, so that one token lies on the gaze
INPUT_PX = GRID * PATCH_PX
TOKEN_DIM = 384
MAP_TOKENS = 9
# A crop's rows: the 3×3 tokens around the gaze, then the mean of the 9×9 around it.
CROP_SHAPE = (MAP_TOKENS + 1, TOKEN_DIM)
GAZE_ROW = MAP_TOKENS // 2
SURROUNDINGS_ROW = MAP_TOKENS

# A CPU is fastest while a batch's activations fit its cache.
_CPU_BATCH_SIZE = 4
_GPU_BATCH_SIZE = 64


def fastest_dtype(device: torch.device) -> torch.dtype:
    if device.type != "cpu":
        return torch.float16
    # Emulated bf16 is slower than fp32.
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


class Encoder:
    def __init__(self, weights: Mapping[str, Tensor], device: torch.device) -> None:
        self._device = device
        self._dtype = fastest_dtype(device)
        with torch.device("meta"):
            network = timm.create_model(ARCHITECTURE, img_size=INPUT_PX)
        assert isinstance(network, VisionTransformer)
        resampled = checkpoint_filter_fn({name: weight.float() for name, weight in weights.items()}, network)
        network.load_state_dict(resampled, strict=True, assign=True)
        if self._dtype == torch.bfloat16 and not torch.cpu.get_capabilities().get("amx_bf16"):
            # Without AMX, torch's fused attention takes twice as long as two plain bf16 products.
            for module in network.modules():
                if isinstance(module, Attention):
                    module.fused_attn = False  # type: ignore[misc]
        self._network = network.to(device, self._dtype).eval()
        self._mean = 255 * torch.tensor(IMAGENET_DEFAULT_MEAN, device=device).view(3, 1, 1)
        self._std = 255 * torch.tensor(IMAGENET_DEFAULT_STD, device=device).view(3, 1, 1)

    @torch.no_grad()
    def __call__(self, crops: Tensor) -> Tensor:
        """uint8 RGB [n, 3, INPUT_PX, INPUT_PX] to float16 [n, *CROP_SHAPE], both on the CPU."""
        batch_size = _CPU_BATCH_SIZE if self._device.type == "cpu" else _GPU_BATCH_SIZE
        return torch.cat([self._encode(batch) for batch in crops.split(batch_size)]).to("cpu", torch.float16)

    def _encode(self, crops: Tensor) -> Tensor:
        pixels = ((crops.to(self._device) - self._mean) / self._std).to(self._dtype)
        patches = self._network.forward_features(pixels)[:, self._network.num_prefix_tokens :]
        return torch.cat([_around_gaze(patches, 3), _around_gaze(patches, 9).mean(1, keepdim=True)], dim=1)


def _around_gaze(patches: Tensor, side: int) -> Tensor:
    middle = slice((GRID - side) // 2, (GRID + side) // 2)
    return patches.view(-1, GRID, GRID, TOKEN_DIM)[:, middle, middle].flatten(1, 2)
