"""Through an agent, which is held to the deadline whether or not it keeps it itself."""

import asyncio

from teddy.agents import registry
from teddy.contracts.channels import AgentChannel
from teddy.contracts.outbox import Attempt, Letter

GRACE_SECONDS = 30
"""For what an agent does around the send, such as looking into its store."""


async def send(channel: AgentChannel, letter: Letter, timeout: float) -> Attempt:
    if (agent := registry.known().get(channel.kind)) is None:
        return Attempt.NOT_SENT
    try:
        return await asyncio.wait_for(agent.send(channel, letter, timeout), timeout + GRACE_SECONDS)
    except TimeoutError:
        return Attempt.UNKNOWN
