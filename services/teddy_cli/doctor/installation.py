"""The broker, the database, and what the database says of the services."""

import tempfile
from collections.abc import Iterator
from datetime import timedelta

from kombu.exceptions import OperationalError
from sqlalchemy.exc import DBAPIError

from teddy import home
from teddy.contracts.runs import Waiting
from teddy.contracts.status import Fleet, ServiceHealth
from teddy.db import revisions, troubles
from teddy.operations import status
from teddy.queues.broker import Broker, folder
from teddy.runs.rules import descriptions
from teddy.runtime import Runtime
from teddy.settings import Settings
from teddy_cli.doctor.checks import Check, failed, passed, warning
from teddy_cli.options import connect
from teddy_cli.output import ago, counted, when

_LONG_WAIT = timedelta(minutes=15)


def broker(settings: Settings) -> Check:
    try:
        if settings.broker_url is None:
            with tempfile.TemporaryFile(dir=home.private_folder(folder(settings))):
                return passed("broker", "the folder in the home can be written")
        with Broker(settings).app.connection() as connection:
            connection.ensure_connection(max_retries=0)
        return passed("broker", "Redis answers")
    except OperationalError as error:
        return failed("broker", str(error), "Check that Redis runs, and TEDDY_BROKER_URL.")
    except OSError as error:
        return failed("broker", str(error), "Check the home's permissions and free space.")


def database_and_services() -> Iterator[Check]:
    try:
        runtime = connect()
        trouble = troubles.examine(runtime.db)
        fleet = status.fleet(runtime)
    except (DBAPIError, OSError) as error:
        if trouble := troubles.of_error(error):
            yield failed("database", *trouble)
            return
        cause = str(getattr(error, "orig", error)).splitlines()[0]
        fix = "Check TEDDY_DATABASE_URL and its server; for SQLite, the home's file."
        yield failed("database", cause, fix)
        return
    except revisions.UnusableSchema as error:
        yield passed("database", "it answers")
        fix = "Run `teddy migrate` with the newest release that uses this database."
        yield failed("schema", str(error), fix)
        return
    runtime.db.close()
    yield failed("database", *trouble) if trouble else passed("database", _in_use(runtime))
    yield passed("schema", "it suits this release")
    if any(each.healthy for each in fleet.services):
        yield from (_service(each, fleet) for each in fleet.services)
    else:
        fix = "Start `teddy up`; or see to the broker and the scheduler, which set off every sweep."
        yield failed("services", "none has finished a sweep lately", fix)
    yield from _work(fleet)
    yield from _profiles(fleet)


def _in_use(runtime: Runtime) -> str:
    dialect = runtime.db.engine.dialect
    version = ".".join(map(str, dialect.server_version_info or ()))
    if dialect.name != "sqlite":
        return f"PostgreSQL {version} answers"
    return f"SQLite {version} answers; a lock around writes rules out its WAL-reset bug"


def _service(health: ServiceHealth, fleet: Fleet) -> Check:
    name = health.service
    if health.swept_at is None:
        detail = "it has never finished a sweep"
    else:
        detail = f"it last finished a sweep {ago(health.swept_at, fleet.now)}"
    if health.healthy:
        return passed(name, detail)
    return failed(name, detail, f"Start or restart `teddy up`, or `teddy serve {name}`.")


def _work(fleet: Fleet) -> Iterator[Check]:
    if fleet.projection.behind:
        fix = "See that the status service runs; it catches up by itself."
        yield warning("history", "it is behind the ledger", fix)
    if (since := fleet.backlog.oldest_since) and fleet.now - since > _LONG_WAIT:
        fix = "If every service runs, add proposal workers or raise TEDDY_MODEL_CONCURRENCY."
        yield warning("backlog", f"the oldest waiting work was due {ago(since, fleet.now)}", fix)
    for outage in (each for each in fleet.outages if each.part == "model"):
        detail = f"it opened {ago(outage.since, fleet.now)}, and no model call starts"
        yield failed("breaker", f"{detail}. {outage.meaning}", outage.advice)
    if fleet.paused_until:
        detail = f"all profiles are paused until {when(fleet.paused_until)}"
        yield warning("pause", detail, descriptions.of(Waiting.ALL_PAUSED).advice)


def _profiles(fleet: Fleet) -> Iterator[Check]:
    fix = "`teddy status --all` names them, and says what to do."
    if held := fleet.integrity_failures:
        yield failed("integrity", f"{counted(held, 'run')} waiting for `teddy resolve`", fix)
    if troubled := {each.profile for each in fleet.attention}:
        yield warning("profiles", f"{counted(len(troubled), 'profile')} in need of attention", fix)
