"""What an agent's plugin needs, as text that is ready for the chat or the model."""

from fastapi import APIRouter
from pydantic import Field

from teddy.contracts.recall import LONGEST_MESSAGE, Query
from teddy.contracts.values import Contract, Text
from teddy.integrations import chat_commands
from teddy.operations import recall
from teddy_web.access import CONTROL, LORE, RECALL, SCENE, STATUS, Teddy

router = APIRouter(prefix="/v1/profiles/{name}/chat", tags=["plugins"])


class ChatText(Contract):
    text: Text = Field(max_length=LONGEST_MESSAGE, repr=False)


@router.post("/command", dependencies=[SCENE, LORE, STATUS, CONTROL, RECALL])
def post_command(teddy: Teddy, name: str, typed: ChatText) -> ChatText:
    """Carries out what the owner typed after `/teddy`, and gives the answer to show them."""
    return ChatText(text=chat_commands.answer(teddy, name, typed.text))


@router.post("/recall", dependencies=[RECALL])
def post_chat_recall(teddy: Teddy, name: str, asked: Query) -> ChatText:
    """Recall as the result of a tool: dated, short, and marked as background."""
    return ChatText(text=recall.as_background(teddy, name, asked))
