"""The agents that this process knows."""

import logging
import re
from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name

from teddy.agents.agent import Agent
from teddy.errors import Conflict, NotFound, TeddyError

# An import goes to the first that recognises it. The last of these takes any SQLite file.
BUILT_IN = ("teddy.agents.openclaw:AGENT", "teddy.agents.hermes:AGENT")
ENTRY_POINTS = "teddy.agents"
NAME = r"^[a-z][a-z0-9_]{0,31}$"
DEFAULT = "hermes"
"""The agent that is meant where a released function or route names none."""

_CHANNELS = ("webhook", "apprise", "poll")
_registered: dict[str, Agent] = {}


def register(agent: Agent) -> None:
    """For this process alone. An entry point registers an agent in every service and command."""
    _check(agent, known())
    _registered[agent.name] = agent


def unregister(name: str) -> None:
    del _registered[name]


def known() -> dict[str, Agent]:
    """By name. Those from outside come before the built-in ones."""
    return _registered | _installed()


def get(name: str) -> Agent:
    agents = known()
    if name not in agents:
        raise NotFound(f"there is no such agent; Teddy knows {', '.join(sorted(agents))}")
    return agents[name]


@cache
def _installed() -> dict[str, Agent]:
    built_in = {agent.name: agent for agent in map(resolve_name, BUILT_IN)}
    outside: dict[str, Agent] = {}
    for entry in entry_points(group=ENTRY_POINTS):
        try:
            _check(agent := entry.load(), outside | built_in)
        except Exception as error:  # One broken package must not stop all of Teddy.
            logging.getLogger("teddy").error(f"the agent {entry.value} is left out: {error}")
        else:
            outside[agent.name] = agent
    return outside | built_in


def _check(agent: Agent, others: dict[str, Agent]) -> None:
    if not (isinstance(agent, Agent) and re.fullmatch(NAME, agent.name)):
        raise TeddyError("expected an Agent, with a name of up to 32 small letters, digits and _")
    if agent.name in (*others, *_CHANNELS):
        raise Conflict(f"the name {agent.name} is taken")
