"""What `/teddy` answers, in whichever agent's chat the owner types it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from pydantic import ValidationError

from teddy.contracts.dreaming import Feedback
from teddy.contracts.memory import Entry, EntryChanges, Listed, NewEntry
from teddy.contracts.reminders import NewReminder, ReminderChanges
from teddy.contracts.runs import Reason, Waiting
from teddy.contracts.scene import SceneKind
from teddy.contracts.status import Explanation, Wait
from teddy.contracts.values import FOREVER, inert, lacks_unit, parse_duration
from teddy.errors import TeddyError
from teddy.language.text import fold
from teddy.memory.rules import entry_text
from teddy.operations import (
    agenda,
    control,
    erasing,
    field_book,
    journal,
    profiles,
    reminders,
    scenes,
    status,
)
from teddy.runtime import Runtime

_LISTED = 10
_USAGE = """\
/teddy lore: what Teddy knows of you; add words to search
/teddy remember I can't take ibuprofen: add an entry
/teddy dismiss 12, /teddy restore 12: set a wrong entry aside, or bring it back
/teddy forget 12: erase that entry and its exchanges for good
/teddy remind tomorrow at 9 to pay rent: set a reminder; alone, list them
/teddy move 3 Friday at 10am, /teddy cancel 3: change that reminder, or cancel it
/teddy agenda: what Teddy means to bring up
/teddy good, /teddy unwelcome: what you thought of its last message
/teddy scene: the current scene
/teddy why: why Teddy wrote or kept silent, and what it waits for
/teddy pause 3d: no messages for that long, or with no length until you resume
/teddy resume: lift the pause"""
_DIRECTIVE = re.compile(r"(?i)(?<=MEDIA)(?=:)|(?<=[\[!])(?=\[)")
"""In a quoted entry, an agent would take these for an order to attach a file or cut the text."""


class _Unclear(Exception):
    """Its text asks the owner which entry they mean."""


def answer(runtime: Runtime, profile: str, typed: str) -> str:
    """A refusal is an answer too."""
    word, *rest = typed.split() or ["scene"]
    chat = _Chat(runtime, profile, ZoneInfo(profiles.show(runtime, profile).timezone or "UTC"))
    try:
        said = _COMMANDS.get(word.lower(), lambda *_: _USAGE)(chat, " ".join(rest))
    except _Unclear as question:
        said = str(question)
    except ValidationError as error:
        said = _as_sentence(error.errors()[0]["msg"].removeprefix("Value error, "))
    except TeddyError as error:
        said = _as_sentence(str(error))
    return _DIRECTIVE.sub("\u200b", "\n".join(map(inert, said.split("\n"))))


@dataclass(frozen=True)
class _Chat:
    runtime: Runtime
    profile: str
    zone: ZoneInfo

    def lore(self, words: str) -> str:
        book = field_book.entries(self.runtime, self.profile, query=words, limit=_LISTED)
        if not book.items:
            return (
                "Nothing in the field book matches that." if words else "The field book is empty."
            )
        more = ["These are the latest. /teddy lore WORDS searches them all."] if book.next else []
        return "\n".join([*_listed(book.items), *more])

    def remember(self, text: str) -> str:
        if not text:
            return "Say what to remember: /teddy remember I can't take ibuprofen."
        entry = field_book.add(self.runtime, self.profile, NewEntry(text=text))
        return f"Noted: {_listed([entry])[0]}"

    def dismiss(self, which: str) -> str:
        entry = self._entry(which, "dismiss")
        field_book.change(self.runtime, self.profile, entry.id, EntryChanges(state="dismissed"))
        return f"Dismissed: {entry.in_full}\n/teddy restore {entry.id} brings it back."

    def restore(self, which: str) -> str:
        entry = self._entry(which, "restore")
        field_book.change(self.runtime, self.profile, entry.id, EntryChanges(state="current"))
        return f"Restored: {entry.in_full}"

    def forget(self, which: str) -> str:
        agreed = re.fullmatch(r"(#?[0-9]+) yes", which, re.IGNORECASE)
        entry = self._entry(agreed[1] if agreed else which, "forget")
        count = erasing.entry(self.runtime, self.profile, entry.id, dry_run=True).source_count
        if count and not agreed:
            exchanges = "the exchange" if count == 1 else f"the {count:,} exchanges"
            return (
                f"That erases “{entry.in_full}” for good, with {exchanges} in which you said it.\n"
                f"/teddy forget {entry.id} yes: erase them\n"
                f"/teddy dismiss {entry.id}: set only the entry aside"
            )
        erasing.entry(self.runtime, self.profile, entry.id)
        return f"Forgotten for good: {entry.in_full}"

    def _entry(self, which: str, command: str) -> Entry:
        """Words name an entry only if they stand in that one alone."""
        if number := re.fullmatch(r"#?([0-9]{1,15})", which):
            return field_book.entry(self.runtime, self.profile, int(number[1]))
        if not which:
            raise _Unclear(
                f"Say which entry: /teddy {command} 12. /teddy lore shows their numbers."
            )
        listed = Listed.ALL if command == "restore" else Listed.CURRENT
        found = field_book.entries(self.runtime, self.profile, listed=listed, query=which).items
        if not found:
            raise _Unclear("Nothing in the field book matches that.")
        phrase = re.compile(rf"(?<![a-z]){re.escape(fold(which))}(?![a-z])")
        if len(holding := [each for each in found if phrase.search(fold(each.text))]) != 1:
            options = _listed((holding or found)[:_LISTED])
            raise _Unclear(
                "\n".join([f"Which one? Answer /teddy {command} and its number.", *options])
            )
        return holding[0]

    def agenda(self, _: str) -> str:
        items = agenda.items(self.runtime, self.profile).items
        lines = [f"{entry_text.day(each.on)} ({each.when}): {each.text}" for each in items]
        more = [f"And {len(lines) - _LISTED} more."] if lines[_LISTED:] else []
        return "\n".join([*lines[:_LISTED], *more]) or "Nothing is on the agenda."

    def remind(self, text: str) -> str:
        if text:
            new = NewReminder(text=text.removeprefix("me "))
            return reminders.confirmation(reminders.add(self.runtime, self.profile, new))
        items = reminders.listed(self.runtime, self.profile).items
        return "\n".join(f"#{e.id} {e.text} ({e.when})" for e in items) or "No reminder is set."

    def move(self, typed: str) -> str:
        if not (found := re.fullmatch(r"#?([0-9]{1,15}) (?:to )?(.+)", typed)):
            return "Say which reminder, and when: /teddy move 3 Friday at 10am."
        changes = ReminderChanges(when=found[2])
        moved = reminders.change(self.runtime, self.profile, int(found[1]), changes)
        return reminders.confirmation(moved)

    def cancel(self, which: str) -> str:
        if not (number := re.fullmatch(r"#?([0-9]{1,15})", which)):
            return "Say which reminder: /teddy cancel 3. /teddy remind shows their numbers."
        return f"Cancelled: {reminders.cancel(self.runtime, self.profile, int(number[1])).text}"

    def good(self, _: str) -> str:
        item = journal.give_feedback(self.runtime, self.profile, None, Feedback.GOOD)
        return f"Thank you. Marked as good: “{item.message}”"

    def unwelcome(self, _: str) -> str:
        item = journal.give_feedback(self.runtime, self.profile, None, Feedback.UNWELCOME)
        return f"Sorry. Teddy will not raise this again: “{item.message}”"

    def scene(self, _: str) -> str:
        view = scenes.scene(self.runtime, self.profile)
        if view.expires_at is None:
            return "No scene yet. One follows the first finished conversation."
        if view.scene is None:
            return f"The scene is stale: its lease ended {self._when(view.expires_at)}."
        categories = view.scene.model_dump(mode="json", exclude={"metrics"})
        listed = ", ".join(f"{name} {value}" for name, value in categories.items())
        kind = "Fallback scene" if view.kind is SceneKind.FALLBACK else "Scene"
        return f"{kind}: {listed}. Fresh until {self._when(view.expires_at)}."

    def why(self, _: str) -> str:
        present = status.profile_status(self.runtime, self.profile)
        dreaming, lines = present.dreaming, []
        if run := dreaming.last_run:
            last = status.explain(self.runtime, self.profile, run.run_id)
            lines.append(f"Last time ({self._when(run.queued_at)}): {run.category}. {_told(last)}")
        waits = [dreaming.waiting, *dreaming.gates, present.intake and present.intake.waiting]
        for wait in {each.reason: each for each in waits if each}.values():
            if wait.reason is not Waiting.NEXT_SLOT:
                until = f" Until {self._when(wait.until)}." if wait.until else ""
                lines.append(f"Now: {_told(wait)}{until}")
        if dreaming.rehearsing:
            lines.append("Teddy only rehearses, so nothing will be sent.")
        elif dreaming.next_slot:
            lines.append(f"Next chance to write: {self._when(dreaming.next_slot)}.")
        return "\n".join(lines)

    def pause(self, length: str) -> str:
        length = length.lower().removeprefix("for ")
        try:
            duration = parse_duration(length) if length else None
        except ValueError as error:
            raise TeddyError(str(error)) from None
        if length and (lacks_unit(length) or not duration):
            raise TeddyError("for how long? Give a number and a unit, such as 3d or 8h")
        until = control.pause(self.runtime, self.profile, duration)
        return f"Paused until {self._when(until)}. /teddy resume lifts it."

    def resume(self, _: str) -> str:
        if until := control.resume(self.runtime, self.profile):
            return (
                f"All profiles stay paused until {self._when(until)}; "
                "`teddy resume --all`, where Teddy runs, lifts that."
            )
        return "Resumed."

    def _when(self, moment: datetime) -> str:
        if moment >= FOREVER:
            return "further notice"
        return f"{moment.astimezone(self.zone):%a %d %b %H:%M %Z}"


_COMMANDS: dict[str, Callable[[_Chat, str], str]] = {
    "lore": _Chat.lore,
    "remember": _Chat.remember,
    "dismiss": _Chat.dismiss,
    "restore": _Chat.restore,
    "forget": _Chat.forget,
    "agenda": _Chat.agenda,
    "remind": _Chat.remind,
    "move": _Chat.move,
    "cancel": _Chat.cancel,
    "good": _Chat.good,
    "unwelcome": _Chat.unwelcome,
    "scene": _Chat.scene,
    "why": _Chat.why,
    "pause": _Chat.pause,
    "resume": _Chat.resume,
}


def _listed(entries: Sequence[Entry]) -> list[str]:
    dated = ((entry, entry_text.days(entry)) for entry in entries)
    return [f"#{entry.id} {entry.in_full}{f' ({days})' if days else ''}" for entry, days in dated]


def _told(finding: Wait | Explanation) -> str:
    reason = finding.reason if isinstance(finding, Wait) else finding.run.reason
    advice = "/teddy resume lifts the pause." if reason is Reason.PAUSED else finding.advice
    return " ".join(filter(None, [finding.meaning, advice]))


def _as_sentence(cause: str) -> str:
    return f"{cause[:1].upper()}{cause[1:]}{'' if cause.endswith('?') else '.'}"
