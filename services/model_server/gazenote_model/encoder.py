"""The frozen image encoder: a fixation's crop and wide view in, a row of evidence out."""

from collections.abc import Mapping
from typing import NamedTuple

import timm
import torch
from timm.data.constants import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from timm.models.vision_transformer import VisionTransformer, checkpoint_filter_fn
from torch import Tensor
from torch.nn import functional

from gazenote_model import colours, cpu_tuning

ARCHITECTURE = "vit_small_patch14_reg4_dinov2.lvd142m"
PATCH_PX = 14
# An odd number of patches a side, so that one token lies on the gaze.
CROP_PX = 17 * PATCH_PX
WIDE_PX = 7 * PATCH_PX
THUMBNAIL_PX = 40

# A CPU is fastest while a batch's activations fit its cache.
_CPU_BATCH_SIZE = 4
_GPU_BATCH_SIZE = 64
# Tokens that are more alike than this cosine mostly lie on the same object.
_SAME_OBJECT = 0.5
_COLOUR_REACH_PATCHES = 4


class Views(NamedTuple):
    crops: Tensor  # uint8 RGB [n, CROP_PX, CROP_PX, 3]
    wide: Tensor  # uint8 RGB [n, WIDE_PX, WIDE_PX, 3]
    thumbnails: Tensor  # of the whole frame: uint8 RGB [n, THUMBNAIL_PX, THUMBNAIL_PX, 3]
    gaze: Tensor  # [n, 2], as a share of the frame. NaN for a photo, which has no frame around it.

    @classmethod
    def blank(cls, count: int) -> "Views":
        crops, wide, thumbnails = (
            torch.zeros(count, px, px, 3, dtype=torch.uint8) for px in (CROP_PX, WIDE_PX, THUMBNAIL_PX)
        )
        return cls(crops, wide, thumbnails, torch.full((count, 2), torch.nan))


def fastest_dtype(device: torch.device) -> torch.dtype:
    if device.type != "cpu":
        return torch.float16
    # Emulated bf16 is slower than fp32.
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


def network(weights: Mapping[str, Tensor], size_px: int) -> VisionTransformer:
    """As timm makes it, in float32."""
    with torch.device("meta"):
        model = timm.create_model(ARCHITECTURE, img_size=size_px)
    assert isinstance(model, VisionTransformer)
    resampled = checkpoint_filter_fn({name: weight.float() for name, weight in weights.items()}, model)
    model.load_state_dict(resampled, strict=True, assign=True)
    return model.eval()


class Encoder:
    def __init__(self, weights: Mapping[str, Tensor], device: torch.device) -> None:
        self._device = device
        self._dtype = fastest_dtype(device)
        self._batch_size = _CPU_BATCH_SIZE if device.type == "cpu" else _GPU_BATCH_SIZE
        self._close, self._wide = network(weights, CROP_PX), network(weights, WIDE_PX)
        self._wide.blocks = self._close.blocks
        if device.type == "cpu":
            cpu_tuning.tune(self._close.blocks, self._dtype, _CPU_BATCH_SIZE * (CROP_PX // PATCH_PX) ** 2)
        for model in (self._close, self._wide):
            model.to(device, self._dtype)
        self._mean = 255 * torch.tensor(IMAGENET_DEFAULT_MEAN, device=device).view(3, 1, 1)
        self._std = 255 * torch.tensor(IMAGENET_DEFAULT_STD, device=device).view(3, 1, 1)

    @torch.no_grad()
    def __call__(self, views: Views) -> Tensor:
        """float16 rows as `evidence` lays them out. The views and the rows are on the CPU."""
        while True:
            try:
                return self._encode(views)
            except torch.OutOfMemoryError:
                if self._batch_size == 1:
                    raise
                self._batch_size //= 2

    def _encode(self, views: Views) -> Tensor:
        gaze = views.gaze.to(self._device)
        tints = colours.tint(views.thumbnails.to(self._device))
        batches = map(self._look_closely, views.crops.split(self._batch_size), tints.split(self._batch_size))
        close, maps = zip(*batches, strict=True)
        wide_batch_size = self._batch_size * (CROP_PX // WIDE_PX) ** 2
        around = torch.cat([self._look_around(batch) for batch in views.wide.split(wide_batch_size)])
        around.masked_fill_(gaze[:, :1].isnan(), torch.nan)
        return torch.cat([torch.cat(close), around, gaze, torch.cat(maps)], dim=1).to("cpu", torch.float16)

    def _look_closely(self, crops: Tensor, tints: Tensor) -> tuple[Tensor, Tensor]:
        pixels = self._pixels(crops)
        tokens = self._tokens(self._close, pixels)
        middle = tokens.shape[1] // 2
        at_gaze = tokens[:, middle, middle]
        near, far = (tokens[:, middle - n : middle + n + 1, middle - n : middle + n + 1] for n in (1, 4))

        cosines = torch.einsum("nyxd,nd->nyx", tokens, functional.normalize(at_gaze)) / tokens.norm(dim=-1)
        on_object = (12 * (cosines - _SAME_OBJECT)).sigmoid()
        whole_object = torch.einsum("nyxd,nyx->nd", tokens, on_object / on_object.sum((1, 2), keepdim=True))
        offsets = (torch.arange(tokens.shape[1], device=self._device) - middle) / _COLOUR_REACH_PATCHES
        nearness = (offsets.square() / -2).exp()
        object_colours = colours.histogram(pixels, tints, on_object * nearness.outer(nearness))
        pieces = [at_gaze, near.mean((1, 2)), far.mean((1, 2)), whole_object, object_colours]
        return torch.cat(pieces, dim=1), near.flatten(1)

    def _look_around(self, wide: Tensor) -> Tensor:
        tokens = self._tokens(self._wide, self._pixels(wide))
        half = tokens.shape[1] // 2
        columns, rows = tokens.mean(1), tokens.mean(2)
        return torch.cat([(lines[:, :half] - lines[:, -half:]).mean(1) for lines in (columns, rows)], dim=1)

    def _pixels(self, pictures: Tensor) -> Tensor:
        return pictures.to(self._device).permute(0, 3, 1, 2).float()

    def _tokens(self, model: VisionTransformer, pixels: Tensor) -> Tensor:
        """[n, row, column, TOKEN_DIM]."""
        tokens: Tensor = model.forward_features(((pixels - self._mean) / self._std).to(self._dtype))
        side = pixels.shape[-1] // PATCH_PX
        return tokens[:, model.num_prefix_tokens :].float().reshape(len(pixels), side, side, -1)
