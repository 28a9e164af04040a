"""Decides whether a statement cannot be true beside one that was said later.

`plans` are called off or moved, `endings` say that something is over, and `replacing` finds a new
home, job or partner.
"""

from functools import cache

from teddy.language.meaning import Meaning
from teddy.language.meaning.claims import ALLERGY, STANDING, Claim, Stance
from teddy.language.meaning.clauses import OWNER
from teddy.language.meaning.facets import LIVE, WORK, Terms
from teddy.language.meaning.lexicon import stems, topic
from teddy.language.superseding import endings, plans, replacing

__all__ = ["keys", "supersedes"]


def supersedes(new: Meaning, old: Meaning) -> bool:
    if _would_lose_an_allergy(new, old):
        return False
    open_plan = plans.is_open(old, new.said_on)
    if open_plan and plans.changes(new, old):
        return True
    over = old.when is not None and not open_plan
    return any(_ends(later, claim, over) for later in new.claims for claim in old.claims)


def keys(meaning: Meaning) -> Terms:
    """Two statements are compared only if they share one of these."""
    found = {word.rpartition(" ")[2] for word in meaning.gist.words} | plans.keys(meaning)
    for claim in meaning.claims:
        found |= {name.partition(" ")[0].upper() for name in claim.facets}
        found |= {key for key, terms in _matters().items() if claim.terms & terms}
        found |= {"PARTNER"} if claim.stance is Stance.SPLIT else set()
        found |= {"AILMENT"} if claim.stance is Stance.HEALED else set()
        found |= claim.subject - {OWNER}
    return frozenset(found)


@cache
def _matters() -> dict[str, Terms]:
    return {
        "HOME": topic("dwelling") | {LIVE},
        "JOB": frozenset({WORK}),
        "PARTNER": topic("partner", "status") | stems("wedding"),
        "PREGNANT": stems("pregnant due"),
        "AILMENT": topic("ailment"),
        "CAR": stems("car drive"),
        "DIET": topic("diet", "flesh"),
        "STUDY": topic("schooling"),
    }


def _ends(new: Claim, old: Claim, over: bool) -> bool:
    """`over` is whether the old one tells of an event that has passed."""
    if old.stance not in STANDING:
        return new.stance in STANDING and endings.resumes(new, old)
    if new.stance is Stance.HOLDS:
        return replacing.replaces(new, old) or (not over and plans.fulfils(new, old))
    return endings.ends(new, old, over)


def _would_lose_an_allergy(new: Meaning, old: Meaning) -> bool:
    """An entry goes as a whole, and an allergy must not go with the home said beside it."""
    allergic = any(ALLERGY in claim.terms and claim.stance is Stance.HOLDS for claim in old.claims)
    return allergic and not any(
        ALLERGY in claim.terms or claim.stance is Stance.DIED for claim in new.claims
    )
