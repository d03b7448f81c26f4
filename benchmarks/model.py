"""The encoder against plain timm, and a quick update against a full fit: `python benchmarks/model.py`."""

from collections.abc import Callable
from functools import partial
from timeit import repeat

import timm
import torch

from gazenote_model.encoder import ARCHITECTURE, CROP_SHAPE, INPUT_PX, fastest_dtype
from gazenote_model.frnet import Features
from gazenote_model.train import MAX_EXAMPLES
from gazenote_model.training import Examples, full_fit, quick_update
from gazenote_model.weights import load_encoder

CROP_COUNT = 64
AOIS = list("abcdefgh")


def best_s(work: Callable[[], object]) -> float:
    return min(repeat(work, number=1, repeat=3))


def random_examples(count: int) -> Examples:
    features = Features(torch.randn(count, *CROP_SHAPE, dtype=torch.float16), torch.rand(count, 2))
    return Examples(features, torch.arange(count) % len(AOIS), AOIS, background_aoi=AOIS[0])


@torch.no_grad()
def compare_encoders() -> None:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    crops = torch.randint(256, (CROP_COUNT, 3, INPUT_PX, INPUT_PX), dtype=torch.uint8)
    plain = timm.create_model(ARCHITECTURE, img_size=INPUT_PX).to(device).eval()
    plain_s = best_s(lambda: [plain(batch.to(device) / 255).cpu() for batch in crops.split(16)])
    ours_s = best_s(partial(load_encoder(None, device.type), crops))
    print(f"Encoder on {device} in {fastest_dtype(device)}: {CROP_COUNT / ours_s:.0f} crops a second")
    print(f"  {plain_s / ours_s:.1f} times as fast as plain timm in float32")


def compare_trainings() -> None:
    torch.set_num_threads(1)  # as in the server
    few, many = random_examples(1000), random_examples(MAX_EXAMPLES)
    base = full_fit(few)
    quick_s = best_s(partial(quick_update, few, base))
    print(f"Quick update with 1,000 labels: {quick_s:.2f} s. As multiples of that:")
    others: dict[str, Callable[[], object]] = {
        "predicting 5,000 fixations": partial(base.probabilities, many.features.take(slice(5000))),
        "full fit with 1,000 labels": partial(full_fit, few),
        f"quick update with {MAX_EXAMPLES:,} labels": partial(quick_update, many, base),
        f"full fit with {MAX_EXAMPLES:,} labels": partial(full_fit, many),
    }
    for name, work in others.items():
        print(f"  {best_s(work) / quick_s:5.1f}  {name}")


if __name__ == "__main__":
    compare_encoders()
    compare_trainings()
