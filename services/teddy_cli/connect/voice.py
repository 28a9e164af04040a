"""Offers the file that describes the agent's character as the voice of Teddy's messages."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from teddy.agents.changes import Change
from teddy.agents.home import Home
from teddy.contracts.profile import VOICE_LENGTH
from teddy.errors import TeddyError
from teddy.language import secrets
from teddy.operations import profiles
from teddy_cli.connect.link import Link
from teddy_cli.connect.questions import Questions
from teddy_cli.output import say

_MOST_CHARACTERS = 100_000
_FOR_THE_FILES_READER = re.compile(r"\A---\n.*?\n---\n|<!--.*?(?:-->|\Z)", re.DOTALL)
_WHOLE = re.compile(r".*(?:[.!?](?=\s)|[。！？]|(?=\n))", re.DOTALL)
_LAST_HEADINGS = re.compile(r"(?:^#.*\s*)+\Z", re.MULTILINE)


def taking(
    link: Link, home: Home, ask: Questions, wanted: bool | None, *, offer: bool
) -> Iterator[Change]:
    """`--yes` alone never takes it, since the chat model may not have seen that text before."""
    present = link.settings.dreaming.instructions
    if wanted is False or (wanted is None and (present or not offer)):
        return
    file = home.voice_file()
    try:
        whole = _read(file, home)
    except TeddyError:
        if wanted:
            raise
        return
    voice = _beginning(whole)
    if voice == present:
        return
    if not wanted and ask.yes:
        return say(f"To let Teddy write in the voice of {file}, connect with --voice.")
    if voice != whole:
        say(
            f"{file} is longer than the {VOICE_LENGTH:,} characters that a voice holds. Teddy can "
            f"take its beginning, up to “…{' '.join(voice[-40:].split())}”. To give a shorter one "
            f"instead: `teddy profile --profile {link.profile} dreaming.instructions=TEXT`."
        )
    if wanted or ask.confirm(
        f"Let Teddy write in the voice of {file}? Your chat model will see it."
    ):
        part = "" if voice == whole else f"the first {len(voice):,} characters of "
        yield Change(
            f"copy {part}{file} as Dreaming's voice"
            + (", in place of its present one" if present else ""),
            partial(
                profiles.put, link.runtime, link.profile, {"dreaming": {"instructions": voice}}
            ),
        )


def _read(file: Path | None, home: Home) -> str:
    """Without comments, and without any line that holds a secret."""
    if file is None or not file.is_file():
        raise TeddyError(f"--voice found no {file or 'file that describes the agent'}")
    try:
        with file.open(encoding="utf-8-sig") as stream:
            text = stream.read(_MOST_CHARACTERS)
    except OSError as error:
        raise TeddyError(f"cannot read {file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise TeddyError(f"{file} is not UTF-8; save it as UTF-8 and connect again") from None
    lines = _FOR_THE_FILES_READER.sub("", text).splitlines()
    kept = "\n".join(line.rstrip() for line in lines if not secrets.find(line))
    voice = re.sub(r"\n{3,}", "\n\n", kept).strip()
    if not _LAST_HEADINGS.sub("", voice) or home.is_stock_voice(voice):
        raise TeddyError(f"{file} holds no voice of your own, so --voice has nothing to take")
    return voice


def _beginning(text: str) -> str:
    """As many whole lines and sentences as a voice holds."""
    if len(text) <= VOICE_LENGTH:
        return text
    whole = _WHOLE.match(start := text[:VOICE_LENGTH])
    return (whole and _LAST_HEADINGS.sub("", whole[0]).strip()) or start
