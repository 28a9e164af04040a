"""Messages in."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from teddy.contracts.messages import Message
from teddy.contracts.values import Contract
from teddy.conversations.intake import Taken
from teddy.operations import messages
from teddy_web.access import INGEST, Teddy

router = APIRouter(prefix="/v1/profiles/{name}", tags=["messages"])


class Messages(Contract):
    messages: Annotated[list[Message], Field(max_length=1_000)]


@router.post("/messages", dependencies=[INGEST])
def post_messages(teddy: Teddy, name: str, body: Messages) -> Taken:
    """All or nothing. A message that was taken before changes nothing, so it is safe to retry."""
    return messages.post(teddy, name, body.messages)
