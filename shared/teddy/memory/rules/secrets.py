"""Recognises secrets. An entry is kept for good and shown to the agent, so none may hold one."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby

from teddy.memory.rules.wording import any_of, fold, phrases, sentences

_NAMED = phrases(r"""
    \w{0,12}pass[ -]?(?:word|wd|phrase|code|key)s?(?! (?:manager|reset|polic|hash|securit)\w*)
    pwd? | otp | totp | cvv2? | cvc | ssn | iban | puk | (?:my|their|his|her|login) credentials
    (?:my|our|their|his|her|your|the|new|card|bank|sim|phone|atm|debit)(?:'s)? pin(?! (?:in|coll\w+))
    pin[ -]?(?:code|number|nummer|is|ist|es|est|e|lautet|for) | (?:mein\w*|mi|mon|mio|meu|el|der|die) pin
    (?:api|access|private|secret|ssh|licen[cs]e|product|recovery|wi-?fi|wpa2?|auth|bearer|encryption)[ _-]?(?:key|token)s?
    (?:access|recovery|backup|verification|security|2fa|one[ -]time|unlock|entry|sort|wi-?fi) codes?
    (?:door|gate|alarm|garage|safe|lock|lockbox|keypad|locker|padlock|building) (?:code|combination|combo)
    (?:code|combination|combo) (?:to|for|of|on) (?:\S+ ){1,2}(?:door|gate|alarm|garage|safe|\w*lock\w*)
    (?:seed|recovery|backup|memorable|secret|wallet) (?:phrase|words?) | wallet seed | client secret
    security (?:question|answer)s? | secret (?:question|answer) | (?:mother|mum|mom)'s maiden name
    (?:social security|national insurance|passport|card|account|routing|licen[cs]e|nhs|tax|id) (?:number|no)
    (?:wi-?fi|router|netflix|email|bank|admin) (?:pass|login) | (?:my|their|his|her|our) log-?in(?= is|:)
    (?:log|sign)(?:s|ged|ed)?[ -]?(?:in|into|on) (?:\S+ ){0,4}(?:with|using)
    (?:spare|house|door) keys? (?:\S+ ){0,3}(?:under|behind|inside|hidden) | hides? (?:\S+ ){1,2}keys?
    \w{0,12}(?:passwort|kennwort|geheimzahl|zugangs(?:code|daten)|sicherheitsfrage) | wlan-?schlussel
    (?:tur|tor|alarm|tresor|haustur)-?code | steuer-?id | \w{0,20}(?:konto|karten|ausweis|versicherungs|pass)nummer
    contrasenas? | (?:mi|su|la) clave (?:de|del|para) (?!exito)\w+ | la clave es \w*\d\w* | (?:mi|su) clave | frase (?:semilla|de recuperacion)
    pregunta de seguridad | codigo (?:de|del|da|do) (?:la |mi )?(?:puerta|porta|portal|portao|alarm[ae]|acc?ess?o)
    mots? de passe | mdp | digicode | code (?:secret|pin|confidentiel|wi-?fi|d'acces|d'entree|de (?:la porte|l'alarme|[ms]a carte))
    phrase (?:secrete|de recuperation) | question secrete | numero de secu\w* | senhas? | palavra-passe
    parola d'ordine | codice (?:segreto|fiscale|pin) | \w{0,12}wachtwoord | haslo | sifre\w* | losenord\w*
    парол\w+ | пин-?код\w* | 비밀번호\w* | पासवर्ड | كلمة (?:المرور|السر)
    密码(?!学|管理) | 密碼 | 口令 | 密钥 | 私钥 | 助记词 | 验证码 | 身份证号 | 卡号 | 护照号
    パスワード | パスコード | 暗証 | マイナンバー | 口座番号 | カード番号 | 秘密の質問
""")
_IN_CONFIDENCE = phrases(r"""
    (?<!\bi )(?<!we )(?<!they )(?:don't|do not|never) (?:ever )?(?:remember|save|store|record|note|log|memori[sz]e|keep) (?:any of )?(?:this|that|it|what)
    (?:don't|do not) (?:write (?:this|that|it) down|put (?:this|that|it) in (?:your|the) \w+|make a note)
    (?<!\bi )(?:don't|do not|never) (?:tell (?:any\w+|a soul)|(?:share|repeat) (?:this|that|it))
    (?:don't|do not) want (?:you to (?:remember|save|store|keep)|(?:this|that|it) (?:remembered|saved|stored))
    (?<!never )(?<!not )(?<!n.t )(?<!dont )forget (?:that )?i (?:said|told|mentioned) | not for your (?:memory|notes)
    (?:just )?between (?:us(?= ?[,:.]| i\b)|you and me|ourselves) | off the record | in (?:strict )?confidence
    keep (?:this|it|that) (?:a )?(?:secret|private|quiet|confidential|to yourself|between us)
    (?:it's|this is|that's|it is) (?:a secret|confidential) | (?:my|their|his|her) secret(?= is|:)
    (?:merk|speicher|notier)\w* (?:dir )?(?:das|es|dies) (?:bitte )?nicht | nicht (?:speichern|merken|weitersagen)
    unter uns(?= gesagt|[,:.]) | (?:sag|erzahl)\w* (?:es |das )?niemandem | (?:ist|bleibt) (?:geheim|vertraulich)
    no (?:lo )?(?:guardes|recuerdes|anotes|apuntes) | no se lo (?:digas|cuentes) a nadie | es un secreto
    ne (?:le )?(?:retiens|memorise|note|garde) pas | n'enregistre pas | ne le dis a personne | c'est un secret
    nao (?:guard[ea]s?|salv[ea]|lembre|anot[ea]) | nao cont[ea]s? (?:a|pra|para) ninguem | e (?:um )?segredo
    non (?:ricordar|salvar|memorizzar)\w+ | non dirlo a nessuno | e un segreto | onthoud dit niet | не запоминай
    (?:不要|别|不用)(?:记住|记下|记录|保存|告诉别人|告诉任何人) | 保密 | 是个?秘密 | 覚えないで | 記録しないで | 保存しないで | 内緒 | 秘密です
""")
# These are everyday words, which mean a secret only beside a number.
_OPENS_SOMETHING = any_of(r"""
    pins? | \w{0,12}code | combination | combo | \w{0,6}lock(?:box|er)? | unlocks? | safe | alarm | keypad | door | gate
    key | token | login | card | visa | mastercard | amex | account | passport | id | ni | sin | ssn | social
    \w{0,12}schloss | tresor | \w{0,12}karte | konto | clave | codigo | candado | tarjeta | dni | nie | pasaporte
    cadenas | coffre | carte | codice | cpf | cartao | bsn | pesel | aadhaar | код | 门禁 | 门锁 | 保险箱 | 番号
""")
_LINK = (
    r"(?:is|was|s|to|with|ist|lautet|es|est|e|c'est|in|ending|ends|number|no|now|still|的|是|为|は)"
)
_CODE = re.compile(
    rf"{_OPENS_SOMETHING}(?:(?: \S+){{0,4}}? (?:is|ist|lautet|es|est|with))?(?:[ :=#'-]{{0,3}}{_LINK}){{0,3}}"
    r"[ :=#\"'-]{0,3}(?P<value>[a-z]{0,2}\d(?:[ -]?\d){2,12}+)(?![.,:/]\d| ?(?:[ap]m|k|years?|euros?|dollars?"
    r"|pounds?|days?|months?|c?m|mm)\b)"
)
_SPELT_DIGITS = re.compile(
    r"\b(?:(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)\b[ ,-]{0,2}){4}"
)
# Dates, spans of years, sums, times and addresses are taken out before shapes are looked for.
_HARMLESS = re.compile(
    r"(?<![\w.-])(?:(?:19|20)\d\d[-./][01]?\d[-./][0-3]?\d|[0-3]?\d[-./][0-3]?\d[-./](?:19|20)\d\d"
    r"|(?:19|20)\d\d(?: ?- ?| )(?:19|20)\d\d|[1-9]\d{0,2}(?:[,.]\d{3}){1,2}|[1-9]\d{0,2}(?: \d{3})? 000"
    r"|\d\d?[:.h]\d\d(?:[ap]m)?(?:-\d\d?[:.h]\d\d(?:[ap]m)?)?|\d{1,4}-\d{1,4}[a-z]{0,4}|\d{1,3}0{5,7}"
    r"|[\w.+-]{1,40}@[a-z0-9-]{1,40}(?:\.[a-z]{2,10}){1,3}"
    r"|(?:covid|sars-cov|python|windows|iphone|pixel|galaxy|playstation|formula|omega|vitamin|stage"
    r"|grade|level|class|catch|model|mazda|office|channel|radio|route|forza|ironman|blink|under)-?\d{1,3}"
    r")(?![\w-]|[.,]\d| \d{3})",
    re.ASCII,
)
_SHAPES = re.compile(
    r"""
    \d(?:[ .-]?\d){8}                                    # card, account and identity numbers
    | \b[a-z]{1,2}\ ?\d\d\ ?\d\d\ ?\d\d(?:\d|\ ?[a-d]\b) | \b\d{7,8}-?[a-z]\b
    | \b[a-z]{5,}\d+\b | \b[a-z]{3,}\d{3,}\b             # hunter2, but not RAV4 or B12
    | \b[a-z]{3,}[-_.][a-z]{3,}[-_.]\d+\b                # plum-otter-9
    | \b(?=[a-z0-9]{8})(?:[a-z]++\d++){2}                # k3yb0ard
    | \b(?=[a-z0-9]{12})[a-z]*+\d++[a-z]++\d
    | \b(?=\S{8})[a-z0-9]++(?:[*#$%^!=@_]++[a-z0-9]|(?<=\d)[*#$^!@](?<![0-9]{5}.))
    | \b(?:sk|pk|rk|xox[a-z]|glpat)-[a-z0-9-]{10} | \b(?:akia|aiza|eyj)[a-z0-9]{12}
    | \b[a-z0-9]{4,5}(?:-(?=[a-z]{0,4}\d)[a-z0-9]{4,5}\b){2}
    | ://[^\s/@:]{0,80}:[^\s/@]{1,80}@ | [?&](?:token|key|secret|sig)= | -----begin
    """,
    re.VERBOSE | re.ASCII,
)
# A wallet's phrase is twelve or more short words, and none of those that hold a sentence together.
_JOINING = (
    "and|the|for|but|with|has|was|are|his|her|their|likes|loves|und|ich|der|die|das|que|con|les"
)
_WORD_LIST = re.compile(rf"\b(?:(?!(?:{_JOINING})\b)[a-z]{{3,8}}(?: |\W?$)){{12}}")
_ASKS = phrases(r"""
    tell me | give me | send | enter | type | provide | share | paste | go ahead | i need | let me have
    nenn\w* | schick\w* | dime | dame | donne\w* | dis-moi | 告诉我 | 请输入 | 教えて
""")
_POINTS_BACK = phrases(
    "that(?:'s)? | this | it(?:'s)? | which | das | es[oae] | c'est | 这 | 那 | それ"
)
_WARNS = phrases(r"""
    (?:won't|will not|not going to|can't|don't|never|shouldn't|not) (?:\w+ ){0,2}(?:keep|stor|sav|shar|remember|repeat|send)\w*
""")


def holds_secret(text: str) -> bool:
    """Whether a statement, in any person, gives a secret or was told in confidence."""
    plain = _plain(text)
    return bool(_NAMED.search(plain) or _IN_CONFIDENCE.search(plain)) or spells_secret(text)


def spells_secret(text: str) -> bool:
    """Whether the text holds something with the look of a key, a code or an identity number."""
    plain = _plain(text)
    if _CODE.search(plain) or _SPELT_DIGITS.search(plain) or _WORD_LIST.search(plain):
        return True
    return bool(_SHAPES.search(_HARMLESS.sub("~", plain)))


def names_secret(text: str) -> bool:
    return bool(_NAMED.search(_plain(text)))


def in_confidence(text: str) -> bool:
    """Whether the owner asks that this be neither kept nor passed on."""
    return bool(_IN_CONFIDENCE.search(_plain(text)))


def invites_secret(user: str, assistant: str) -> bool:
    """Whether the message after this exchange may give a secret without naming it."""
    last = [assistant[start:end] for start, end in sentences(assistant)[-2:]]
    asking = [
        s for s in map(_plain, last) if "?" in s or (_ASKS.search(s) and not _WARNS.search(s))
    ]
    if any(map(_NAMED.search, asking)):
        return True
    brief = len(assistant) < 80 and not _WARNS.search(_plain(assistant))
    return bool(asking) and brief and (names_secret(user) or in_confidence(user))


def warns_of_secret(assistant: str) -> bool:
    """Whether the agent's answer shows that it was just told a secret."""
    plain = _plain(assistant[:300])
    return bool(_WARNS.search(plain) and _NAMED.search(plain))


def around_secrets(passage: str) -> Iterator[str]:
    """The passage without its secrets, nor the sentences that may spell out one that is named."""
    spans = sentences(passage)
    unsafe = set()
    for place, (start, end) in enumerate(spans):
        sentence = passage[start:end]
        if spells_secret(sentence):
            unsafe.add(place)
        elif names_secret(sentence):
            unsafe |= {place, place + 1, place - bool(_POINTS_BACK.search(_plain(sentence)))}
    for is_unsafe, run in groupby(range(len(spans)), unsafe.__contains__):
        if not is_unsafe:
            places = list(run)
            yield passage[spans[places[0]][0] : spans[places[-1]][1]]


def _plain(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        text = "".join(letter for letter in text if unicodedata.category(letter) != "Cf")
    return " ".join(fold(text).split())
