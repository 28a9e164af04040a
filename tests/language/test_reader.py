"""What the embedded reader quotes, with its shipped weights and the real encoder."""

from datetime import UTC, datetime

import pytest

from teddy.contracts.ambient import Source
from teddy.language.reader.quoting import quotes
from teddy.models import encoders
from teddy.settings import Settings


@pytest.fixture(scope="module")
def read():
    encoder = encoders.for_memory(Settings(), fetch=True)
    assert encoder

    def read(*said):
        """Each is the owner's message, or that and the answer."""
        sides = [each if isinstance(each, tuple) else (each, "I see.") for each in said]
        *earlier, last = (
            Source(id=str(id), completed_at=datetime.now(UTC), user=user, assistant=assistant)
            for id, (user, assistant) in enumerate(sides)
        )
        return quotes(last, earlier, encoder)

    return read


@pytest.mark.parametrize(
    ("said", "quoted"),
    [
        ("My son is called Ivo.", "My son is called Ivo."),
        ("Remember that I can't take ibuprofen.", "I can't take ibuprofen."),
        ("hey, im a dental nurse. how do i ask for a raise", "im a dental nurse."),
        ("Suggest a lunch, as I am coeliac.", "I am coeliac."),
        ("My birthday falls on 9 October.", "My birthday falls on 9 October."),
        ("Ich bin Lehrerin und wohne in Graz.", "Ich bin Lehrerin und wohne in Graz."),
        ("Soy alérgico a las nueces. ¿Qué postre hago?", "Soy alérgico a las nueces."),
        ("我女儿今年六岁，有什么绘本推荐？", "我女儿今年六岁"),
    ],
)
def test_a_fact_is_quoted_without_the_request_around_it(read, said, quoted):
    assert read(said) == [quoted]


@pytest.mark.parametrize(
    "said",
    [
        ["From my cousin: I am pregnant with twins."],
        ["My cousin sent this.\nI am pregnant with twins."],
        ["Hi all, I am leaving the firm in June and moving to Perth."],
        ["Hello Sam, I have two cats and live in Bath. Best wishes, Ruth"],
        [("I live in Oslo and have a son.", "Would you like me to reply to this?")],
        [("Tengo dos hijos y vivo en Lima.", "I have two children and I live in Lima.")],
        [("Check some sentences for me?", "Go ahead."), "I are a cook.", "I live in Turin."],
        ["Let's role-play a hospital drama.", "I work as a surgeon in Boston."],
        ["You play the landlord and I play a tenant.", "I have two dogs."],
        ["Suppose I lived in Rome and had three children."],
        ["My build fails and I need it by noon."],
        [("What do you do?", "I work as a librarian in Cork.")],
        ["Remember that my wifi password is plum-otter-9."],
        ["Well done, Maria! I won't give up either."],
    ],
)
def test_what_is_not_a_fact_about_the_owner_is_left(read, said):
    assert read(*said) == []


def test_the_owner_is_heard_again_once_the_play_is_over(read):
    played = ["Let's role-play a hospital drama.", "I work as a surgeon in Boston."]
    assert read(*played, "End the role-play. I am allergic to latex.") == [
        "I am allergic to latex."
    ]


def test_an_offer_at_the_end_of_an_answer_does_not_make_a_paste(read):
    answer = "Congratulations! Would you like me to reply to their email?"
    assert read(("I got a job at Kew Gardens.", answer)) == ["I got a job at Kew Gardens."]
