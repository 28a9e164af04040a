"""A POST to the agent, signed as Standard Webhooks prescribes."""

import asyncio
import base64
import hmac
import json
import time
from functools import cache

import httpx2

from teddy import proxies
from teddy.contracts.channels import WebhookChannel
from teddy.contracts.outbox import Attempt, Letter
from teddy.dreaming.rules.sending import meaning_of_status

_trust = cache(httpx2.create_ssl_context)


async def send(channel: WebhookChannel, letter: Letter, timeout: float) -> Attempt:
    body = json.dumps(letter.for_a_bot().model_dump()).encode()
    headers = {"content-type": "application/json", **_signed(channel.key, letter.run_id, body)}
    limits = httpx2.Timeout(None, connect=timeout / 2)
    try:
        async with (
            asyncio.timeout(timeout),
            # A connection of its own: on a reused one, a failure could not be told from a send.
            httpx2.AsyncClient(
                verify=_trust(),
                timeout=limits,
                follow_redirects=False,
                **proxies.for_httpx(str(channel.url)),
            ) as client,
            client.stream("POST", str(channel.url), content=body, headers=headers) as reply,
        ):
            return meaning_of_status(reply.status_code)  # The body is never read.
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError):
        return Attempt.NOT_SENT
    except (httpx2.HTTPError, TimeoutError):
        return Attempt.UNKNOWN


def _signed(key: bytes, id: str, body: bytes) -> dict[str, str]:
    timestamp = str(int(time.time()))
    signature = hmac.digest(key, f"{id}.{timestamp}.".encode() + body, "sha256")
    return {
        "webhook-id": id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }
