"""What really happened on the wire. Apprise says only yes or no, and no may mean anything."""

import io
import smtplib
import ssl
from collections.abc import Callable
from typing import Any

from requests import Response
from requests.adapters import HTTPAdapter
from urllib3.exceptions import ConnectTimeoutError

from teddy.contracts.outbox import Attempt
from teddy.dreaming.rules.sending import meaning_of_status

_REPLY_BYTES = 1 << 20
_BEFORE_ANY_REQUEST = (ConnectTimeoutError, ssl.SSLCertVerificationError)
"""urllib3 counts a refused connection and an unknown host as the first of these."""


class _Halt(BaseException):
    """Passes every handler of Apprise's, some of which would try again."""


class Witness:
    """It patches `requests` and `smtplib` for good, so it belongs in a process of its own."""

    def __init__(self) -> None:
        self._seen: list[Attempt] = []

    def watch(self, notify: Callable[[], bool]) -> Attempt:
        _wrap(HTTPAdapter, "send", self._request)
        for step in ("connect", "starttls", "login", "sendmail"):
            _wrap(smtplib.SMTP, step, self._mail_step)
        try:
            if notify():
                return Attempt.ACCEPTED
        except _Halt:
            pass
        # A step that was accepted may have been the message, to the first of several targets.
        certain = self._seen and not {Attempt.ACCEPTED, Attempt.UNKNOWN} & set(self._seen)
        return self._seen[-1] if certain else Attempt.UNKNOWN

    def _request(self, send: Callable[..., Response], *args: Any, **options: Any) -> Response:
        try:
            reply = send(*args, **options)
            reply.raw = io.BytesIO(reply.raw.read(_REPLY_BYTES, decode_content=True))
        except Exception as error:
            self._seen.append(Attempt.NOT_SENT if _never_left(error) else Attempt.UNKNOWN)
            raise _Halt from None
        self._seen.append(meaning_of_status(reply.status_code))
        # A refusal may be part of a dialogue, such as a room that has yet to be joined.
        if self._seen[-1] in (Attempt.BUSY, Attempt.UNKNOWN):
            raise _Halt
        return reply

    def _mail_step(self, step: Callable[..., object], *args: Any, **options: Any) -> object:
        carries_message = step.__name__ == "sendmail"
        try:
            result = step(*args, **options)
        except OSError as error:
            self._seen.append(_meaning_of_mail_error(error, carries_message))
            raise _Halt from None
        if carries_message:
            self._seen.append(Attempt.ACCEPTED)
        return result


def _wrap(owner: type, name: str, around: Callable[..., object]) -> None:
    method = getattr(owner, name)
    setattr(owner, name, lambda *args, **options: around(method, *args, **options))


def _never_left(error: BaseException | None) -> bool:
    return error is not None and (
        isinstance(error, _BEFORE_ANY_REQUEST) or _never_left(error.__context__)
    )


def _meaning_of_mail_error(error: OSError, carries_message: bool) -> Attempt:
    code = getattr(error, "smtp_code", 0)
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code = min(code for code, _ in error.recipients.values())
    if 500 <= code < 600:
        return Attempt.REJECTED
    return Attempt.NOT_SENT if 400 <= code < 500 or not carries_message else Attempt.UNKNOWN
