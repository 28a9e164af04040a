"""Reads a request as JSON, and prints what is known of it. The last line holds."""

import json
import signal
import sys

from apprise import Apprise, AppriseAsset

from teddy import proxies
from teddy.contracts.outbox import Attempt
from teddy_delivery.apprise_process import plain_text
from teddy_delivery.apprise_process.track_sends import Witness


def deliver(url: str, text: str, timeout: float) -> Attempt:
    proxies.exempt_this_machine()
    asset = AppriseAsset(app_id="Teddy", app_desc="Teddy", interpret_emojis=False)
    service = Apprise.instantiate(url, asset)
    if service is None:
        return Attempt.REJECTED
    service.redirects = False
    service.socket_connect_timeout, service.socket_read_timeout = timeout / 2, timeout

    print(Attempt.UNKNOWN.name, flush=True)
    signal.setitimer(signal.ITIMER_REAL, timeout)  # Nothing handles it, so it ends the process.
    return Witness().watch(lambda: plain_text.notify(service, text))


print(deliver(**json.load(sys.stdin)).name, flush=True)
