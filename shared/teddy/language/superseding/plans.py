"""Plans that are called off, moved or carried out."""

from datetime import date, timedelta

from teddy.language.meaning import Meaning
from teddy.language.meaning.claims import STANDING, Claim, Stance
from teddy.language.meaning.clauses import OWNER, beings
from teddy.language.meaning.facets import HOME, JOB, LIVE, WORK, Terms
from teddy.language.meaning.lexicon import stems, topic

_JUST_PASSED = timedelta(days=3)
_CORRECTED_WITHIN = timedelta(days=21)
_MOVED_WITHIN = timedelta(days=60)
_ARRANGES = {
    "hospital clinic surgeon doctor consultant": "operation scan mri biopsy appointment knee hip",
    "dentist": "tooth teeth dentist",
    "examiner instructor professor prof teacher university college": "exam viva defense defence",
    "recruiter hr": "interview",
    "airline": "flight trip",
    "court lawyer solicitor": "hearing trial",
    "venue": "wedding party gig concert",
}


def is_open(plan: Meaning, today: date) -> bool:
    if plan.when is None:
        return any(claim.stance is Stance.PLANNED for claim in plan.claims)
    last_day = plan.when.until or plan.when.on
    if last_day is None or plan.when.yearly:
        return True
    return last_day >= plan.said_on and last_day + _JUST_PASSED >= today


def changes(new: Meaning, old: Meaning) -> bool:
    """For an old one that is open."""
    planned = [claim for claim in old.claims if claim.stance in STANDING]
    if not (old.when and old.when.yearly):
        for at, claim in enumerate(new.claims):
            off = claim.stance in (Stance.CANCELLED, Stance.STOPPED)
            moved = claim.stance is Stance.POSTPONED and new.when != old.when
            # In "About Rome: it's off", the clause before says what is meant.
            named = claim if claim.strong or not at else new.claims[at - 1]
            if (off or moved) and _means(named, planned):
                return True
    return _gives_another_date(new, old) or _moves_it_unnamed(new, old)


def _moves_it_unnamed(new: Meaning, old: Meaning) -> bool:
    """As "The hospital put it back to the 23rd" does. Who moved it tells what was moved."""
    if not (_moves_something_unnamed(new) and old.when and old.when.on) or old.when.yearly:
        return False
    near = old.when.on - new.said_on <= _MOVED_WITHIN and old.when.on > old.said_on
    told, planned = ({term for c in each.claims for term in c.strong} for each in (new, old))
    arranged = (told & stems(who) and planned & stems(what) for who, what in _ARRANGES.items())
    hinted = bool(told & planned & topic("occasion")) or any(arranged)
    return near and new.when != old.when and hinted


def keys(meaning: Meaning) -> set[str]:
    """The months in which an unnamed event may lie."""
    days = [meaning.when.on] if meaning.when and meaning.when.on else []
    if _moves_something_unnamed(meaning):
        days += (meaning.said_on + timedelta(days=n) for n in (-3, 0, 20, 40, _MOVED_WITHIN.days))
    return {f"{day:%Y-%m}" for day in days}


def fulfils(new: Claim, old: Claim) -> bool:
    """Whether what was hoped for or looked for has come about."""
    if old.stance is not Stance.PLANNED or not new.changed or not new.has_the_subject_of(old):
        return False
    wanted = old.strong - stems("want")
    if HOME in new.facets and (LIVE in wanted or (wanted and wanted <= topic("dwelling"))):
        return not old.names or bool(old.names & new.terms)
    if WORK in old.terms and JOB in new.facets:
        return wanted <= new.terms
    return bool(wanted) and wanted <= new.terms


def _moves_something_unnamed(meaning: Meaning) -> bool:
    moving = [claim for claim in meaning.claims if claim.stance is Stance.POSTPONED]
    return any(claim.strong <= topic("organiser") for claim in moving)


def _means(claim: Claim, planned: list[Claim]) -> bool:
    terms = frozenset[str]().union(*(plan.strong for plan in planned))
    names = frozenset[str]().union(*(plan.names for plan in planned))
    said = claim.strong - beings() - topic("organiser") or claim.strong
    shared, own, others = said & terms, said - terms, terms - said - beings()
    if not any(_could_be_theirs(claim, plan) for plan in planned):
        return False
    if not shared:
        return said == stems("trip") and any(
            stems("go") <= plan.terms for plan in planned if plan.names
        )
    for kind in (topic("body"), topic("occasion") - stems("trip flight appointment visit")):
        if own & kind and others & kind and not shared & kind:
            return False
    if shared & (names | claim.names):
        return True
    if own & claim.names and others & names:
        return False
    if shared & topic("once_only") or 3 * len(shared - topic("occasion")) >= len(said):
        return True
    # "The physics exam" is not "my chemistry exam", though "the exam" may be.
    return shared <= topic("occasion") and not (_qualifiers(claim, own) and others)


def _qualifiers(claim: Claim, own: Terms) -> Terms:
    """Of a long clause, the words of its own are more likely a reason than a name for the event."""
    return own - topic("occasion") if len(claim.strong) < 4 else frozenset()


def _could_be_theirs(claim: Claim, plan: Claim) -> bool:
    people = claim.terms & beings() if claim.subject != {OWNER} or len(claim.strong) < 3 else set()
    if people and people.isdisjoint(plan.terms) and claim.names.isdisjoint(plan.terms):
        return False
    own_habit = claim.subject == {OWNER} and claim.stance is Stance.STOPPED
    return not (own_habit and plan.subject & beings())


def _gives_another_date(new: Meaning, old: Meaning) -> bool:
    """The same words with another date, of something that is not soon done twice."""
    if not (new.when and old.when and new.when.on and old.when.on) or new.when == old.when:
        return False
    less, more = sorted((new.gist.words, old.gist.words), key=len)
    if new.when.yearly or old.when.yearly:
        return new.when.yearly == old.when.yearly and less == more
    if old.when.on <= new.said_on or new.when.on < new.said_on:
        return False
    if any(claim.besides for claim in new.claims):
        return False
    planned = [claim for claim in old.claims if claim.stance in STANDING]
    if any(c.changed and c.stance is Stance.PLANNED and _means(c, planned) for c in new.claims):
        return True
    if not less <= more or 2 * len(less) < len(more) or new.gist.people != old.gist.people:
        return False
    near = abs(new.when.on - old.when.on) <= _CORRECTED_WITHIN and less == more
    return near or bool(less & topic("once_only"))
