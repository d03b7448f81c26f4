"""A model version is one immutable safetensors blob with all that it needs to predict."""

import json
from uuid import UUID, uuid4

import safetensors.torch
import torch
from obstore.store import ObjectStore

from gazenote import keys
from gazenote.blobs import read_blob
from gazenote_model.classifier import Classifier
from gazenote_model.features import RECIPE
from gazenote_model.frnet import Head, Pools

# Change it with anything that changes the meaning of a version's tensors.
_RECIPE = f"{RECIPE}/frnet-v2"


async def save(store: ObjectStore, project_id: UUID, model: str, classifier: Classifier) -> str:
    about = {"recipe": _RECIPE, "taught_aois": classifier.taught_aois, "background_aoi": classifier.background_aoi}
    tensors = {
        **classifier.head.state_dict(),
        **classifier.pools._asdict(),
        "bias": classifier.bias,
        # safetensors gives a header's metadata back only from a file.
        "about": torch.frombuffer(bytearray(json.dumps(about).encode()), dtype=torch.uint8),
    }
    version = uuid4().hex
    await store.put_async(keys.model_version(project_id, model, version), safetensors.torch.save(tensors))
    return version


async def load(store: ObjectStore, project_id: UUID, model: str, version: str) -> Classifier | None:
    """None if the version is gone, is damaged or was made with another recipe."""
    try:
        tensors = safetensors.torch.load(await read_blob(store, keys.model_version(project_id, model, version)))
    except (FileNotFoundError, safetensors.SafetensorError):
        return None
    about = json.loads(tensors.pop("about").numpy().tobytes())
    if about.pop("recipe") != _RECIPE:
        return None
    pools, bias = Pools(tensors.pop("grams"), tensors.pop("counts")), tensors.pop("bias")
    head = Head()
    head.load_state_dict(tensors, assign=True)
    return Classifier(head, pools, bias, **about)
