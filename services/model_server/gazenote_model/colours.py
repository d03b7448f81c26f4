"""An object's colours. The encoder was trained to overlook them, but they are often all that tells two packs apart."""

import torch
from torch import Tensor
from torch.nn import functional

from gazenote_model.evidence import COLOUR_BINS

_SAMPLES_PER_PATCH = 4  # a side
_DARK = 8  # added to each channel, so that the noise in shadows has no hue


def tint(frames: Tensor) -> Tensor:
    """The colour of the light [n, 3] in RGB frames [n, h, w, 3], by the "shades of grey" rule. White is all ones."""
    logs = ((frames.flatten(1, 2).float() + _DARK) ** 6).mean(1).log() / 6
    return (logs - logs.mean(1, keepdim=True)).exp()


def histogram(crops: Tensor, tints: Tensor, patch_weights: Tensor) -> Tensor:
    """Of RGB crops [n, 3, h, w] as they would look in white light. Each patch [n, side, side] has a weight."""
    side = _SAMPLES_PER_PATCH * patch_weights.shape[-1]
    weights = functional.interpolate(patch_weights[:, None], side).flatten(1)
    logs = (functional.interpolate(crops, side, mode="bilinear").flatten(2) + _DARK).log() - tints.log()[..., None]
    red, green, blue = logs.unbind(1)
    # Ratios of channels stay the same in brighter or dimmer light.
    red_green = _soft_bins((3 * (red - green)).sigmoid(), COLOUR_BINS[0])
    yellow_blue = _soft_bins((1.2 * (red + green - 2 * blue)).sigmoid(), COLOUR_BINS[1])
    brightness = _soft_bins((logs.mean(1).exp() - _DARK) / 255, COLOUR_BINS[2])
    weighted = red_green * (weights / weights.sum(1, keepdim=True))[:, None]
    shares = weighted @ (yellow_blue[:, :, None] * brightness[:, None]).flatten(1, 2).mT
    # The root lets a small logo count beside a large white face.
    return (shares.flatten(1) + 1e-4) ** 0.25


def _soft_bins(values: Tensor, count: int) -> Tensor:
    """Shares each value [n, pixel] from 0 to 1 between its two nearest bins, as [n, bin, pixel]."""
    centres = torch.arange(count, device=values.device)[:, None]
    return (1 - (values[:, None] * (count - 1) - centres).abs()).clamp(min=0)
