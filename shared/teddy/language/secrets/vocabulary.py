"""The words by which people name a secret, tie a value to it, or explain a value otherwise.

All patterns are for folded text.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto

from ahocorasick_rs import AhoCorasick

from teddy.contracts.values import storable
from teddy.language.secrets.values import is_uncommon
from teddy.language.text import Span, fold


class Name(Enum):
    PASSPHRASE = auto()
    SEED = auto()
    BACKUP_CODE = auto()
    PASSWORD = auto()
    PASS = auto()
    """A word that more often means something else, so only what is tied to it counts."""
    PIN = auto()
    CODE = auto()
    """Of a door, a safe or a card."""
    LOCK = auto()
    LOGIN = auto()
    KEY = auto()


def _either(listed: str) -> str:
    """The phrases are parted by " | " or by lines."""
    return "|".join(fold(each.strip()) for each in re.split(r" \| |\n", listed) if each.strip())


_OPENED = r"door|gate|garage|alarm|safe|[a-zß]{0,20}lock\w*|keypad|entry|access|unlock|building|key ?safe|master|phone|voicemail|screen time|security|sec|verification|card|sim|box|store|tablet|ipad|iphone|elevator|lift|cabinet|office|shed|entrance|fob"
# The first kind that fits wins. Each is a whole word, or a part of a name such as `DB_PASSWORD`.
_NAMES = {
    Name.PASSPHRASE: "pass ?phrases? | phrase de passe | frase de (?:paso|contraseña) | passsatz",
    Name.SEED: r"""
        seed(?: phrase| words)? | (?:recovery|backup|secret|wallet) (?:phrase|words) | mnemonic | (?:12|24|twelve) words
        wallet | metamask | ledger | trezor | bitcoin | wiederherstellungs(?:wörter|phrase) | frase (?:semilla|de recuperación)
        phrase (?:secrète|de récupération) | 助记词 | 助記詞""",
    Name.BACKUP_CODE: r"""
        (?:backup|recovery|emergency|one-time|scratch|bypass|2fa|mfa|setup) (?:codes?|keys?) | security key | 2fa | (?:ersatz|backup-?|wiederherstellungs)codes?
        códigos? de (?:respaldo|recuperación) | codes? de (?:secours|récupération) | 备用码 | 恢复码""",
    Name.PASSWORD: r"""
        [a-z]{0,12}pas{1,3}[ -]?w(?:or|ro|r|o|ar|er)?[dt]s? | passowrd | psswd | pswd | psw | pwd? | p/w | pass ?codes? | (?:store|key|require)pass | (?:admin|root|wi-?fi|hotspot|app|email|login|account|db|my new|temp)[ _]pass | pass(?= for (?!the (?:day|week|season|month|year))) | convertto-securestring | (?:secret|security) answer | code word | mot de pase | passin | (?<!lock )master(?=:) | psk
        (?:wpa2?|wi-?fi|network|wlan)[ -](?:key|code|schlüssel) | (?:security|memorable) (?:word|answer) | identified by
        [a-z]{0,12}kennwort | contrase[nñ]as? | (?:la|mi) contra | clave(?= de[l ](?! ?(?:la materia|sol|éxito|la api))) | mots? de passe | mdp | senha | wachtwoord | hasło | şifre[a-z]*
        lösenord[a-z]* | salasana | kata sandi | mật khẩu | пароль | كلمة (?:المرور|السر) | पासवर्ड | 密码 | 密碼 | 口令 | パスワード | 비밀번호 | 비번""",
    Name.PASS: r"(?<!ski )(?<!bus )(?<!proxy_)(?<!boarding )(?<!mein )pass | (?<!palabra )clave(?! secreta| api| privada| de la api)",
    Name.PIN: r"""
        pin(?:[ -]?(?:code|number|nummer))? | puk | nip | geheimzahl | digicode | code (?:secret|confidentiel) | пин(?:-?код)? | 暗証番号""",
    Name.CODE: rf"""
        (?:{_OPENED})(?: \w+)?[ -]?(?:code|combination|combo)s? | (?<!winning )(?<!key )combination | combo | [a-zß]{{0,20}}kombination | (?:room|purchase|voice|door|house) code | code to (?:get|open|unlock|enter) | (?:security|secret) number | back of (?:the |my )?card | csv(?= on the back) | atrás de la tarjeta | combinación | combinaison | cv[vc]2? | ccv | verification value | (?:digits|code|number) on the back | passkey | код от домофона | signature strip | cid | host key
        code (?:for|to|on|of|für|de|du|van) (?:\w+ ){{0,3}}(?:{_OPENED}|[a-zß]{{0,20}}tür|tor|alarmanlage|porte|portail|carte|immeuble|alarme|coffre)
        (?:tür|tor|alarm|tresor|zugangs|sicherheits|port|deur)-?[ck]ode?n? | code lock | needs a code | (?:personal|a) code(?= for) | prüf(?:ziffer|nummer) | cryptogramme | code d'(?:entrée|accès)
        c[oó]di[gc][oe] (?:de|del|do|da|di|dell)[ ']?(?:la |mi )?(?:seguridad|segurança|sicurezza|acceso|puerta|porta\w*|all?arm\w) | 安全码 | セキュリティコード""",
    Name.LOCK: r"""
        (?:pad|un)?lock(?:box|ed|s)? | (?:the|room|key|fire|gun|my|our|wall|hotel|'s) safe | alarmanlage | lockers? | opens?(?= with| the| using) | to open | punch | key ?box | (?:front|back|side|yard|pool) gate | (?:front|back|side|office) door | (?:apartment|building) entry | keepass | desbloque\w+ | boîte à clés | alarme | keypad | keyless | disarm | alarm | get into the \w+
        [a-zß]{0,20}schloss | [a-zß]{0,20}tresor | entsperr\w+ | candado | caja fuerte | alarma | portal | cadenas | coffre | [a-zß]{0,20}kluis\w* | 门禁 | 门锁 | 锁屏 | 保险[箱柜]""",
    Name.LOGIN: r"""
        (?:log|sign)(?:s|ged|ed|ging)?[ -]?(?:in|into|on)s? | creds | credentials | account | encrypted | protected | strong enough
        hotspot | (?:guest )?network | get (?:back )?into | postfach | net use | wi-?fi | wlan | zugang\w*  | me connecter | логин | 账号""",
    Name.KEY: r"""
        (?<!public )(?!hot|public|(?:mon|tur|don|hoc|whis)key)[a-z]{0,12}(?:keys?|toke?ns?|secrets?) | bearer | auth\w* | session\w* | [a-zß]{0,20}schlüssel | llave | clave | clé | jeton | chiave | chave
        sleutel | токен | ключ | 密钥 | 私钥 | 秘钥 | 令牌 | キー | トークン | 키 | 토큰""",
}
_NAME = re.compile(
    "(?<![a-z])(?:{})(?![a-z])".format(
        "|".join(f"(?P<{name.name}>{_either(listed)})" for name, listed in _NAMES.items())
    )
)
# One of these is in every name. Finding them is many times faster than trying each name everywhere.
_STEMS = fold("""
    pas psw psk pw p/w pin puk nip key tok secr cod comb lock log sign auth sess bearer cvv cvc ccv cid verification seed wallet mnemo
    metam ledger trezor bitco phrase frase 2fa wifi wi-fi wlan memorable security identifi safe alarm disarm digits into cred door entry net
    master open punch gate convertto tarjeta answer account encrypt protect enough hotspot back schl kennw wiederh geheimz kod kombi prüf tresor entsp zugang postf contra clave llave
    candado caja portal desbloq mdp clé jeton cadenas coffre boîte crypto connecter senha chave chiave wachtw sleutel kluis hasło şifre lösen
    salas sandi khẩu
    """).split()
