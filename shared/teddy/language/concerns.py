"""What an answer must heed although the message does not mention it, in English.

A dinner is not close in meaning to an allergy, so no search would bring the two together.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from teddy.contracts.memory import Entry, State

_MOST_EACH = 2


class Concern(NamedTuple):
    raised_by: str
    """A pattern, in a message."""
    words: str
    """An entry that answers it holds one of these."""
    lead: str = ""
    """A pattern that must stand before that word."""

    def answered_by(self, entries: Iterable[Entry]) -> list[Entry]:
        pattern = re.compile(rf"{self.lead}\b(?:{self.words.replace(' ', '|')})\b", re.IGNORECASE)
        current = (each for each in entries if each.state is State.CURRENT)
        return [each for each in current if pattern.search(each.text)][:_MOST_EACH]


_THE_OWNER = r"(?:^|\b(?:I|we)(?:['\u2019]\w+)?(?: \w+){0,2} )"
_CONCERNS = (
    Concern(
        "cook|recipes?|dinners?|lunch|breakfast|supper|meals?|snacks?|desserts?|restaurants?"
        "|takeaway|takeout|bake|(?:to|I|we) eat",
        "allergic allergy allergies intolerant intolerance coeliac celiac vegan vegetarian "
        "pescatarian keto halal kosher diabetes diabetic",
    ),
    Concern(
        "medicines?|medications?|meds|pills?|painkillers?|antibiotics?|supplements?|vaccines?"
        "|dosage|ibuprofen|paracetamol|acetaminophen|aspirin|antihistamines?",
        "allergic allergy asthma pregnant breastfeeding diabetes diabetic epilepsy ulcer "
        "medication prescribed mg",
    ),
    Concern(
        "near (?:me|us|here)|nearby|around here|in (?:my|our) area|where (?:I|we) live|the weather",
        "live lives living moved based",
        lead=_THE_OWNER,
    ),
    Concern("(?:my|our) (?:car|van|truck)", "drive drives", lead=_THE_OWNER),
)


def raised_by(message: str) -> list[Concern]:
    return [e for e in _CONCERNS if re.search(rf"\b(?:{e.raised_by})\b", message, re.IGNORECASE)]
