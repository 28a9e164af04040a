"""The counters behind serial ids. Lore, follow-ups and receipts cite ids whose rows may be gone,
and an id given out twice would make them cite another profile's."""

from sqlalchemy import Table, column, delete, func, select, table

from teddy.db.database import Transaction

_IN_SQLITE = table("sqlite_sequence", column("name"), column("seq"))


def last_id(tx: Transaction, of: Table) -> int | None:
    if (serial := of.autoincrement_column) is None:
        return None
    if tx.on_postgresql:
        sequence = func.pg_get_serial_sequence(of.name, serial.name)
        counted = tx.scalars(select(func.pg_sequence_last_value(sequence)))
    else:
        counted = tx.scalars(select(_IN_SQLITE.c.seq).where(_IN_SQLITE.c.name == of.name))
    return max(filter(None, counted + tx.scalars(select(func.max(serial)))), default=None)


def continue_after(tx: Transaction, of: Table, id: int) -> None:
    if tx.on_postgresql:
        (serial,) = of.primary_key
        tx.execute(select(func.setval(func.pg_get_serial_sequence(of.name, serial.name), id)))
    else:
        tx.execute(delete(_IN_SQLITE).where(_IN_SQLITE.c.name == of.name))
        tx.execute(_IN_SQLITE.insert().values(name=of.name, seq=id))
