"""Finds a message that is, as a whole, text handed over to be worked on.

Nothing in such a message says so. What was said before it does, or how the agent answers it.
"""

from collections.abc import Sequence

from teddy.contracts.ambient import SIDE_LENGTH, Source
from teddy.language import identify
from teddy.language.pastes import asks_for_rework, is_bare, speaks_of_writing
from teddy.language.text import fold, phrases, sentences, words

_LONGEST_SERIES = 8
_OPENING = 90
_A_WORD = 8
"""An answer of fewer characters only acknowledges."""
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
    go ahead | go on | ready | sure | of course | certainly | gladly | happy to | send | paste | fire away | please do | first one | listening
    gern\w? | klar | nur zu | leg los | claro | adelante | dime | bien sur | vas-y | volontiers | certo | pode mandar | 好的 | 请 | どうぞ
""")
_SEVERAL = phrases(r"""
    phrases | sentences | lines | bits | parts | pieces | excerpts | extracts | passages | paragraphs | chapters | pages | messages | e-?mails | texts | reviews | comments
    posts | answers | replies | entries | letters | quotes | examples | exercises | subtitles | captions | notes | one (?:by|at a) (?:one|time) | each one
    satze | nachrichten | texte | frases | oraciones | mensajes | textos | frasi | mensagens | 几[条句段] | 一些 | いくつか
""")
# These count only where the answer opens with them. Many an answer closes with such an offer.
_ASKS_WHAT_FOR = phrases(r"""
    (?:shall|should|can) i (?:\w+ ){0,2}(?:reply|respond|answer|summari[sz]e|translate|proofread|draft (?:an? |the )?(?:\w+ )?(?:reply|response|answer))
    (?:would you like|do you want|want|need) (?:me |help )?(?:to |an? |this |it )?(?:\w+ ){0,2}(?:reply|replying|response|respond|answer|summar\w+|translat\w+|proofread|rewrit\w+|simplif\w+|in (?:\w+ )?(?:words|english))
    (?:what|how) (?:would you like|do you want|should i|shall i) (?:\w+ ){0,3}(?:with (?:this|it|that)|reply|respond)
    (?:soll ich|mochtest du|willst du) [^?]{0,50}(?:antwort\w*|ubersetz\w+|zusammenfass\w+) | (?:quieres|te ayudo a|deseas) [^?]{0,30}(?:respond\w+|contest\w+|respuesta|traduzca|resum\w+)
    (?:veux-tu|tu veux|voulez-vous) [^?]{0,30}(?:repon\w+|tradui\w+|resum\w+) | (?:quer|vuoi) [^?]{0,30}(?:respond\w+|rispond\w+|tradu\w+)
    (?:需要|要)我?(?:帮你)?(?:回复|翻译|总结) | 返信(?:文|案)?を?(?:作|考|書|し)
