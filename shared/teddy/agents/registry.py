"""The agents that this process knows."""

from typing import cast

from teddy.agents.agent import Agent
from teddy.contracts import agents
from teddy.errors import NotFound


def register(agent: Agent) -> None:
    """For this process alone. An entry point registers an agent in every service and command."""
    agents.check_name(agent, agents.known())
    agents.registered[agent.name] = agent


def unregister(name: str) -> None:
    del agents.registered[name]


def known() -> dict[str, Agent]:
    """By name. Those from outside come before the built-in ones."""
    return cast(dict[str, Agent], agents.known())


def get(name: str) -> Agent:
    if name not in known():
        raise NotFound(f"there is no such agent; Teddy knows {', '.join(sorted(known()))}")
    return known()[name]
