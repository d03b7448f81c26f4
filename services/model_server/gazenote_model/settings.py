from pathlib import Path

from pydantic import Field

from gazenote.settings import SigningSettings


class ModelSettings(SigningSettings):
    model_listen: str = "127.0.0.1:50051"
    encoder_file: Path | None = None
    device: str | None = None
    feature_cache_mib: int = Field(default=512, ge=0)
