"""Secrets that a name gives away: "my password is …", "PIN 4471", `API_KEY=…`.

A name says which kind of value to look for around it. The closer a value is tied to the name, the
less it has to look like a secret.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from teddy.language.secrets import values, vocabulary
from teddy.language.secrets.values import MASK
from teddy.language.secrets.vocabulary import Name
from teddy.language.text import Span, fold, sentences

_BEFORE, _AFTER = 110, 160
"""How many characters around a name are searched."""
_CLOSE = 45
_MOST_NAMES = 100
_LONGEST_TOKEN = 600
_ANSWER_LENGTH = 400

_TOKEN = re.compile(r"""[^\s"'`“”„‘’«»<>|,;()\[\]{}\u2190-\uffff]+""")
_SETTING = re.compile(r".*[?&][\w.-]++=|(?!\d+:|[0-9a-f]{16})[\w.-]{1,60}+[:=]++(?=[^/].{3})")
_IN_CODE = re.compile(r"\w\(|^\s{2,}\S|\w = |^(?:import|from|class|def) ")
_NUMBER = re.compile(
    rf"""(?<![\w$£€¥+/.*#-])(?<!\d,)[*#]?[a-z]?\d(?:[a-d]?\d|[ -]\d){{2,15}}[a-z]?[*#]?
        (?![\w%°/]|[.,:-]\d)
      | \b(?:left\ |right\ |\d\d?\ (?:left|right),?\ )\d\d?(?:,?\ (?:left|right|\d\d?)\b){{2,}}
      | \b(?:(?:{vocabulary.DIGITS})\b[ ,-]{{0,2}}){{3,}}(?<![ ,-])
      | [零〇一二三四五六七八九幺]{{4,}}""",
    re.VERBOSE | re.ASCII,
)
_YEAR_OR_SUM = re.compile(r"(?:19[4-9]|20[0-4])\d(?:[ -].*|s)?|\d\d?-\d\d?-20\d\d|\d+00|\d+[gmkp]")
_QUOTED = re.compile(r"""(?<!\w)["“„«「'`*]+([^"“”«»「」'`*\n]{4,80})["”“»」'`*]""")
_CLAUSE = re.compile(
    r"[^\W\d][\w' ]{2,70}?(?=[,.;!?\n]|$| - | (?:and|but|so|if|with|which|all|should|und|et|y) )"
)
_PLAIN_WORD = re.compile(
    r"(?<![\w@./$'-])[a-z]{6,40}(?:[-_][a-z]+)*(?![\w(@/=-]|\.\w|'\w)",
    re.ASCII,
)
_WORD_LIST = re.compile(r"(?:(?:\d\d?[.)] ?)?\b[^\W\d_]{3,10}\b[,\s]{0,3}){12,}")
_BACKUP_CODE = re.compile(
    r"(?=.*\d|.+[A-Z].*[A-Z].*[a-z]|.+[a-z].*[A-Z].*[A-Z])\w{4,6}(?:-?\w{4,6})"
)
_LETTERED_CODE = re.compile(r"(?=.*\d)(?=.*[A-Z])[A-Z\d]{1,4}(?:-?[A-Z\d]{1,4}){1,2}")
_SPACED_GROUPS = re.compile(
    r"\b(?:[A-Za-z0-9]{4} ){7,}\w{4}\b|\b(?:[A-Z0-9]{4} ){3,}[A-Z0-9]{4}\b"
    r"|\b(?:[a-z]{4} ){3}[a-z]{4}\b"
)
_LOGIN_PAIR = re.compile(r"@[\w.-]+\.[a-z]{2,}[\"']?(?: ?[/|+:,] ?|\n)[\"']?([^\s\"',]{6,})")

_OF_DIGITS = (Name.PIN, Name.CODE, Name.LOCK)
_OF_WORDS = (Name.PASSWORD, Name.PASSPHRASE)


def find(text: str) -> Iterator[Span]:
    folded = fold(text)
    for count, (name, start, end) in enumerate(vocabulary.names(folded)):
        yield from _Around(name, text, folded, start, end, count >= _MOST_NAMES).secrets()
    for pair in _LOGIN_PAIR.finditer(text) if "@" in text else ():
        is_word = " / " in pair[0] and values.is_uncommon(pair[1])
        if is_word or values.is_password_like(pair[1]):
            yield pair.span(1)


