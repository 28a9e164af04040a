"""Settings: `TEDDY_*` variables first, then `teddy.toml` in the home."""

import os
import tomllib
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    Field,
    HttpUrl,
    JsonValue,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import (
    BaseSettings,
    EnvSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from teddy.contracts.values import PositiveDuration
from teddy.errors import TeddyError, describe

PREFIX = "TEDDY_"
SMALLEST_CONTEXT = 2_048


def _fits_a_header(secret: SecretStr) -> SecretStr:
    value = secret.get_secret_value().strip()
    if not (value.isascii() and value.isprintable()):
        raise ValueError("expected printable ASCII on one line")
    return SecretStr(value)


UserPath = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
Credential = Annotated[SecretStr, AfterValidator(_fits_a_header)]
Headers = dict[Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]+$")], Credential]


def _default_home() -> Path:
    return Path(os.environ.get("TEDDY_HOME") or user_data_path("teddy")).expanduser()


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_ignore_empty=True,
        extra="forbid",
        frozen=True,
        hide_input_in_errors=True,
    )

    home: UserPath = Field(default_factory=_default_home)
    database_url: SecretStr | None = None
    broker_url: SecretStr | None = None

    host: str = "127.0.0.1"
    port: int = Field(8330, ge=1, le=65_535)
    flower_port: int = Field(5555, ge=1, le=65_535)
    public_url: HttpUrl | None = None
    requests_per_minute: int = Field(600, ge=1)
    profile_quota_mb: int = Field(4_096, ge=1)
    upload_limit_mb: int = Field(4_096, ge=1)
    admin_token: Credential | None = None
    metrics_token: Credential | None = None

    model_url: HttpUrl | None = None
    model: str = "default"
    model_api_key: Credential | None = None
    model_headers: Headers = Field(default_factory=dict)
    model_body: dict[str, JsonValue] = Field(default_factory=dict)
    model_timeout: PositiveDuration = timedelta(seconds=900)
    model_concurrency: int | None = Field(None, ge=1, le=1_000)
    model_prompt_length: int = Field(20_000, ge=1_000)
    model_context_tokens: int = Field(4_096, ge=SMALLEST_CONTEXT)
    model_reply_tokens: int = Field(4_096, ge=64)
    chat_url: HttpUrl | None = None
    chat_api_key: Credential | None = None
    chat_headers: Headers = Field(default_factory=dict)
    daily_tokens: int | None = Field(None, ge=0)
    profile_daily_tokens: int | None = Field(None, ge=0)
    ask_above_tokens: int = Field(500_000, ge=0)
    ambient_proposer: Literal["endpoint", "embedded"] | None = None
    memory_reader: Literal["embedded", "endpoint", "off"] = "embedded"
    encoder_dir: UserPath | None = None
    memory_encoder: Literal["english", "multilingual"] | None = None

    claim_lifetime: PositiveDuration = timedelta(seconds=1_800)
    scene_lease: PositiveDuration = timedelta(hours=8)
    sweep_interval: PositiveDuration = timedelta(seconds=60)
    send_timeout: PositiveDuration = timedelta(seconds=30)
    keep_text: PositiveDuration = timedelta(days=30)
    keep_history: PositiveDuration = timedelta(days=90)

    alert_url: SecretStr | None = None
    alert_after: PositiveDuration = timedelta(minutes=15)
    ping_url: SecretStr | None = None

    probe_file: UserPath | None = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @property
    def address(self) -> str:
        """Where a program on this machine finds the web service."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    @property
    def public_address(self) -> str:
        """Where a browser finds it."""
        return str(self.public_url).rstrip("/") if self.public_url else self.address

    @property
    def keep_conversations(self) -> Literal["forever"] | timedelta:
        """For a profile that has not chosen."""
        return self.keep_text if "keep_text" in self.model_fields_set else "forever"

    @property
    def ambient_uses_endpoint(self) -> bool:
        return self.model_url is not None and self.ambient_proposer != "embedded"

    @field_validator(
        "log_level", "ambient_proposer", "memory_reader", "memory_encoder", mode="before"
    )
    @classmethod
    def _in_any_case(cls, value: object) -> object:
        return value.lower() if isinstance(value, str) else value

    @field_validator("public_url")
    @classmethod
    def _has_no_path(cls, url: HttpUrl | None) -> HttpUrl | None:
        if url and (url.path != "/" or url.query or url.fragment or url.username):
            raise ValueError("expected only a scheme and a host, such as https://teddy.example.org")
        return url

    @field_validator("database_url")
    @classmethod
    def _known_database(cls, url: SecretStr | None) -> SecretStr | None:
        return _with_scheme(url, "postgresql", "postgres", "postgresql+psycopg", "sqlite")

    @field_validator("broker_url")
    @classmethod
    def _known_broker(cls, url: SecretStr | None) -> SecretStr | None:
        return _with_scheme(url, "redis", "rediss")

    @field_validator("ping_url")
    @classmethod
    def _is_on_the_web(cls, url: SecretStr | None) -> SecretStr | None:
        return _with_scheme(url, "https", "http")

    @model_validator(mode="after")
    def _endpoint_has_an_address(self) -> Self:
        for name in ("ambient_proposer", "memory_reader"):
            if getattr(self, name) == "endpoint" and self.model_url is None:
                raise ValueError(
                    f"{PREFIX}{name.upper()} is endpoint, but TEDDY_MODEL_URL is not set"
                )
        return self

    @classmethod
    def settings_customise_sources(
        cls, settings_cls: type[BaseSettings], init_settings: Any, *_: Any, **__: Any
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        """`Settings(...)` takes its arguments alone; `load_settings` reads the surroundings."""
        return (init_settings,)


def load_settings() -> Settings:
    file = _default_home() / "teddy.toml"
    try:
        saved, variables = _read(file), EnvSettingsSource(Settings)()
    except SettingsError as error:
        name = str(error).split('"')[1].upper()
        raise TeddyError(f'{PREFIX}{name}: expected JSON, such as {{"name": "value"}}') from None
    try:
        return Settings(**saved | variables)
    except ValidationError as error:

        def as_typed(name: str | int) -> str:
            return f"{PREFIX}{name}".upper() if name in variables else f"{name} in {file}"

        problems = [{**each, "loc": map(as_typed, each["loc"][:1])} for each in error.errors()]
        raise TeddyError(describe(problems)) from None


def _read(file: Path) -> dict[str, Any]:
    try:
        saved = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except UnicodeError:
        raise TeddyError(f"{file} is not UTF-8 text; save it as UTF-8") from None
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise TeddyError(f"cannot read {file}: {error}") from None
    named: dict[str, Any] = {}
    for typed, value in saved.items():
        name = typed.lower().replace("-", "_").removeprefix(PREFIX.lower())
        if name in named:
            raise TeddyError(f"{name} is set twice in {file}")
        if name not in Settings.model_fields.keys() - {"home"}:
            raise TeddyError(f"{typed} in {file}: there is no such setting")
        named[name] = value
    return named


def _with_scheme(url: SecretStr | None, *schemes: str) -> SecretStr | None:
    if url is None:
        return None
    parts = urlsplit(url.get_secret_value())
    if not url.get_secret_value().startswith(tuple(f"{scheme}://" for scheme in schemes)):
        raise ValueError(f"expected a URL that starts with {schemes[0]}:// or {schemes[-1]}://")
    try:
        _ = parts.port
    except ValueError:  # Its own text would quote a piece of the password.
        raise ValueError("the port is no number; percent-encode the password") from None
    return url
