"""Ambient's model contract: packaging is forgiven, content is never repaired."""

import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from teddy.ambient.rules.proposals import read_proposal
from teddy.contracts.ambient import Packet, Source
from teddy.contracts.values import canonical, digest
from teddy.models.chat import within
from tests.support.stand_ins import SCENE, proposal


def source(id, user="Hello.", assistant="Hi."):
    return Source(id=str(id), completed_at=datetime.now(UTC), user=user, assistant=assistant)


PACKET = Packet(execution_id="run-1", sources=(source(1), source(2)))


def answer(**changes):
    return json.dumps(proposal(PACKET.model_dump(), **changes))


def lore(text="Keeps bees.", ids=("1",)):
    return {"text": text, "source_ids": ids}


@pytest.mark.parametrize(
    "wrapping",
    [
        "{}",
        "\n {} \n",
        "```json\n{}\n```",
        "```\r\n{}```",
        "<think>Hm.\n</think>\n```json\n{}\n```",
    ],
)
def test_packaging_is_forgiven(wrapping):
    text = "Writes ```code``` and <think> in notes."
    wrapped = wrapping.format(answer(lore=[lore(text)], source_ids=["2", "1"]))

    assert read_proposal(wrapped, PACKET).lore[0].text == text


@pytest.mark.parametrize(
    "broken",
    [
        "",
        "[]",
        "[" * 10_000,
        answer()[:-1],
        f"Here it is: {answer()}",
        answer(execution_id="run-2"),
        answer(source_ids=["1"]),
        answer(source_ids=["1", "2", "2"]),
        answer(source_ids=["1", "2", "3"]),
        answer(source_ids=[1, 2]),
        answer(comment="extra"),
        answer(scene=SCENE | {"weather": "rain"}),
        answer(scene=SCENE | {"location": "Workshop"}),
        *(
            answer(scene=SCENE | {"metrics": SCENE["metrics"] | {"energy": level}})
            for level in (6, -1, "3", 3.0, True, None)
        ),
        answer(lore=[lore()] * 4),
        answer(lore=[lore("x" * 281)]),
        answer(lore=[lore(" ")]),
        answer(lore=[lore("a\x00b")]),
        answer(lore=[lore("\ud83d")]),
        answer(lore=[lore(ids=[])]),
        answer(lore=[lore(ids=["9"])]),
    ],
    ids=range(26),
)
def test_content_is_never_repaired(broken):
    assert read_proposal(broken, PACKET) is None


def test_a_digest_is_sha256_over_canonical_json():
    of_empty_object = "44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a"

    assert digest({}) == of_empty_object
    assert digest({"b": 1.0, "a": "é"}) == digest({"a": "\u00e9", "b": 1})


@given(st.text(min_size=1), st.text(min_size=1))
def test_a_packet_is_written_in_the_canonical_form(user, assistant):
    packet = Packet(execution_id="run-1", sources=(source(1, user, assistant),))
    assert packet.canonical() == canonical(packet.model_dump(mode="json"))


@given(st.lists(st.tuples(st.integers(1, 2_000), st.integers(1, 2_000)), min_size=1, max_size=20))
def test_a_prompt_keeps_every_source_within_its_length(lengths):
    sources = [source(id, "u" * user, "a" * reply) for id, (user, reply) in enumerate(lengths)]

    shown = within(4_000, sources)

    total = sum(len(each.user) + len(each.assistant) for each in shown)
    assert [each.id for each in shown] == [each.id for each in sources]
    assert min(sum(map(sum, lengths)), 4_000 - 2 * len(lengths)) <= total <= 4_000
