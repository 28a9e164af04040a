"""Ever smaller cuts of a brief, for a model whose context cannot hold it whole."""

from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

from teddy.contracts.ambient import Source
from teddy.contracts.dreaming import Brief, Occasion
from teddy.models.tokens import shorten

_ALL = 1_000_000


@dataclass(frozen=True, slots=True)
class Size:
    # The most tokens for one text.
    reply: int = _ALL
    said: int = _ALL
    since: int = _ALL
    note: int = _ALL
    """An entry, an occasion's text or a message that Teddy sent."""

    # The most items.
    entries: int = _ALL
    sent: int = _ALL
    exchanges: int = _ALL
    """The newest of those that no occasion needs."""
    later: int = _ALL
    occasions: int = _ALL
    examples: bool = True


# What bears least goes first. What was said since about an occasion goes only with that occasion,
# and is shortened only once all else is at its least.
_CUTS: list[dict[str, Any]] = [
    {"reply": 400},
    {"reply": 150},
    {"reply": 60},
    {"entries": 25},
    {"entries": 12, "said": 500},
    {"reply": 30, "said": 300},
    {"entries": 8, "sent": 3, "later": 8},
    {"reply": 0},
    {"entries": 5, "said": 200, "note": 150},
    {"later": 4, "exchanges": 12},
    {"said": 120},
    {"entries": 3, "sent": 2, "exchanges": 10},
    {"said": 90, "note": 90},
    *({"exchanges": most} for most in (8, 6, 5, 4)),
    {"entries": 0, "sent": 1, "later": 2},
    {"exchanges": 3},
    {"exchanges": 2},
    {"examples": False},
    *({"since": most} for most in (1_000, 600, 400, 250, 150, 100)),
    *({"occasions": most} for most in (3, 2, 1)),
    {"later": 1, "sent": 0, "since": 70, "said": 50, "note": 50},
    {"later": 0, "exchanges": 1, "since": 40, "said": 30},
    {"occasions": 0},
]
SIZES = tuple(accumulate(_CUTS, lambda size, cut: replace(size, **cut), initial=Size()))


def cut(brief: Brief, size: Size) -> Brief:
    kept, left_out = brief.occasions[: size.occasions], brief.occasions[size.occasions :]
    # Nothing may speak of an event while what was said about it since is missing.
    unsafe = {source.id for each in left_out for source in (*each.sources, *each.since)}
    unsafe_entries = {each.entry_id for each in left_out}

    about = {source.id: each.text for each in kept for source in (*each.sources, *each.since)}
    since = {source.id for each in kept for source in each.since}
    own = {source.id for source in (*brief.sources, *brief.latest)} - about.keys() - unsafe
    newest = [source.id for source in reversed(brief.exchanges) if source.id in own]
    later = [source.id for each in kept for source in each.later[: size.later]]
    shown = {*about, *newest[: size.exchanges], *(set(later) - unsafe)}
    subjects = " ".join(each.text for each in kept)

    def shortened(source: Source) -> Source:
        most = size.since if source.id in since else size.said
        sides = {
            "user": shorten(source.user, most, about.get(source.id, subjects)),
            "assistant": shorten(source.assistant, size.reply) if size.reply else "",
        }
        return source.model_copy(update=sides)

    short = {source.id: shortened(source) for source in brief.exchanges if source.id in shown}

    def some(sources: tuple[Source, ...]) -> tuple[Source, ...]:
        return tuple(short[source.id] for source in sources if source.id in short)

    def occasion(whole: Occasion) -> Occasion:
        lists = {name: some(getattr(whole, name)) for name in ("sources", "since", "later")}
        return whole.model_copy(update={"text": note(whole.text), **lists})

    def note(text: str) -> str:
        return shorten(text, size.note)

    entries = [each for each in brief.entries if each.id not in unsafe_entries][: size.entries]
    lore = [each.text for each in entries] if brief.entries else brief.lore[: size.entries]
    first_sent = max(len(brief.sent) - size.sent, 0)
    first_recent = max(len(brief.recent_messages) - size.sent, 0)
    parts = {
        "sources": some(brief.sources),
        "latest": some(brief.latest),
        "occasions": map(occasion, kept),
        "entries": (each.model_copy(update={"text": note(each.text)}) for each in entries),
        "lore": map(note, lore),
        "sent": (s.model_copy(update={"text": note(s.text)}) for s in brief.sent[first_sent:]),
        "recent_messages": map(note, brief.recent_messages[first_recent:]),
    }
    return brief.model_copy(update={name: tuple(part) for name, part in parts.items()})
