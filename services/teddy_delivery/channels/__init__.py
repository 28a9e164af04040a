"""One module a channel. Each tries once, within a total deadline, and says what it knows."""

from teddy.contracts.channels import AppriseChannel, Channel, HermesChannel, WebhookChannel
from teddy.dreaming.rules.sending import Attempt
from teddy_delivery.channels import apprise, hermes, webhook
from teddy_delivery.letter import Letter


async def send(channel: Channel, letter: Letter, timeout: float) -> Attempt:
    match channel:
        case WebhookChannel():
            return await webhook.send(channel, letter, timeout)
        case AppriseChannel():
            return await apprise.send(channel, letter, timeout)
        case HermesChannel():
            return await hermes.send(channel, letter, timeout)
