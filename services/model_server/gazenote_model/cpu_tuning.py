"""Makes timm's transformer blocks faster on an x86 CPU, with the same results up to rounding.

These are the oneDNN operators that `torch.compile` would choose. Called directly, they need no C++ compiler.
"""

from typing import Any

import torch
from torch import Tensor, nn


def tune(blocks: nn.Sequential, dtype: torch.dtype, usual_token_count: int) -> None:
    capabilities = torch.cpu.get_capabilities()
    if not (torch.backends.mkldnn.is_available() and capabilities.get("avx2")):
        return
    if dtype != torch.float32 and not (dtype == torch.bfloat16 and capabilities.get("avx512_bf16")):
        return

    def packed(linear: nn.Linear, gain: Tensor | None = None, activation: str = "none") -> nn.Module:
        weight, bias = (
            (linear.weight, linear.bias) if gain is None else (linear.weight * gain[:, None], linear.bias * gain)
        )
        return _PackedLinear(weight.to(dtype), bias.to(dtype), activation, usual_token_count)

    block: Any
    for block in blocks:
        attention, mlp = block.attn, block.mlp
        attention.qkv, attention.proj = packed(attention.qkv), packed(attention.proj, block.ls1.gamma)
        mlp.fc1, mlp.fc2 = packed(mlp.fc1, activation="gelu"), packed(mlp.fc2, block.ls2.gamma)
        mlp.act = block.ls1 = block.ls2 = nn.Identity()
        if dtype == torch.bfloat16 and not capabilities.get("amx_bf16"):
            # Without AMX, torch's fused attention takes twice as long as two plain bf16 products.
            attention.fused_attn = False


class _PackedLinear(nn.Module):
    """Lays its weights out for the CPU once, where `nn.Linear` does so at every call."""

    def __init__(self, weight: Tensor, bias: Tensor, activation: str, usual_token_count: int) -> None:
        super().__init__()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(weight.detach(), usual_token_count)
        self._bias = bias.detach()
        self._activation = activation

    def forward(self, tokens: Tensor) -> Tensor:
        result: Tensor = torch.ops.mkldnn._linear_pointwise(
            tokens, self._weight, self._bias, self._activation, [], "none"
        )
        return result
