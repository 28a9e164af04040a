"""The channel that sends through OpenClaw."""

from typing import Literal

from teddy.contracts.channels import AgentChannel

_PREFIX = "openclaw:"
WEB_CHAT = f"{_PREFIX}web"
"""The key of Teddy's one session for OpenClaw's own clients, which has no route."""


def route_of(chat: str, conversation: str) -> str:
    """Also the key of Teddy's session: OpenClaw's own sessions hold several people's chats."""
    return f"{_PREFIX}{chat}:{conversation}"


def conversation_of(route: str) -> str:
    return route.rpartition(":")[2]


class OpenClawChannel(AgentChannel):
    """`conversations.send`, to the one of these chats in which the owner last wrote."""

    kind: Literal["openclaw"]

    def reaches(self, route: str) -> bool:
        return route in self.chats or any(
            route == route_of(chat, conversation_of(route)) for chat in self.chats
        )
