"""An agent's home, as `teddy connect` looks at it and changes it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from teddy.agents.changes import Change
from teddy.runtime import Runtime


@dataclass(frozen=True)
class Endpoint:
    url: str
    model: str
    key: str = field(default="", repr=False)

    def __str__(self) -> str:
        """Without whatever secret the address may hold."""
        address = urlsplit(self.url)
        return f"{self.model} at {address.scheme}://{address.netloc.rpartition('@')[2]}"


@dataclass(frozen=True)
class Notes:
    """A file in which the agent keeps what it has learned. It need not exist."""

    file: Path
    about_the_owner: bool
    """Whether that is what the file is for. Otherwise each note must show that it is."""


@dataclass(frozen=True)
class Home(ABC):
    path: Path
    command: Path | None = None
    """The agent's program, if the owner has named it."""

    @property
    def name(self) -> str:
        """What the agent calls it. Teddy's profile is named the same, unless the owner chooses."""
        return "default"

    @property
    @abstractmethod
    def exists(self) -> bool: ...

    def timezone(self) -> str | None:
        return None

    def endpoint(self) -> Endpoint | None:
        """The agent's model, if Teddy can call it too."""
        return None

    def notes(self) -> Sequence[Notes]:
        return ()

    def cautions(self) -> Sequence[str]:
        """What the owner should know of this home's settings before connecting."""
        return ()

    def voice_file(self) -> Path | None:
        """The file that describes the agent's character. It need not exist."""
        return None

    def is_stock_voice(self, text: str) -> bool:
        """Whether that file is still as the agent's installer wrote it."""
        return False

    @abstractmethod
    def connected_profile(self) -> str | None:
        """The profile that the installed plugin names."""

    @abstractmethod
    def installing(self, runtime: Runtime, profile: str, chats: Sequence[str]) -> Iterator[Change]:
        """What the plugin lacks; nothing if it is up to date."""

    @abstractmethod
    def removing(self, runtime: Runtime, profile: str) -> Iterator[Change]: ...
