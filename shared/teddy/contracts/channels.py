"""Where a profile's messages go. A channel's address is as secret as its key."""

import base64
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import Field, HttpUrl, field_validator

from teddy.contracts.values import Contract, digest


class _Channel(Contract):
    @property
    def has_mirror(self) -> bool:
        """Whether a sent message shows up again in the agent's own session."""
        return False

    @property
    def needs_origin(self) -> bool:
        return True

    def reaches(self, route: str) -> bool:
        return True

    def shown(self) -> dict[str, str]:
        """What a reply or a terminal may say about this channel."""
        raise NotImplementedError

    def fingerprint(self) -> str:
        return digest(self.model_dump(mode="json"))


class WebhookChannel(_Channel):
    kind: Literal["webhook"]
    url: HttpUrl = Field(repr=False)
    secret: str = Field(repr=False, max_length=256)
    confirm: Literal["mirror", "ack"] = "mirror"

    @property
    def has_mirror(self) -> bool:
        return self.confirm == "mirror"

    @property
    def key(self) -> bytes:
        return _signing_key(self.secret)

    def shown(self) -> dict[str, str]:
        return {"kind": self.kind, "host": self.url.host or "", "confirm": self.confirm}

    @field_validator("secret")
    @classmethod
    def _is_a_key(cls, secret: str) -> str:
        if len(_signing_key(secret)) < 16:
            raise ValueError("the key needs at least 16 bytes")
        return secret


class AppriseChannel(_Channel):
    kind: Literal["apprise"]
    url: str = Field(repr=False, max_length=2_048)

    @property
    def needs_origin(self) -> bool:
        return False

    def reaches(self, route: str) -> bool:
        return False

    def shown(self) -> dict[str, str]:
        return {"kind": self.kind, "service": urlsplit(self.url).scheme}

    @field_validator("url")
    @classmethod
    def _names_a_service(cls, url: str) -> str:
        if not urlsplit(url).scheme or not url.isprintable():
            raise ValueError("expected an Apprise URL, such as ntfys://host/topic")
        return url


Channel = Annotated[WebhookChannel | AppriseChannel, Field(discriminator="kind")]


def _signing_key(secret: str) -> bytes:
    encoded = secret.removeprefix("whsec_").rstrip("=")
    try:
        return base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except ValueError:
        raise ValueError("expected whsec_ and a key in base64") from None
