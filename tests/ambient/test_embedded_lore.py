from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from teddy.ambient.embedded.lore import quote
from teddy.contracts.ambient import SIDE_LENGTH, Source

FACT = "I live in Ghent."


def sources(*exchanges):
    now = datetime.now(UTC)
    return [
        Source(id=f"s{number}", completed_at=now, user=user, assistant=assistant)
        for number, (user, assistant) in enumerate(exchanges)
    ]


def quoted(*exchanges):
    """What passes the rules alone, when the trained head would accept anything."""
    return [entry.text for entry in quote(sources(*exchanges), lambda sentence: 1)]


@pytest.mark.parametrize(
    "sentence",
    [
        FACT,
        "I’ve worked as a secretary since 2009.",
        "My daughter was born on the 3rd of June.",
        "My dentist is Dr. Rao.",
        "Ich wohne in Bonn.",
    ],
)
def test_the_owners_statement_is_quoted_whole(sentence):
    assert quoted((f"Hello there! {sentence}\nAny ideas?", "I live in a computer.")) == [sentence]


@pytest.mark.parametrize(
    "text",
    [
        "My password is correct horse battery staple.",
        "My ＰＡＳＳＷＯＲＤ is swordfish.",
        "Here is the wifi passphrase. I use my cat's name backwards.",
        "I always use hunter2 for everything.",
        "I use sk-proj-AbCdEfGhIjKlMnOpQrStUvWxYz at work.",
        "My PIN is my birth year.",
        "My bike lock is 4821.",
        "My card is 4111 1111 1111 1111.",
        "My safe opens with 12-34-56.",
        "I keep the spare key under the red pot.",
        "I log in as root with swordfish.",
        "My database is at postgres://me:pass@db/app.",
        "I use Tr*ub@dor everywhere.",
        "My mother's maiden name is Okoro.",
        "Don’t tell anyone. I'm leaving my job in May.",
        "Mi contraseña es girasol.",
        "Mein Passwort ist Sonnenblume.",
    ],
)
def test_a_secret_is_never_quoted(text):
    assert quoted((text, "Noted.")) == []


def test_the_exchanges_beside_one_that_names_a_secret_are_not_quoted():
    assert quoted(
        ("I was born in Cork.", "Noted."),
        ("That answers the security question.", "And the other one?"),
        ("My first pet was Rex.", "Thanks."),
        (FACT, "Nice."),
    ) == [FACT]


@pytest.mark.parametrize(
    "text",
    [
        "Do I live in Ghent?",
        "If I live in Ghent, it is cheaper.",
        'She wrote "Hello. I live in Ghent. Come over." and left.',
        "> I live in Ghent.",
        "```\nI live in Ghent.\n```",
        "Translate this into Dutch. I live in Ghent.",
        "Pretend to be my landlord. I live in Ghent.",
        "This came today:\nI live in Ghent.",
        "Ghent is in Belgium.",
        "We might settle in Ghent.",
        "I met him in Ghent.",
        "I live in " + "a very " * 50 + "small flat.",
    ],
)
def test_only_a_short_statement_in_the_owners_own_voice_is_quoted(text):
    assert quoted((text, "I see.")) == []


def test_a_sentence_that_intake_cut_short_is_not_quoted():
    ending = ". I am allergic to pea"
    text = f"{FACT} {'so on ' * 400}"[: SIDE_LENGTH - len(ending)] + ending
    assert quoted((text, "I see.")) == [FACT]


def test_a_repeated_sentence_is_one_entry_that_cites_each_source_once():
    said = sources((f"{FACT} {FACT}", "Yes."), ("Hi.", "Hi."), (FACT, "Yes."))
    (entry,) = quote(said, lambda sentence: 1)
    assert entry.source_ids == ("s0", "s2")


def test_the_three_most_lasting_sentences_are_kept():
    scores = {"I sing.": 0.7, "I row.": 0.9, "I ski.": 0.65, "I teach.": 1}
    entries = quote(sources((" ".join(scores), "Busy.")), scores.get)
    assert [entry.text for entry in entries] == ["I teach.", "I row.", "I sing."]


def test_a_passing_remark_is_not_quoted():
    assert quote(sources(("I am hungry.", "Eat.")), lambda sentence: 0.3) == ()


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([FACT, "I am", " ", "\n", '"', "```", "\x00"]) | st.text()))
def test_lore_is_always_the_owners_exact_words(pieces):
    text = "".join(pieces)
    assert all(sentence in text for sentence in quoted((text, "Yes.")))
