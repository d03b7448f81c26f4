"""Settings that several services share. Each is read from the variable GAZENOTE_<NAME>."""

import logging

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class ServiceSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GAZENOTE_", hide_input_in_errors=True)

    blob_url: str
    log_level: str = "INFO"

    def start_logging(self) -> None:
        logging.basicConfig(level=self.log_level, format="%(asctime)s %(levelname)s %(name)s: %(message)s")


class BusSettings(ServiceSettings):
    nats_url: SecretStr


class SigningSettings(ServiceSettings):
    signing_key: SecretStr = Field(min_length=32)
