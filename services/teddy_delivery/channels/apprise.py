"""Any service that Apprise knows."""

import asyncio

from teddy.contracts.channels import AppriseChannel
from teddy.rules.sending import Attempt
from teddy_delivery.letter import Letter


async def send(channel: AppriseChannel, letter: Letter, timeout: float) -> Attempt:
    return await asyncio.wait_for(asyncio.to_thread(_notify, channel.url, letter.text), timeout)


def _notify(url: str, text: str) -> Attempt:
    import apprise  # It is large, and most installations never use it.

    service = apprise.Apprise.instantiate(url)
    if service is None:
        return Attempt.REJECTED
    service.retry = 0
    sent = apprise.Apprise(service).notify(text, body_format=apprise.NotifyFormat.TEXT)
    return Attempt.ACCEPTED if sent else Attempt.UNKNOWN
