"""Who asks, which words are their own, and where the context goes."""

import re
from collections.abc import Mapping
from typing import Any

from teddy.contracts.relay import Asker, Question
from teddy.contracts.values import storable

NOTE = "teddy"
"""The field in which Open WebUI brings back what it told the filter. It is not relayed."""

_USER_HEADERS = ("x-openwebui-user-id", "x-openwebui-user-email", "x-user-id", "x-user-email")
_CHAT_HEADERS = ("x-openwebui-chat-id", "x-conversation-id")
_A_TASK = re.compile(
    r"""\A\#\#\#\ Task: | <chat_history>
      | \A.{0,200}\b(?:title|tags|follow-up\ questions)\b.{0,100}\b(?:conversation|chat)\b
      | \A(?:Analyze|Summari[sz]e|Please\ summari[sz]e)\ th(?:is|e)\ conversation
    """,
    re.VERBOSE | re.IGNORECASE,
)
_A_TRANSCRIPT = re.compile(r"^(?:user|human): .*?\n(?:assistant|ai): ", re.I | re.M | re.S)
_LOOKED_AT = 4_000
_DOCUMENTS = re.compile(
    r"""\A\#\#\#\ Task:.*</context> | \A<attached_files>.*?</attached_files>
      | \AAttached\ document\(s\):\n```.*``` | </?user_query>
    """,
    re.VERBOSE | re.DOTALL,
)
_OF_A_TOOL = "Here are the images from the tool results above."


def asker(body: Mapping[str, Any], headers: Mapping[str, str]) -> Asker:
    """Of Open WebUI's users, only an admin can have put the key there."""
    names = [headers.get(each) for each in _USER_HEADERS]
    role, user = headers.get("x-openwebui-user-role"), body.get("user")
    if isinstance(user, dict):
        names, role = [*names, user.get("id"), user.get("email")], user.get("role")
    else:
        names += [user or body.get("safety_identifier")]
    return Asker(frozenset(str(each) for each in names if each), role in (None, "admin"))


def question(body: Mapping[str, Any], headers: Mapping[str, str]) -> Question | None:
    """None for a request of the app's own, such as for a title."""
    messages, note = body["messages"], body.get(NOTE)
    note = note if isinstance(note, dict) else {}
    if note.get("task") or not (places := _owners_places(messages)):
        return None
    *earlier, text = (_own_words(messages[place]) for place in places)
    if isinstance(said := note.get("said"), str):
        text = storable(said).strip()
    elif _is_a_task(text, _text_of(messages[0]), streams=bool(body.get("stream"))):
        return None
    answers = [each for each in messages[: places[-1]] if each.get("role") == "assistant"]
    chat_id = note.get("chat_id") or next(filter(None, map(headers.get, _CHAT_HEADERS)), None)
    last_answer = _text_of(answers[-1]) if answers else ""
    return Question(text, tuple(earlier), last_answer, chat_id and str(chat_id))


def for_upstream(body: Mapping[str, Any], context: str | None) -> dict[str, Any]:
    """The context goes before the latest message, so that all earlier ones can stay cached."""
    relayed = {key: value for key, value in body.items() if key != NOTE}
    if isinstance(user := body.get("user"), dict):  # OpenAI takes only a string.
        relayed["user"] = str(user.get("id", ""))
    if context:
        relayed["messages"] = messages = list(body["messages"])
        place = _owners_places(messages)[-1]
        own = messages[place].get("content")
        if isinstance(own, list):
            content: object = [{"type": "text", "text": context}, *own]
        else:
            content = f"{context}\n\n{own or ''}"
        messages[place] = messages[place] | {"content": content}
    return relayed


def noted(body: dict[str, Any]) -> dict[str, Any]:
    """Open WebUI shows a filter its request before it adds documents, with what it is for."""
    known = body.get("metadata")
    known, places = known if isinstance(known, dict) else {}, _owners_places(body["messages"])
    said = _text_of(body["messages"][places[-1]]) if places else None
    note = {"task": bool(known.get("task")), "chat_id": known.get("chat_id"), "said": said}
    return body | {NOTE: note}


def _owners_places(messages: list[dict[str, Any]]) -> list[int]:
    by_user = (at for at, each in enumerate(messages) if each.get("role") == "user")
    return [at for at in by_user if not _text_of(messages[at]).startswith(_OF_A_TOOL)]


def _is_a_task(text: str, first_message: str, *, streams: bool) -> bool:
    """An app waits for the whole answer to its own requests, and most often quotes the chat."""
    if _A_TASK.search(text[:_LOOKED_AT]):
        return True
    return not streams and bool(
        _A_TRANSCRIPT.search(text[:_LOOKED_AT])
        or _A_TASK.search(first_message[:_LOOKED_AT])
        or first_message.startswith("Available Tools: ")
    )


def _own_words(message: Mapping[str, Any]) -> str:
    return _DOCUMENTS.sub("", _text_of(message)).strip()


def _text_of(message: Mapping[str, Any]) -> str:
    content, texts = message.get("content"), []
    for part in content if isinstance(content, list) else [content]:
        match part:
            case str(text) | {"type": "text", "text": str(text)}:
                texts.append(text)
    return storable("\n".join(texts)).strip()
