"""Dismissing and erasing, statements found by key, and no secret in what is stored already."""

from collections import defaultdict, deque

import sqlalchemy as sa
from alembic import op

from teddy.language import secrets

revision = "0016"
down_revision = "0015"

_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_INSTANT = sa.DateTime(timezone=True)
_AT_ONCE = 500
_A_SITTING = 10
"""For so many exchanges, a secret is masked where it is repeated."""


def upgrade() -> None:
    for table, column in (
        ("sessions", _flag("asked_for_secret")),
        ("sessions", sa.Column("secret_traces", sa.Text(), server_default="", nullable=False)),
        ("sessions", sa.Column("secret_given_at", _INSTANT)),
        ("sources", _flag("passed_over")),
        ("unread", sa.Column("read_to", sa.Integer(), server_default="0", nullable=False)),
        ("lore", sa.Column("dismissed_at", _INSTANT)),
        ("lore", sa.Column("corrected_from", sa.Text())),
        ("lore", _flag("private")),
        ("lore", sa.Column("forget_source_id", sa.BigInteger())),
    ):
        op.add_column(table, column)
    op.create_table(
        "erased",
        sa.Column("id", _SERIAL, nullable=False),
        _owner("erased"),
        sa.Column("key_digest", sa.Text(), nullable=False),
        sa.Column("since", _INSTANT, nullable=False),
        sa.Column("until", _INSTANT, nullable=False),
        sa.Column("erased_at", _INSTANT, nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("erased_pk")),
        sqlite_autoincrement=True,
    )
    op.create_index("erased_by_key", "erased", ["profile_id", "key_digest"])
    op.drop_table("deletions")
    op.drop_index("follow_ups_with_text", "follow_ups")
    op.drop_column("follow_ups", "text")
    op.drop_column("follow_ups", "said_at")
    _move_keys()
    _mask_sources()
    _mask_the_rest()
    op.execute("DELETE FROM unread WHERE source_id IN (SELECT id FROM sources WHERE hidden)")


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), server_default=sa.false(), nullable=False)


def _owner(table: str) -> sa.Column[int]:
    profile = sa.ForeignKey("profiles.id", ondelete="CASCADE", name=f"{table}_profile_id_fk")
    return sa.Column("profile_id", sa.BigInteger(), profile, nullable=False)


def _run(statement: str, **values: object) -> sa.CursorResult[*tuple[object, ...]]:
    return op.get_bind().execute(sa.text(statement), values)


def _move_keys() -> None:
    statement = sa.ForeignKey(
        "statements.id", ondelete="CASCADE", name="statement_keys_statement_id_fk"
    )
    op.create_table(
        "statement_keys",
        sa.Column("statement_id", sa.BigInteger(), statement, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        _owner("statement_keys"),
        sa.Column("said_at", _INSTANT, nullable=False),
        sa.PrimaryKeyConstraint("statement_id", "key", name=op.f("statement_keys_pk")),
    )
    in_order = ["profile_id", "key", "said_at", "statement_id"]
    op.create_index("statement_keys_in_order", "statement_keys", in_order)
    unread = sa.text("meaning IS NULL")
    op.create_index(
        "statements_unread",
        "statements",
        ["profile_id"],
        postgresql_where=unread,
        sqlite_where=unread,
    )
    insert = sa.text(
        "INSERT INTO statement_keys (statement_id, key, profile_id, said_at)"
        " SELECT id, :key, profile_id, said_at FROM statements WHERE id = :id"
    )
    for id, keys in _run("SELECT id, found_by FROM statements WHERE found_by <> ''").all():
        op.get_bind().execute(insert, [{"id": id, "key": key} for key in set(str(keys).split())])
    op.drop_column("statements", "found_by")


def _mask_sources() -> None:
    """What was said off the record is hidden, and not erased, as the rule may be wrong."""
    page = (
        "SELECT id, session_id, user_text, assistant_text FROM sources"
        f" WHERE id > :after ORDER BY id LIMIT {_AT_ONCE}"
    )
    asking: set[object] = set()
    traces: defaultdict[object, deque[str]] = defaultdict(lambda: deque(maxlen=_A_SITTING))
    rows = _run(page, after=0).all()
    while rows:
        for id, session, user, assistant in rows:
            if secrets.is_off_the_record(str(user)):
                _run("UPDATE sources SET hidden = :yes WHERE id = :id", id=id, yes=True)
            _mask_source(id, str(user), str(assistant), traces[session], session in asking)
            asking.discard(session)
            if secrets.asks_for_secret(str(assistant)):
                asking.add(session)
        rows = _run(page, after=rows[-1].id).all()


def _mask_source(id: object, user: str, assistant: str, traces: deque[str], asked: bool) -> None:
    question, told = secrets.masked(user)
    question, answered = secrets.masked_answer(question) if asked else (question, [])
    question = secrets.mask_traced(question, " ".join(traces))
    traces.append(secrets.traces.added("", [*told, *answered]))
    reply = secrets.mask_traced(secrets.mask(assistant), " ".join(traces))
    reply = reply if question == user else secrets.mask_reply(reply)
    if (question, reply) != (user, assistant):
        masked = {"id": id, "user": question, "reply": reply}
        _run(
            "UPDATE sources SET user_text = :user, assistant_text = :reply WHERE id = :id", **masked
        )
        _index_again("source_index", id)
        quoting = (
            "packet LIKE :quoted AND closed_at IS NOT NULL"
            " AND profile_id = (SELECT profile_id FROM sources WHERE id = :id)"
        )
        for statement in (
            "INSERT INTO changes (run_id, at) SELECT run_id, closed_at FROM batches",
            "UPDATE batches SET packet = NULL, packet_digest = ''",
        ):
            _run(f"{statement} WHERE {quoting}", id=id, quoted=f'%"id":"{id}"%')


def _mask_the_rest() -> None:
    for table, key, column, also in (
        ("sessions", "id", "unanswered", ""),
        ("early_replies", "id", "text", ""),
        ("lore", "id", "text", ", gist = ''"),
        ("statements", "id", "text", ", meaning = NULL"),
        ("journal", "run_id", "text", ""),
        ("journal", "run_id", "reason", ""),
    ):
        for id, masked in _with_secrets(f"SELECT {key}, {column} FROM {table}"):
            _run(
                f"UPDATE {table} SET {column} = :masked{also} WHERE {key} = :id",
                id=id,
                masked=masked,
            )
            if table == "lore":
                _index_again("entry_index", id)
            if table == "statements":
                _run("DELETE FROM statement_keys WHERE statement_id = :id", id=id)
    # A message's receipt holds its digest, so its text can go but cannot change.
    for id, _ in _with_secrets("SELECT run_id, text FROM handoffs WHERE delivery <> 'waiting'"):
        _run("UPDATE handoffs SET text = NULL WHERE run_id = :id", id=id)


def _with_secrets(query: str) -> list[tuple[object, str]]:
    masked = ((id, text, secrets.mask(str(text))) for id, text in _run(query) if text)
    return [(id, new) for id, old, new in masked if new != old]


def _index_again(index: str, id: object) -> None:
    blank = "waiting = :yes, sketch = NULL, terms = NULL, vectors = NULL"
    _run(f"UPDATE {index} SET {blank} WHERE id = :id", id=id, yes=True)
    _run(
        "UPDATE indexes SET due_at = (SELECT created_at FROM profiles WHERE id = profile_id)"
        f" WHERE profile_id = (SELECT profile_id FROM {index} WHERE id = :id)",
        id=id,
    )
