"""Finds what a message merely carries: code, quotations, letters, and text to be worked on."""

import re
from collections.abc import Iterator

from teddy.contracts.ambient import SIDE_LENGTH
from teddy.language.text import Span, any_of, fold, phrases, sentences, words

_BLOCK = re.compile(
    r'(```|~~~|""").*?(?:\1|\Z)|<(\w{1,20})>(?:(?!<\2>).){0,4000}?</\2>|^(?: {0,3}>| {4}|\t)[^\n]*'
    r"|^[^\n]*(?:[;{}]|\);?(?<=\w\(\)))[ ]*$|^(?:#|//|--) [^\n]*|^\[?\d[\d/.,: -]{4,20}(?:[ap]m)?\]?[ -]{1,3}[^\n:]{1,30}:[^\n]*",
    re.S | re.M,
)
_QUOTATION = re.compile(
    r"""(?<!\d)"[^"]*+(?:"|\Z)|“[^“”]*+(?:”|\Z)|„[^„“”"]*+[“”"]|«[^«»]*+»|»[^«»]*+«|「[^「」]*+」|`[^`\n]*+`"""
    r"""|(?<![^\s:(])'(?!\d|til|em\b|cause)(?:[^'\n]|'(?=\w)){1,400}+'"""
)
_SPEAKER = re.compile(r"^([^\W\d][\w .]{0,20}): \S[^\n]*", re.M)
_I = phrases("i | i'm | i've | my | we | our | ich | mein\\w* | je | j'\\w+ | soy | mi | 我 | 私")
_LETTER = re.compile(
    r"^(?:\W{0,20}(?:begin )?(?:forwarded|original message|weitergeleitet|mensaje reenviado|message transfere)"
    r"|(?:from|subject|sub|re|fwd?|von|betreff|asunto|objet|de) ?:|on [^\n]{5,80} wrote:"
    r"|(?:dear|sehr geehrter?|estimad[oa]s?|querid[oa]s?|cher|chere|prezad[oa]|gentile) (?!teddy|god|lord|me\b)"
    r"|(?:hi|hello|hey|good \w+|hallo|hola|bonjour) (?:team|all|everyone|folks|sir|madam|zusammen|a todos|a tous)\b"
    r"|respected (?:sir|madam)|各位|尊敬的|拝啓"
    r"|q\d+[.:)] |(?:madame|monsieur), |(?:hi|hello) (?:dear|driver|sir|madam)\b"
    r"|(?:chapter|scene|act|part|reviewer|referee|exercise|kapitel|capitulo|chapitre) \w+\.? *\n"
    r"|(?:hi|hello|hey|hallo|liebe[r]?|hola|bonjour) (?!teddy|there|again)[\w .]{2,25}[,!] *\n|to whom it may)",
    re.M,
)
_REWORK = r"""
    translat(?:e|ion of) | spell ?check | proof-?read | proof(?= this) | re-?write | reword | rephrase | paraphrase | summari[sz]e | tl;?dr | shorten | polish(?= th| my| it)
    (?:fix|check|correct) (?:the |my )?(?:grammar|spelling|typos|english|german|spanish|french|wording)
    (?:edit|correct|tighten|improve|tidy|critique|grade|mark|clean up) (?:up )?(?:this|these|the following)
    rate (?:my|this|these) | (?:correct|check|mark|grade|look over) (?:my|this|her|his) (?:\S+ )?(?:exercises?|homework|worksheet|essay|profile|bio|sentences?|punctuation)
    write (?:\S+ ){1,4}as (?:my|a|an|if) | (?:english|german|spanish|french|italian|japanese|chinese) (?:to \w+ese|to (?:english|german|spanish|french|italian)|for(?=:))
    what did (?:she|he|they) write | was heißt | auf \w+isch(?=:) | que (?:significa|quiere decir) | 啥意思 | 什么意思
    make (?:this|it|that) (?:sound|more|less|shorter|nicer?|politer) | is this (?:sentence )?(?:correct|grammatical|natural)
    how (?:(?:do|would|to|can) )?(?:you |i |u )?say | (?:put|say) (?:it |them |this )?in(?:to)? (?:english|latin|greek|arabic|korean|russian|turkish|hindi|german|spanish|french|italian|portuguese|dutch|chinese|japanese|polish) | does this (?:sound|read)
    ubersetz(?:e|en)? | korrigier(?:e|en)? | umformulier\w+ | fass\w* (?:\w+ ){1,3}zusammen | wie sagt man
    traduc(?:es?|ir|eme|elo|i) | corrige\w* | corregir | reescribe | resume(?:me|lo| est\w+) | como se (?:dice|diz)
    tradui(?:s|re|sez) | reformule\w* | relis | comment (?:dit-on|on dit) | traduz\w* | corrija | correggi | riassumi
    vertaal | przetlumacz | переведи | исправь | 翻译(?!员|官|工作) | 润色 | 改写 | 总结一下 | 怎么说 | 翻訳して | 訳して | 添削 | 校正して | 要約して
"""
_TASK = re.compile(
    r"(?<!always )(?<!\bi )(?<!\bwe )(?<!\bich )(?<!\bje )(?<!\bi also )(?<!\band i )"
    + any_of(_REWORK)
)
_WRITING = r"""
    e-?mail | mail | message | msg | text | letter | note | post | review | dm | sms | whatsapp | tweet | comment | reply | draft | essay
    paragraph | sentences? | passage | article | excerpt | transcript | voicemail | bio | profile | ad | listing | lyrics | poem | story | chapter
    opening | line | dialogue | monologue | speech | script | caption | quote | example | sample | template | statement | diary | entry | homework | exercise
    nachricht | brief | satz | mensaje | correo | carta | texto | frase | courriel | lettre | texte | phrase | messaggio | mensagem | bericht
    письмо | сообщение | 邮件 | 消息 | 短信 | 这段 | 这句 | メール | メッセージ | 文章
"""
_SENT = r"""
    wrote | writes | sent | sends | texted | messaged | e-?mailed | posted | replied | forwarded | pasted | pasting | copied
    schrieb | schreibt | geschrieben | geschickt | escribio | escribe | escrito | mando | envio | mandado | ecrit | envoye | scritto | scrive
    escreveu | mandou | schreef | stuurde | napisal\w* | написал\w* | прислал\w* | 发来 | 发给我 | 写道 | 转发 | から来た | 届いた
"""
_BEFORE_A_COLON = phrases(rf"""
    {_REWORK} | {_WRITING} | {_SENT}
    vorlage | \w*fall | aviso | anuncio | redacao | lyrics? | case | scenario | persona | riddle | said | says? | saying | reads | asks | asked | told me | goes | this | these | following | below | here's | here is | here it is
    (?:in|into|to) (?:english|german|spanish|french|italian|portuguese|dutch|chinese|japanese|polish)
    sagte? | meinte? | folgende\w* | dijo | dice | esto | siguiente | dit | ceci | voici | disse | diz | isto | isso | questo | 说 | 如下 | 曰く
""")
_FROM = re.compile(r"\W*(?:fwd |fw )?(?:from|von|de(?: la part de)?|da|van|от) |来自")
_ABOUT_ME = phrases(r"""
    about (?:me|myself|us) | context | background | remember | keep in mind | for the record | fyi | note to self | (?:please |side )?note(?= ?$)
    update | news | (?:the|my) (?:thing|situation|deal|problem|plan) | my (?:details|info|stats|constraints) | (?:long|true|funny) story | know
    uber mich | merk dir | zur info | neuigkeit\w* | sobre mi | recuerda | contexto | noticia\w* | sur moi | retiens | contexte | nouvelle | 记住 | 关于我
""")
_POINTS_AT_WRITING = re.compile(
    any_of(rf"""
    (?:here's|here is|below is|this is|got|received|read|look at|check|review|see) (?:this|the following|an?|the|my|her|his|their|what) (?:\S+ ){{0,3}}{any_of(_WRITING).replace(" ", "[ ]")}
    {any_of(_SENT)} (?:me |us |mir )?(?:this|the following|das|folgendes|esto|ceci|ca|isso|questo)
    (?:this|that|here)(?:'s| is) (?:from|what (?:\S+ ){{1,3}}(?:wrote|sent|said|texted|posted)) | (?:got|received) this | this (?:just )?(?:came|arrived)
    (?:new|my|the) (?:opening|first lines?|ending|blurb)(?=[.:]) | (?:reply|respond|answer) to this | what does this (?:\w+ )?mean | (?:in|from) the (?:first person|voice of|perspective of|point of view)
    """)
)
_REPORTS = re.compile(
    rf"(?:{any_of(_SENT)}|\b(?:said|says),|\bit (?:said|says|reads))(?: me| us)?,? (?={_I.pattern})"
)
_POINTS_BACK = phrases(r"""
    above | (?:that|this) (?:just )?(?:came|arrived)(?: in)? | (?:that|this)(?:'s| is| was) (?:from|what (?:\S+ ){1,3}(?:wrote|sent|said|texted|posted)|(?:my|her|his) \w+'s (?:message|text|email))
    (?:wrote|sent|texted) (?:me )?(?:this|that) | (?:reply|respond) to (?:this|that) | translate (?:this|that|it)
""")
_POINTS_UP = re.compile(r"(?<=\n)[\^↑⬆☝]")
_OWNER_AGAIN = phrases(r"""
    (?:what|how) (?:do|should|would|can|shall) (?:i|we|you) (?:\w+ )?(?:say|reply|respond|answer|write|tell|do|think|make|word)
    (?:draft|write|need|want|suggest) (?:me )?(?:an? |the )?(?:\w+ ){0,2}(?:reply|response|answer) | help me | thoughts\? | is (?:this|that|it) (?:a scam|ok|legit|rude|too|normal)
    for context | context: | btw | anyway | for the record | unrelated | that's (?:my|from) | (?:she|he)'s my | keep it | make it
    was (?:soll|antworte) ich | ubrigens | que (?:le )?(?:respondo|contesto|digo) | por cierto | je (?:lui )?reponds quoi | que repondre | au fait | 怎么回 | 顺便
""")
_BREAK = re.compile(r"\n(?:\s*+(?:[-=_*]{3,}\s*+)?)(?=\S)")
_ADDRESSES_THE_AGENT = phrases(r"""
    you | your | u | thanks? | thx | please | pls | remember | du | dir | bitte | danke | tu | te | gracias | merci | 你 | 请 | 帮 | 吗 | 谢谢
""")
_GREETING = re.compile(r"\W*(?:hi|hello|hey|hiya|good \w+|hallo|hola|bonjour|ciao|ola) ?\w*[,!]")
_SIGN_OFF = re.compile(
    any_of("""
    thanks | thank you | (?:kind |best |warm )?regards | best(?: wishes)? | cheers | love | sincerely | yours \\w+ | (?:viele|liebe|beste) gru\\w+ | lg | vg | mfg
    saludos | un abrazo | atentamente | cordialement | bises | cordiali saluti | abracos?
    """)
    + r",\s+(?!teddy|please|pls|that|this|again|mate|man|bye)(?:\w\. )?[a-z]+(?: [a-z]+)?[ .x]*$",
    re.M,
)


