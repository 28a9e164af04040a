"""A bot's way to Teddy's HTTP API. It loads nothing of the services."""

from teddy.client.asynchronous import AsyncClient
from teddy.client.calls import Refused, Unreachable
from teddy.client.synchronous import Client
from teddy.contracts.outbox import Outgoing
from teddy.contracts.recall import Recalled

__all__ = ["AsyncClient", "Client", "Outgoing", "Recalled", "Refused", "Unreachable"]
