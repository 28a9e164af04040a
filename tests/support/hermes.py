"""Real Hermes Agent in an environment of its own, which talks to loopback stand-ins alone."""

import json
import os
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import httpx2

from tests.support.irc import AGENT, GROUP, GUEST, OWNER
from tests.support.needs import need
from tests.support.servers import eventually, free_port

VERSION = "0.19.0"
_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
ENVIRONMENT = _CACHE / "teddy" / f"hermes-{VERSION}"

_CONFIG = """\
# Nothing here reaches past this machine.
model:
  provider: custom
  default: scripted
  base_url: {model_url}
  api_key: none
  context_length: 128000
timezone: Europe/Berlin  # where the owner lives
security: {{tirith_enabled: false, allow_lazy_installs: false}}
model_catalog: {{enabled: false}}
curator: {{enabled: false}}
lsp: {{enabled: false}}
approvals: {{destructive_slash_confirm: false}}
auxiliary: {{title_generation: {{enabled: false}}}}
memory: {{nudge_interval: 0}}
display: {{busy_input_mode: queue, busy_ack_enabled: false}}
compression: {{protect_first_n: 0, protect_last_n: 2}}
"""

# Hermes's own entry point, behind a guard for any look-up that the configuration has missed.
_PROGRAM = """\
#!{python}
import sys

def loopback_only(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", b"127.0.0.1", "localhost", "::1"):
        with open({refused!r}, "a") as refused:
            print(host, file=refused)
        raise OSError("only loopback may be reached")

sys.addaudithook(loopback_only)
from hermes_cli.main import main
sys.exit(main())
"""


class Hermes:
    """A Hermes home under `folder`, the `hermes` program, and the processes that run there."""

    def __init__(self, folder, model, irc):
        need((ENVIRONMENT / "hermes.txt").exists(), "Hermes Agent, which scripts/test installs")
        self.home, self.program, self.irc = folder / ".hermes", folder / "bin" / "hermes", irc
        self.refused, self._log = folder / "refused-hosts", folder / "hermes-output"
        self._processes = []
        # No key or proxy of this machine's may reach it.
        self.environment = {"PATH": os.defpath, "HOME": str(folder), "HERMES_HOME": str(self.home)}
        variables = {
            "IRC_SERVER": "127.0.0.1",
            "IRC_PORT": irc.port,
            "IRC_USE_TLS": "false",
            "IRC_NICKNAME": AGENT,
            "IRC_CHANNEL": f'"{GROUP}"',
            "IRC_HOME_CHANNEL": f'"{GROUP}"',
            "IRC_ALLOWED_USERS": f"{OWNER},{GUEST}",
            "TEDDY_PLUGIN_WAIT": 60,  # A loaded machine may need longer than a turn should wait.
        }
        # With fresh caches, Hermes looks nothing up when it starts.
        checked = {"ts": time.time(), "behind": 0, "rev": None, "ver": VERSION}
        python = ENVIRONMENT / "bin" / "python"
        files = {
            self.program: _PROGRAM.format(python=python, refused=str(self.refused)),
            self.refused: "",
            self._log: "",
            "config.yaml": _CONFIG.format(model_url=model.url),
            ".env": "".join(f"{name}={value}\n" for name, value in variables.items()),
            ".update_check": json.dumps(checked),
            "models_dev_cache.json": json.dumps({"none": {"models": {}}}),
            "cache/openrouter_model_metadata.json": json.dumps({"none": {"context_length": 1}}),
        }
        for name, content in files.items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_text(content)
        self.program.chmod(0o755)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        print(self._log.read_text())

    def start(self, *arguments):
        with self._log.open("a") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            options = {"env": self.environment, "cwd": self.home, **streams}
            self._processes.append(subprocess.Popen([self.program, *arguments], **options))
        return self._processes[-1]

    def start_gateway(self):
        self.irc.gateway = None
        self.start("gateway", "run")
        eventually(lambda: self.irc.gateway, 240, "Hermes's gateway")

    def start_dashboard(self):
        """Returns its address."""
        port = free_port()
        self.start("dashboard", "--port", str(port), "--no-open", "--skip-build")
        url = f"http://127.0.0.1:{port}"
        eventually(
            lambda: httpx2.get(url, trust_env=False), 240, "the dashboard", httpx2.TransportError
        )
        return url

    def stop(self):
        while self._processes:
            process = self._processes.pop()
            process.terminate()
            process.wait()

    def rows(self, query, *values):
        with closing(sqlite3.connect(f"file:{self.home}/state.db?mode=ro", uri=True)) as store:
            return store.execute(query, values).fetchall()
