"""How a server is configured. Each field has a `GREFFIER_*` variable."""

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

from greffier_domain import limits


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GREFFIER_", env_ignore_empty=True)

    host: str = "127.0.0.1"
    port: int = Field(8765, ge=0, le=65535)
    database: str | None = None
    admin_key: str | None = None
    public_url: str | None = Field(None, pattern=r"^https?://[^\s#?]+$")
    rate_limit: float = Field(limits.COMMANDS_PER_SECOND, ge=0)
    """Commands per second per member. 0 turns every rate limit off."""
    allowed_origins: str = ""
    """Browser origins, separated by commas, whose pages may call the API."""
