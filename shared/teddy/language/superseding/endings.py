"""Statements that something is over, or has begun again."""

from collections.abc import Callable

from teddy.language.meaning import facets
from teddy.language.meaning.claims import Claim, Stance
from teddy.language.meaning.clauses import OWNER, beings
from teddy.language.meaning.facets import HOME, JOB, LIVE, WORK, Terms
from teddy.language.meaning.lexicon import stems, topic

_NONE: Terms = frozenset()
_REVERSIBLE = (Stance.DENIED, Stance.STOPPED, Stance.LEFT, Stance.HEALED, Stance.CANCELLED)


def ends(new: Claim, old: Claim, over: bool) -> bool:
    """An event that is `over` stays true, unless it left an injury, a home or a job behind."""
    if new.stance is Stance.HEALED:
        return _heals(new, old)
    lasting = old.facets.keys() & {HOME, JOB, facets.PARTNER, "car"} or old.changed
    rule = _RULES.get(new.stance)
    return rule is not None and (bool(lasting) or not over) and rule(new, old)


def resumes(new: Claim, old: Claim) -> bool:
    """Whether something that had ended, or was denied, holds once more."""
    if old.stance is Stance.SPLIT:
        return _is_with_someone_again(new, old)
    if old.stance not in _REVERSIBLE or not new.has_the_subject_of(old):
        return False
    if new.stance is Stance.PLANNED and not new.again:
        return False
    if old.stance is Stance.STOPPED and WORK in old.terms and JOB in new.facets:
        retired = stems("retire") <= old.terms
        return not new.besides and (new.again if retired else new.changed or not old.names)
    if stems("meat") == old.strong and new.facets.get(facets.DIET) == facets.OMNIVORE:
        return True
    shared = old.strong & new.strong - beings() - topic("predicate")
    if not shared or _predicates(old) != _predicates(new):
        return False
    if new.again:
        return 2 * len(shared) >= min(len(old.strong), len(new.strong))
    said = new.strong - new.numbers
    return old.strong <= said and 2 * len(old.strong) > len(said) and old.stance is not Stance.LEFT


def _is_with_someone_again(new: Claim, old: Claim) -> bool:
    if stems("single") <= old.terms:
        return new.stance is Stance.HOLDS and bool(
            new.facets.keys() & {facets.PARTNER, facets.STATUS}
        )
    return new.again and bool(old.terms & new.terms) and len(new.strong) <= 2


def _stops(new: Claim, old: Claim) -> bool:
    if stems("pregnant") <= new.terms:
        return _ends_a_pregnancy(new, old)
    if new.strong & beings() and new.strong <= beings() | new.names:
        return (
            _splits(new, old) if new.stance is Stance.LEFT else _dies(new, old)
        )  # "We lost Gran."
    if not new.has_the_subject_of(old):
        return False
    if HOME in old.facets and _leaves_home(new, old):
        return True
    if JOB in old.facets and _leaves_job(new, old):
        return True
    if new.terms & topic("schooling") and old.terms & topic("schooling") and JOB not in old.facets:
        return len(new.strong - topic("schooling")) < 2 or bool(new.strong & old.strong)
    if "car" in old.facets and new.strong and new.strong <= stems("car drive"):
        return True
    return _names_the_same_thing(new, old)


def _names_the_same_thing(new: Claim, old: Claim) -> bool:
    """ "I quit the choir" ends "I sing in a choir", but not "I love choirs" or a job at one."""
    placed = _NONE.union(*(old.facets.get(name, _NONE) for name in facets.OF_HOME_AND_JOB))
    shared = new.strong & old.terms - beings() - topic("predicate") - placed
    if not shared or _predicates(new) - old.terms:
        return False
    if _predicates(old) - new.terms - stems("study learn teach live") and not shared & topic(
        "consumed"
    ):
        return False
    telling = new.names | old.names | topic("diet", "consumed", "car", "phone", "computer")
    return bool(shared & telling) or 2 * len(shared) >= min(len(new.strong), len(old.strong) + 1)


def _ends_a_pregnancy(new: Claim, old: Claim) -> bool:
    expecting = stems("pregnant") <= old.terms or stems("baby due") <= old.terms
    at_home = topic("partner") | {OWNER} | stems("baby son daughter twin") | new.names
    theirs = (
        new.subject <= at_home
        and old.subject <= at_home | old.names
        and not old.subject & topic("kin") - stems("baby")
    )
    return expecting and (theirs or bool(new.subject & old.terms))


