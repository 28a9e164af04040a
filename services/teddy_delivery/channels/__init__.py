"""One module a channel. Each tries once, within a total deadline, and says what it knows."""

from teddy.contracts.channels import (
    AgentChannel,
    AppriseChannel,
    Channel,
    PollChannel,
    WebhookChannel,
)
from teddy.contracts.outbox import Attempt, Letter
from teddy_delivery.channels import agent, apprise, webhook


def most_at_once(channel: Channel) -> int:
    """Of its kind. Each send but a webhook's is a process."""
    return 400 if isinstance(channel, WebhookChannel) else 4


async def send(channel: Channel, letter: Letter, timeout: float) -> Attempt:
    match channel:
        case WebhookChannel():
            return await webhook.send(channel, letter, timeout)
        case AppriseChannel():
            return await apprise.send(channel, letter, timeout)
        case AgentChannel():
            return await agent.send(channel, letter, timeout)
        case PollChannel():
            raise AssertionError("the bot takes these itself")
