from pathlib import Path

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

from gazenote.settings import SigningSettings


class EngineSettings(BaseSettings):
    """What the model needs even without a server."""

    model_config = SettingsConfigDict(env_prefix="GAZENOTE_", hide_input_in_errors=True)

    encoder_file: Path | None = None
    device: str | None = None
    feature_cache_mib: int = Field(default=512, ge=0)


class ModelSettings(SigningSettings, EngineSettings):
    model_listen: str = "127.0.0.1:50051"
