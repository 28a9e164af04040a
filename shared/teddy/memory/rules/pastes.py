"""Finds what a message merely carries: code, quotations, letters, and text to be worked on."""

import re
from collections.abc import Iterator

from teddy.contracts.ambient import SIDE_LENGTH, Source
from teddy.memory.rules.wording import Span, any_of, fold, phrases, sentences, words

_BLOCK = re.compile(
    r'(```|~~~|""").*?(?:\1|\Z)|<(\w{1,20})>.*?</\2>|^(?: {0,3}>| {4}|\t)[^\n]*'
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
    r"|(?:from|subject|fwd?|von|betreff|asunto|objet|de) ?:|on [^\n]{5,80} wrote:"
    r"|(?:dear|sehr geehrter?|estimad[oa]s?|querid[oa]s?|cher|chere|prezad[oa]|gentile) (?!teddy|god|lord|me\b)"
    r"|(?:hi|hello|hey|hallo|liebe[r]?|hola|bonjour) (?!teddy|there|again)[\w .]{2,25}[,!] *\n|to whom it may)",
    re.M,
)
_REWORK = r"""
    translat(?:e|ion of) | proof-?read | proof(?= this) | re-?write | reword | rephrase | paraphrase | summari[sz]e | tl;?dr | shorten | polish(?= th| my| it)
    (?:fix|check|correct) (?:the |my )?(?:grammar|spelling|typos|english|german|spanish|french|wording)
    (?:edit|correct|tighten|improve|tidy|critique|grade|mark|clean up) (?:up )?(?:this|these|the following)
    make (?:this|it|that) (?:sound|more|less|shorter|nicer|politer) | is this (?:sentence )?(?:correct|grammatical|natural)
    how (?:do|would|to|can) (?:you |i |u )?say | does this (?:sound|read)
    ubersetz(?:e|en)? | korrigier(?:e|en)? | umformulier\w+ | fass\w* (?:\w+ ){1,3}zusammen | wie sagt man
    traduc(?:e|ir|eme|elo|i) | corrige\w* | corregir | reescribe | resume(?:me|lo| est\w+) | como se (?:dice|diz)
    tradui(?:s|re|sez) | reformule\w* | relis | comment (?:dit-on|on dit) | traduz\w* | corrija | correggi | riassumi
    vertaal | przetlumacz | переведи | исправь | 翻译(?!员|官|工作) | 润色 | 改写 | 总结一下 | 怎么说 | 翻訳して | 訳して | 添削 | 校正して | 要約して
"""
_TASK = re.compile(
    r"(?<!\bi )(?<!\bwe )(?<!\bich )(?<!\bje )(?<!\bi also )(?<!\band i )" + any_of(_REWORK)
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
    said | says | saying | reads | asks | asked | told me | goes | this | these | following | below | here's | here is | here it is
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
    (?:reply|respond|answer) to this | what does this (?:\w+ )?mean | (?:in|from) the (?:first person|voice of|perspective of|point of view)
    """)
)
_REPORTS = re.compile(rf"(?:{any_of(_SENT)}|\b(?:said|says),)(?: me| us)?,? (?={_I.pattern})")
_POINTS_BACK = phrases(r"""
    above | (?:that|this)(?:'s| is| was) (?:from|what (?:\S+ ){1,3}(?:wrote|sent|said|texted|posted)|(?:my|her|his) \w+'s (?:message|text|email))
    (?:wrote|sent|texted) (?:me )?(?:this|that) | (?:reply|respond) to (?:this|that) | translate (?:this|that|it)
""")
_OWNER_AGAIN = phrases(r"""
    (?:what|how) (?:do|should|would|can|shall) (?:i|we|you) (?:\w+ )?(?:say|reply|respond|answer|write|tell|do|think|make|word)
    (?:draft|write|need|want|suggest) (?:me )?(?:an? |the )?(?:\w+ ){0,2}(?:reply|response|answer) | help me | thoughts\? | is (?:this|that|it) (?:a scam|ok|legit|rude|too|normal)
    for context | context: | btw | anyway | for the record | unrelated | that's (?:my|from) | (?:she|he)'s my | keep it | make it
    was (?:soll|antworte) ich | ubrigens | que (?:le )?(?:respondo|contesto|digo) | por cierto | je (?:lui )?reponds quoi | que repondre | au fait | 怎么回 | 顺便
""")
_BREAK = re.compile(r"\n(?:\s*+(?:[-=_*]{3,}\s*+)?)(?=\S)")
_PROMISES = phrases(r"""
    (?:i'll|i will|i'm going to|i am going to|i'm gonna|gonna|about to|let me|can i|i'm about to) (?:now |just )?(?:paste|forward|copy|dictate|(?:send|show|give|read) (?:you|u))
    (?:next|following) message | pasting (?:it )?(?:next|now|in) | ich (?:schicke?|kopiere?|zeige?) dir | nachsten nachricht
    te (?:voy a )?(?:pego|pegar|paso|pasar|mando|reenvio|copio) | je (?:vais )?(?:te |t')(?:coller?|envoie|envoyer|transferer?|copier?)
    vou (?:te )?(?:colar|mandar) | ti (?:incollo|mando|giro) | 发给你 | 粘贴 | 貼り付け | 送ります
""")
_INVITES = phrases(r"""
    paste (?:it|them|away|the|your|her|his|that|what) | (?:send|forward|share|drop) (?:it|them)(?: over| here| through| when\w*|(?=[.!]))
    (?:send|share|show me) (?:me )?(?:the|your|her|his) (?:text|message|e-?mail|letter|draft|paragraph|essay|sentences?)
    what (?:does|did) (?:it|she|he|the \w+) (?:say|write) | fug\w* (?:\w+ ){1,3}ein | pegal[oa] | colle-l[ea] | pode colar | incolla\w* | 发过来 | 发给我
""")
_READY = phrases(r"""
    go ahead | go on | ready | sure | of course | send | paste | fire away | please do | gern\w? | klar | claro | adelante | bien sur | vas-y | certo | 好的 | 请 | どうぞ
""")


def announces_paste(previous: Source) -> bool:
    """Whether the next message, as a whole, is text that the owner was about to hand over."""
    user, answer = fold(previous.user[:SIDE_LENGTH]), fold(previous.assistant[:SIDE_LENGTH])
    if len(answer) > 200:
        return False
    if _PROMISES.search(user) or _INVITES.search(answer):
        return True
    waiting = len(answer) < 50 and _READY.search(answer)
    return bool(waiting and (_TASK.search(user) or _POINTS_AT_WRITING.search(user)))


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
            yield cut, done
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
