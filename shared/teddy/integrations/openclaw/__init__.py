"""All that Teddy knows of OpenClaw."""

from __future__ import annotations

from typing import TYPE_CHECKING

from teddy.agents.agent import Connectable

if TYPE_CHECKING:
    from contextlib import AbstractContextManager
    from pathlib import Path

    from teddy.agents.home import Home
    from teddy.agents.store import Store
    from teddy.contracts.channels import AgentChannel
    from teddy.contracts.outbox import Attempt, Letter


class OpenClaw(Connectable):
    name = "openclaw"
    title = product = "OpenClaw"
    usual_home = "OPENCLAW_STATE_DIR or ~/.openclaw"
    first_command = "openclaw onboard"
    restart_command = None
    why_unreachable = "OpenClaw has no conversation there"

    def store_in(self, home: Path) -> Path:
        from teddy.integrations.openclaw.layout import Layout

        return Layout.of(home).store

    def recognise(self, path: Path) -> Path | None:
        from teddy.integrations.openclaw import state

        return state.find(path)

    def open(self, store: Path) -> AbstractContextManager[Store]:
        from teddy.integrations.openclaw import conversations

        return conversations.opened(store)

    def channel(self) -> type[AgentChannel]:
        from teddy.integrations.openclaw.channel import OpenClawChannel

        return OpenClawChannel

    async def send(self, channel: AgentChannel, letter: Letter, timeout: float) -> Attempt:
        from teddy.integrations.openclaw import sending

        return await sending.send(channel, letter, timeout)

    def homes(self, given: Path | None) -> dict[str, Home]:
        from teddy.integrations.openclaw import connecting

        return connecting.homes_in(given)


AGENT = OpenClaw()
