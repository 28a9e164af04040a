"""Which proxy of the environment a request goes through. One to this machine goes through none."""

import os
from ipaddress import ip_address
from typing import TypedDict
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

_THIS_MACHINE = "localhost,127.0.0.1,127.0.0.0/8,0.0.0.0,::1"


class HttpxOptions(TypedDict):
    proxy: str | None
    trust_env: bool


def proxy_for(url: str) -> str | None:
    parts = urlsplit(url)
    if _is_this_machine(parts.hostname or "") or proxy_bypass(parts.netloc.rpartition("@")[2]):
        return None
    named = getproxies()
    if not (proxy := named.get(parts.scheme) or named.get("all")):
        return None
    scheme, _, address = proxy.rpartition("://")
    return f"{'socks5' if scheme == 'socks' else scheme or 'http'}://{address}"


def for_httpx(url: str) -> HttpxOptions:
    return {"proxy": proxy_for(url), "trust_env": False}


def exempt_this_machine() -> None:
    """For Apprise, which takes its proxies from this process's environment alone."""
    listed = getproxies().get("no", "")
    if listed != "*" and _THIS_MACHINE not in listed:
        os.environ.update(no_proxy=f"{listed},{_THIS_MACHINE}".lstrip(","))


def _is_this_machine(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return f".{host.rstrip('.')}".endswith(".localhost")
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified
