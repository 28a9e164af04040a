"""A Hermes home, as `teddy connect` looks at it and changes it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from teddy.agents.changes import Change
from teddy.agents.home import Endpoint, Home, Notes
from teddy.integrations.hermes import homes, plugin_files, provider
from teddy.runtime import Runtime


class HermesHome(Home):
    @cached_property
    def _files(self) -> homes.Home:
        return homes.Home(self.path)

    @property
    def name(self) -> str:
        return self._files.name

    @property
    def exists(self) -> bool:
        return self._files.exists

    def timezone(self) -> str:
        files = self._files
        return files.variable("HERMES_TIMEZONE") or files.expanded(files.config.get("timezone"))

    def endpoint(self) -> Endpoint | None:
        return provider.of_hermes(self._files)

    def notes(self) -> list[Notes]:
        folder = self.path / "memories"
        return [
            Notes(folder / "USER.md", about_the_owner=True),
            Notes(folder / "MEMORY.md", about_the_owner=False),
        ]

    def voice_file(self) -> Path:
        return self.path / "SOUL.md"

    def is_stock_voice(self, text: str) -> bool:
        # It is one paragraph, whose wording changes between releases.
        return text.startswith("You are Hermes Agent,") and "\n" not in text

    def connected_profile(self) -> str | None:
        saved = plugin_files.connection(self._files)
        return saved.profile if saved else None

    def installing(self, runtime: Runtime, profile: str, chats: Sequence[str]) -> Iterator[Change]:
        return plugin_files.installing(runtime, profile, self._files, chats)

    def removing(self, runtime: Runtime, profile: str) -> Iterator[Change]:
        return plugin_files.removing(runtime, profile, self._files)


def homes_in(given: Path | None) -> dict[str, Home]:
    return {name: HermesHome(home.path) for name, home in homes.find(given).items()}
