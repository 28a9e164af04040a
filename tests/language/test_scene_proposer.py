from datetime import UTC, datetime

import pytest

from teddy.contracts.ambient import Packet, Proposal, Source
from teddy.language.scene.proposer import EmbeddedProposer
from teddy.models.encoder_files import EncoderUnavailable, locate

CODE = ("My Flask app throws an ImportError on start.", "Check which virtualenv is active.")
FOOD = ("How long do I simmer the lentil soup?", "About half an hour, then add the salt.")
TRIP = ("Which hotel should we book in Prague?", "Stay near the old town for three nights.")


@pytest.fixture(scope="module")
def proposer():
    return EmbeddedProposer(locate(None))


def packet(*exchanges):
    now = datetime.now(UTC)
    sources = [
        Source(id=f"s{number}", completed_at=now, user=user, assistant=assistant)
        for number, (user, assistant) in enumerate(exchanges)
    ]
    return Packet(execution_id="e1", sources=sources)


def words(proposal):
    return " ".join(proposal.scene.model_dump(exclude={"metrics"}).values())


def test_the_proposal_answers_the_packet_and_keeps_the_contract(proposer):
    proposal = proposer.propose(packet(CODE, FOOD))
    assert (proposal.execution_id, proposal.source_ids) == ("e1", ("s0", "s1"))
    assert Proposal.model_validate_json(proposal.model_dump_json()) == proposal


def test_small_talk_is_the_den(proposer):
    proposal = proposer.propose(packet(("hey, how's things?", "All good! And you?")))
    assert words(proposal) == "den chatting general calm steady"
    assert (proposal.scene.metrics.variety, proposal.lore) == (0, ())


@pytest.mark.parametrize(
    ("exchange", "momentum"),
    [
        (("Tried that, it still crashes. I'm stuck.", "Paste the whole traceback."), "blocked"),
        (("That fixed it, the app runs now.", "Glad it's solved."), "finished"),
    ],
)
def test_the_latest_exchange_sets_the_momentum(proposer, exchange, momentum):
    proposal = proposer.propose(packet(CODE, exchange))
    assert words(proposal) == f"workshop fixing technology calm {momentum}"


def test_grief_is_tender(proposer):
    exchange = ("My uncle died last night and I can't stop crying.", "I'm so sorry. I'm here.")
    scene = proposer.propose(packet(exchange)).scene
    assert (scene.location, scene.focus, scene.mode) == ("porch", "people", "tender")


def test_the_newer_subject_wins(proposer):
    assert proposer.propose(packet(TRIP, FOOD)).scene.location == "kitchen"
    assert proposer.propose(packet(FOOD, TRIP)).scene.location == "road"


def test_a_closing_thank_you_keeps_the_subject(proposer):
    assert proposer.propose(packet(FOOD, ("thanks", "Any time."))).scene.location == "kitchen"


def test_variety_counts_the_subjects(proposer):
    assert proposer.propose(packet(CODE, FOOD, TRIP)).scene.metrics.variety == 3


@pytest.mark.parametrize(
    "text",
    ["", " \n", "👍", "\x00", "12345", "x" * 2000, "오늘 저녁에 뭐 먹을까?", "ماذا نأكل اليوم؟"],
)
def test_text_that_it_cannot_read_gets_the_quiet_scene_and_no_guess(proposer, text):
    proposal = proposer.propose(packet((text, text)))
    assert (words(proposal), proposal.lore) == ("den chatting general calm steady", ())


def test_a_proposal_does_not_depend_on_what_came_before(proposer):
    asked = packet(CODE, TRIP)
    proposer.propose(packet((FOOD[0] * 50, FOOD[1] * 50)))
    assert proposer.propose(asked) == EmbeddedProposer(locate(None)).propose(asked)


def test_a_folder_without_the_encoder_is_refused(tmp_path):
    with pytest.raises(EncoderUnavailable, match="has no readable"):
        EmbeddedProposer(tmp_path)
