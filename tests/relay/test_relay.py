"""A chat app between Teddy and a provider."""

import json
import threading

import httpx2
import openai
import pytest

from teddy.contracts.memory import NewEntry
from teddy.conversations.tables import sources
from teddy.operations import context, field_book, spending
from teddy_web import relay
from tests.support.chat_provider import Provider, event, events_of, streamed
from tests.support.pace import one_database
from tests.support.servers import eventually
from tests.support.stand_ins import Reply
from tests.support.web import bearer, client, issue, served

HERE = "/v1/profiles/default/openai"
KEY = "the-providers-own-key"
ALLERGY = "I am allergic to shrimp."

pytestmark = one_database


@pytest.fixture
def provider(world):
    with Provider() as provider:
        world.restart(chat_url=provider.url, chat_api_key=KEY)
        field_book.add(world.runtime, "default", NewEntry(text=ALLERGY))
        yield provider


@pytest.fixture
def app(world, provider):
    return client(world, issue(world, "chat").token)


def chat(app, *texts, headers=None, **fields):
    """The texts are the owner's and the model's in turn."""
    messages = [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(texts)]
    body = {"model": "mock", "messages": messages, "stream": True} | fields
    return app.post(f"{HERE}/chat/completions", json=body, headers=headers)


def recorded(world):
    return [row.user_text for row in world.rows(sources)]


def was_told(provider):
    return "shrimp" in json.dumps(provider.chats[-1])


@pytest.mark.parametrize("stream", [True, False])
def test_the_context_is_added_and_the_finished_turn_recorded_and_charged(
    world, provider, app, stream
):
    assert chat(app, "What shall I cook?", stream=stream).status_code == 200

    (sent,) = provider.chats[0]["messages"]
    assert ALLERGY in sent["content"]
    assert sent["content"].endswith("</teddy-background>\n\nWhat shall I cook?")
    assert [(r.user_text, r.assistant_text) for r in world.rows(sources)] == [
        ("What shall I cook?", provider.answer)
    ]
    (use,) = spending.show(world.runtime, "default", days=1).items
    assert (use.job, use.prompt_tokens + use.reply_tokens) == ("chat", 105)


def test_all_else_passes_as_it_came_in_both_directions(world, provider, app):
    events = [b": keep-alive\r\n\r\n", event({"reasoning": "Hm."}, x=1), *events_of("Ein Bär.")]
    whole = b"".join(events)
    provider.respond = lambda _: streamed([whole[at : at + 7] for at in range(0, len(whole), 7)])
    picture = {
        "type": "image_url",
        "image_url": {"url": "data:image/png;base64," + "A" * (6 << 20)},
    }
    system = {"role": "system", "content": "I live in Oslo."}
    parts = [{"type": "text", "text": "What is this?"}, picture]
    deep = json.loads('{"a":' * 40 + "1" + "}" * 40)
    body = {"stream": True, "new": deep, "messages": [system, {"role": "user", "content": parts}]}

    assert app.post(f"{HERE}/chat/completions", json=body).content == whole

    (got,) = provider.chats
    del got["messages"][1]["content"][0]
    assert got == body
    assert [(r.user_text, r.assistant_text) for r in world.rows(sources)] == [
        ("What is this?", "Ein Bär.")
    ]


def test_the_official_client_streams_a_tool_call_and_only_the_final_answer_is_recorded(
    world, provider
):
    call = {
        "index": 0,
        "id": "c1",
        "type": "function",
        "function": {"name": "weather", "arguments": '{"in":'},
    }
    rest = {"index": 0, "function": {"arguments": '"Oslo"}'}}
    events = [
        event({"role": "assistant", "content": "Looking.", "tool_calls": [call]}),
        event({"tool_calls": [rest]}),
    ]
    provider.respond = lambda _: streamed(
        [*events, event(finish="tool_calls"), b"data: [DONE]\n\n"]
    )
    asked = [{"role": "user", "content": "Is it raining?"}]
    with (
        served(world) as address,
        openai.OpenAI(
            base_url=address + HERE,
            api_key=issue(world, "chat").token,
            _strict_response_validation=True,
        ) as sdk,
    ):
        with sdk.chat.completions.stream(model="mock", messages=asked) as stream:
            said = stream.get_final_completion().choices[0].message
        function = said.tool_calls[0].function
        assert (function.name, function.arguments) == ("weather", '{"in":"Oslo"}')

        del provider.respond
        asked += [
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "c1", "content": "No."},
        ]
        assert sdk.chat.completions.create(model="mock", messages=asked).usage.total_tokens == 105
        assert [each.id for each in sdk.models.list()] == ["mock"]
        with pytest.raises(openai.AuthenticationError) as refused:
            sdk.with_options(api_key="wrong").models.list()

    assert refused.value.type == "authentication_error"
    assert [(r.user_text, r.assistant_text) for r in world.rows(sources)] == [
        ("Is it raining?", provider.answer)
    ]


def test_history_a_new_answer_and_an_edit_double_nothing_but_a_real_repeat_counts(
    world, provider, app
):
    first, said = "Help me plan a dinner.", provider.answer
    for _ in range(2):
        chat(app, first)
    for second in ("My guest is allergic to peanuts", "My guest is allergic to pine nuts"):
        for _ in range(2):
            chat(app, first, said, second)
    for turns in range(2):
        chat(app, first, said, second, said, *["go on", said] * turns, "go on")

    assert recorded(world) == [first, second, "go on", "go on"]


