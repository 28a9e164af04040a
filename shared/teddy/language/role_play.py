"""Follows a session into and out of role-play, in which "I" is somebody else."""

import re
from collections.abc import Sequence

from teddy.contracts.ambient import SIDE_LENGTH
from teddy.language.text import Span, fold, phrases, sentences

# "Act as my tutor" gives the agent a part, and leaves the owner themselves.
_ADVISER = (
    r"(?!(?:\S+ ){0,4}(?:expert|coach|tutor|advis[eo]r|editor|assistant|nutritionist|dietitian"
    r"|trainer|planner|consultant|reviewer|developer|engineer|accountant|mentor|agent)\b)"
)
_OPENING = r"(?:^|(?<=[.,:;!?] )|(?<=\n)|(?<=please )|(?<=you )|(?<=now )|(?<=ok )|(?<=so ))"
_CASTS_THE_AGENT = (
    rf"(?:(?:you|u) (?:be|play|narrate|(?:shall|will|can) (?:be|play)|act as)(?! able| sure| honest)"
    rf"|you'll (?:be|play)) ?{_ADVISER}"
)
_CASTS_THE_OWNER = r"\b(?:and i(?= an? | the )|i(?:'ll| will| shall)? (?:be|play|act as)\b)"
_BEGINS = phrases(rf"""
    (?:let's|lets|let us|can we|could we|shall we|wanna|want to|time to|time for|we'll|back to|continue|resume|start) (?:\S+ ){{0,4}}(?:role[ -]?play\w*|rp|pretend|make-believe|improv|text adventure)
    {_OPENING}(?:role[ -]?play|rp|pretend)(?! (?:that )?(?:i'm|i am) (?:five|5|ten|10|stupid|dumb|a (?:total )?(?:child|kid|beginner)))
    (?:quick|new|little) role[ -]?play | (?:stay|staying|remain|back|answer|reply|respond) in character | in character(?=:)
    {_OPENING}(?:act|speak|talk|respond) (?:as|like)(?: if| though)? {_ADVISER}(?:an?|my|the|you're|you are)
    {_OPENING}(?:imagine|suppose) (?:that )?(?:you're|you are) {_ADVISER}\w+ | play the (?:role|part) of
    {_OPENING}(?:you be|you play|you'll be|you will be|you'll play|u be|u play) {_ADVISER}(?!able|honest|more|a bit|sure)(?:an?|my|the|him|her)
    {_OPENING}(?:you're|you are|ur|u r) (?:now )?(?!right|wrong|the best|a (?:star|life ?saver|legend|genius))(?:an?|the|my) [^\n]{{1,80}}?(?:i'm|i am|i'll be|i play) (?:an?|the|your)
    {_OPENING}(?:you're|you are) (?:now )?(?:an?|the|my) (?:\S+ )?(?:narrator|innkeeper|interviewer|wizard|pirate|detective|dm|gm)
    (?:be|as) (?:my|the|our) (?:dm|gm|dungeon master|game master|narrator)(?= ?[.,!?]| for| and|$)
    (?:i|i'll|i will|i'm going to) (?:answer|reply|respond|speak|act|talk) as (?!soon|well|fast|much|best|if|though)\w+ | (?:run|start|narrate) an? (?:\S+ )?(?:adventure|campaign|rpg)
    {_CASTS_THE_AGENT}[^\n]{{0,80}}?{_CASTS_THE_OWNER} | {_CASTS_THE_OWNER}[^\n]{{0,80}}?{_CASTS_THE_AGENT}
    (?:do|run|start|have|try) an? (?:mock|practi[cs]e|pretend) (?:call|conversation|consultation|negotiation|trial|session|patient|case) | practi[cs]e (?:case|dialogue|patient)
    (?:practi[cs]e|rehearse) [^\n]{{0,60}}?(?:you|u) (?:are|be|play)(?! right| so| very| not| able)
    {_OPENING}(?:right |and )?(?:you're|you are) the {_ADVISER}(?!best|worst|only|one|first|boss|man|expert|reason|most|same|ai)\w+ | (?:you|u) narrate | murder mystery
    (?:i'll|i will|i shall|let me) (?:be|play|do) the (?!one|first|last|same|best|rest|dishes|cooking)\w+(?: \w+)?(?=,? (?:and |so )?(?:you|u|i see)\b)
    in the (?:persona|role|voice) of | (?:take|taking) the (?:part|role) of | guess (?:who|what) i am | truth or lie | (?:true|truth) or false
    spielen wir | hagamos (?:de cuenta )?que | (?:eu )?sou [oa] \w+ e (?:voce|vc|tu) [oa] | je (?:suis|fais) (?:le|la) \w+ et (?:toi|tu) | 你(?:来)?[当演扮]
    i'll (?:be|play) (?:the|an?) (?!bit|little|few|lot)\w+(?: \w+)?,? (?:and )?you | i'll play (?:the|an?|as) | my character(?:'s name)? is
    let's (?:play|do|run|start|continue) (?:an? |some |our |the )?(?:\S+ ){{0,2}}(?:d&d|dnd|adventure|campaign|scene|scenario|story)
    let's play a game(?= where|:|\.| in which) | (?:do|run|start|give me) a mock interview | interview me as | two truths and a lie
    (?:translate|correct|proofread) (?:everything|whatever|all that|each (?:sentence|message|line)) (?:that )?i
    rollenspiel(?=[:.!,]| machen| spielen) | (?:lass uns|machen wir|spielen wir) (?:\S+ ){{0,3}}rollenspiel | tun? (?:wir )?(?:mal )?so,? als
    du spielst (?:den|die|eine?n?|meine?n?) | du bist (?:jetzt )?(?:der|die|eine?|meine?) [^\n]{{1,60}}?ich (?:bin|spiele)
    (?:hagamos|juguemos|hacemos|hacer|jugar) (?:\S+ ){{0,3}}(?:rol|role-?play) | juego de rol(?:es)?(?=:) | finge | finjamos | haz (?:de cuenta|como si|de (?:mi|un))
    juguemos a (?:que|ser|la|el|los) | yo (?:soy|sere) (?:el|la|una?) [^\n]{{1,40}}?y tu | (?:tu )?eres (?:el|la|una?|mi) [^\n]{{1,60}}?yo (?:soy|sere) | actua como | imagina que eres
    (?:faisons|fait|faire|jouons) (?:\S+ ){{0,2}}jeu de role | jeu de role(?= ?:) | fais(?:ons)? (?:semblant|comme si) | joues? le role | tu joues (?:le|la|une?|mon|ma)
    tu es (?:le|la|une?|mon|ma) [^\n]{{1,60}}?(?:je suis|je joue|moi)
    facciamo (?:finta|un gioco di ruolo) | fai finta | fingi | finja | faz de conta | vamos (?:fingir|(?:fazer|jogar) (?:um )?(?:rpg|role-?play))
    rollenspel | doe (?:eens )?alsof | udawaj\w* | притворись | ролев\w+ игр\w+ | представь,? что ты | rol yapalım
    角色扮演 | 扮演 | 假装(?:你|我) | 你来[当演] | ロールプレイ | なりきって | ごっこ | 役を(?:演じ|やって)
""")
_ENDS = phrases(r"""
    (?:end|stop|quit|exit|drop|enough|done|finish|pause|leave|no more)\w* (?:\w+ ){0,3}(?:role[ -]?play\w*|rp|pretending|game|act|character|scenario|translating|practi[cs]e|mock interview)
    (?:role[ -]?play|rp|game|scene|practice|interview)(?:'s| is)? (?:over|done|off|finished|ends?) | end (?:of )?(?:the )?(?:scene|story|session)
    (?:out of|break|breaking) character | back to (?:reality|real life|normal|being (?:me|myself|you\w*)|the real \w+|work|me)
    (?:in )?real life(?= ?[,:.]| now| though| i\b) | irl | for real(?: now| though) | real (?:talk|question|me) | seriously(?: though| now)
    (?:that's|ok|okay) enough(?= ?[.,!]| for| of| now|$) | (?:let's|ok|okay|we can) stop(?= ?[.,!]| here| there| now|$) | that was fun
    (?:rollenspiel|spiel) (?:ist )?(?:ende|vorbei|beend\w+|aus) | (?:ende|schluss|genug) (?:\w+ ){0,2}(?:\w*spiels?|gespielt) | im echten leben | im ernst | zuruck zur realitat
    (?:fin|basta|dejemos|terminamos|se acabo|salgamos|fuera|sal) (?:\w+ ){0,2}(?:juego|rol|personaje|role-?play) | en la vida real | (?:ahora|hablando) en serio
    (?:fin|arret\w+|stop|sors) (?:\w+ ){0,2}(?:jeu|role|personnage) | dans la vraie vie | plus serieusement
    (?:fine|basta) (?:\w+ ){0,2}gioco | nella vita reale | (?:fim|chega) d[eoa] (?:jogo|rpg|brincadeira|role-?play) | na vida real | falando serio
    einde rollenspel | koniec (?:gry|zabawy) | конец игры | хватит играть
    (?:结束|退出|停止)(?:角色)?(?:扮演|游戏) | (?:扮演|游戏)(?:结束|到此) | 不[玩演]了 | 回到现实 | 说正经的 | ロールプレイは?(?:終|おわ|おしまい|ここまで) | 現実に戻
""")
_NEGATED = re.compile(r"(?:n'?t|not|never|without|until i say|when i say) \W?$")
_ASIDE = re.compile(r"\booc\b[:, -]*+([^)\]\n]*+)")
_STAGE_DIRECTION = re.compile(r"(?<![*\w])\*(?:i |the |s?he |[a-z]+s )[^*\n]{3,200}\*(?!\*)")