_STEMS += ["recovery words", "12 words", "24 words", "twelve words"]
_ANY_STEM = AhoCorasick(_STEMS)
_OTHER_SCRIPTS = re.compile("[\u0400-\u09ff]+|[\u3040-\ud7ff]+")
_WORD_START = re.compile(r"(?<![a-z])[\w']")
_LONGEST_LEAD = 24
"""How far before its stem a name may start."""

_IS = "is|was|were|are|be|been|'s|ist|war|lautet|wäre|es|era|est|c'est|c|e|to|är"
LINK = re.compile(
    rf"""['"]?
    (?: \ (?:for|to|on|of|at|from|in|i|we|this|under|when|printed|fur|furs|vom|von|des|del?|du|para|pour|d[oa]|voor|van|от)
          (?:\ (?!(?:{_IS})\ )[\w'.+-]+){{1,7}}?(?=\ (?:{_IS}|should\ be|would\ be|turned\ out)\ |\ ?[:=])
      | \ ?\([^)\n]{{1,30}}\) | ,\ which(?=\ is) | \ here | ,[^,\n]{{3,40}},(?=\ (?:{_IS})\ ) | \ now(?=\ is) )?
    (?P<stated>
        (?: \ (?:is|was|it\ is|ist|lautet|es|est|c'est|c|e|ar|(?:should|would|will|turned\ out\ to)\ be)\b | '?s\b | \ being\b | \ ?(?:[是为為は는은]|改成了?)
          | \ (?:(?:is\ )?set|changed|reset|over)\ to\b ) (?:\ (?:now|still|just|actually|literally|jetzt|die|been)\b)?\ ?:?
      | \ ?(?:=>|:=|[:=>→—]|-(?=\ )) | (?<=['"]),
    )?[ \t]*["']?(?:(?<=["'])(?=\d+["'])|(?<!["']))""",
    re.VERBOSE,
)
GARDENING = re.compile(r"spring|garden|sow|plant|packet|allotment")
ASKS = re.compile(
    r"(?:what(?:'s| is| was)|tell me|give me|send me|paste|can you (?:share|send|provide)|wie (?:lautet|ist)|cual es|quel est)"
    r" (?:the|your|das|dein|la|tu|le|ton|votre) (?:[\w-]+ ){0,2}"
    r"(?:pass(?:word|code|phrase|wort)|pin|(?:door|gate|alarm) code|combination|api key|token|contrasena|clave|mot de passe)"
    r"(?: (?:for|to|so|and|fur|del?|du) [^.?\n]*)? ?(?:[?.:]|$)|密码是(?:什么|多少)"
)
DIGITS = _either("""
    double | triple | zero | oh | one | two | three | four | five | six | seven | eight | nine | null | eins | zwei | drei | vier | fünf | sechs | sieben | acht | neun
    cero | uno | dos | tres | cuatro | cinco | seis | siete | ocho | nueve | un | deux | trois | quatre | cinq | sept | huit | neuf""")