def asks_for_secret(reply: str) -> bool:
    """Whether the agent's reply ends by asking for one, so that the answer need not name it."""
    ending = fold(reply[-200:])
    return bool(vocabulary.ASKS.search(ending)) and any(
        vocabulary.ASKS.search(ending, start, end) for start, end in sentences(ending)[-2:]
    )


@dataclass
class _Around:
    """The surroundings of one name, which runs from `start` to `end`."""

    name: Name
    text: str
    folded: str
    start: int
    end: int
    is_crowded: bool
    """Among very many names, only what is tied to one counts. That bounds the work."""

    def __post_init__(self) -> None:
        low = max(self.start - _BEFORE, 0)
        self.low = max(low, self.folded.rfind("\n\n", low, self.start) + 1)
        self.high = min(self.end + _AFTER, len(self.text))
        link = vocabulary.LINK.match(self.folded, self.end)
        self.tied = link.end() if link else self.end
        """Where the value would stand."""
        self.is_stated = bool(link and link["stated"])
        if self.is_crowded:
            self.low, self.high = self.end, min(self.tied + 2, self.high)

    def secrets(self) -> Iterator[Span]:
        if self.name is Name.SEED and (self.is_stated or not self.is_crowded):
            yield from self._word_lists()
        if self.name in _OF_WORDS or (self.name is Name.PASS and self.is_stated):
            yield from self._stated()
        if self.name in (*_OF_WORDS, Name.LOGIN, Name.LOCK) and not self.is_crowded:
            yield from self._plain_words()
        if self.name in (Name.PASSWORD, Name.LOGIN, Name.BACKUP_CODE):
            yield from self._spaced_groups()
        yield from self._tokens()
        if self.name not in (Name.KEY, Name.SEED, Name.LOGIN):
            yield from self._numbers()

    def _tokens(self) -> Iterator[Span]:
        for begins, token in _tokens(self.text, self.low, self.high):
            is_tied = 0 <= begins - self.tied <= 1
            if not _fits(self.name, token, is_tied=is_tied):
                continue
            if is_tied:
                is_other = self.name is Name.KEY and vocabulary.is_another_key(
                    self.folded, self.start
                )
            else:
                is_other = vocabulary.is_labelled(self.folded, begins)
                is_other |= not values.is_random(token) and self._is_identifier(begins)
            if not is_other:
                yield begins, begins + len(token)

    def _is_identifier(self, place: int) -> bool:
        """In a line of code, a password stands in quotation marks. In an address, it is named."""
        line = self.text[max(place - 80, 0) : place + 40]
        line = line[line.rfind("\n", 0, min(place, 80)) + 1 :].partition("\n")[0]
        lead = self.text[max(place - 2, 0) : place]
        is_string = lead[-1:] in ("'", '"') and lead[:1] != "["
        return lead.endswith("{") or "utm_" in line or bool(_IN_CODE.search(line) and not is_string)

    def _stated(self) -> Iterator[Span]:
        """What follows "the password is", whatever it looks like, unless it describes it."""
        if self.text[self.tied : self.tied + 2] not in ('" ', "' ") and (
            quoted := _QUOTED.match(self.text, self.tied)
        ):
            if values.may_be_value(quoted[1]) and not vocabulary.is_remark(quoted[1]):
                yield quoted.span(1)
            return
        token = _TOKEN.match(self.text, self.tied, self.high + _LONGEST_TOKEN)
        if not (token and self.is_stated) or self._is_expression(token):
            return
        if not values.may_be_value(value := token[0].rstrip(".:?!")) or not value.isascii():
            return
        clause = _CLAUSE.match(self.folded, self.tied)
        if re.search(r"[\d@$&*%#=!_]|[a-z][A-Z]", value):
            if len(value) >= 5 and any(map(str.isalpha, value)) and not vocabulary.is_remark(value):
                yield self.tied, self.tied + len(token[0].rstrip(".:?"))
        elif (
            clause
            and len(clause[0]) >= 5
            and not self._is_a_saying(clause[0])
            and self._is_value(clause[0])
        ):
            yield clause.span()

    def _is_a_saying(self, clause: str) -> bool:
        """As in "la clave es practicar"."""
        return self.name is Name.PASS and clause.endswith(("ar", "er", "ir"))

    def _is_expression(self, token: re.Match[str]) -> bool:
        is_called = self.text.startswith(("(", "["), token.end()) and token[0][-1].isalnum()
        return is_called or (token[0].replace("_", "").isalpha() and self._is_identifier(self.tied))

    def _is_value(self, clause: str) -> bool:
        if len(words := clause.split()) == 1:
            is_english = re.search(r"[:=]|\b(?:is|was|be|s|to) ", self.folded[self.end : self.tied])
            return bool(is_english or values.is_uncommon(clause)) and not vocabulary.is_remark(
                clause
            )
        if self.name is Name.PASSPHRASE and len(words) >= 4:
            return not vocabulary.describes_a_phrase(clause)
        return len(words) >= 3 and not (vocabulary.is_remark(clause) or vocabulary.is_prose(clause))

    def _plain_words(self) -> Iterator[Span]:
        """A rare word in a value's place: "hotspot pw stopusingmydata", "… as my password"."""
        if self.name in _OF_WORDS and (ahead := vocabulary.given_as(self.folded, self.start)):
            yield ahead
        for word in _PLAIN_WORD.finditer(self.folded, self.low, self.high):
            begins, ends = word.span()
            if ends == self.high < len(self.text) or (begins < self.end and ends > self.start):
                continue
            is_tied = (
                begins == self.tied and self.name in _OF_WORDS and self._is_singular_and_known()
            )
            if is_tied or vocabulary.is_entered(self.folded, begins, ends, self.name):
                is_name = self.text[begins].isupper() and not self.is_stated
                is_rare = values.is_uncommon(word[0]) and not vocabulary.is_remark(word[0])
                if is_rare and not (is_name or vocabulary.is_labelled(self.folded, begins)):
                    yield begins, ends

    def _is_singular_and_known(self) -> bool:
        """A verb may follow "passwords". And `is_uncommon` takes any word of Polish, Turkish,
        Finnish, Indonesian or Vietnamese for a rare one, so their names for a password are left."""
        return self.folded[self.end - 2 : self.end] != "ds" and not self.folded.startswith(
            ("haslo", "sifre", "sala", "kata", "mat"), self.start
        )

    def _spaced_groups(self) -> Iterator[Span]:
        for group in _SPACED_GROUPS.finditer(self.text, self.end, self.high):
            vowels = sum(map(group[0].count, "aeiou"))
            is_drawn = (
                not group[0].replace(" ", "").isalpha() if not group[0].islower() else vowels < 5
            )
            if is_drawn and not vocabulary.is_prose(group[0]) and not group[0][:4].isdigit():
                yield group.span()

    def _numbers(self) -> Iterator[Span]:
        """Digits are everywhere, so they count only where no word beside them explains them."""
        if vocabulary.is_public_code(self.folded, self.start, self.end):
            return
        low = max(self.start - 60, self.folded.rfind("\n", self.low, self.start) + 1, self.low)
        for number in _NUMBER.finditer(self.folded, low, self.high + 20):
            begins, ends = number.span()
            if begins >= self.high or vocabulary.UNIT.match(self.folded, ends):
                continue
            is_short = len(number[0]) < 4 and self.name not in (Name.CODE, Name.LOCK)
            if begins == self.tied:
                is_secret = not is_short or self.text[self.start] > "z"
                is_secret &= self.is_stated or not self._is_a_lock_number(number[0])
                is_secret &= not self.folded.endswith("master lock", 0, self.end)
            elif is_short or self.name is Name.PASS or vocabulary.is_labelled(self.folded, begins):
                is_secret = False
            elif self.name is Name.BACKUP_CODE:
                is_secret = len(number[0]) >= 8
            else:
                is_secret = self._is_handed_over(number)
            if is_secret:
                yield begins, ends

    def _is_a_lock_number(self, number: str) -> bool:
        """As in "locker 214", as opposed to "padlock 0660"."""
        is_locker = self.folded.startswith("locker", self.start)
        return self.name is Name.LOCK and (is_locker or bool(_YEAR_OR_SUM.fullmatch(number)))

    def _is_handed_over(self, number: re.Match[str]) -> bool:
        is_given = vocabulary.is_given(self.folded, *number.span())
        if self._is_identifier(number.start()):
            return False
        if _YEAR_OR_SUM.fullmatch(number[0]):
            return is_given and self.name in _OF_DIGITS and number[0].isdigit()
        between = self.folded[self.end : number.start()]
        is_close = 0 < len(between) < _CLOSE and not re.search(r"[.?!,\n]", between)
        is_bare = len(number[0]) >= 4 and not vocabulary.is_quantity(self.folded, number.start())
        return is_given or (is_close and is_bare and self.name in _OF_DIGITS)

    def _word_lists(self) -> Iterator[Span]:
        """A wallet's phrase has twelve or more words, and none that holds a sentence together."""
        for found in _WORD_LIST.finditer(self.folded, max(self.start - 250, 0), self.end + 450):
            is_of_plants = vocabulary.GARDENING.search(self.folded, self.low, found.start())
            if not (is_of_plants or vocabulary.is_prose(found[0], share=0.2)):
                yield found.start(), found.start() + len(found[0].rstrip(", \n"))


