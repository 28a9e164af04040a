"""Where a profile's messages go. A channel's address is as secret as its key."""

import base64
import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, HttpUrl, field_validator

from teddy.contracts.hermes import AbsolutePath, Chat
from teddy.contracts.values import Contract, digest

_HERMES_ADDRESS = re.compile(
    r"""
      (?!yuanbao:)[-\w]+:-?\d+ | (?:telegram|discord):-?\d+:\d+ | slack:D[A-Z0-9]{8,}(?::[^\s:]+)?
    | matrix:[!@]\S+ | feishu:(?:oc|ou|on|chat|open)_[-a-zA-Z0-9]+(?::[-\w]+)? | ntfy:[-\w]+
    | weixin:wxid_[-\w]+ | email:[-\w.%+]+@[-a-zA-Z0-9.]+\.[a-zA-Z]{2,} | xmpp:[^\s:@]+@[^\s:@]+
    | whatsapp:[-\w]+@(?:s\.whatsapp\.net|lid) | (?:photon|signal|sms|whatsapp):\+\d{7,15}
    """,
    re.VERBOSE | re.ASCII,
)
"""What `hermes send` takes literally. It looks anything else up, and may fall back on the
platform's home channel, which can be a group."""

_SCHEME = re.compile(r"[a-z][a-z0-9+]{0,31}://", re.IGNORECASE)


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
        return {"kind": self.kind, "service": self.url.partition(":")[0].lower()}

    @field_validator("url")
    @classmethod
    def _names_a_service(cls, url: str) -> str:
        url = url.strip()
        if not (_SCHEME.match(url) and url.isprintable()):
            raise ValueError("expected an Apprise URL, such as ntfys://host/topic")
        return url


class HermesChannel(_Channel):
    """`hermes send`, to the one of these chats in which the owner last wrote."""

    kind: Literal["hermes"]
    home: AbsolutePath = Field(repr=False)
    chats: tuple[Chat, ...] = Field(repr=False, min_length=1, max_length=50)
    command: AbsolutePath | None = Field(None, repr=False)
    """Where the `hermes` program is, if it is not on the delivery service's PATH."""

    @property
    def has_mirror(self) -> bool:
        return True

    def reaches(self, route: str) -> bool:
        chosen = any(f"{route}:".startswith(f"{chat}:") for chat in self.chats)
        return chosen and bool(_HERMES_ADDRESS.fullmatch(route))

    def shown(self) -> dict[str, str]:
        platforms = sorted({chat.partition(":")[0] for chat in self.chats})
        return {"kind": self.kind, "platforms": ", ".join(platforms)}

    @field_validator("command")
    @classmethod
    def _is_hermes(cls, command: Path | None) -> Path | None:
        """So that the admin's token is no way to run any program on the server."""
        if command and command.name != "hermes":
            raise ValueError("expected the path of a program named hermes")
        return command


Channel = Annotated[WebhookChannel | AppriseChannel | HermesChannel, Field(discriminator="kind")]


def _signing_key(secret: str) -> bytes:
    encoded = secret.strip().removeprefix("whsec_").rstrip("=")
    try:
        return base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except ValueError:
        raise ValueError("expected whsec_ and a key in base64") from None
