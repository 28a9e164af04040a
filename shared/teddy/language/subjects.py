"""The words by which a subject is known again, however it is put."""

from collections.abc import Set
from functools import cache, lru_cache

from teddy.language import dates, terms

_STEM_LENGTH = 6

# Many subjects share these. "Mum's birthday" is not "Dad's birthday", nor is it "Mum's operation".
_COMMON = """
    birthday bday anniversary appointment appt test party meeting visit booked finally morning
    afternoon evening night mum mom mother dad father parents sister brother son daughter wife
    husband partner girlfriend boyfriend friend grandma grandpa kids family
    geburtstag termin mutter mama vater papa schwester bruder sohn tochter frau freund freundin
    cumpleanos cita madre padre hermana hermano hijo hija esposa marido amigo amiga
    anniversaire rendez mere pere soeur frere fils fille femme mari ami amie
    aniversario mae pai irma irmao filho filha compleanno sorella fratello figlio figlia
    生日 妈妈 爸爸 朋友 誕生
"""


@lru_cache(maxsize=1_024)
def words(text: str) -> frozenset[str]:
    """The stems that say what a text is about. Its dates are none of them."""
    for start, end in sorted(dates.date_phrases(text), reverse=True):
        text = f"{text[:start]} {text[end:]}"
    return _stems(text)


def subject(stems: Set[str]) -> frozenset[str]:
    """The uncommon stems. With none, the common ones count as a single word."""
    return frozenset(stems - _common()) or _joined(stems)


def spellings(stems: Set[str]) -> frozenset[str]:
    """All that a subject in these stems could have been noted as."""
    return subject(stems) | _joined(stems & _common())


def _joined(stems: Set[str]) -> frozenset[str]:
    return frozenset(["+".join(sorted(stems))] if stems else [])


def _stems(text: str) -> frozenset[str]:
    telling = (each for each in terms.of_query(text) if not each.light)
    stems = (each.terms[0].rpartition(":")[2][:_STEM_LENGTH] for each in telling)
    return frozenset(stem for stem in stems if stem.isalpha())


@cache
def _common() -> frozenset[str]:
    return frozenset(stem for word in _COMMON.split() for stem in _stems(word))
