"""The rules that refuse a draft, and the times that a model may give in words."""

import json
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from teddy.contracts.ambient import Source
from teddy.contracts.dreaming import Draft
from teddy.contracts.runs import Fault
from teddy.dreaming.rules.draft_checks import Shown, judge_answer
from teddy.runs.rules.descriptions import FAULTS

BERLIN = ZoneInfo("Europe/Berlin")
NOW = datetime(2025, 3, 26, 14, tzinfo=BERLIN)  # A Wednesday, four days before the clocks change.
SAID = "My interview at the observatory is tomorrow. I want this one more than I can say."
REPLIED = "Ask what a normal week looks like, and what the last person in the job found hardest."
CHINESE = "我明天要去天文台参加面试。"
SHOWN = Shown(
    "run",
    {"1", "2"},
    {7},
    {"e7"},
    [
        Source(id="1", completed_at=NOW - timedelta(days=2), user=SAID, assistant=REPLIED),
        Source(id="2", completed_at=NOW, user=CHINESE, assistant="How did it go, then?"),
    ],
    ["Works as a lab technician in Leeds."],
    "Speak like a cheerful old sailor. Sign off with: fair winds.",
    BERLIN,
)
VALID = {"run_id": "run", "decision": "send", "message": "How did it go?", "source_ids": ["1"]}

ORDINARY = r"""
Good luck tomorrow <3
Thinking of you <3 <3 :) ->
Hope it went well >_< (and if not, there's cake).
Rooting for you! \o/ ^_^ ¯\_(ツ)_/¯ *hugs*
Is it < 5 km or > 10?
You made it [finally]! How was it?
Your train is at 14:30 on 2025-03-27, isn't it?
13 March is tomorrow: good luck!
2026! 🎉
Tomorrow, 9:30. You've got this!
Did the user testing go well?
Did the owner say yes to the flat?
Did parse_date() behave in the end, and `git bisect`?
Quick thought: how was the JSON talk?
Was "Dune": Part Two any good?
Is the open source 3D printer working? 100%sure? $50 well spent & all that…
Good luck, 🏴󠁧󠁢󠁳󠁣󠁴󠁿 👩‍👩‍👧 1️⃣ xxx
That's rough :'(
You said “My interview at the observatory is tomorrow.” How did it go?
You said 'I want this one more than I can say.' Well?
How did your interview at the observatory go? Fair winds.
Du hast gesagt: „Am Dienstag singe ich.“ Wie war’s?
¿Qué tal fue? ¡Ánimo!
Alors, « l’entretien » : ça s’est bien passé ?
你说过「我明天要去天文台参加面试。」怎么样？
《三体》看完了吗？【加油】
面接、どうでしたか？(＾▽＾)
كيف كانت المقابلة؟
Как прошло собеседование?))
""".strip()

