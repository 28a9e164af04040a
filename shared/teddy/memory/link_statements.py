"""Relates each new statement to the others, on this machine, between Memory's runs.

It needs no claim: nothing is stored unless the statements that it compared are still the same.
"""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from sqlalchemy import ColumnElement, delete, exists, func, select, text, tuple_

from teddy.contracts.memory import By
from teddy.contracts.statements import Fields, Link, Request, Sort
from teddy.db.database import Transaction, is_transient
from teddy.db.revisions import refuse_newer
from teddy.logs import log
from teddy.memory import encoder_choice, statement_store, tellable, update_entries
from teddy.memory.reading import queue
from teddy.memory.rules import candidates
from teddy.memory.rules.candidates import Pair, Point
from teddy.memory.rules.statement import Statement, moment_of
from teddy.memory.statement_store import NewLink
from teddy.memory.tables import links, lore, statements
from teddy.models import encoders, vectors
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.profiles.tables import profiles as profile_rows
from teddy.runs import priority
from teddy.runtime import Runtime

if TYPE_CHECKING:
    from teddy.language.reader.model import Reader

WAITING = text("vector IS NULL")
"""As the partial index spells it."""
_LINKED = statements.c.vector.is_not(None)
_AT_ONCE = 30


@dataclass
class _Result:
    new: Sequence[Statement]
    vectors: dict[int, bytes] = field(default_factory=dict)
    compared: dict[int, Statement] = field(default_factory=dict)
    links: list[NewLink] = field(default_factory=list)
    crowded_out: Collection[Pair] = ()


def link_some(runtime: Runtime) -> bool:
    """A backlog is read first, since fewest pairs are needed from its old end."""
    waiting = select(statements.c.profile_id).where(WAITING).distinct().subquery()
    with runtime.db.read() as tx:
        is_being_read = exists(queue.read_here(runtime.settings, waiting.c.profile_id))
        ready = select(profile_rows.c.name).join(waiting, waiting.c.profile_id == profile_rows.c.id)
        names = tx.scalars(ready.where(~is_being_read).order_by(func.random()).limit(1))
    return any(link(runtime, name, fetch=True) for name in names)


def link(runtime: Runtime, name: str, *where: ColumnElement[bool], fetch: bool = False) -> bool:
    """Says whether any were waiting, and the reader could be had."""
    with runtime.db.read() as tx:
        profile = profiles.get(tx, name)
        files, points = encoder_choice.of(tx, profile.id), _points(tx, profile.id)
        oldest = select(statements.c.id).where(
            statements.c.profile_id == profile.id, WAITING, *where
        )
        ids = tx.scalars(oldest.order_by(statements.c.said_at, statements.c.id).limit(_AT_ONCE))
        new = statement_store.load(tx, profile, statements.c.id.in_(ids))
    if not new or not (encoder := encoders.for_memory(runtime.settings, files, fetch=fetch)):
        return False
    from teddy.language.reader.model import on_top_of

    reader = on_top_of(encoder)
    try:
        result = _relate(runtime, profile, reader, new, points)
    except Exception as error:  # They stay as they are, and hold up no others.
        if is_transient(error):
            raise
        log.exception("statements could not be related", extra={"profile_id": profile.id})
        result = _Result(new, {each.id: bytes(vectors.SIZE) for each in new})
    with runtime.db.write() as tx:
        refuse_newer(tx)
        for locked in profiles.lock(tx, [profile.id]).values():
            if encoder_choice.of(tx, profile.id) is files:
                _store(tx, locked, result, len(points))
    return True


def _relate(
    runtime: Runtime, profile: Profile, reader: "Reader", new: list[Statement], known: list[Point]
) -> _Result:
    from teddy.language.reader import links as relations

    result = _Result([_with_fields(reader, each) for each in new])
    result.vectors = {each.id: relations.vector(reader, each.text, each.asked) for each in new}
    points = [Point(each.moment, each.gist, each.id, result.vectors[each.id]) for each in new]
    pairs, result.crowded_out = candidates.changes([*known, *points], result.vectors)
    with runtime.db.read() as tx:
        ends = tx.among(statements.c.id, {id for pair in pairs for id in pair})
        result.compared = {
            each.id: each for each in (*statement_store.load(tx, profile, ends), *result.new)
        }
        shown_to_model: set[int] = set()
        if queue.reader_of(runtime.settings, profile) == "endpoint":
            theirs = tx.among(lore.c.id, {each.entry_id for each in result.compared.values()})
            shown_to_model = set(tx.scalars(tellable.to_the_chat_reader(profile).where(theirs)))
    for pair in (each for each in sorted(pairs) if result.compared.keys() >= set(each)):
        older, newer = (result.compared[id] for id in pair)
        at_once = older.moment == newer.moment
        if at_once and older.by is newer.by is By.QUOTE:
            continue
        priority.give_way()
        sides = (relations.Side(s.text, s.asked, s.fields or Fields()) for s in (older, newer))
        kind = relations.between(reader, *sides)
        # The chat reader has said what its notes replace, of the entries that it may see.
        is_decided = newer.by is By.MODEL and older.entry_id in shown_to_model
        if kind is Link.SAME or (kind and not (is_decided or at_once)):
            result.links.append((*pair, kind))
    return result


def _with_fields(reader: "Reader", statement: Statement) -> Statement:
    """One that rules have dated stays an event. Only a message can ask to forget."""
    from teddy.language.reader.statements import fields_of

    if statement.fields:
        return statement
    fields = fields_of(reader, statement.text, statement.asked)
    sort = fields.sort or (Sort.OTHER if statement.timing.on else None)
    request = fields.request if fields.request is Request.QUIET else None
    return replace(statement, fields=fields.model_copy(update={"sort": sort, "request": request}))


def _points(tx: Transaction, profile_id: int) -> list[Point]:
    query = select(*statements.c["id", "by", "said_at", "source_ids", "gist", "vector"])
    rows = tx.execute(query.where(statements.c.profile_id == profile_id, _LINKED))
    return [
        Point(moment_of(by, said_at, tuple(json.loads(cited))), gist, id, vector)
        for id, by, said_at, cited, gist, vector in rows
    ]


def _store(tx: Transaction, profile: Profile, result: _Result, linked_before: int) -> None:
    seen = {each.id: each.gist for each in (*result.compared.values(), *result.new)}
    now = {s.id: s for s in statement_store.load(tx, profile, tx.among(statements.c.id, seen))}
    linked = select(func.count()).where(statements.c.profile_id == profile.id, _LINKED)
    if tx.scalars(linked) != [linked_before]:
        return
    if any(id not in now or now[id].gist != gist for id, gist in seen.items()):
        return
    described = {
        each.id: {
            "fields": statement_store.row_of(each)["fields"],
            "vector": result.vectors[each.id],
        }
        for each in result.new
    }
    # An earlier encoder's links have stood until now, so that nothing outdated came back.
    settled = exists().where(statements.c.id == links.c.later_id, _LINKED)
    stale = links.c.later_id.in_(described) | (links.c.earlier_id.in_(described) & settled)
    if result.crowded_out:
        stale |= tuple_(links.c.earlier_id, links.c.later_id).in_(list(result.crowded_out))
    gone = tx.execute(delete(links).where(stale, links.c.learned).returning(*links.primary_key))
    changed = {*described, *(id for row in (*gone, *result.links) for id in row[:2])}
    tx.update_all(statements, described)
    statement_store.link(tx, profile.id, result.links, learned=True)
    entries = select(statements.c.entry_id).where(tx.among(statements.c.id, changed))
    update_entries.settle(tx, profile, set(tx.scalars(entries)))
