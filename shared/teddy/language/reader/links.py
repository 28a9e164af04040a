"""Decides what a later statement does to an earlier one."""

from typing import NamedTuple

from teddy.contracts.statements import About, Fields, Link, Relation, Request, Topic
from teddy.language import terms
from teddy.language.reader import outputs, statements
from teddy.language.reader.model import Reader
from teddy.language.text import fold
from teddy.models import vectors

LEAST = {"same": 0.7, "outdates": 0.9, "outcome": 0.5, "forgets": 0.4}
"""A wrong replacement costs more than a missed one. The owner is shown what a request forgot."""
_ONE_AT_A_TIME = ("place", "job", "income", "phone")
_STEM_LENGTH = 9
"""A term's language, and the six letters that "allergy" and "allergic" share."""


class Side(NamedTuple):
    text: str
    asked: str | None
    fields: Fields


def vector(reader: Reader, text: str, asked: str | None) -> bytes:
    """Alike for statements that may bear on each other."""
    _, states = reader.run(reader.inputs.of_statement(text, asked))
    return vectors.pack(reader.tag, states.mean(axis=0))


def between(reader: Reader, older: Side, newer: Side) -> Link | None:
    possible = _possible(older, newer)
    has_ended = newer.fields.change is Link.ENDS and older.fields.change is None
    if has_ended or _differ_in_a_word(older.text, newer.text):
        possible.pop("same", None)
    if not _share_a_subject(older, newer):
        possible.pop("outdates", None)
    if not possible:
        return None
    scores, _ = reader.run(reader.inputs.of_pair(older[:2], newer[:2]))
    chances = outputs.by_class(scores.mean(axis=0), "link")
    least = dict(LEAST)
    if _is_of_one_kind(older.fields, newer.fields):
        least["outdates"] = _least_to_outdate(newer.fields)
        if "same" not in possible and newer.fields.attribute in _ONE_AT_A_TIME:
            chances["outdates"] += chances["same"]
        if not newer.fields.change and fold(newer.text).startswith(
            fold(older.text).rstrip(".") + " "
        ):
            chances["same"] += chances["outdates"]  # It only adds a detail.
    found = next((link for kind, link in possible.items() if chances[kind] > least[kind]), None)
    is_open = found is Link.REPLACES and not newer.fields.change
    return Link.ENDS if is_open and statements.sounds_like_an_end(reader, newer.text) else found


def _possible(older: Side, newer: Side) -> dict[str, Link]:
    """The links that their fields allow, each under the network's class for it."""
    change = newer.fields.change
    if older.fields.request is Request.FORGET:
        return {}
    if newer.fields.request is Request.FORGET:
        return {"forgets": Link.FORGETS}
    if _differ(older.fields.about, newer.fields.about) and not older.fields.sort:
        return {}
    if change in (Link.MOVES, Link.CANCELS) and not older.fields.sort:
        return {"outdates": Link.ENDS} if older.fields.topic is Topic.PLANS else {}
    if not (older.fields.sort and newer.fields.sort):
        is_over = change in (Link.ENDS, Link.CANCELS)
        ending = Link.CANCELS if older.fields.sort else Link.ENDS
        outdates = ending if is_over else Link.REPLACES
        return {"same": Link.SAME, "outdates": outdates, "outcome": Link.OUTCOME}
    # Two events stand side by side, unless one is said to have moved or to be off.
    if change in (Link.MOVES, Link.REPLACES):
        return {"same": Link.SAME, "outdates": Link.MOVES}
    if change in (Link.CANCELS, Link.ENDS):
        return {"outdates": Link.CANCELS}
    return {"same": Link.SAME, "outcome": Link.OUTCOME}


def _share_a_subject(older: Side, newer: Side) -> bool:
    """By their fields, or by a word. "It has been put back" may be said of any event."""
    one, other = older.fields, newer.fields
    if one.sort and other.sort:
        is_alike = one.sort is other.sort or not other.event_name
    else:
        is_alike = one.topic is other.topic
    words = (set(terms.of_text(f"{each.asked or ''} {each.text}")) for each in (older, newer))
    return is_alike or bool(set.intersection(*words))


def _least_to_outdate(newer: Fields) -> float:
    """For one of the same kind. Less will do for a change, or for what one has only one of."""
    has_one_value = newer.attribute in _ONE_AT_A_TIME
    if newer.change in (None, Link.OUTCOME):
        return 0.6 if has_one_value else LEAST["outdates"]
    return 0.02 if has_one_value and newer.change is Link.REPLACES else 0.25


def _is_of_one_kind(*both: Fields) -> bool:
    return (
        len({each.sort or (each.topic, each.attribute, each.about.relation) for each in both}) == 1
    )


def _differ_in_a_word(one: str, other: str) -> bool:
    """The network cannot tell two rare names apart, and one entry would hide the other."""
    ones, others = set(terms.of_text(one)), set(terms.of_text(other))
    differing = {term[:_STEM_LENGTH] for term in ones ^ others}
    return len(ones - others) == len(others - ones) == 1 and len(differing) == 2


def _differ(one: About, other: About) -> bool:
    if one.name and other.name:
        return fold(one.name) != fold(other.name)
    relations = {one.relation, other.relation}
    # "We broke up" is the owner's, and ends what was said of the partner.
    return len(relations - {Relation.OWNER, Relation.UNKNOWN, Relation.OTHER}) > 1
