"""Where a profile's messages go. A channel's address is as secret as its key."""

import base64
import re
from functools import cache, reduce
from operator import or_
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import (
    Field,
    GetJsonSchemaHandler,
    HttpUrl,
    TypeAdapter,
    ValidationInfo,
    field_validator,
)
from pydantic_core import CoreSchema, core_schema

from teddy.contracts import agents
from teddy.contracts.feeds import AbsolutePath, Chat
from teddy.contracts.values import Contract, digest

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


class PollChannel(_Channel):
    """The bot takes each message from the outbox, and then posts its mirror."""

    kind: Literal["poll"]

    @property
    def has_mirror(self) -> bool:
        return True

    def shown(self) -> dict[str, str]:
        return {"kind": self.kind}


class AgentChannel(_Channel):
    """Through an agent, to the one of these chats in which the owner last wrote."""

    kind: str = Field(pattern=agents.NAME)
    """The agent's name, which its own contract gives as a `Literal`."""
    home: AbsolutePath = Field(repr=False)
    chats: tuple[Chat, ...] = Field(repr=False, min_length=1, max_length=50)
    command: AbsolutePath | None = Field(None, repr=False)
    """Where the agent's program is, if it is not on the delivery service's PATH."""

    @property
    def has_mirror(self) -> bool:
        return True

    def reaches(self, route: str) -> bool:
        return any(f"{route}:".startswith(f"{chat}:") for chat in self.chats)

    def shown(self) -> dict[str, str]:
        platforms = sorted({chat.partition(":")[0] for chat in self.chats})
        return {"kind": self.kind, "platforms": ", ".join(platforms)}

    @field_validator("command")
    @classmethod
    def _is_the_agents(cls, command: Path | None, info: ValidationInfo) -> Path | None:
        """So that the admin's token is no way to run any program on the server."""
        if command and command.name != (name := info.data.get("kind")):
            raise ValueError(f"expected the path of a program named {name}")
        return command


_OwnChannel = WebhookChannel | AppriseChannel | PollChannel


class _ByKind:
    """A discriminated union, which takes in the agents that are registered when it is used."""

    def __get_pydantic_core_schema__(self, *_: object) -> CoreSchema:
        return core_schema.with_info_plain_validator_function(self._validated)

    def __get_pydantic_json_schema__(self, _: object, handler: GetJsonSchemaHandler) -> Any:
        return handler(self._adapter().core_schema)

    def _validated(self, value: object, info: ValidationInfo) -> object:
        extra = (info.context or {}).get("extra")  # The argument itself does not reach this far.
        if isinstance(value, AgentChannel):
            value = value.model_dump()
        match value:
            # A profile must still open when its agent's package is gone.
            case {"kind": str(kind), "home": _} if kind not in agents.known():
                return AgentChannel.model_validate(value, extra=extra)
        return self._adapter().validate_python(value, extra=extra)

    def _adapter(self) -> TypeAdapter[Any]:
        of_agents = [agent.channel() for agent in agents.known().values()]
        return _union(*get_args(_OwnChannel), *of_agents)


Channel = Annotated[_OwnChannel | AgentChannel, _ByKind()]


@cache
def _union(*contracts: Any) -> TypeAdapter[Any]:
    union: Any = Annotated[reduce(or_, contracts), Field(discriminator="kind")]
    return TypeAdapter(union)


def _signing_key(secret: str) -> bytes:
    encoded = secret.strip().removeprefix("whsec_").rstrip("=")
    try:
        return base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except ValueError:
        raise ValueError("expected whsec_ and a key in base64") from None