def _tokens(text: str, low: int, high: int) -> Iterator[tuple[int, str]]:
    """Those that start between the two places, without a setting's name or a sentence's end."""
    for found in _TOKEN.finditer(text, low, high + _LONGEST_TOKEN):
        begins, token = found.start(), found[0]
        if begins >= high:
            return
        if setting := _SETTING.match(token) if "=" in token or ":" in token else None:
            begins, token = begins + setting.end(), token[setting.end() :]
            token = token.partition("&")[0] if "?" in setting[0] else token
        elif begins == low > 0 and _TOKEN.match(text, low - 1, low):
            continue
        is_called = text.startswith(("(", "["), found.end()) and token[-1:].isalnum()
        if not is_called and len(token := token.rstrip(".:?")) >= 4 and not token.isdigit():
            yield begins, token


def _fits(name: Name, token: str, *, is_tied: bool) -> bool:
    if token.isalpha() and (token.islower() or token.istitle()):
        return False
    if values.is_random(token) and "://" not in token and not values.is_stand_in(token):
        return name not in (*_OF_DIGITS, Name.PASS) and (
            is_tied or not values.is_code(token.replace("/", ""))
        )
    if name is Name.BACKUP_CODE:
        return bool(_BACKUP_CODE.fullmatch(token)) and not values.is_code(token)
    if name is Name.PASS:
        return is_tied and values.is_password_like(token)
    if name is Name.KEY:
        return is_tied and len(token) >= 12 and values.is_password_like(token)
    if name in (Name.CODE, Name.PIN, Name.SEED):
        return is_tied and name is Name.CODE and bool(_LETTERED_CODE.fullmatch(token))
    is_chain = name in _OF_WORDS and values.is_word_chain(token)
    return is_chain or values.is_password_like(token)


def unnamed(answer: str) -> Iterator[Span]:
    """What could be a secret at the start of an answer."""
    text = answer[:_ANSWER_LENGTH]
    folded = fold(text)
    for begins, token in _tokens(text, 0, len(text)):
        if _fits(Name.PASSWORD, token, is_tied=False) and not vocabulary.is_labelled(
            folded, begins
        ):
            yield begins, begins + len(token)
    for number in _NUMBER.finditer(folded, 0, len(text)):
        begins, ends = number.span()
        is_explained = vocabulary.UNIT.match(folded, ends) or vocabulary.is_labelled(folded, begins)
        is_year = _YEAR_OR_SUM.fullmatch(number[0]) and len(text) > 20
        if len(number[0]) >= 4 and not (is_explained or is_year):
            yield begins, ends


def alone(answer: str) -> Iterator[Span]:
    """An answer of one word."""
    word = re.fullmatch(r"(?:it'?s |it is )?(\S{6,}?)[.!]?", fold(answer[:_ANSWER_LENGTH]))
    if word and word[1] != MASK and not vocabulary.is_remark(word[1]):
        yield word.span(1)
