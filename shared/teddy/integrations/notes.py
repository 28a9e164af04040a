"""The statements about the owner in a file of an agent's notes."""

import re
from collections.abc import Iterator

from teddy.contracts.ambient import LORE_LENGTH
from teddy.language.secrets import is_fit_to_tell
from teddy.language.text import sentences

_NOT_NOTES = re.compile(
    r"""\A---\n.*?\n---$ | ^```.*?^```
      | <!--[^>]*status:\ *superseded[^>]*-->\s*[^\n]* | <!--.*?--> | ^\*+[^*\n]+\*+$
    """,
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_BULLET = re.compile(r"^(?:[-*+]|\d+\.) +(?:\[[ x]\] +)?")
_FORM = re.compile(
    r"""(?: \# | _.*_$ | \| | \[.*\]\(.*\)$ ) | .* (?: :\ *(?:_\(.*\)_)? | \.\.\. ) $
      | .* (?: `(?:USER|MEMORY)\.md` | \b(?:directives?|dossier)\b )
    """,
    re.VERBOSE | re.IGNORECASE,
)
"""Headings, blanks to fill in, and what a template says about the file itself."""
_OF_THE_OWNER = re.compile(r"(?i)(?:^|\bthe |\bmy )(?:user|owner|human)\b(?![-_/])")


def statements(text: str, *, about_the_owner: bool) -> list[str]:
    found = (
        statement
        for note in _notes(text)
        if (about_the_owner or _OF_THE_OWNER.search(note)) and is_fit_to_tell(note)
        for statement in _of_an_entrys_length(note)
    )
    return list(dict.fromkeys(found))


def _notes(text: str) -> Iterator[str]:
    for line in _NOT_NOTES.sub("", text).splitlines():
        note = _BULLET.sub("", line.strip(" \t>§"), count=1).replace("**", "").strip()
        if any(map(str.isalpha, note)) and not _FORM.match(note):
            yield " ".join(note.split())


def _of_an_entrys_length(note: str) -> list[str]:
    parts = [note] if len(note) <= LORE_LENGTH else [note[a:b] for a, b in sentences(note)]
    return [part for part in parts if len(part) <= LORE_LENGTH]
