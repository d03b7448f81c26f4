from pydantic import Field, SecretStr

from gazenote.settings import BusSettings, SigningSettings


class Settings(BusSettings, SigningSettings):
    """For the API and its worker."""

    database_url: SecretStr
    model_server: str = "127.0.0.1:50051"
    host: str = "127.0.0.1"
    port: int = 8420
    owner_token: SecretStr | None = Field(None, min_length=32)