""")
_ASKS_WHOSE = phrases(r"""
    is (?:this|that|it) (?:from|an?|the|your|someone's) (?:\S+ ){0,2}(?:post|review|essay|form|message|text|e-?mail|letter|note|story|poem|quote|ad|listing|draft|referee|customer|client)
    (?:this|that) (?:looks|sounds|reads) like an? (?:\S+ ){0,2}(?:scam|ad|advert\w*|text|message|review|post|story|listing|e-?mail|letter) | did someone send
    want (?:an? reply|to (?:respond|reply|answer)) | was soll ich (?:mit dem text|damit) | que (?:voulez-vous|veux-tu) en faire | es una cita | que (?:hago|quieres que haga) con
    quer que eu (?:escreva uma resposta|responda) | 这是.{1,12}吗 | 是要(?:润色|翻译|回复)
""")
_JUDGES_THE_TEXT = phrases(r"""
    (?:the|this|your) (?:sender|author|writer|narrator|reviewer|speaker|poster|protagonist|applicant|passage|paragraph|excerpt|prose|spelling|grammar)
    (?:an?|the|this) (?:\w+ )?opening(?! hours| times?) | (?:this|that|both|the|your) (?:sentences?|lines?|verse|stanza|rhyme) | (?:good|strong|weak|nice) (?:ending|rhyme|line|verse) | (?:also|all|both) correct | reads (?:well|like|as|smoothly) | (?:looks?|sounds?|reads?) like (?:an? )?(?:scam|ad|advert\w*|phishing|spam)
    here(?:'s| is) (?:an?|the|your) (?:\w+ )?(?:translation|summary|corrected|polished|edited|revised|reply) | der (?:absender|autor|verfasser) | el (?:remitente|autor) | l'(?:expediteur|auteur)
""")
_I = phrases(r"""
    i | i'm | i've | my | we | our | ich | mein\w* | wir | je | j'\w+ | mon | ma | soy | tengo | vivo | mi | mis | ik | mijn | 我 | 私
""")
_AS_ITSELF = phrases(r"""
    you | you're | you've | your | u | du | dir | dich | dein\w* | sie | ihnen | tu | te | tus | usted | toi | ton | vous | votre | voce | 你 | 您 | あなた
    i(?:'ll| will| can| can't| cannot|'d| would| hope| see| think| understand| suggest| recommend| hear| agree| know| bet| love| wish) | i(?:'m| am) (?:so |very )?(?:sorry|glad|happy|here|afraid|not)
    noted | noting | remember | got it | congrat\w+ | thanks? | wow | too | also | same | let's | merke | notiert | anotado | siento | note | 记住
""")


def is_handed_over(source: Source, earlier: Sequence[Source]) -> bool:
    """By what was said before it. `earlier` is oldest first."""
    if not earlier:
        return False
    if _announces(earlier[-1]):
        return True
    if not is_bare(source.user):
        return False
    if _goes_on_with_text(source, earlier):
        return True
    for previous in reversed(earlier[-_LONGEST_SERIES:]):
        if _announces(previous):
            return bool(_SEVERAL.search(fold(previous.user)))
        if not is_bare(previous.user):
            break
    return False


def is_answered_as_text(source: Source) -> bool:
    """The agent has read the message as no rule can, and its first sentence shows how."""
    answer = source.assistant[:SIDE_LENGTH]
    opening = "".join(fold(answer[start:end]) for start, end in sentences(answer)[:1])
    if _ASKS_WHAT_FOR.match(opening.lstrip("¿")) or _ASKS_WHOSE.search(fold(answer[:_OPENING])):
        return True
    if not is_bare(source.user):
        return False
    return bool(_JUDGES_THE_TEXT.search(opening)) or _is_rendering(answer, source.user)


def _goes_on_with_text(source: Source, earlier: Sequence[Source]) -> bool:
    """The last thing asked was work on a text, and the agent takes this for more of it."""
    if _AS_ITSELF.search(fold(source.assistant[:SIDE_LENGTH])) or len(source.assistant) < _A_WORD:
        return False
    for previous in reversed(earlier[-_LONGEST_SERIES:]):
        if asks_for_rework(previous.user) or is_answered_as_text(previous):
            return True
        if not is_bare(previous.user):
            break
    return False


def _announces(previous: Source) -> bool:
    user, answer = fold(previous.user[:SIDE_LENGTH]), fold(previous.assistant[:SIDE_LENGTH])
    if len(answer) > 200:
        return False
    if _PROMISES.search(user) or _INVITES.search(answer):
        return True
    if len(answer) >= 50 or not _READY.search(answer):
        return False
    return speaks_of_writing(user) or (len(words(answer)) < 4 and bool(_SEVERAL.search(user)))


def _is_rendering(answer: str, message: str) -> bool:
    """A translation or a correction speaks as the message does, and is about as long."""
    said, given = fold(answer), fold(message)
    if not _I.search(said) or _AS_ITSELF.search(said):
        return False
    ours, theirs = words(said), words(given)
    if not 0.6 * len(theirs) <= len(ours) <= 2 * len(theirs):
        return False
    spoken = {identify.guess(answer), identify.guess(message)}
    return len(spoken) == 2 or 3 * len({*ours} & {*theirs}) >= 2 * len({*theirs})
