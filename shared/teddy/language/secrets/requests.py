"""What the owner asks Teddy not to keep, or not to pass on."""

import re

from teddy.language.text import fold, phrases

_EDGE = 300
"""A request opens or closes a message. The middle of a long one is most often pasted."""

_STARTS = r"(?<![a-z])(?:^|(?<=[.!?,:;(\n—–-])\s*|(?<=\b(?:but|and|pls) )|(?<=\bplease )|(?<=\bbitte )|(?<=\bok )|(?<=\bbtw )|(?<=\bso )|(?<=\bfavor ))"
_ENDS = r"(?= ?(?:[.!?,:;)\n—–-]|$)| (?:but|please|pls|ok|okay|though|bitte|por favor|stp|i|i'm|im|my|we)\b)"
_THIS = r"(?:any of )?(?:this|that|what follows|the following|what i'm about to (?:say|tell you))(?: one| part| bit| message| conversation| chat)?"
# A wrong match loses an exchange, so each is a whole clause that is addressed to the agent.
_OFF_THE_RECORD = re.compile(
    _STARTS
    + "(?:{})".format(
        "|".join(
            line.strip().replace("'", "'?")
            for line in rf"""
            (?:(?:this|that|what follows|the following)(?: one| part| bit)?(?: is|'s| stays)(?: all)? |keep (?:this|that|it) |can we go )?(?:just |strictly |totally |completely )?off[ -]the[ -]record
            (?:don't|do not|never) (?:remember(?! that| this one)|memori[sz]e|record|log|note|save|store) {_THIS}(?: anywhere| down| about me| (?:to|in) (?:your )?(?:memory|notes))?
            (?:don't|do not) (?:write {_THIS} down|(?:keep|put) {_THIS} in (?:your )?(?:memory|notes))
            i (?:don't|do not) want you to (?:remember|save|store|record) {_THIS}
            (?:this is )?not for your (?:memory|notes|records)
            (?:merk|speicher|notier)e? (?:dir )?(?:das|dies|folgendes) (?:bitte )?nicht
            (?:das )?(?:bitte )?nicht (?:speichern|merken)
            no (?:guardes|recuerdes|anotes|memorices) (?:esto|lo siguiente)
            (?:extraoficialmente|fuera de registro)
            (?:ne (?:retiens|memorise|note)|n'enregistre) pas (?:ca|ceci|cela|ce qui suit)
            nao (?:guarde|salve|anote|memorize) (?:isso|isto)
            non (?:ricordare|salvare|memorizzare) questo
            """.strip().splitlines()
        )
    )
    + _ENDS
    + r"|(?:不要|别)(?:记住|记下|记录|保存)(?:这个|这条|这件事|这段|下面)|这(?:个|条|件事|段)(?:不要|别)(?:记|保存)|オフレコ(?:で|だけど|ですが)|これは(?:覚え|記録し)ないで"
)
_IN_CONFIDENCE = phrases(r"""
    (?<!\bi )(?:don't|do not|never) (?:tell (?:any\w+|a soul)|(?:share|repeat) (?:this|that|it))
    (?<!never )(?<!not )(?<!n.t )(?<!dont )forget (?:that )?i (?:said|told|mentioned)
    (?:just )?between (?:us(?= ?[,:.]| i\b)|you and me|ourselves) | off the record | in (?:strict )?confidence
    keep (?:this|it|that) (?:a )?(?:secret|private|quiet|confidential|to yourself|between us)
    (?:it's|this is|that's|it is) (?:a secret|confidential) | unter uns(?= gesagt|[,:.]) | (?:sag|erzahl)\w* (?:es |das )?niemandem
    no se lo (?:digas|cuentes) a nadie | es un secreto | ne le dis a personne | c'est un secret | e (?:um )?segredo | e un segreto
    (?:不要|别)(?:告诉别人|告诉任何人) | 保密 | 是个?秘密 | 内緒 | 秘密です
""")
_IDENTIFYING = phrases(r"""
    (?:social security|national insurance|passport|account|routing|licen[cs]e|nhs|tax|id) (?:number|no) | ssn | iban | sort code
    (?:mother|mum|mom)'s maiden name | security (?:question|answer)s? | (?:spare|house|door) keys? (?:\S+ ){0,3}(?:under|behind|inside|hidden)
    steuer-?id | \w{0,20}(?:konto|ausweis|versicherungs|pass)nummer | dni | numero de secu\w* | codice fiscale | cpf | 身份证号 | 护照号 | マイナンバー | 口座番号
""")


def is_off_the_record(message: str) -> bool:
    return bool(_OFF_THE_RECORD.search(_edges(message)))


def is_in_confidence(message: str) -> bool:
    """Such a message is kept and can be recalled, but no entry is made of it."""
    return bool(_IN_CONFIDENCE.search(_edges(message)))


def is_identifying(text: str) -> bool:
    """Whether it speaks of something such as a passport's number, or a hidden key."""
    return bool(_IDENTIFYING.search(fold(text)))


def _edges(message: str) -> str:
    text = message.strip()
    return fold(text if len(text) <= 2 * _EDGE else f"{text[:_EDGE]} … {text[-_EDGE:]}")
