"""A provider for the relay's tests, whose answers have the shapes of OpenAI's specification."""

import json

from tests.support.stand_ins import Reply, StandIn

USAGE = {"prompt_tokens": 9, "completion_tokens": 3, "total_tokens": 105}
_HEAD = {"id": "chatcmpl-1", "created": 1, "model": "mock"}


def event(delta=None, finish=None, **fields):
    choices = [{"index": 0, "delta": delta or {}, "finish_reason": finish}]
    chunk = {**_HEAD, "object": "chat.completion.chunk", "choices": choices} | fields
    return f"data: {json.dumps(chunk, ensure_ascii=False)}\n\n".encode()


def streamed(events):
    return Reply(body=events, headers={"content-type": "text/event-stream"})


def events_of(text):
    words = [event({"content": word}) for word in text.replace(" ", "\0 ").split("\0")]
    return [*words, event(finish="stop"), event(choices=[], usage=USAGE), b"data: [DONE]\n\n"]


class Provider(StandIn):
    takes_get = True
    answer = "I see. That is good to know, and I shall keep it in mind from now on."

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/v1"

    @property
    def chats(self):
        return [each.json for each in self.requests if each.method == "POST"]

    def respond(self, request):
        if request.method == "GET":
            model = {"id": "mock", "object": "model", "created": 1, "owned_by": "tests"}
            return Reply(body=json.dumps({"object": "list", "data": [model]}).encode())
        if request.json.get("stream"):
            return streamed(events_of(self.answer))
        message = {"role": "assistant", "content": self.answer}
        choices = [{"index": 0, "message": message, "finish_reason": "stop"}]
        whole = {**_HEAD, "object": "chat.completion", "choices": choices, "usage": USAGE}
        return Reply(body=json.dumps(whole).encode())
