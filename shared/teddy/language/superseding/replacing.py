"""A new home, job, partner, diet or number that takes the place of an old one."""

from teddy.language.meaning import facets
from teddy.language.meaning.claims import Claim, Stance
from teddy.language.meaning.clauses import OWNER, beings
from teddy.language.meaning.facets import Terms
from teddy.language.meaning.lexicon import stems, topic

_NONE: Terms = frozenset()
_OFTEN_TWO = {"car", "phone", "computer", "system", "editor", "subject", "hours", "medication"}
"""Only a stated change replaces one of these."""


def replaces(new: Claim, old: Claim) -> bool:
    if old.stance is not Stance.HOLDS or new.besides:
        return False
    if _differs(facets.PARTNER, new, old) or _has_another_number(new, old):
        return True
    if not new.has_the_subject_of(old) or (old.subject <= {OWNER}) != (new.subject <= {OWNER}):
        return any(_differs(name, new, old) for name in old.facets if name.startswith("my "))
    for name, rule in ((facets.HOME, _has_moved), (facets.JOB, _has_changed_jobs)):
        if name in old.facets and name in new.facets and rule(new, old):
            return True
    return any(_differs(name, new, old) for name in old.facets.keys() - facets.OF_HOME_AND_JOB)


def _has_moved(new: Claim, old: Claim) -> bool:
    now, was = _values(facets.PLACE, new, old)
    if was and now:
        if new.changed:
            return not now <= was and not was <= now
        # "In Scotland" and "in Leith" may be one home.
        return not was & now and (was <= topic("region")) == (now <= topic("region"))
    if all(_values(facets.HOUSEHOLD, new, old)):
        alone = stems("alone") <= old.terms ^ new.terms
        return (alone or new.changed) and _differs(facets.HOUSEHOLD, new, old)
    if not new.changed:
        return False
    if not was and facets.DWELLING not in old.facets:
        return facets.DWELLING in new.facets or (
            facets.NEW in new.facets[facets.HOME]
            and bool(old.terms & stems("parent mother father roommate"))
        )
    return facets.NEW in new.facets[facets.HOME] or bool(now) or _differs(facets.DWELLING, new, old)


def _has_changed_jobs(new: Claim, old: Claim) -> bool:
    if old.besides:
        return False
    if any(_differs(name, new, old) for name in (facets.ROLE, facets.EMPLOYER, facets.SITE)):
        return True
    # "A new job at Acme" after "I am a barista": nothing can be compared, but it is new.
    return facets.NEW in new.facets[facets.JOB] and not old.strong & new.strong


def _differs(name: str, new: Claim, old: Claim) -> bool:
    now, was = _values(name, new, old)
    if not (was and now):
        return False
    if name == facets.DIET and was | now == facets.OMNIVORE | facets.PESCATARIAN:
        return old.terms | new.terms >= facets.PESCATARIAN  # To eat fish is not to give up meat.
    if new.changed:
        return not now <= was
    if name in _OFTEN_TWO and not (name == "car" and stems("drive") <= old.terms & new.terms):
        return False
    if name == facets.EMPLOYER and not (was & old.names and now & new.names):
        return not was & now and bool(was & topic("workplace") and now & topic("workplace"))
    return not was & now


def _has_another_number(new: Claim, old: Claim) -> bool:
    """As with "two cats" and "three cats". Two ages may be those of two children."""
    now, was = new.numbers, old.numbers
    if not (was and now) or was & now or not new.has_the_subject_of(old):
        return False
    rest, others = old.strong - was, new.strong - now
    if not rest and not others:
        return _is_one_more(now, was)
    if rest <= beings() | old.names and others <= beings() | new.names and old.subject != {OWNER}:
        one_person = old.names & new.names or rest & others & topic("only_one")
        return bool(one_person) or (bool(rest & others) and _is_one_more(now, was))
    return rest == others


def _is_one_more(now: Terms, was: Terms) -> bool:
    return any(each.isdecimal() and str(int(each) + 1) in now for each in was)


def _values(name: str, new: Claim, old: Claim) -> tuple[Terms, Terms]:
    return new.facets.get(name, _NONE), old.facets.get(name, _NONE)