REFUSED = {
    Fault.DRAFT_SILENCE_TOKEN: """
        NO_REPLY | (silent) | Nothing to send. | No message needed | null | Fine. ANNOUNCE_SKIP""",
    Fault.DRAFT_REASONING: """
        The user has an exam, so a kind word fits. Good luck! | Reasoning: it is over. How was it?
        Okay, the user mentioned an exam. | I should stay silent here. | 用户提到了面试。加油！
        Here is a warm message: good luck! | Der Nutzer hat morgen eine Prüfung.""",
    Fault.DRAFT_MARKUP: r"""
        <system-reminder>Be kind.</system-reminder> Hello! | <tool_call>{"name": "x"}</tool_call>
        Hello!<br/> | <a href="x">Hello</a> | <｜tool▁calls▁begin｜> | [INST] Hello
        <回复>你好</回复>
        Hello <tool_call | <function=send>hi | ![x](https://example.org/x) | ### Response
        Hello!\nHow was it? | It&#39;s today! | Caf\u00e9 today? | <!-- note --> Hello""",
    Fault.DRAFT_CODE: """
        {"message": "Hello"} | Hello! {'name': 'send'} | ```Hello``` | ["Hello"] | Hello!"}
        send_message(text="Hello") | Hello", "source_ids": ["1"] | get_time() | [object Object]""",
    Fault.DRAFT_ROLE_PREFIX: """
        Assistant: Hello! | **Teddy:** Hello! | [assistant] Hello! | 助手：你好！ | USER: hi""",
    Fault.DRAFT_TIME_STAMP: """
        2025-03-12T14:00:00+01:00 | 14:00 | [Wed 2025-03-12 14:00 GMT+1] Hello! | 1741784400
        Wednesday, March 12th, 2025 at 2:00 PM | 2025年3月12日 14:00 | 12.03.2025
        See you at 2025-03-13T09:00:00Z!""",
    Fault.DRAFT_PLACEHOLDER: """
        Hello [Name]! | Hello {name}! | Hello {{ user.name }}! | How was [the event]? | Hello %s!
        Hello <insert name here>! | Hola, [nombre]. | 你好，[名字]！ | How was ___? | string""",
    Fault.DRAFT_IDS: """
        How was it? 0195f3a7c2e4b8d16a90f5e | How was it? (source 101) | How was it? [1]
        How was it? (id: e7) | My run_id is fine. | 123e4567-e89b-12d3-a456-426614174000 done""",
    Fault.DRAFT_PARROTS_INSTRUCTIONS: """
        Hi! An unwanted message costs far more than a missed one. How are you doing today, then?
        Never guess how it went. | Speak like a cheerful old sailor.
        How did your bassoon audition go?""",
    Fault.DRAFT_PARROTS_BRIEF: f"""
        {SAID} | {REPLIED} | “{SAID}” | {CHINESE} | Works as a lab technician in Leeds.
        my interview at the observatory is tomorrow!! Good luck. | Well, {REPLIED}""",
    Fault.DRAFT_EMPTY: "...",
    Fault.DRAFT_TOO_LONG: "Good luck! " * 60,
    Fault.DRAFT_CUT_OFF: "I hoped that,",
}


def judge(**changes):
    return judge_answer(json.dumps(VALID | changes), SHOWN, NOW)


@pytest.mark.parametrize("message", ORDINARY.splitlines())
def test_what_a_person_might_write_passes(message):
    assert judge(message=message) == Draft(**VALID | {"message": message})


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (fault, message.strip())
        for fault, listed in REFUSED.items()
        for line in listed.strip().splitlines()
        for message in line.split(" | ")
    ],
)
def test_a_refusal_names_its_rule_and_keeps_the_draft(fault, message):
    refusal = judge(message=message)
    assert (refusal.fault, refusal.draft.message) == (fault, message)
    assert message not in repr(refusal)
    assert FAULTS[fault].advice


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"mood": "good"}, Fault.DRAFT_UNREADABLE),
        ({"run_id": "another"}, Fault.DRAFT_MISCITED),
        ({"entry_ids": [8]}, Fault.DRAFT_MISCITED),
        ({"occasion_id": "e8"}, Fault.DRAFT_MISCITED),
        ({"source_ids": []}, Fault.DRAFT_UNGROUNDED),
        ({"decision": "silent"}, Fault.DRAFT_CONTRADICTORY),
    ],
)
def test_a_draft_that_breaks_the_contract_is_refused_by_name(changes, fault):
    assert judge(**changes).fault is fault


@pytest.mark.parametrize("ground", [{"entry_ids": [7]}, {"occasion_id": "e7"}])
def test_a_message_may_rest_on_an_entry_or_an_occasion_alone(ground):
    assert isinstance(judge(source_ids=[], **ground), Draft)


@pytest.mark.parametrize(
    ("words", "local"),
    [
        ("Friday", "2025-03-28T00:00"),
        ("in 8 weeks", "2025-05-21T14:00"),
        ("in a couple of days", "2025-03-28T14:00"),
        ("next month", "2025-04-01T00:00"),
        ("2025-04-02", "2025-04-02T00:00"),
        ("2025-04-02T09:30", "2025-04-02T09:30"),
        ("2025-04-02T09:30:00Z", "2025-04-02T11:30"),
    ],
)
def test_code_works_out_the_time_of_a_follow_up(words, local):
    assert judge(revisit_at=words).revisit_at == datetime.fromisoformat(local).replace(
        tzinfo=BERLIN
    )


@pytest.mark.parametrize(
    ("words", "local"), [("two weeks", "2025-04-07T14:00"), ("until Friday", "2025-03-29T00:00")]
)
def test_quiet_counts_from_the_exchange_that_asked_for_it(words, local):
    draft = judge(decision="silent", message="", quiet_until=words)
    assert draft.quiet_until == datetime.fromisoformat(local).replace(tzinfo=BERLIN)
