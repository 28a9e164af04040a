"""Any OpenAI-compatible server: one answer a call, with a total deadline and a bounded reply."""

import asyncio
from datetime import timedelta
from typing import Any, Self

import httpx2
from pydantic_core import to_json

from teddy.contracts.runs import Downtime, Fault
from teddy.logs import log
from teddy.models import budget, replies, tokens
from teddy.models.chat import Answer, CallFailed, Chat, Reply, Usage
from teddy.models.dialect import Dialect, Format, response_format
from teddy.models.replies import Completion, Refusal
from teddy.models.upstream import Upstream
from teddy.settings import Settings

REPLY_BYTES = 1 << 20
_PROBE_SECONDS = 60
_PROBE_TOKENS = 16
_SHORT_WAIT, _MOST_WAITS = timedelta(seconds=20), 2
"""A longer wait is left to the breaker, so that it holds neither a slot nor a claim."""
_PADDING = "Ignore this line, which only makes the prompt longer by a few tokens.\n" * 2


class Endpoint:
    def __init__(self, settings: Settings, dialect: Dialect | None = None) -> None:
        self._settings = settings
        self._dialect = dialect or Dialect()
        self._upstream = Upstream.of_model(settings)
        self._url = self._upstream.url("chat/completions")
        self._idle_clients: list[httpx2.AsyncClient] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        while self._idle_clients:
            await self._idle_clients.pop().aclose()

    async def ask(self, chat: Chat) -> Answer:
        """The model's answer, unparsed. Raises `CallFailed`."""
        reply = await self.reply_to(chat)
        answer = Answer(reply.answer)
        answer.usage = _usage(chat, reply)
        return answer

    async def reply_to(self, chat: Chat) -> Reply:
        try:
            async with asyncio.timeout(self._settings.model_timeout.total_seconds()):
                return await self._ask(chat)
        except TimeoutError:
            raise CallFailed(Fault.MODEL_TIMEOUT, usage=self._most_usage(chat)) from None

    async def downtime(self, known: Downtime | None = None) -> CallFailed | None:
        """A provider that prices a call by its limit may afford a short one and no real one."""
        is_of_credit = known is Downtime.NO_CREDIT
        limit = self._settings.model_reply_tokens if is_of_credit else _PROBE_TOKENS
        try:
            async with asyncio.timeout(_PROBE_SECONDS):
                await self._complete([{"role": "user", "content": "Say OK."}], limit, None)
        except Refusal as refusal:
            cause = refusal.certain_downtime or refusal.possible_downtime
            return _down(cause, refusal) if cause else None
        except TimeoutError:
            return _down(Downtime.UNREACHABLE)
        except CallFailed as failure:
            return failure if failure.downtime else _down(Downtime.FAILING)
        return None

    async def _ask(self, chat: Chat) -> Reply:
        try:
            reply, is_cut_off = await self._after_short_waits(chat)
        except Refusal as refusal:
            raise await self._failure(refusal) from None
        except CallFailed as failure:
            if not failure.downtime:  # An answer came, and is billed although it cannot be read.
                failure.usage = self._most_usage(chat)
            raise
        if await self._lost_part_of(chat, reply.prompt_tokens):
            raise CallFailed(Fault.MODEL_PROMPT_CUT, usage=_usage(chat, reply))
        if is_cut_off:
            raise CallFailed(Fault.MODEL_REPLY_CUT_OFF, usage=_usage(chat, reply))
        return reply

    async def _after_short_waits(self, chat: Chat) -> Completion:
        longest = min(_SHORT_WAIT, self._settings.model_timeout / 4)
        for _ in range(_MOST_WAITS):
            try:
                return await self._complete(chat.messages, self._limit(chat), chat)
            except Refusal as refusal:
                wait = refusal.retry_after or timedelta()
                if refusal.certain_downtime is not Downtime.RATE_LIMITED or wait > longest:
                    raise
                await asyncio.sleep(wait.total_seconds())
        return await self._complete(chat.messages, self._limit(chat), chat)

    async def _failure(self, refusal: Refusal) -> CallFailed:
        if cause := refusal.certain_downtime:
            return _down(cause, refusal)
        if (possible := refusal.possible_downtime) and (down := await self.downtime(possible)):
            return down
        is_bad = refusal.status in replies.BAD_REQUEST
        return CallFailed(
            Fault.MODEL_REFUSED_REQUEST if is_bad else Fault.MODEL_ERROR, refusal.status
        )

    async def _lost_part_of(self, chat: Chat, counted: int | None) -> bool:
        """Ollama silently drops the front of a prompt, down to its context or to half of that.

        A count so near to such a size may be chance. It is none if a longer prompt counts the same.
        """
        if counted is None or counted < 1_000 or (counted + 1) % 512 > 5:
            return False
        if counted != self._dialect.cuts_prompts_to:
            *earlier, last = chat.messages
            longer = [*earlier, last | {"content": _PADDING + last["content"]}]
            try:
                again = (await self._complete(longer, _PROBE_TOKENS, None)).reply.prompt_tokens
            except Refusal:
                return False
            if again != counted:
                return False
            self._dialect.cuts_prompts_to = counted
        return True

    def _most_usage(self, chat: Chat) -> Usage:
        return Usage(budget.prompt_tokens(chat), self._limit(chat))

    def _limit(self, chat: Chat) -> int:
        return chat.reply_tokens or self._settings.model_reply_tokens

    async def _complete(self, messages: list[Any], limit: int, chat: Chat | None) -> Completion:
        """Asks again only when a parameter was refused, which is before any model has run."""
        while True:
            format = self._dialect.format if chat else Format.NONE
            limit_parameter = self._dialect.limit_parameter
            request = {
                **self._settings.model_body,
                "model": self._settings.model,
                "messages": messages,
                limit_parameter: limit,
                **(response_format(chat, format) if chat else {}),
            }
            try:
                return replies.read(await self._post(request))
            except Refusal as refusal:
                is_bad = refusal.status in replies.BAD_REQUEST
                if not (is_bad and self._dialect.adapt(limit_parameter, format, refusal.words)):
                    raise
                log.info(
                    "the endpoint refused a parameter", extra={"format": self._dialect.format.name}
                )

    async def _post(self, request: dict[str, Any]) -> bytes:
        # A call has a client to itself: a shared one looks at all its connections for each request.
        client = self._idle_clients.pop() if self._idle_clients else self._upstream.client()
        try:
            async with client.stream("POST", self._url, content=to_json(request)) as response:
                body = await _bounded(response)
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError):
            raise _down(Downtime.UNREACHABLE) from None
        except httpx2.RequestError:
            raise Refusal(None) from None
        finally:
            self._idle_clients.append(client)
        if not response.is_success:
            raise Refusal(response.status_code, body.decode(errors="replace"), response.headers)
        return body


def _down(cause: Downtime, refusal: Refusal | None = None) -> CallFailed:
    status, wait = (refusal.status, refusal.retry_after) if refusal else (None, None)
    return CallFailed(Fault.MODEL_UNAVAILABLE, status, downtime=cause, retry_after=wait)


def _usage(chat: Chat, reply: Reply) -> Usage:
    """Teddy's own count, which errs high, if the server gives none."""
    if reply.prompt_tokens is None or reply.reply_tokens is None:
        return Usage(budget.prompt_tokens(chat), tokens.count(reply.answer))
    return Usage(reply.prompt_tokens, reply.reply_tokens)


async def _bounded(response: httpx2.Response) -> bytes:
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > REPLY_BYTES:
            raise CallFailed(Fault.MODEL_REPLY_TOO_LONG)
    return bytes(body)
