"""Tells a sentence's language by its script and its commonest words."""

import re
from collections import Counter
from typing import Literal

Language = Literal["en", "de", "es", "fr", "pt", "it", "zh", "ja"]

# On a tie, the language that stands first is the guess.
_COMMON_WORDS: dict[Language, str] = {
    "en": """a about am an and are at be been but by can did do for from got had has have he her his
        i im in is it ive last me my next no not of on our she so that the their they this to today
        tomorrow tonight was we week went were what when will with year yesterday you""",
    "de": """ab aber am auch auf bei bin bis das dem den der die diese diesen ein eine einen einem
        für geburtstag gestern hab habe haben hat hatte heute ich im in ist jahr jeden kein keine
        letzte letzten letztes mein meine meinem meinen meiner mich mir mit monat morgen muss nach
        nicht nächste nächsten nächstes seit sind tagen übermorgen um und uns unser unsere vom von
        vor war was werde wir wird woche wochen zu zum zur montag dienstag mittwoch donnerstag
        freitag samstag sonntag januar februar märz juni juli oktober dezember""",
    "es": """a al año años anoche ayer como con cumple cumpleaños de del desde días el ella en es
        esta está este estoy fue fui hace hasta hay hija hijo hoy la las le lo los manana mañana me
        mes mi mis muy no nos para pasada pasado pero por próxima próximo que qué se semana semanas
        soy su tengo tenemos tiene un una vamos viene voy y ya yo lunes martes miércoles jueves
        viernes sábado domingo enero febrero marzo abril mayo junio julio agosto septiembre octubre
        noviembre diciembre""",
    "fr": """a à ai ans anniversaire au aujourd avec avons ce cette chez d dans de demain depuis
        dernier dernière des du elle en est et été hier il j je jours l la le les ma me mes mois mon
        ne nous on pas pour prochain prochaine qu que se semaine semaines soir suis sur un une vais
        y lundi mardi mercredi jeudi vendredi samedi dimanche janvier février mars avril
        juin juillet août septembre octobre novembre décembre""",
    "pt": """a à amanha amanhã aniversário ano anos ao as às até com da daqui das de desde dia dias
        do dos e é ela ele em esta está este estou eu faz feira filha filho foi fui há hoje mas me
        mês meu meus minha na nao não no nos o ontem os para passada passado por pra próxima próximo
        que se semana semanas sou tem tenho tive um uma vai vamos vem vou sexta terça sábado
        domingo janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro
        dezembro""",
    "it": """a abbiamo ad al alla anni anno che ci compleanno con da dal del della di domani
        dopodomani e è fa fra giorni gli ha ho i ieri il in io l la le lo ma mese mi mia miei mio
        nel non oggi ogni per prossima prossimo questa questo scorsa scorso settimana settimane si
        siamo sono stasera tra un una vado lunedì martedì mercoledì giovedì venerdì sabato
        domenica gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre
        novembre dicembre""",
}
_WORDS = {language: frozenset(words.split()) for language, words in _COMMON_WORDS.items()}
_WORD = re.compile(r"[a-zà-ÿ]+")
_KANA = re.compile(r"[ぁ-ヿ]")
_HAN = re.compile(r"[一-鿿]")
_JAPANESE_HAN = re.compile(r"曜|来週|先週|今週|来月|誕生日|手術")


def of(text: str) -> Language | None:
    """The language of `text`, or None when its words do not settle it."""
    (best, score), (_, runner_up) = _scores(text).most_common(2)
    return best if score >= 2 and score > runner_up else None


def guess(text: str) -> Language:
    """The likeliest language of `text`; English when nothing points elsewhere."""
    return _scores(text).most_common(1)[0][0]


def is_english(text: str) -> bool | None:
    """None if the text does not settle it, as code and a few terse words do not."""
    letters = [each for each in text if each.isalpha()]
    if len(letters) > 3 and 2 * sum(each > "ɏ" for each in letters) > len(letters):
        return False
    if spoken := of(text):
        return spoken == "en"
    is_prose = len(text.split()) > 7 and len(letters) > 0.75 * len(text)
    return False if is_prose and not _scores(text)["en"] else None


def _scores(text: str) -> Counter[Language]:
    words = _WORD.findall(text.lower())
    scores = Counter({name: len(common.intersection(words)) for name, common in _WORDS.items()})
    kana, han = len(_KANA.findall(text)), len(_HAN.findall(text))
    if kana + han > len(words):
        scores["ja" if kana or _JAPANESE_HAN.search(text) else "zh"] = kana + han
    return scores
