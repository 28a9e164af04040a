"""The two things that can answer a call: a chat endpoint, and the embedded encoder."""

import asyncio
from typing import Protocol

from teddy.contracts.runs import Fault
from teddy.logs import log
from teddy.models.chat import CallFailed, Chat, Usage
from teddy.models.dialect import Dialect
from teddy.models.encoder_files import EncoderUnavailable
from teddy.models.endpoint import Endpoint
from teddy.runs import spending, switches
from teddy.runs.model_calls import Request
from teddy.runtime import Runtime


class Proposer(Protocol):
    async def ask(self, request: Request) -> str:
        """The answer, unparsed. Raises `CallFailed`."""

    def note(self, run_id: str, failure: CallFailed) -> None:
        """Records what a failed call says of the server, and what it cost."""

    def resting(self) -> bool:
        """Whether it may not be given work just now."""

    async def recover(self) -> bool:
        """Says whether it has just stopped resting."""

    async def release(self) -> None:
        """Lets go of whatever is tied to the event loop, which is about to end."""


class ChatModel:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._dialect = Dialect()
        self._open: Endpoint | None = None

    async def ask(self, request: Request) -> str:
        if not isinstance(request, Chat):  # A job may have both kinds of writer.
            return await asyncio.to_thread(request)
        return await self._endpoint().ask(request)

    def note(self, run_id: str, failure: CallFailed) -> None:
        with self._runtime.db.write() as tx:
            if failure.downtime:
                switches.note_downtime(tx, failure.downtime, failure.retry_after)
            spending.settle(tx, {run_id: failure.usage or Usage()})

    def resting(self) -> bool:
        with self._runtime.db.read() as tx:
            return self._runtime.settings.model_url is not None and switches.breaker(tx) is not None

    async def recover(self) -> bool:
        if (breaker := await asyncio.to_thread(self._take_probe)) is None:
            return False
        failure = await self._endpoint().downtime(breaker.cause)
        await asyncio.to_thread(self._note_probe, failure)
        return failure is None

    async def release(self) -> None:
        if endpoint := self._open:
            self._open = None
            await endpoint.close()

    def _endpoint(self) -> Endpoint:
        self._open = self._open or Endpoint(self._runtime.settings, self._dialect)
        return self._open

    def _take_probe(self) -> switches.Breaker | None:
        with self._runtime.db.write() as tx:
            return switches.breaker(tx) if switches.take_probe(tx) else None

    def _note_probe(self, failure: CallFailed | None) -> None:
        with self._runtime.db.write() as tx:
            if failure and failure.downtime:
                switches.note_downtime(tx, failure.downtime, failure.retry_after)
            else:
                switches.close_breaker(tx)
                log.info("the endpoint answers again")


class Encoder:
    """Answers on this machine, on a thread."""

    async def ask(self, request: Request) -> str:
        assert callable(request)
        try:
            return await asyncio.to_thread(request)
        except EncoderUnavailable as error:
            log.error("the encoder is unavailable", extra={"advice": str(error)})
            raise CallFailed(Fault.ENCODER_UNAVAILABLE) from None

    def note(self, run_id: str, failure: CallFailed) -> None:
        pass

    def resting(self) -> bool:
        return False

    async def recover(self) -> bool:
        return False

    async def release(self) -> None:
        pass
