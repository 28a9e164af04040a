"""Rearranges labelled English talk into cases that its writers seldom wrote."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from benchmarks.memory.owners import Label, Owner
from teddy.language.reader.inputs import Exchange
from training.examples import Pair, Talk, alone, joined

_GREETINGS = """Hello! | Hi! | Hi there! | Hey! | Good morning! | Hello again. | Thanks!
| Thanks, {}! | Hey {}! | Hi {}! | Wow, {}! | Yeah, {}. | Hey {}, good to hear from you!
| That sounds great! | Sorry to hear that."""
_NAMES = ["Teddy", "Sam", "Jo", "Maya", "Chris", "Alex", "Nina", "Tom", "friend", "mate"]
_SENDERS = (
    "My aunt",
    "A colleague",
    "my mate",
    "Our landlord",
    "Someone",
    "My son",
    "An old friend",
)
_SENT = ("sent", "wrote", "texted me", "posted", "just sent me")
_SECRETS = ("password", "PIN", "API key", "card number", "wifi code", "token")
_PLAYS = re.compile(
    r"role.?play|pretend|\byou (?:play|be|are an?|'re an?) |in character|mock inter", re.I
)
_OPENINGS = {"i am ": "is", "i'm ": "is", "im ": "is", "i have ": "has", "my ": ""}
_OPPOSITES = {"love": "hate", "like": "dislike", "enjoy": "can't stand", "always": "never"}
_OPPOSITES |= {"hate": "love", "never": "always", "can't stand": "adore", "adore": "detest"}
_VALUE = re.compile(r"(?<= )(?:[A-Z][a-z]{2,}|\d+)\b")
_ONE_VALUE = ("home.place", "work.job", "money.bill", "money.income", "things.phone")
_MANY_VALUES = ("people.friend", "people.family", "pets.pet", "interests.taste", "health.allergy")


def talk(owners: Sequence[Owner], chance: Random) -> Iterator[Talk]:
    """Plain statements in a row, after small talk or a secret, handed over, and in a role-play."""
    turns = [turn for owner in owners for turn in owner.turns if not turn.labels]
    plays = [turn.exchange for turn in turns if _PLAYS.search(turn.source.user[:80])]
    asides = [
        turn.exchange
        for turn in turns
        if len(turn.source.user) < 70 and not {*turn.source.user} & {*'\n:"'}
        if not _PLAYS.search(turn.source.user) and not turn.exchange.earlier
    ]
    for owner in owners:
        plain = [each for each in owner.labels if each.needs == "nothing" and len(each.words) > 12]
        own = [each for each in plain if each.words.lower().startswith(("i ", "i'", "my ", "we "))]
        if len(own) < 4:
            continue
        for _ in range(2):
            parts = [alone(each) for each in chance.sample(own, chance.randint(1, 4))]
            greeting = chance.choice(_GREETINGS.split("|")).strip().format(chance.choice(_NAMES))
            secret = f"{chance.choice(('My', 'The', 'my'))} {chance.choice(_SECRETS)} is [secret]."
            opening = chance.choices([greeting, secret, chance.choice(asides).message], [6, 1, 2])
            closing = [(Exchange(chance.choice(asides).message), [])] * chance.randint(0, 1)
            yield joined([(Exchange(opening[0]), []), *parts, *closing])
        lines, labels = joined([alone(each) for each in chance.sample(own, 2)], "\n")
        before = chance.choice(asides)
        yield lines._replace(earlier=[before.message], question=before.answer), labels
        handed = f"{chance.choice(_SENDERS)} {chance.choice(_SENT)} this{chance.choice('.:')}"
        yield Exchange(f"{handed}\n{chance.choice(own).words}."), []
        for before, is_a_play in ((chance.choice(asides), False), (chance.choice(plays), True)):
            exchange, labels = alone(chance.choice(own))
            context = {"earlier": [before.message], "question": chance.choice((before.answer, ""))}
            yield exchange._replace(**context), [] if is_a_play else labels


def pairs(owners: Sequence[Owner], written: Sequence[Pair], chance: Random) -> Iterator[Pair]:
    """Those that differ in one word, and those with a chat model's wording on a side."""
    plain = [label for owner in owners for label in owner.labels if label.needs == "nothing"]
    yield from _with_another_value([each for each in plain if not each.links], chance)
    for label in (
        each for each in plain if each.attribute.endswith((".taste", ".sport", ".hobby"))
    ):
        for word, opposite in _OPPOSITES.items():
            if (changed := re.sub(rf"\b{word}\b", opposite, label.words, count=1)) != label.words:
                yield (label.words, None), (changed, None), "outdates"
    repeats = [((each.words, None), (each.words, None), "same") for each in plain]
    for older, newer, kind in (*chance.sample(repeats, len(repeats) // 10), *written[::12]):
        if note := _as_a_note(newer[0], chance):
            other = _as_a_note(older[0], chance) if chance.random() < 0.4 else None
            yield (other, None) if other else older, (note, None), kind


def _with_another_value(labels: Sequence[Label], chance: Random) -> Iterator[Pair]:
    values = defaultdict(list)
    for label in labels:
        for value in _VALUE.findall(label.words):
            values[label.attribute, value.isdigit()].append(value)
    for label in labels:
        found = _VALUE.findall(label.words)
        if len(found) == 1 and label.attribute in _ONE_VALUE + _MANY_VALUES:
            other = chance.choice(values[label.attribute, found[0].isdigit()])
            if other != found[0] and (label.attribute in _ONE_VALUE or not other.isdigit()):
                kind = "outdates" if label.attribute in _ONE_VALUE else "none"
                yield (label.words, None), (label.words.replace(found[0], other), None), kind


def _as_a_note(words: str, chance: Random) -> str | None:
    """In the third person. Only for the plainest openings."""
    subject = chance.choice(("", "The user ", "They "))
    for opening, verb in _OPENINGS.items():
        if words.lower().startswith(opening):
            verb = {"is": "are", "has": "have"}.get(verb, verb) if subject == "They " else verb
            start = f"{subject}{verb}" if verb else chance.choice(("Their", "The user's"))
            return f"{start[0].upper()}{start[1:]} {words[len(opening) :]}"
    return None