def _leaves_home(new: Claim, old: Claim) -> bool:
    place = old.facets.get(facets.PLACE, _NONE)
    if new.stance is Stance.LEFT and place & new.terms:
        return True
    if (place and new.names and not place & new.terms) or new.terms & beings() - old.terms:
        return False
    return LIVE in new.terms or bool(
        new.terms & topic("dwelling") and len(new.strong - new.names) < 2
    )


def _leaves_job(new: Claim, old: Claim) -> bool:
    role = old.facets.get(facets.ROLE, _NONE)
    held = role.union(*(old.facets.get(name, _NONE) for name in (facets.EMPLOYER, facets.SITE)))
    if new.stance is Stance.FINISHED:
        return bool(new.terms & role)
    if new.strong & held - topic("consumed"):
        return True
    other_job = new.names or (role and new.terms & topic("profession"))
    return WORK in new.terms and not other_job and not new.terms & topic("hours")


def _denies(new: Claim, old: Claim) -> bool:
    """A plain "not" must name just what was claimed: "No coffee after 3" ends nothing."""
    if old.stance is Stance.PLANNED or not new.has_the_subject_of(old):
        return False
    if not new.strong - beings() or _predicates(new) != _predicates(old):
        return False
    return new.strong <= old.strong and 2 * len(new.strong) >= len(old.strong - old.names)


def _cancels(new: Claim, old: Claim) -> bool:
    """Of what is no plan, such as a subscription."""
    lasting = old.facets.keys() & {HOME, JOB} or old.terms & (topic("predicate") | beings())
    return (
        bool(new.strong) and new.strong <= old.terms and not lasting and new.has_the_subject_of(old)
    )


def _heals(new: Claim, old: Claim) -> bool:
    if old.stance is Stance.PLANNED or not new.has_the_subject_of(old):
        return False
    if old.facets.keys() & {HOME, JOB} or _predicates(old) - new.terms:
        return False
    said, body = new.strong - beings() - (new.subject & old.subject & old.names), topic("body")
    if said & body and old.terms & body:
        return bool(said & old.terms & body)
    if said & old.terms:
        return not old.terms & topic("occasion") - stems("operation")
    if new.subject & old.subject & old.names and not old.terms & beings():
        return not old.facets  # "Shingles", taken for a name.
    # "Mum is better" and "The cast is off" name no ailment.
    someone = bool(new.subject & beings()) and not said
    return bool(old.terms & topic("ailment")) and (
        someone or stems("fracture") <= new.terms & old.terms
    )


def _dies(new: Claim, old: Claim) -> bool:
    who = new.terms & beings()
    if stems("partner") <= who:
        who |= topic("partner")
    if new.names & old.terms and (new.names & old.names or old.terms & beings()):
        return True
    if not who:
        return bool(new.strong & old.terms & topic("car", "phone", "computer")) or (
            len(new.strong) == 1 and new.strong <= old.names
        )
    if new.names and old.names and not who & topic("only_one"):
        return False
    in_general = _predicates(old) and not old.subject & who  # "I love dogs."
    return bool(who & old.terms) and not in_general


def _splits(new: Claim, old: Claim) -> bool:
    couple = old.terms & (topic("partner", "status") | stems("wedding")) - stems("single")
    if others := new.subject & topic("kin"):
        return bool(others & old.terms and couple)
    if not couple or old.subject & topic("kin"):
        return bool(old.facets.get(facets.HOUSEHOLD, _NONE) & new.names)
    if couple == stems("wedding") and old.subject - {OWNER}:
        return bool(old.subject & new.terms)
    partner = old.facets.get(facets.PARTNER, _NONE)
    return not (partner and new.names and not partner & new.terms)


def _predicates(claim: Claim) -> Terms:
    return claim.terms & topic("predicate")


_RULES: dict[Stance, Callable[[Claim, Claim], bool]] = {
    Stance.STOPPED: _stops,
    Stance.FINISHED: _stops,
    Stance.LEFT: _stops,
    Stance.DENIED: _denies,
    Stance.CANCELLED: _cancels,
    Stance.DIED: _dies,
    Stance.SPLIT: _splits,
}
