"""How much of a chat model's context a prompt may take, and how much is left for the reply."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self, TypeVar

from teddy.models import tokens
from teddy.models.chat import Chat
from teddy.settings import SMALLEST_CONTEXT, Settings

_TEMPLATE_TOKENS = 10  # What a server's chat template puts around a message.
_MOST_TOKENS_A_CHARACTER = 4

_count_fixed = lru_cache(maxsize=64)(tokens.count)

Size = TypeVar("Size")


@dataclass(frozen=True, slots=True)
class Budget:
    context: int
    """Tokens, for the prompt and the reply together."""
    length: int
    """Characters of conversation."""
    reply: int
    reply_is_chosen: bool = False
    """The owner set the reply's limit, so it is asked for as it stands."""

    @classmethod
    def of(cls, settings: Settings) -> Self:
        chosen, length = settings.model_fields_set, settings.model_prompt_length
        context = settings.model_context_tokens
        # Whoever raised the length has a model that takes it, and the default must not undo that.
        raised = length > Settings.model_fields["model_prompt_length"].default
        if raised and "model_context_tokens" not in chosen:
            context += length * _MOST_TOKENS_A_CHARACTER
        return cls(context, length, settings.model_reply_tokens, "model_reply_tokens" in chosen)

    @property
    def prompt(self) -> int:
        """The most tokens that a prompt may have."""
        if self.reply_is_chosen and self.context - self.reply >= SMALLEST_CONTEXT:
            return self.context - self.reply
        return self.context - min(self.reply, self.context // 4)

    @property
    def most_a_call(self) -> int:
        """Tokens, for the prompt and the reply."""
        whole = self.prompt + self.reply if self.reply_is_chosen else self.context
        return min(whole, SMALLEST_CONTEXT + self.length * _MOST_TOKENS_A_CHARACTER + self.reply)

    def holds(self, chat: Chat) -> bool:
        return prompt_tokens(chat) <= self.prompt

    def limited(self, chat: Chat) -> Chat:
        """The chat, whose reply may use all that its prompt leaves of the context."""
        left = self.context - min(prompt_tokens(chat), self.prompt)
        limit = self.reply if self.reply_is_chosen else min(self.reply, left)
        return replace(chat, reply_tokens=limit)


def prompt_tokens(chat: Chat) -> int:
    examples = sum(_count_fixed(text) for pair in chat.examples for text in pair)
    framing = _TEMPLATE_TOKENS * (2 + 2 * len(chat.examples))
    return _count_fixed(chat.instructions) + examples + chat.data_tokens + framing


def first_fitting(sizes: Sequence[Size], fits: Callable[[Size], bool]) -> Size:
    """Of sizes that only shrink, the first that fits, or else the last."""
    if fits(sizes[0]):
        return sizes[0]
    return sizes[bisect_left(sizes, True, min(1, len(sizes) - 1), len(sizes) - 1, key=fits)]