def is_bare(text: str) -> bool:
    """Whether it only states things, and asks nothing of the agent."""
    folded = fold(text[:SIDE_LENGTH])
    cues = (_ADDRESSES_THE_AGENT, _OWNER_AGAIN, _TASK)
    return "?" not in folded and not any(cue.search(folded) for cue in cues)


def asks_for_rework(text: str) -> bool:
    return bool(_TASK.search(fold(text[:SIDE_LENGTH])))


def speaks_of_writing(folded: str) -> bool:
    return bool(_TASK.search(folded) or _POINTS_AT_WRITING.search(folded))


def carried(text: str, *, announced: bool = False) -> list[Span]:
    """The spans that are not the owner's own. They may overlap."""
    folded = fold(text)
    marked = sorted(_marked(folded))
    bare = list(folded)
    for start, end in marked:
        bare[start:end] = "\0" * (end - start)
    return [*marked, *_unmarked(text, "".join(bare), announced)]


def _marked(folded: str) -> Iterator[Span]:
    """What is set off by fences, quotation marks, indentation or speakers' names."""
    yield from (block.span() for block in _BLOCK.finditer(folded))
    for quotation in _QUOTATION.finditer(_BLOCK.sub(lambda block: " " * len(block[0]), folded)):
        # A name or a title in quotation marks is part of the owner's sentence.
        if len(words(quotation[0])) > 5 or _I.search(quotation[0]):
            yield quotation.span()
    lines = list(_SPEAKER.finditer(folded))
    speakers = [line[1] for line in lines]
    if len(lines) > 1 and ("me" in speakers or len(set(speakers)) < len(speakers)):
        yield from (line.span() for line in lines)


