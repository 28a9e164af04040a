"""Any OpenAI-compatible server: one request a call, with a total deadline and a bounded reply."""

import asyncio
import json
from collections.abc import AsyncIterator
from functools import cache
from typing import Any, Self

import httpx2
import openai
from pydantic_core import to_json

from teddy.contracts.runs import Fault
from teddy.logs import log
from teddy.models.chat import CallFailed, Chat, Reply
from teddy.settings import Settings

REPLY_BYTES = 1 << 20
_PROBE_SECONDS = 60
_CONNECT_SECONDS = 10

_DOWN = {401, 402, 404}
_DOWN_OR_PROVOKED = {403, 429, 502, 503, 504, None}
"""One odd request can cause these too, and one profile must not open the breaker for all."""
_REFUSED = {400, 413, 422}

_trusted_authorities = cache(httpx2.create_ssl_context)


class Dialect:
    """What this server has turned out not to take. It outlives any one connection."""

    def __init__(self) -> None:
        self.takes_schema = True
        self.limit_parameter = "max_tokens"

    def adapt(self, request: dict[str, Any], refusal: str) -> bool:
        """Says whether the request was refused for a parameter that can be put another way."""
        if "max_tokens" in request and "max_completion_tokens" in refusal:
            self.limit_parameter = "max_completion_tokens"
            return True
        if "response_format" in request and any(
            word in refusal.lower() for word in ("response_format", "schema", "structured output")
        ):
            self.takes_schema = False
            log.info("the endpoint takes no JSON schema; asking without one from now on")
            return True
        return False


class Endpoint:
    def __init__(self, settings: Settings, dialect: Dialect | None = None) -> None:
        self._settings = settings
        self._dialect = dialect or Dialect()
        self._idle_clients: list[openai.AsyncOpenAI] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        while self._idle_clients:
            await self._idle_clients.pop().close()

    async def ask(self, chat: Chat) -> str:
        """The model's answer, unparsed. Raises `CallFailed`."""
        return (await self.reply_to(chat)).answer

    async def reply_to(self, chat: Chat) -> Reply:
        try:
            async with asyncio.timeout(self._settings.model_timeout.total_seconds()):
                return await self._ask(chat)
        except TimeoutError:
            raise CallFailed(Fault.MODEL_TIMEOUT) from None

    async def probe(self) -> bool:
        """Whether the endpoint is up and takes the key. It sends no one's text."""
        try:
            async with asyncio.timeout(_PROBE_SECONDS):
                await self._complete([{"role": "user", "content": "Say OK."}], 16, None)
        except openai.APIStatusError as error:
            return error.status_code in _REFUSED
        except (openai.APIConnectionError, TimeoutError, CallFailed):
            return False
        return True

    async def _ask(self, chat: Chat) -> Reply:
        limit = chat.reply_tokens or self._settings.model_reply_tokens
        try:
            return _reply_in(await self._complete(chat.messages, limit, chat))
        except openai.APIStatusError as error:
            status: int | None = error.status_code
        except openai.APIConnectionError as error:
            if isinstance(error.__cause__, CallFailed):
                raise error.__cause__ from None
            if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout):
                raise CallFailed(Fault.MODEL_UNAVAILABLE) from None
            status = None
        if status in _DOWN or (status in _DOWN_OR_PROVOKED and not await self.probe()):
            raise CallFailed(Fault.MODEL_UNAVAILABLE, status)
        refused = status in _REFUSED
        raise CallFailed(Fault.MODEL_REFUSED_REQUEST if refused else Fault.MODEL_ERROR, status)

    async def _complete(self, messages: list[Any], tokens: int, chat: Chat | None) -> bytes:
        """Asks again only when a parameter was refused, which is before any model has run."""
        while True:
            request = {
                "model": self._settings.model,
                "messages": messages,
                self._dialect.limit_parameter: tokens,
            }
            if chat and self._dialect.takes_schema:
                schema = {"name": chat.name, "strict": True, "schema": chat.schema}
                request["response_format"] = {"type": "json_schema", "json_schema": schema}
            try:
                return await self._post(request)
            except openai.APIStatusError as error:
                if error.status_code not in _REFUSED or not self._dialect.adapt(
                    request, error.message
                ):
                    raise

    async def _post(self, request: dict[str, Any]) -> bytes:
        # A call has a client to itself: a shared one looks at all its connections for each request.
        client = self._idle_clients.pop() if self._idle_clients else _client(self._settings)
        try:
            return await client.post("/chat/completions", cast_to=bytes, content=to_json(request))
        finally:
            self._idle_clients.append(client)


def _client(settings: Settings) -> openai.AsyncOpenAI:
    return openai.AsyncOpenAI(
        base_url=str(settings.model_url),
        api_key=settings.model_api_key.get_secret_value() if settings.model_api_key else "none",
        max_retries=0,
        timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
        default_headers={"Accept-Encoding": "identity"},
        http_client=openai.DefaultAsyncHttpxClient(
            verify=_trusted_authorities(),
            follow_redirects=False,
            event_hooks={"response": [_bound]},
        ),
    )


def _reply_in(body: bytes) -> Reply:
    try:
        completion = json.loads(body)
        message = completion["choices"][0]["message"]
        texts = [message.get(key) for key in ("content", "reasoning_content")]
        answer = next((text for text in texts if text and text.strip()), "")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise CallFailed(Fault.MODEL_ERROR) from None
    match completion.get("usage"):
        case {"prompt_tokens": int(prompt_tokens), "completion_tokens": int(reply_tokens)}:
            return Reply(answer, prompt_tokens, reply_tokens)
    return Reply(answer)


class _BoundedStream(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        left = REPLY_BYTES
        async for chunk in self._stream:
            if (left := left - len(chunk)) < 0:
                raise CallFailed(Fault.MODEL_REPLY_TOO_LONG)
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


async def _bound(response: httpx2.Response) -> None:
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    response.stream = _BoundedStream(response.stream)
