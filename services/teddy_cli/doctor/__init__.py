"""`teddy doctor`: every part that Teddy depends on is tried, and each finding names its fix."""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from sqlalchemy.exc import DBAPIError

from teddy.errors import TeddyError
from teddy.settings import load_settings
from teddy_cli.doctor import installation, models, recall, variables
from teddy_cli.doctor.checks import Check, failed, passed
from teddy_cli.options import connect


def examine(probe_within: timedelta | None) -> Iterator[Check]:
    """With no time for a probe, no model is asked."""
    yield from variables.unknown(os.environ)
    try:
        settings = load_settings()
    except TeddyError as error:
        yield failed("settings", str(error), "Correct that setting.")
        return
    yield passed("settings", f"the home is {settings.home}")
    yield installation.broker(settings)
    yield from installation.database_and_services()
    if probe_within:
        with suppress(TeddyError, DBAPIError, OSError):  # A model may be saved in the database.
            settings = connect().settings
        yield from models.probes(settings, probe_within)
        yield recall.encoder(settings)
