"""An OpenAI-compatible server's address, key and headers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Self

import httpx2
from pydantic import HttpUrl, SecretStr

from teddy import proxies
from teddy.settings import Settings

_CONNECT_SECONDS = 10
_trusted_authorities = cache(httpx2.create_ssl_context)


@dataclass(frozen=True)
class Upstream:
    base: str
    key: str = field(repr=False)
    headers: tuple[tuple[str, str], ...] = field(repr=False)

    @classmethod
    def of_model(cls, settings: Settings) -> Self:
        return cls._of(settings.model_url, settings.model_api_key, settings.model_headers)

    @classmethod
    def of_chat(cls, settings: Settings) -> Self | None:
        """The chat model's key goes to no other address."""
        if settings.chat_url:
            return cls._of(settings.chat_url, settings.chat_api_key, settings.chat_headers)
        return cls.of_model(settings) if settings.model_url else None

    @classmethod
    def _of(cls, url: HttpUrl | None, key: SecretStr | None, more: Mapping[str, SecretStr]) -> Self:
        headers = tuple((name, value.get_secret_value()) for name, value in more.items())
        return cls(str(url), key.get_secret_value() if key else "", headers)

    def url(self, path: str) -> httpx2.URL:
        base = httpx2.URL(self.base)
        return base.copy_with(path=f"{base.path.rstrip('/')}/{path}")

    def client(self) -> httpx2.AsyncClient:
        key, is_azure = self.key or "none", "api-version" in httpx2.URL(self.base).params
        usual = {
            "Authorization": f"Bearer {key}",
            "Content-Type": "application/json",
            "Accept": "application/json",
            "Accept-Encoding": "identity",
            "User-Agent": "teddy",
        }
        headers = httpx2.Headers(usual | ({"api-key": key} if is_azure else {}))
        headers.update(dict(self.headers))
        return httpx2.AsyncClient(
            headers=headers,
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
            verify=_trusted_authorities(),
            **proxies.for_httpx(self.base),
        )
