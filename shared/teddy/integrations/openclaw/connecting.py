"""An OpenClaw agent's home, as `teddy connect` looks at it and changes it."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from teddy.agents.changes import Change
from teddy.agents.home import Endpoint, Home, Notes
from teddy.integrations.openclaw import plugin_files
from teddy.integrations.openclaw.config import Config
from teddy.integrations.openclaw.layout import MAIN, Layout, usual_state
from teddy.runtime import Runtime

_SHARED_SESSION = (
    "OpenClaw keeps all direct chats in one session. Teddy tells it nothing on another person's "
    "turn, but its earlier answers to you are there for them too. If others write to it, run "
    "`openclaw config set session.dmScope per-channel-peer`."
)


class OpenClawHome(Home):
    @cached_property
    def _layout(self) -> Layout:
        return Layout.of(self.path)

    @cached_property
    def _config(self) -> Config:
        return Config(self._layout)

    @property
    def name(self) -> str:
        return "default" if self._layout.agent == MAIN else self._layout.agent

    @property
    def exists(self) -> bool:
        return self.path.is_dir() and (
            self._layout.config.is_file() or self._layout.store.is_file()
        )

    def timezone(self) -> str:
        return self._config.text(self._config.of_agent("userTimezone"))

    def endpoint(self) -> Endpoint | None:
        """Only a provider that the file spells out. The others' keys are OpenClaw's own affair."""
        config, chosen = self._config, self._config.of_agent("model")
        named = config.text(chosen.get("primary") if isinstance(chosen, dict) else chosen)
        provider, _, model = named.partition("/")
        match config.get("models", "providers", provider):
            case {"api": "openai-completions", "baseUrl": url, **rest} if model:
                key = config.text(rest.get("apiKey"))
                if key or "apiKey" not in rest:
                    return Endpoint(config.text(url), model, key)
        return None

    def notes(self) -> list[Notes]:
        return [
            Notes(self._workspace / "USER.md", about_the_owner=True),
            Notes(self._workspace / "MEMORY.md", about_the_owner=False),
        ]

    def cautions(self) -> list[str]:
        return [_SHARED_SESSION] if self._config.get("session", "dmScope") in (None, MAIN) else []

    def voice_file(self) -> Path:
        return self._workspace / "SOUL.md"

    def connected_profile(self) -> str | None:
        return plugin_files.connection(self._layout).get("profile")

    def installing(self, runtime: Runtime, profile: str, chats: Sequence[str]) -> Iterator[Change]:
        return plugin_files.installing(runtime, profile, self._layout, chats, self.command)

    def removing(self, runtime: Runtime, profile: str) -> Iterator[Change]:
        return plugin_files.removing(runtime, profile, self._layout, self.command)

    @property
    def _workspace(self) -> Path:
        config, (state, agent) = self._config, self._layout
        if own := config.text(config.get("agents", "entries", agent, "workspace")):
            return Path(own).expanduser()
        if common := config.text(config.get("agents", "defaults", "workspace")):
            return Path(common, "" if agent == MAIN else agent).expanduser()
        return state / ("workspace" if agent == MAIN else f"workspace-{agent}")


def homes_in(given: Path | None) -> dict[str, Home]:
    """One for each agent that has a store, the main one first."""
    root = Layout.of(Path(os.path.normpath((given or usual_state()).expanduser().absolute())))
    ids = sorted(folder.name for folder in root.home.glob("agents/*"))
    used = [each for each in (Layout(root.state, id) for id in ids) if each.store.is_file()]
    used.sort(key=lambda each: each.agent != MAIN)
    return {each.agent: OpenClawHome(each.home) for each in used or [root]}
