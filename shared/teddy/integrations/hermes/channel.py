"""The channel that sends through Hermes."""

import re
from typing import Literal

from teddy.contracts.channels import AgentChannel

_ADDRESS = re.compile(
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


class HermesChannel(AgentChannel):
    """`hermes send`, to the one of these chats in which the owner last wrote."""

    kind: Literal["hermes"]

    def reaches(self, route: str) -> bool:
        return super().reaches(route) and bool(_ADDRESS.fullmatch(route))