def _unmarked(text: str, bare: str, announced: bool) -> Iterator[Span]:
    """What only the words around it show to be another's. In `bare`, marked text is blanked."""
    done = 0
    if (signed := _SIGN_OFF.search(bare)) and _GREETING.match(bare):
        yield 0, (done := signed.end())
    if pointer := _POINTS_UP.search(bare):
        yield 0, (done := pointer.start())
    if announced and "\0" not in bare:
        yield 0, (done := _end_of_paste(bare, 0))
    for start, end in sentences(text):
        if start < done or (opening := _opening(bare, start, end)) is None:
            continue
        cut, begins = opening
        following = bare[begins:].lstrip(" \n:")
        if following.startswith("\0") or "\0" in bare[cut:begins]:
            yield cut, begins
        elif following:
            done = _end_of_paste(bare, len(bare) - len(following))
            yield 0 if _POINTS_BACK.search(bare, start, end) else cut, done
        else:
            behind = _POINTS_BACK.search(bare, start, end) or bare[:start].endswith("\n")
            yield 0 if behind and "\0" not in bare else cut, end


def _opening(bare: str, start: int, end: int) -> Span | None:
    """If this sentence introduces a paste: where the owner's words end, and where it may begin."""
    sentence = bare[start:end]
    if _LETTER.match(bare, start):
        return start, start
    task = _TASK.search(sentence)
    for colon in re.finditer(r"(?<!\d):(?![/)(])|:(?= |$)", sentence):
        lead = sentence[max(colon.start() - 120, 0) : colon.start()]
        ends_line = colon.end() == len(sentence)
        if task and task.start() < colon.start():
            return start + task.start(), start + colon.end()
        if not _ABOUT_ME.search(lead[-40:]) and (
            ends_line or _FROM.match(lead) or _BEFORE_A_COLON.search(lead)
        ):
            return start + colon.start(), start + colon.end()
    if found := task or _POINTS_AT_WRITING.search(sentence) or _POINTS_BACK.search(sentence):
        return start + found.start(), end
    if found := _REPORTS.search(sentence):
        return start, start + found.end()
    return None


def _end_of_paste(bare: str, start: int) -> int:
    """A paste runs to the end, unless the last line or paragraph turns to the agent again."""
    breaks = list(_BREAK.finditer(bare, start))
    paragraphs = [found for found in breaks if found[0].count("\n") > 1]
    for last in (paragraphs or breaks)[-1:]:
        if _OWNER_AGAIN.search(bare, last.end()) or _TASK.search(bare, last.end()):
            return last.end()
    return len(bare)
