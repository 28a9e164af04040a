"""Where OpenClaw keeps things."""

import os
from pathlib import Path
from typing import NamedTuple, Self

from teddy.integrations import program

MAIN = "main"


class Layout(NamedTuple):
    state: Path
    agent: str

    @classmethod
    def of(cls, home: Path) -> Self:
        """A home is the state folder, which stands for its main agent, or `agents/ID` in it."""
        return cls(home.parents[1], home.name) if home.parent.name == "agents" else cls(home, MAIN)

    @property
    def home(self) -> Path:
        return self.state if self.agent == MAIN else self.state / "agents" / self.agent

    @property
    def store(self) -> Path:
        return self.state / "agents" / self.agent / "agent" / "openclaw-agent.sqlite"

    @property
    def config(self) -> Path:
        return self.state / "openclaw.json"

    @property
    def plugin(self) -> Path:
        return self.state / "extensions" / "teddy"

    @property
    def connection(self) -> Path:
        """Apart from the plugin, which serves all agents and which OpenClaw replaces whole."""
        return self.state / "teddy" / f"{self.agent}.json"

    def environment(self, command: Path) -> dict[str, str]:
        """A service's PATH may lack the Node.js that stands beside the program."""
        env = program.environment()
        path = os.pathsep.join([str(command.parent), env.get("PATH", os.defpath)])
        beside = {"PATH": path} if command.is_absolute() else {}
        return env | beside | {"OPENCLAW_STATE_DIR": str(self.state)}


def usual_state() -> Path:
    if named := os.environ.get("OPENCLAW_STATE_DIR"):
        return Path(named)
    profile = os.environ.get("OPENCLAW_PROFILE") or "default"
    folder = ".openclaw" if profile == "default" else f".openclaw-{profile}"
    return Path(os.environ.get("OPENCLAW_HOME") or "~", folder)
