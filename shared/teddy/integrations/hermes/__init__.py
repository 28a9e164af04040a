"""All that Teddy knows of Hermes Agent."""

from __future__ import annotations

from typing import TYPE_CHECKING

from teddy.agents.agent import Connectable

if TYPE_CHECKING:
    from contextlib import AbstractContextManager
    from pathlib import Path

    from teddy.agents.home import Home
    from teddy.agents.store import Store
    from teddy.contracts.channels import AgentChannel
    from teddy.contracts.feeds import Trouble
    from teddy.contracts.outbox import Attempt, Letter
    from teddy.contracts.status import Wait

_READ_ONLY = "Check its permissions; on a read-only mount it can be read only while Hermes runs."


class Hermes(Connectable):
    name = "hermes"
    title = "Hermes"
    product = "Hermes Agent"
    usual_home = "HERMES_HOME or ~/.hermes"
    first_command = "hermes setup"
    restart_command = "hermes gateway restart"
    why_unreachable = "`hermes send` may take it for a group"

    def store_in(self, home: Path) -> Path:
        from teddy.integrations.hermes import state

        return state.file_of(home)

    def recognise(self, path: Path) -> Path | None:
        from teddy.integrations.hermes import state

        return state.find(path)

    def open(self, store: Path) -> AbstractContextManager[Store]:
        from teddy.integrations.hermes import conversations

        return conversations.opened(store)

    def explain(self, trouble: Trouble) -> Wait:
        from teddy.contracts.runs import Waiting

        wait = super().explain(trouble)
        if wait.reason is Waiting.STORE_UNKNOWN_LAYOUT:
            return wait
        advice = _READ_ONLY if wait.reason is Waiting.STORE_UNREADABLE else wait.advice
        return wait.model_copy(update={"reason": Waiting(f"hermes_{trouble}"), "advice": advice})

    def channel(self) -> type[AgentChannel]:
        from teddy.integrations.hermes.channel import HermesChannel

        return HermesChannel

    async def send(self, channel: AgentChannel, letter: Letter, timeout: float) -> Attempt:
        from teddy.integrations.hermes import sending

        return await sending.send(channel, letter, timeout)

    def homes(self, given: Path | None) -> dict[str, Home]:
        from teddy.integrations.hermes import connecting

        return connecting.homes_in(given)


AGENT = Hermes()
