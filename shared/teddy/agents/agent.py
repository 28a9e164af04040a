"""What Teddy must be told of an agent.

Every command imports each registration, `teddy --help` too. So a registration's module imports
little, and its methods import what they need.
"""

from __future__ import annotations

from abc import abstractmethod
from typing import TYPE_CHECKING

from teddy.contracts.agents import NamedAgent

if TYPE_CHECKING:
    from collections.abc import Iterable
    from contextlib import AbstractContextManager
    from pathlib import Path

    from teddy.agents.home import Home
    from teddy.agents.store import Store
    from teddy.contracts.channels import AgentChannel
    from teddy.contracts.feeds import Trouble
    from teddy.contracts.outbox import Attempt, Letter
    from teddy.contracts.status import Wait


class Agent(NamedAgent):
    title: str
    """In sentences."""

    @abstractmethod
    def store_in(self, home: Path) -> Path:
        """Where a home keeps its conversations, whether or not it has any yet."""

    @abstractmethod
    def recognise(self, path: Path) -> Path | None:
        """The store, if what `teddy import` was given is this agent's home or store."""

    @abstractmethod
    def open(self, store: Path) -> AbstractContextManager[Store]:
        """For reading alone. Raises `StoreUnavailable`, on opening or later."""

    def watched(self, home: Path) -> Iterable[Path]:
        """The files of which one changes whenever something is said. One may be missing."""
        store = self.store_in(home)
        return [store, store.with_name(f"{store.name}-wal")]

    def explain(self, trouble: Trouble) -> Wait:
        """The word and the sentences that status shows for a store that cannot be read."""
        from teddy.agents import troubles

        return troubles.explain(self, trouble)

    @abstractmethod
    async def send(self, channel: AgentChannel, letter: Letter, timeout: float) -> Attempt:
        """Tries once, and says what is known. If it overruns the timeout, it is cancelled."""


class Connectable(Agent):
    """An agent with a command `teddy connect NAME`, whose sentences these words fill in."""

    product: str
    """The agent's full name."""
    usual_home: str
    """Where the home is looked for."""
    first_command: str
    """What makes a home."""
    restart_command: str | None
    """What loads or unloads the plugin, unless the agent does that by itself."""
    why_unreachable: str
    """Why the channel may refuse a direct chat."""

    @abstractmethod
    def homes(self, given: Path | None) -> dict[str, Home]:
        """The given or the usual home and those within it, by name. The likeliest is first."""
