"""`up`, `serve` and `migrate`."""

from enum import StrEnum, auto
from typing import Annotated

import typer

from teddy.errors import TeddyError
from teddy_cli.options import connect
from teddy_cli.output import say

app = typer.Typer()


class Served(StrEnum):
    SCHEDULER = auto()
    PROPOSAL = auto()
    HEARTBEAT = auto()
    DELIVERY = auto()
    STATUS = auto()
    INTAKE = auto()
    WEB = auto()
    FLOWER = auto()


@app.command()
def up(
    demo: Annotated[
        bool, typer.Option(help="If there is no data yet, make a scene of sample conversations.")
    ] = False,
    flower: Annotated[bool, typer.Option(help="Run Flower too, on loopback.")] = False,
) -> None:
    """Migrate, and run everything on this machine until Ctrl-C."""
    from teddy_cli import one_machine

    one_machine.run(demo=demo, flower=flower)


@app.command()
def serve(name: Served) -> None:
    """Run one service."""
    from teddy import logs
    from teddy.queues import Service
    from teddy_cli import workers

    if name is Served.FLOWER:
        return _serve_flower()
    runtime = connect()
    logs.configure(runtime.settings.log_level)
    if name is Served.WEB:
        from teddy_web import server

        server.serve(runtime, server.listen(runtime.settings))
    else:
        runtime.db.close()
        workers.run([Service(name)])


@app.command()
def migrate() -> None:
    """Bring the database to this release's schema."""
    from teddy import schema
    from teddy.db import revisions
    from teddy.runtime import Runtime
    from teddy.settings import load_settings

    migrated = schema.migrate(Runtime.of(load_settings()).db)
    say(f"{'Migrated to' if migrated else 'Already at'} schema {revisions.known()[-1]}.")


def _serve_flower() -> None:
    from teddy.settings import load_settings
    from teddy_cli import flower

    settings = load_settings()
    if settings.broker_url is None:
        raise TeddyError("Flower alone needs TEDDY_BROKER_URL; or use `teddy up --flower`")
    flower.serve(settings)
