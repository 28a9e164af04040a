"""`teddy up`: the web service in this process, and the workers in two others."""

import fcntl
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from teddy import home, logs, schema
from teddy.errors import TeddyError
from teddy.models.encoder_files import EncoderUnavailable, locate
from teddy.operations import access
from teddy.queues import Service, broker
from teddy.runtime import Runtime
from teddy.settings import Settings, load_settings
from teddy_cli import demo as demo_profile
from teddy_cli.output import say
from teddy_cli.supervisor import supervising
from teddy_web import server

# The proposal service is apart, so that a slow model delays nothing else.
_PROCESSES = (
    [Service.PROPOSAL],
    [each for each in Service if each is not Service.PROPOSAL],
)


def run(*, demo: bool, flower: bool) -> None:
    settings = load_settings()
    logs.configure(settings.log_level)
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)

    with suppress(KeyboardInterrupt), _alone_in(settings), server.listen(settings) as listener:
        shutil.rmtree(broker.folder(settings), ignore_errors=True)  # Nothing but old nudges.
        runtime = Runtime.of(settings)
        schema.migrate(runtime.db)
        if not settings.ambient_uses_endpoint:
            try:
                locate(settings.encoder_dir, progress=True)
            except EncoderUnavailable as error:
                if settings.encoder_dir and not settings.encoder_dir.is_dir():
                    raise
                say(f"{error}. Until then there is no scene, and recall goes by words.", aside=True)

        modules = [["teddy_cli.workers", "+".join(services)] for services in _PROCESSES]
        if flower:
            home.admin_token(settings)  # Made now, or Flower and the web might each make one.
            modules = [*([*each, "--task-events"] for each in modules), ["teddy_cli.flower"]]
        variables = {"TEDDY_MODEL_CONCURRENCY": str(settings.model_concurrency or 1)}
        with supervising(modules, variables, settings.send_timeout.total_seconds() + 5):
            say(f"Teddy is up at {settings.address}, with its home in {settings.home}")
            # Before the link, or whoever follows it at once would find nothing.
            has_demo = demo and demo_profile.load(runtime)
            say(f"Open the dashboard: {access.create_link(runtime).url}")
            say("That link works once; `teddy open` makes another.")
            if flower:
                address = f"http://127.0.0.1:{settings.flower_port}"
                say(f"Flower is at {address}; log in as `admin`, with the admin token.")
            if has_demo:
                threading.Thread(target=demo_profile.show, args=[runtime], daemon=True).start()
            server.serve(runtime, listener)


@contextmanager
def _alone_in(settings: Settings) -> Iterator[None]:
    with home.private_file(settings.home / "up.lock").open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise TeddyError(f"`teddy up` is already running in {settings.home}") from None
        yield
