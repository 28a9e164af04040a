"""Finds the agents that this process knows, since each has its own contract for a channel.

`teddy.agents.registry` gives them with all their methods.
"""

from __future__ import annotations

import logging
import re
from abc import ABC, abstractmethod
from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from teddy.errors import Conflict, TeddyError

if TYPE_CHECKING:
    from teddy.contracts.channels import AgentChannel

# An import goes to the first that recognises it. The last of these takes any SQLite file.
BUILT_IN = ("teddy.integrations.openclaw:AGENT", "teddy.integrations.hermes:AGENT")
ENTRY_POINTS = "teddy.agents"
NAME = r"^[a-z][a-z0-9_]{0,31}$"

_CHANNELS = ("webhook", "apprise", "poll")


class NamedAgent(ABC):
    name: str
    """In commands and routes, and the `kind` of its channel."""

    @abstractmethod
    def channel(self) -> type[AgentChannel]:
        """The contract of a channel that sends through this agent."""


registered: dict[str, NamedAgent] = {}


def known() -> dict[str, NamedAgent]:
    """By name. Those from outside come before the built-in ones."""
    return registered | _installed()


@cache
def _installed() -> dict[str, NamedAgent]:
    built_in = {agent.name: agent for agent in map(resolve_name, BUILT_IN)}
    outside: dict[str, NamedAgent] = {}
    for entry in entry_points(group=ENTRY_POINTS):
        try:
            check_name(agent := entry.load(), outside | built_in)
        except Exception as error:  # One broken package must not stop all of Teddy.
            logging.getLogger("teddy").error(f"the agent {entry.value} is left out: {error}")
        else:
            outside[agent.name] = agent
    return outside | built_in


def check_name(agent: NamedAgent, others: dict[str, NamedAgent]) -> None:
    if not (isinstance(agent, NamedAgent) and re.fullmatch(NAME, agent.name)):
        raise TeddyError("expected an Agent, with a name of up to 32 small letters, digits and _")
    if agent.name in (*others, *_CHANNELS):
        raise Conflict(f"the name {agent.name} is taken")
