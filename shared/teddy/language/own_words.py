"""Tells what the owner says in their own voice from what they paste, play or suppose."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from teddy.contracts.ambient import SIDE_LENGTH, Source
from teddy.language.handovers import is_answered_as_text, is_handed_over
from teddy.language.pastes import carried
from teddy.language.role_play import outside_role_play
from teddy.language.text import Span, fold, phrases, sentences

_CLAUSE_START = r"(?:^|(?<=[,:;] )|(?<=so )|(?<=now )|(?<=but )|(?<=just )|(?<=ok )|(?<=and ))"
# What follows one of these, to the end of the paragraph, is made up.
_SUPPOSES = phrases(rf"""
    {_CLAUSE_START}(?:imagine|suppose|supposing|assume|assuming|picture this|say(?= (?:that )?(?:i|i'm|we|my)\b))
    let's (?:say|imagine|suppose|assume|pretend) | what if | hypothetical(?:ly)? | in theory | thought experiment | for the sake of argument
    pretend (?:that )?i(?:'m)? | in (?:an alternate|a parallel|another) (?:universe|life|world) | asking for a friend
    i (?:had a dream|dreamt|dreamed)(?! of| about) | in my dream(?! job| house| home) | in (?:my|the|this) (?:story|novel|game|campaign|script|sim|save),? (?:i|i'm|my)
    (?:write|continue|start) (?:me )?(?:an?|the|this|my) (?:\S+ ){{0,2}}(?:story|monologue|diary entry|scene|fiction|fanfic)
    (?:for example|for instance|e\.g\.?),? (?:say|if) | would (?:you|u) rather | persona(?= time| ?[:.]) | (?:word|maths?) problem | riddles? | horoscope | prank | aita | adivinanza | pegadinha | devinette | ratsel | aus (?:der )?sicht (?:von|vom|des|der|eines) | na voz d[oa] | (?:fake|made-up|dummy|fictional) (?:bio|profile|persona|data|user)
    angenommen(?=,| ich| wir) | stell dir (?:mal )?vor | nehmen wir (?:mal )?an | was ware,? wenn | hypothetisch | sagen wir(?: mal)?
    imagina(?:te)? que | imaginemos | supon(?:gamos|iendo)? que | digamos que | hipoteticamente | que pasaria si | y si
    imagin(?:e|ez|ons) que | suppos(?:e|ons) que | admettons | disons que | et si | hypothetiquement
    immagina | supponiamo | mettiamo che | suponha\w* | e se | stel dat | zalozmy | допустим | предположим | представь
    假设 | 假如 | 想象一下 | 要是 | 仮に | もしも
""")
# What follows one of these, to the end of the sentence, may never be so.
_CONDITION = phrases(r"""
    (?<!even )(?<!as )if(?! (?:that|it|this) (?:matters|helps|makes)| you| u\b) | unless | i wish | if only
    (?:wenn|falls) (?:ich|wir) [^.]{0,60}(?:ware|hatte|wurde|konnte)n? | falls (?:ich|wir|du|es|das|er|sie|man|mein\w*) | ich wunschte
    si (?:yo |me |nos )?(?:fuera|tuviera|viviera|pudiera|\w+[ae]ramos) | ojala | si (?:j'\w+ais|je \w+ais|on \w+ait)
    se (?:eu|io|fossi|avessi) | если бы | 如果 | もし
""")
_TAKES_BACK = phrases(r"""
    (?:just|only) (?:kidding|joking) | jk | j/k | kidding(?=[.!,]|$)(?<!no kidding)(?<!not kidding)(?<!you kidding) | i made that up | yeah right
    (?:nur|kleiner) (?:spass|spaß|scherz) | es broma | je (?:plaisante|rigole) | scherzo | brincadeira(?=[.!]|$) | шучу | 开玩笑 | 冗談
""")


def own_words(source: Source, earlier: Sequence[Source]) -> list[str]:
    """The passages of the owner's message that are in their own voice, verbatim and in order.

    `earlier` holds the exchanges before it in its session, oldest first.
    """
    text = source.user
    own = [False] * len(text)
    sides = [each.user for each in earlier], [each.assistant for each in earlier]
    for start, end in outside_role_play(text, *sides):
        own[start:end] = [True] * (end - start)
    if not any(own):
        return []
    announced = is_handed_over(source, earlier) or is_answered_as_text(source)
    for start, end in (*carried(text, announced=announced), *_unreal(text), *_cut_short(text)):
        own[start:end] = [False] * (end - start)
    runs = groupby(zip(text, own, strict=True), key=lambda letter: letter[1])
    passages = ("".join(letter for letter, _ in run).strip() for is_own, run in runs if is_own)
    return [passage for passage in passages if any(map(str.isalpha, passage))]


def _unreal(text: str) -> Iterator[Span]:
    folded, previous = fold(text), 0
    for start, end in sentences(text):
        sentence = folded[start:end]
        if supposed := _SUPPOSES.search(sentence):
            paragraph_end = folded.find("\n\n", end + 1)
            yield start + supposed.start(), len(text) if paragraph_end < 0 else paragraph_end
        elif condition := _CONDITION.search(sentence):
            # "I'd move to Rome if…" hangs on its condition. "I'm 60, so ask if…" does not.
            comma = sentence.rfind(",", 0, condition.start())
            yield (
                start
                + (condition.start() if _asks_whether(sentence, condition.start()) else comma + 1),
                end,
            )
        if joke := _TAKES_BACK.search(sentence):
            yield previous if joke.start() < 12 else start, start + joke.end()
        previous = start


_WHETHER = phrases(r"(?:know|wonder\w*|ask\w*|check|see|sure|me|ok|okay|safe|fine|matter|idk) if")


def _asks_whether(sentence: str, place: int) -> bool:
    return any(found.end() == place + len("if") for found in _WHETHER.finditer(sentence))


def _cut_short(text: str) -> list[Span]:
    """An earlier release may have cut the last sentence: "I am allergic to pea"."""
    return sentences(text)[-1:] if len(text) == SIDE_LENGTH else []