UNIT = re.compile(
    r"[ -]?(?:(?:char|digit|bit|byte|word|token|day|hour|minute|second|month|year|time|attempt|tries|user|pin|key|request|line|item"
    r"|possibilit|iteration|round|point|mile|step|people|account|dollar|euro|pound|quid|buck|zeichen|tage|stellen|caracter|dias|jours|combination)\w*"
    r"|(?:[kmc]?m|[kmg]b|ms|[ap]m|rpm|x|usd|eur|gbp|uhr|kg|ft)\b|[€$£位个次元年分回円])"
)
_LABEL = re.compile(
    r"(?:(?<![a-z])(?:order|ticket|case|invoice|ref|reference|booking|tracking|serial|model|modell|modelo|version|build|error|err|fault|status|exit|commit|hash|sha\d*"
    r"|checksum|digest|fingerprint|etag|integrity|uuid|guid|ids?|sid|arn|request|trace|address|public(?: key)?|pub|publishable(?: key)?|ssh-\w+|branch|tag|room|flat|unit|suite"
    r"|locker|port|line|page|flight|route|ext|extension|ending|ends|four|member|zip|postal|post|area|promo|discount|coupon|voucher|sort|swift|tax|course|dress"
    r"|ssid|network|called|named(?: \w+){0,3}|user|username|host|idempotency|cache|primary|foreign|partition|object|s3|hit for|contract|pubkey|shows|design|revision|kernel|publickey|fehler|bestell\w*|nr|pedido|commande|orcid|campaign|master(?: lock)?|erreur)"
    r"(?:[ _-](?:code|key|number|no|is|was|in|with|on \w+|\(.*\)))*|[_-]id|(?:型号|订单号?|尾号|错误码|编号)是?|(?<!pin )(?<!secret )(?<!card )number(?: is)?|[_-]port|\bp|pk_\w*|публичный|bledu to)[\s\"'#:=._-]{0,4}$"
)
_ANOTHER_KEY = re.compile(
    r"(?:public|publishable|design|idempotency|cache|primary|foreign|partition|object|s3|site|host|hit for|page|csrf|product|issue)[ _-]?$"
)
_PUBLIC_CODE = re.compile(
    r"kod pocztowy|pin ?code.{0,40}(?:deliver|address|courier)|(?:deliver|address).{0,30}pin ?code|postal|pincode for|india|bengaluru|bangalore|mumbai|delhi|chennai|pune|hyderabad|kolkata|gpio|arduino|header|kahoot|fila\b|alarm (?:is )?(?:set )?(?:for|at|to)|\bclock|wake|pin (?:(?:it|this|the) (?:to|for|on|down|message|post)|on the map)|drop a pin|attempts"
)
_GIVES = re.compile(
    rf"(?:\b(?:{_IS}|it's|its|mine's|(?:code|pin) from|been|with|using|use|enter|type|punch in|put in|picked|made it|that|punch|to|me|takes|chose|need|then|typed|entered|tape|emailed|on|code|so|le|mit|auf|con|el|marca|avec|met|com)|[:=?是为成的は、→—]|[a-z],)\s?[\"'(]?$"
)
_GIVEN = re.compile(
    r"[\"')]?(?:(?:\.| -|,)? (?:on the (?:panel|keypad|pad)|that'?s|which is|is|as|opens|unlocks|ist|es|est) |是)"
)
_BEFORE_A_QUANTITY = re.compile(
    r"\b(?:at|on|las?|the|since|in|by|for|after|about|over|than|costs?|charged|from|until|um|seit|desde|depuis) $"
)
_ENTERS = re.compile(
    r"\bkey\ is\ $|\b(?:join|connect|in|locked|opens?|unlocks?|it|stick|drive)\ (?:with|w/|using)\ [\"']?$"
)
_SETS = re.compile(
    rf"""{_ENTERS.pattern} | (?: \b(?:it'?s|(?:ours|mine|it|one|now|ahora)\ [ie]s|type|entering|from|auf|poczty\ to|(?:from\ \w+|it|password|over)\ to)
        (?:\ now|\ just)?\ | password,\ | [\u0400-\u04ff]\ )["']?$""",
    re.VERBOSE,
)
_AFTER_A_VALUE = re.compile(
    r"[\"']?(?:[,.;!?\n)]|$| (?:and|but|so|now|to|last|this|for|geandert|und|y|et)\b)"
)
_AS = re.compile(r" (?:as|is|for|als|ist|comme|est|como|es) ")
_GIVEN_AS = re.compile(
    r"""(?: \b(?:with|mis|use|used|using|chose|set)\ (?P<phrase>[\w]+(?:\ \w+){3,6})(?=\ (?:as|comme|como|als)\ ) | (?<![\w'-])(?P<word>[\w-]{6,}) )
    ["']?\ (?:down\ |ganz\ sicher\ )?(?P<verb>as|is|for(?=\ the\ $)|als|ist|comme|est|como|es)\ (?:(?:my|the|a|our|your|das|mein|la|mi|le|mon)\ (?:\w+\ ){0,2})?$""",
    re.VERBOSE,
)
_OF_A_PHRASE = re.compile(
    r"^(?:too|about|like|(?:\w+) random|not|so|very|really|stored|saved|written|kept|in|on|an?|the same|(?:long|short|strong)er|\w+ed|zu|nicht|trop|muy|what\w*|something)\b|\b(?:words?|characters|long|pass\w+)\b"
)
_JOINING = frozenset(
    fold("""
    the and for but with has have had was are his her their your you that this what how why not can will would should never into from about
    my i a an is it its to of in on at or so if me we do does did be been und ich der die das nicht ist que con los las una les des est pas
    """).split()
)
_REMARK = re.compile(
    _either(r"""
    the | a | an | my | your | our | their | his | her | its | it | this | that | these | those | not | no(?= longer| good| more) | never | too | so | very | really | also | always | only | still
    in | on | at | under | behind | inside | with | for | from | like | about | over | up | down | out | off | to | of | by | as | and | or | if | when | what\w* | which\w* | where | how | why | one | some\w* | any\w*
    wrong | right | correct | incorrect | invalid | valid | weak\w* | strong\w* | long\w* | short\w* | easy | easier | hard\w* | simple | secure | insecure | safe\w* | fine | ok | okay | good | bad | same | different
    empty | blank | none | null | nil | true | false | undefined | string | str | text | bytes | varchar | optional | mandatory | necessary | unknown | private | secret | hidden | written | forgotten | stolen | sent | kept | gone | lost | set | reset | shown | known
    case | old\w* | new | unique | random | temporary | garbage | rubbish | terrible | awful | ridiculous | useless | enough | due | pretty | quite | way | more | less | just | already | now | there | here | plain\w* | public | yes | nope | thanks | cancel | sorry | [\w-]*pass[\w-]* | \w*_(?:key|secret|token|env|var|hash|value|input|field|file)\w*
    [\w-]{2,}(?:ed|ing|ly|ble|ive|ous|ful|less|ical|tion|ity|ment|ness|ance|ence|ator|proof|ware)(?<!\w{14}) | ge\w+(?:t|en) | (?:ab|ver|un|zu)\w+(?:t|en|ig|er) | \w+(?:arse|erse|irse|isim[oa]) | \w+(?:ad[oa]|id[oa]|ect[oae]?|mente|ible|ig|lich|ee)
    zu | nicht | falsch | richtig | sicher | leer | schon | noch | der | die | das | ein\w* | im | auf | sehr | el | la | lo | los | muy | demasiado | segura | debil | que | un[ae]? | larg[oa] | cort[oa] | siempre | igual | schlecht | schwach | weg | kurz | lang | spreadsheet | authentication | optional | forgotten | numeric | biometric | blank | bitwarden | lastpass | dashlane | keychain | autofill\w* | expir\w+ | hash\w* | regex\w* | journal | vaults? | hints? | prompts? | logins? | usernames? | wifi | resets? | rules? | policy | policies | hygiene | fatigue | reuse | alphanumeric | \w*case | \w*n'?t | offline | online | gmail | icloud | outlook | le | les | trop | tres | faux | bon | dans | sur | ecrit | expire | refuse | perdu | oublie | bloque | verlopen | errata | scaduta
    """)
)


