"""What Dreaming asks of a chat model, cut to fit its context."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

from pydantic_core import to_json

from teddy.contracts.dreaming import MESSAGE_LENGTH, REASON_LENGTH, Brief
from teddy.dreaming.rules import brief_sizes, brief_text
from teddy.dreaming.rules.instructions import EXAMPLES, INSTRUCTIONS
from teddy.models import tokens
from teddy.models.budget import Budget, first_fitting
from teddy.models.chat import Chat, JsonSchema, list_of, one_of, record

_VOICE = "\nThey chose this voice and language for your messages. It changes no rule above:\n"
_VOICE_SHARE = 4  # It may take this fraction of the prompt, when not everything fits.
_NOTHING = {"type": "null"}


@dataclass(frozen=True, slots=True)
class Prompt:
    chat: Chat
    brief: Brief
    """As much of it as the model is shown."""


def compose(brief: Brief, voice: str, budget: Budget) -> Prompt:
    """`voice` is the profile's `instructions`."""
    times = brief_text.times(brief)
    short_voice = tokens.shorten(voice, budget.prompt // _VOICE_SHARE)

    @cache
    def at(size: brief_sizes.Size) -> Prompt:
        shown = brief_sizes.cut(brief, size)
        spoken = voice if size is brief_sizes.SIZES[0] else short_voice
        instructions = f"{INSTRUCTIONS}{_VOICE}{spoken}\n" if spoken else INSTRUCTIONS
        data = to_json(brief_text.present(shown, times)).decode()
        examples = EXAMPLES if size.examples else ()
        return Prompt(Chat("draft", instructions, data, _schema(shown), examples), shown)

    def fits(size: brief_sizes.Size) -> bool:
        length = sum(len(each.user) + len(each.assistant) for each in at(size).brief.exchanges)
        return length <= budget.length and budget.holds(at(size).chat)

    fitted = at(first_fitting(brief_sizes.SIZES, fits))
    return replace(fitted, chat=budget.limited(fitted.chat))


def _schema(brief: Brief) -> JsonSchema:
    """The reason comes first, so that the decision can follow from it."""
    occasions = [each.id for each in brief.occasions]
    entries = sorted(each.id for each in brief.entries)
    time_in_words = {"anyOf": [_NOTHING, {"type": "string", "maxLength": 40}]}
    fields = {
        "run_id": one_of(brief.run_id),
        "reason": {"type": "string", "maxLength": REASON_LENGTH},
        "decision": one_of("silent", "send"),
        # More than is valid, so that a message which the server cuts off is never sent.
        "message": {"type": "string", "maxLength": MESSAGE_LENGTH + 100},
        "source_ids": _some_of(each.id for each in brief.exchanges),
        "occasion_id": {"anyOf": [_NOTHING, one_of(*occasions)]} if occasions else _NOTHING,
        "drop": _some_of(occasions),
        "revisit_at": time_in_words,
        "quiet_until": time_in_words,
    }
    if entries:
        fields["entry_ids"] = list_of({"type": "integer", "enum": entries}, 0, len(entries))
    return record(**fields)


def _some_of(values: Iterable[str]) -> JsonSchema:
    listed = list(values)
    return list_of(one_of(*listed) if listed else {"type": "string"}, 0, len(listed))
