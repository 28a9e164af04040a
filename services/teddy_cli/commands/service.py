"""`service install` and `service uninstall`."""

from types import ModuleType

import typer

from teddy.errors import TeddyError
from teddy_cli.options import connect
from teddy_cli.output import say

app = typer.Typer()
service = typer.Typer(help="Keep Teddy running across logins and reboots.", no_args_is_help=True)
app.add_typer(service, name="service")


@service.command()
def install() -> None:
    """Run `teddy up` by systemd or launchd, with the present TEDDY_ variables."""
    from teddy_cli.connect import first_run

    manager, settings = _manager(), connect().settings
    changes = list(manager.installing(settings, "service install"))
    for change in changes:
        say(f"Going to {change.description}.")
        change.make()
    if first_run.is_up(settings) and not manager.is_active():
        return say("Teddy is running by hand. Stop it, and run this again to start the service.")
    if changes or not manager.is_active():
        manager.restart()
    if not first_run.await_up(settings):
        raise TeddyError(f"the service did not start; see {manager.LOGS}")
    say(f"Teddy is up at {settings.address}. {manager.outlast_logins() or 'It starts at boot.'}")


@service.command()
def uninstall() -> None:
    """Stop the service and remove it. The data stays."""
    changes = list(_manager().removing(connect().settings))
    for change in changes:
        say(f"Going to {change.description}.")
        change.make()
    say("The service is removed." if changes else "No service is installed for this home.")


def _manager() -> ModuleType:
    from teddy_cli.service import launchd, systemd

    for manager in (launchd, systemd):
        if manager.is_possible():
            return manager
    raise TeddyError("neither launchd nor a systemd user session is running here")