def names(folded: str) -> Iterator[tuple[Name, int, int]]:
    """Each name for a secret, with its start and end."""
    stems = [] if folded.isascii() else [run.span() for run in _OTHER_SCRIPTS.finditer(folded)]
    stems += [
        at[1:] for at in _ANY_STEM.find_matches_as_indexes(storable(folded), overlapping=True)
    ]
    done = 0
    for start, end in sorted(stems):
        low = max(start - _LONGEST_LEAD, done)
        for word in _WORD_START.finditer(folded, low, end):
            if word.start() >= done and (found := _NAME.match(folded, word.start())):
                done = found.end()
                yield Name[found.lastgroup or ""], *found.span()
        done = max(done, end)


def is_labelled(folded: str, place: int) -> bool:
    """Whether the words before this place call what stands there something else."""
    return bool(_LABEL.search(folded, max(place - 30, 0), place))


def is_another_key(folded: str, name_start: int) -> bool:
    return bool(_ANOTHER_KEY.search(folded, max(name_start - 16, 0), name_start))


def is_public_code(folded: str, start: int, end: int) -> bool:
    """An Indian postcode is a PIN, and so is a leg of a chip. Some alarms only wake."""
    return bool(_PUBLIC_CODE.search(folded, max(start - 40, 0), end + 50))


