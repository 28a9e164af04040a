"""OpenAI's chat protocol under a profile: the context is added, and the finished turn recorded."""

import json
from functools import partial
from typing import Any

import anyio
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse

from teddy.contracts.access import Grant, Scope
from teddy.contracts.recall import LONGEST_MESSAGE, Turn
from teddy.contracts.relay import Question
from teddy.errors import TeddyError
from teddy.integrations.chat_apps import requests
from teddy.integrations.chat_apps.answers import Listener
from teddy.logs import log
from teddy.models.chat import Usage
from teddy.operations import context, profiles, relay
from teddy.runtime import Runtime
from teddy_web import limits
from teddy_web.access import CHAT, Caller, Teddy
from teddy_web.relay.passing import Passing, Relays

router = APIRouter(
    prefix="/v1/profiles/{name}/openai", dependencies=[CHAT], include_in_schema=False
)

BODY_BYTES = 32 << 20
CONTEXT_SECONDS = 3
_A_TOKEN = 4
"""Characters, for a provider that reports no usage."""


@router.post("/chat/completions")
async def complete(request: Request, teddy: Teddy, caller: Caller, name: str) -> Response:
    relays: Relays = request.app.state.relays
    upstream, body = relays.upstream(teddy.settings), _with_messages(await _body(request))
    call_id = await relays.aside(relay.reserve, teddy, name)
    asker, question = requests.asker(body, request.headers), None
    if await relays.aside(relay.is_the_owners, teddy, caller, asker):
        question = requests.question(body, request.headers)
    told = await _context(relays, teddy, caller, name, question) if question else None
    relayed = json.dumps(requests.for_upstream(body, told)).encode()
    ending = partial(_end, teddy, name, call_id, question, _rough_tokens(body))
    return Passing(relays, upstream, relayed, ending)


@router.get("/models")
async def models(request: Request, teddy: Teddy, name: str) -> Response:
    relays: Relays = request.app.state.relays
    await relays.aside(profiles.show, teddy, name)
    reply = await relays.fetch(relays.upstream(teddy.settings), "models")
    match _parsed(bytes(reply.body)) if reply.status_code == 200 else None:
        case {"data": list(listed), **rest}:
            # Open WebUI says who asks, and for what, only to a model that has this mark.
            marked = [
                each | {"pipeline": {"type": "pipe"}} for each in listed if type(each) is dict
            ]
            return JSONResponse({**rest, "data": marked})
    return reply


@router.post("/{model:path}/filter/{stage}")
async def filter_for_open_webui(request: Request, stage: str) -> Response:
    body = (await _body(request)).get("body")
    noted = requests.noted(_with_messages(body)) if stage == "inlet" else body
    return Response(json.dumps(noted), media_type="application/json")


async def _body(request: Request) -> dict[str, Any]:
    limits.allow_file(request.scope, BODY_BYTES)
    if not isinstance(body := _parsed(b"".join([part async for part in request.stream()])), dict):
        raise HTTPException(400, "the body is not a JSON object")
    return body


def _parsed(body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None


def _with_messages(body: Any) -> dict[str, Any]:
    match body:
        case {"messages": [*messages]} if messages and all(type(each) is dict for each in messages):
            return dict(body)
    raise HTTPException(400, "`messages` must be a list of messages")


async def _context(
    relays: Relays, teddy: Runtime, caller: Grant, name: str, question: Question
) -> str | None:
    """If Memory is slow or broken, the chat goes on without it."""
    turn, excerpts = Turn(message=question.text[:LONGEST_MESSAGE]), Scope.RECALL in caller.scopes
    with anyio.move_on_after(CONTEXT_SECONDS):
        try:
            asking = partial(context.for_turn, teddy, name, turn, excerpts=excerpts)
            return (await relays.recalling(asking)).context
        except Exception:
            log.exception("a chat goes on without its context")
    return None


def _rough_tokens(body: dict[str, Any]) -> int:
    texts = (each.get("content") for each in body["messages"])
    return sum(len(text) // _A_TOKEN if isinstance(text, str) else 1_000 for text in texts if text)


def _end(
    teddy: Runtime,
    name: str,
    call_id: str,
    asked: Question | None,
    prompt: int,
    heard: Listener | None,
) -> None:
    """With nothing heard, the provider refused the call or was never reached."""
    rough = Usage(prompt, len(heard.text) // _A_TOKEN) if heard else Usage()
    try:
        relay.charge(teddy, name, call_id, (heard and heard.usage) or rough)
        if asked and asked.text and heard and heard.is_final:
            relay.record(teddy, name, asked, heard.text)
    except TeddyError as refusal:
        log.warning("a relayed turn was not recorded", extra={"advice": str(refusal)})
    except Exception:
        log.exception("a relayed turn was not recorded")
