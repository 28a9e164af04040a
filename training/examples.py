"""Turns labelled talk into the examples of one epoch: exchanges to mark, and pairs to relate."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from benchmarks.memory.owners import Label, Owner
from teddy.contracts.statements import Link
from teddy.language import terms
from teddy.language.reader.inputs import Exchange, Input, Inputs, Token
from teddy.language.reader.outputs import CLASSES
from teddy.language.reader.statements import asked_for
from teddy.language.text import Span

IGNORED = -100
STATEMENT_OUTPUTS = ("attribute", "about", "needs", "lasts", "change")

_CLASS_OF_LINK = {Link.SAME: "same", Link.OUTCOME: "outcome", Link.FORGETS: "forgets"}
_MANY_AT_ONCE = re.compile(
    r"health.(cond|all|med)|pets|interests|things.other|people.f|food.taste|event|request.forget"
)
"""Attributes of which a person has several, so that a stranger's would stand beside their own."""
_ONE_AT_A_TIME = ("home.place", "work.job")
_ANSWERS = ("", "", "", "OK.", "I see.", "Sure!", "Got it.", "Here you go:", "Thanks for asking.")


Said = tuple[str, str | None]
"""A statement's words, and what was asked."""
Pair = tuple[Said, Said, str]
Talk = tuple[Exchange, Sequence[Label]]


@dataclass
class Example:
    input: Input
    tokens: dict[str, list[int]] = field(default_factory=dict)
    """By output, each token's class."""
    spans: list[tuple[int, int, dict[str, int]]] = field(default_factory=list)
    """Runs of tokens, each with its class by output."""


def marked(
    inputs: Inputs, exchange: Exchange, labels: Sequence[Label], chance: Random
) -> Iterator[Example]:
    """The answer is often replaced, since a real one seldom shows what the writers' do."""
    if chance.random() < 0.6:
        exchange = exchange._replace(answer=chance.choice(_ANSWERS))
    for window in inputs.of_exchange(exchange):
        size = len(window.ids)
        example = Example(window, {"span": [IGNORED] * size, "word": [IGNORED] * size})
        _fill(example, "span", _places(window, (0, len(exchange.message))), 0)
        for label in labels:
            if places := _places(window, label.span):
                _fill(example, "span", places, 2)
                _fill(example, "span", places[:1], 1)
                _fill(example, "word", places, 0)
                _fill(example, "word", _places(window, label.event_name), 2)
                _fill(example, "word", _places(window, label.name), 1)
                example.spans.append((places[0], places[-1] + 1, _classes(label)))
        if chance.random() < 0.15:  # As typed by someone who never uses capitals.
            window.roles = [role // 2 * 2 for role in window.roles]
        yield example


def joined(
    parts: Sequence[tuple[Exchange, Sequence[Label]]], gap: str = " "
) -> tuple[Exchange, list[Label]]:
    """Several of an owner's messages as one, since few that are written are long."""
    text, labels = "", []
    for exchange, own in parts:
        labels += [_shifted(label, len(text)) for label in own]
        text += exchange.message + ("" if exchange.message[-1:] in ".?!。？" else ".") + gap
    return Exchange(text), labels


def alone(label: Label) -> tuple[Exchange, list[Label]]:
    """A statement as the whole message."""
    return Exchange(label.words + "."), [_shifted(label, -label.span[0])]


def said_by(owners: Sequence[Owner]) -> dict[Label, Said]:
    return {
        label: (label.words, asked_for(label.needs, turn.exchange, label.span[0]))
        for owner in owners
        for turn in owner.turns
        for label in turn.labels
    }


def links_of(owner: Owner) -> dict[tuple[Label, Label], str]:
    """By the older and the newer statement. A link reaches what its target repeats or replaced."""
    found: dict[tuple[Label, Label], str] = {}
    for newer in owner.labels:
        for link, targets in newer.links.items():
            kind = _CLASS_OF_LINK.get(link, "outdates")
            for (older, between), earlier in list(found.items()):
                if between in targets and (earlier == "same" or earlier == kind == "outdates"):
                    found[older, newer] = "unsure" if Link.ENDS in between.links else kind
                elif between in targets:
                    found[older, newer] = "unsure"
                elif older in targets:
                    found[between, newer] = kind if earlier == "same" else "unsure"
            found |= {(older, newer): kind for older in targets}
    return found


def pairs(owners: Sequence[Owner], chance: Random) -> Iterator[tuple[Label, Label, str]]:
    """Every link, and pairs that look like one."""
    alike: dict[tuple[str, str], list[Label]] = {}
    for owner in owners:
        for label in owner.labels:
            alike.setdefault((owner.language, label.attribute), []).append(label)
    for owner in owners:
        links, labels = links_of(owner), owner.labels
        words = {label: set(terms.of_text(label.words)) for label in labels}
        yield from ((*pair, kind) for pair, kind in links.items() if kind != "unsure")
        for at, newer in enumerate(labels):
            apart = [older for older in labels[:at] if (older, newer) not in links]
            nearness = {
                older: (older.attribute == newer.attribute)
                + (older.attribute[:4] == newer.attribute[:4]) * 0.6
                + bool(words[older] & words[newer]) * 0.8
                + chance.random()
                for older in apart
            }
            nearest = sorted(apart, key=nearness.__getitem__)[-2 if newer.links else -1 :]
            yield from (
                (older, newer, "none") for older in nearest if nearness[older] > 1 or newer.links
            )
            model = chance.choice([*(t for each in newer.links.values() for t in each), newer])
            stranger = chance.choice(alike[owner.language, model.attribute])
            if stranger not in words and (kind := _to_a_stranger(stranger, newer, words[newer])):
                yield stranger, newer, kind


def related(inputs: Inputs, older: Said, newer: Said, kind: str) -> Example:
    read = inputs.of_pair(older, newer)
    return Example(read, spans=[(0, len(read.ids), {"link": CLASSES["link"].index(kind)})])


def _to_a_stranger(older: Label, newer: Label, words: set[str]) -> str | None:
    """What a statement would do to another owner's, where their labels settle that."""
    if len(words) < 2 or "nothing" not in {older.needs} & {newer.needs}:
        return None
    if older.attribute == newer.attribute and len({older.about, newer.about} - {"unknown"}) == 2:
        return None if newer.attribute.startswith(("event", "people")) else "none"
    if _MANY_AT_ONCE.match(newer.attribute) and words.isdisjoint(terms.of_text(older.words)):
        return None if older.is_event and newer.links else "none"
    is_new_value = Link.REPLACES in newer.links and older.attribute == newer.attribute
    return "outdates" if is_new_value and older.id and older.attribute in _ONE_AT_A_TIME else None


def _classes(label: Label) -> dict[str, int]:
    change = next((link for link in label.links if link in CLASSES["change"]), "none")
    values = vars(label) | {"change": change}
    return {name: CLASSES[name].index(values[name]) for name in STATEMENT_OUTPUTS}


def _places(window: Input, span: Span | None) -> list[int]:
    def is_in(token: Token) -> bool:
        return bool(span and token.start < span[1] and max(token.end, token.start + 1) > span[0])

    return [window.own_at + at for at, token in enumerate(window.own) if is_in(token)]


def _fill(example: Example, output: str, places: Sequence[int], value: int) -> None:
    for place in places:
        example.tokens[output][place] = value


def _shifted(label: Label, by: int) -> Label:
    spans = {name: getattr(label, name) for name in ("span", "name", "event_name")}
    return replace(label, **{name: s and (s[0] + by, s[1] + by) for name, s in spans.items()})