def test_two_chats_that_open_alike_are_not_taken_for_an_edit(world, provider, app):
    provider.answer = "Hello!"
    for second in ("I am allergic to nuts", "I am allergic to eggs"):
        chat(app, "hi")
        chat(app, "hi", "Hello!", second)

    assert recorded(world)[1:] == ["I am allergic to nuts", "I am allergic to eggs"]


@pytest.mark.parametrize(
    "text",
    [
        "### Task:\nSuggest what to ask next.\n<chat_history>\nUSER: I have gout\n</chat_history>",
        "Give a short title for the conversation below.\n\nI have gout",
        "Name this in three words.\nUser: I have gout\nAI: Sorry to hear that.",
    ],
)
def test_an_apps_own_request_gets_no_context_and_leaves_no_source(world, provider, app, text):
    assert chat(app, text, stream=False).status_code == 200
    assert (was_told(provider), recorded(world)) == (False, [])


def test_retrieved_documents_are_not_the_owners_words(world, app):
    chat(app, "### Task:\nAnswer from this.\n<context>\nI live in Oslo.\n</context>\nWho wrote it?")
    assert recorded(world) == ["Who wrote it?"]


def test_open_webui_says_through_the_filter_what_a_request_is(world, provider, app):
    assert app.get(f"{HERE}/models").json()["data"][0]["pipeline"]
    for task in ("title_generation", None):
        body = {"messages": [{"role": "user", "content": "Hello"}], "metadata": {"task": task}}
        noted = app.post(f"{HERE}/a/model/filter/inlet", json={"body": body}).json()
        chat(app, "Its own template. Hello", teddy=noted["teddy"])
        assert "teddy" not in provider.chats[-1]

    assert recorded(world) == ["Hello"]


@pytest.mark.parametrize(
    "named",
    [
        lambda who: {"user": who},
        lambda who: {"headers": {"X-OpenWebUI-User-Id": who}},
        lambda who: {"user": {"id": who, "role": "admin"}},
    ],
)
def test_a_key_is_one_persons(world, provider, app, named):
    told = []
    for text, fields in (
        ("Mine", named("anna")),
        ("His", named("bo")),
        ("Anyone's", {}),
        ("Mine too", named("anna")),
    ):
        chat(app, text, **fields)
        told.append(was_told(provider))

    assert (told, recorded(world)) == ([True, False, False, True], ["Mine", "Mine too"])


def test_a_guest_who_comes_first_does_not_get_the_key(world, provider, app):
    guest = {"id": "7", "email": "Bo@example.org", "role": "user"}
    chat(app, "His", user=guest)
    assert (was_told(provider), provider.chats[-1]["user"]) == (False, "7")

    chat(client(world, issue(world, "chat", user="bo@example.org").token), "His own", user=guest)
    assert recorded(world) == ["His own"]


def test_the_providers_error_passes_without_its_key_and_no_request_picks_the_address(
    world, provider, app
):
    error = {"error": {"message": f"Bad key {KEY}", "code": "x"}}
    provider.respond = lambda _: Reply(
        429, json.dumps(error).encode(), {"retry-after": "7", "set-cookie": "a=b"}
    )

    reply = chat(app, "Hello", base_url="http://127.0.0.1:9", headers={"Host": "127.0.0.1:9"})

    assert (reply.status_code, reply.headers["retry-after"], reply.cookies) == (429, "7", {})
    assert reply.json() == {"error": {"message": "Bad key [hidden]", "code": "x"}}
    assert provider.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert recorded(world) == []


def test_an_answer_that_breaks_off_is_not_recorded(world, provider, app):
    provider.respond = lambda _: streamed(events_of("Well then")[:2])
    chat(app, "Hello")
    assert recorded(world) == []


def test_teddys_own_refusals_have_openais_shape(world, provider, app):
    def refusal(reply):
        assert reply.json()["error"].keys() == {"message", "type", "param", "code"}
        return reply.status_code

    post = f"{HERE}/chat/completions"
    assert refusal(app.post(post, content="[" * 100_000)) == 400
    assert refusal(app.post(post, json={"messages": ["x"]})) == 400
    assert refusal(app.post(post, content=bytes(relay.BODY_BYTES + 1))) == 413
    assert refusal(chat(client(world, issue(world, "lore", "ingest").token), "Hello")) == 403
    assert app.get("/v1/profiles/default/portrait").status_code == 403
    provider.stop()
    assert refusal(chat(app, "Hello")) == 502
    world.configure(daily_tokens=0)
    assert refusal(chat(app, "Hello")) == 429


@pytest.mark.parametrize("trouble", ["slow", "broken"])
def test_the_chat_goes_on_without_memory(provider, app, monkeypatch, trouble):
    def for_turn(*_, **__):
        provider.closing.wait(60 if trouble == "slow" else 0)
        raise RuntimeError

    monkeypatch.setattr(relay, "CONTEXT_SECONDS", 0.1)
    monkeypatch.setattr(context, "for_turn", for_turn)

    assert chat(app, "Hello").status_code == 200
    assert provider.chats[0]["messages"] == [{"role": "user", "content": "Hello"}]


def test_a_client_that_hangs_up_ends_the_providers_call(world, provider):
    ended = threading.Event()

    def endless():
        try:
            while not provider.closing.wait(0.02):
                yield event({"content": "and "})
        finally:
            ended.set()

    provider.respond = lambda _: streamed(endless())
    body = {"stream": True, "messages": [{"role": "user", "content": "Go on"}]}
    with served(world) as address:
        url, headers = f"{address}{HERE}/chat/completions", bearer(issue(world, "chat").token)
        with httpx2.stream("POST", url, json=body, headers=headers, trust_env=False) as reply:
            next(reply.iter_bytes())
        eventually(ended.is_set)

    assert recorded(world) == []