def is_given(folded: str, start: int, end: int) -> bool:
    """Whether a number is handed over, as in "it opens with 4071" or "4071 is the code"."""
    if is_labelled(folded, start):
        return False
    return bool(_GIVES.search(folded, max(start - 12, 0), start) or _GIVEN.match(folded, end))


def is_quantity(folded: str, place: int) -> bool:
    return bool(_BEFORE_A_QUANTITY.search(folded, max(place - 12, 0), place))


def is_entered(folded: str, start: int, end: int, name: Name) -> bool:
    """Whether a word stands where a password would, as in "now it's …" or "join with …"."""
    lead = _SETS if name in (Name.PASSWORD, Name.PASSPHRASE) else _ENTERS
    return bool(
        lead.search(folded, max(start - 40, 0), start) and _AFTER_A_VALUE.match(folded, end)
    )


def given_as(folded: str, name_start: int) -> Span | None:
    """The words before "as my password" or "is the passphrase"."""
    low = max(name_start - 90, 0)
    if not (
        _AS.search(folded, low, name_start) and (found := _GIVEN_AS.search(folded, low, name_start))
    ):
        return None
    group = "phrase" if found["phrase"] else "word"
    is_known = found["verb"] in ("is", "ist", "es", "est") and not is_uncommon(found[group])
    return None if is_known or is_remark(found[group]) else found.span(group)


def is_remark(words: str) -> bool:
    """Whether "the password is …" goes on to describe it, as with "too short"."""
    first = fold(words).split()[:1]
    if any(map(str.isdigit, first[0] if first else "")):
        return False
    if not first or _REMARK.fullmatch(first[0]):
        return True
    may_describe = len(words.split()) < 3 and first[0].endswith(("er", "ers", "ent", "ant"))
    return may_describe and not is_uncommon(first[0])


def describes_a_phrase(clause: str) -> bool:
    return bool(_OF_A_PHRASE.search(clause))


def is_prose(words: str, share: float = 0.01) -> bool:
    listed = re.findall(r"[^\W\d]+", fold(words))
    return sum(word in _JOINING for word in listed) > share * len(listed)
