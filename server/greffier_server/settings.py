"""How a server is configured. Each field has a `GREFFIER_*` variable."""

import re
from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from greffier_domain import limits
from greffier_server.shell import for_the_shell

FIXED_ADDRESS = "fixed_address"
"""A setting of the store: what the host typed on their page in place of `--public-url`."""


class StoreSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GREFFIER_", env_ignore_empty=True)

    database: str | None = None
    backups: str | None = None
    """The folder of automatic backups, or `off`."""

    @property
    def path(self) -> Path | None:
        """Of a SQLite store."""
        if not self.database:
            return user_data_path("greffier") / "greffier.sqlite3"
        return None if "://" in self.database else Path(self.database).expanduser().resolve()

    @property
    def folder(self) -> Path:
        """For the server's other files."""
        return self.path.parent if self.path else user_data_path("greffier")

    def command(self, *words: str) -> str:
        """A command on this store, to be printed for the host. It never holds a password."""
        url = self.database or ""
        store = str(self.path or ("YOUR_POSTGRESQL_URL" if re.search("://[^/]*:.*@|password", url) else url))
        line = ["greffier", *words, *(["--database", store] if self.database else [])]
        return for_the_shell(line)


class Settings(StoreSettings):
    host: str = "127.0.0.1"
    port: int = Field(8765, ge=0, le=65535)
    admin_key: str | None = None
    metrics_token: str | None = None
    """Opens `/metrics` and nothing else, so that a monitor need not hold the admin key."""
    public_url: str | None = Field(None, pattern=r"^https?://[^\s#?]+$")
    rate_limit: float = Field(limits.COMMANDS_PER_SECOND, ge=0)
    """Commands per second per member. 0 turns off every rate limit but those on wrong keys and tokens."""
    allowed_origins: str = ""
    """Browser origins, separated by commas, whose pages may call the API."""
    push: bool = True
    push_contact: str | None = Field(None, pattern=r"^(mailto:[^\s@]+@|https://)[\w-]+(\.[\w-]+)+$")
    """Whom a push service may write to. By default it is given the table's address."""
    push_delay: float = Field(limits.PUSH_DELAY_SECONDS, ge=0, allow_inf_nan=False)
    push_stand_in: str | None = Field(None, pattern=r"^http://127\.0\.0\.1:[0-9]+$")
    """For tests: it replaces every push service."""

    @field_validator("admin_key", "metrics_token")
    @classmethod
    def _hard_to_guess(cls, key: str | None) -> str | None:
        if key is not None and len(key) < limits.KEY_MIN_CHARS:
            raise ValueError(f"it must have at least {limits.KEY_MIN_CHARS} characters, so that nobody can guess it")
        return key

    @field_validator("public_url")
    @classmethod
    def _without_final_slash(cls, url: str | None) -> str | None:
        return url and url.rstrip("/")