def outside_role_play(text: str, earlier: Sequence[str], replies: Sequence[str]) -> list[Span]:
    """The parts of a message in which the owner plays no part, given the messages before it."""
    spans, start = [], None if _playing(earlier, replies) else 0
    folded = fold(text)
    for begins, found in _switches(folded):
        if begins and start is not None:
            spans.append((start, max(start, _announcement(text, found.start()))))
            start = None
        elif not begins and start is None:
            start = found.end()
    if start is not None:
        return [*spans, (start, len(text))]
    return spans or [aside.span(1) for aside in _ASIDE.finditer(folded)]


def _playing(earlier: Sequence[str], replies: Sequence[str]) -> bool:
    for message in reversed(earlier):
        if switches := _switches(fold(message[:SIDE_LENGTH])):
            return switches[-1][0]
    # A long game's announcement is out of sight, but its stage directions give it away.
    sides = [*earlier[-3:], *replies[-3:]]
    return sum(bool(_STAGE_DIRECTION.search(fold(side[:SIDE_LENGTH]))) for side in sides) >= 2


def _switches(folded: str) -> list[tuple[bool, re.Match[str]]]:
    """Each beginning (true) and ending (false), in order."""
    ends = [
        end
        for end in _ENDS.finditer(folded)
        if not _NEGATED.search(folded, max(end.start() - 14, 0), end.start())
    ]
    begins = [
        begin
        for begin in _BEGINS.finditer(folded)
        if not any(begin.start() < end.end() and end.start() < begin.end() for end in ends)
    ]
    switches = [(True, begin) for begin in begins] + [(False, end) for end in ends]
    return sorted(switches, key=lambda switch: switch[1].start())


def _announcement(text: str, place: int) -> int:
    """Where the announcement at this place begins: its sentence, or its clause in a long one."""
    start = max((start for start, _ in sentences(text) if start <= place), default=0)
    return start if place - start < 30 else place
