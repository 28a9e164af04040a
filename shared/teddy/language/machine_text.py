"""Tells text that was meant for a program from a message that was meant for a person."""

import re

from teddy.contracts.runs import Fault

_SILENCE_TOKEN = r"""
      (?i: [\[(<*]\s*(?:silent|no[ _-]?(?:reply|response|message)|skip)\s*[\])>*]
         | \[\s*silence\s*\] | \b(?:no_(?:reply|response|message)|heartbeat_ok|\w+_skip)\b )
    | \bSILENT\b
    | (?i: \A\W*(?: (?:stay(?:ing)?\ )?silent | silence | send | skip | none | null | undefined
                  | n/a | true | false | nothing\ to\ (?:send|say|add|report)
                  | no[ -](?:reply|response|message|action)(?:\ (?:is\ )?(?:needed|required))?
                  )\W*\Z )
"""
_REASONING = r"""(?i:
      </?(?:think|thinking|thought|reasoning)\b | ◁/?think▷
    | ^[\W_]*(?:thoughts?|thinking(?:\ process)?|reasoning|analysis|rationale|final\ answer
              |decision|action\ input|observation|思考|推理)[*_]*[:：]
    | \bthe\ user\ (?:hasn't|is\ asking|(?:has\ |had\ )?(?:asked|mentioned|said)|wants|seems)\b
    | (?:^|[.!?,:]\s)(?:so\ )?the\ user(?:'s|\ (?:is|has|had|was|will|did|needs))\b
    | \b(?:i|we)(?:'ll|\ should|\ must|\ will|\ need\ to)\ (?:not\ )?
        (?:(?:stay|remain|keep)\ silent|(?:send|write|draft|craft)\ an?\ (?:\w+\ )?message
          |(?:output|return|produce)\ (?:the\ |a\ )?json)\b
    | \blet(?:'s|\ me)\ think\ step\ by\ step | \bas\ an\ ai\b(?:,|\ language\ model|\ assistant)
    | \b(?:according\ to|based\ on|per)\ (?:the|my)\ (?:brief|lore|system\ prompt)\b
    | \Ahere(?:'s|\ is)\ (?:a|the|my|your)\ (?:\w+\ ){0,2}(?:message|draft|response|json)\b[^.!?]*:
    | (?:^|[.!?,]\s)(?:der\ (?:be)?nutzer|el\ usuario|l'utilisateur|o\ usuário|l'utente
                      |пользователь)\ (?:hat|ist|ha|tiene|dijo|a|est|tem|disse|сказал|упомянул)\b
    | (?:^|[。，])(?:用户(?:说|提到|表示|想要|希望)|ユーザーは)
)"""
_CODE = r"""
      ``` | ^~~~\w*\n | \{\s*["'“][^\n]{1,60}?["'”]\s*: | \{\s*\w+\s*:\s*["'\[{\d]
    | "[a-z_]+"\s*:\s*(?:["\[{]|null\b|true\b|false\b) | ["\]]\s*\}\W*\Z
    | \A\[\s*(?:["{\[].*|[\d,\s]*)\]\Z | \A\{.*\}\Z(?<!\w\})
    | \b\w+\(\s*(?:\w+\s*=\s*["'\[{]|\{) | \A[a-z_][\w.]*\([^\n]*\);?\Z
    | \bfunctions\.\w | (?i:\b(?:tool|function)_(?:calls?|use|code|result|response)\b)
    | \[object\ Object\] | \bTraceback\ \(most | \A(?:\w*Error|\w+Exception):
"""
_MARKUP = r"""
      <[/|｜!?]?[^\W\d][\w:.▁|｜-]*(?:\s+[\w:-]+\s*=[^<>]*)?\s*/?> | <[|｜]\w | <!-- | <!\[ | <\?\w
    | </[^\W\d]\w | <[a-z]+[_=-][a-z] | \[/[A-Za-z_]+\] | \[(?:INST|SYS|SYSTEM|TOOL_\w+)\]
    | \bMEDIA\s*: | (?i:\bmedia:\s*[`"']?(?:[/~]|[a-z]:[/\\])) | \[\[[\w: -]+\]\]
    | \]\(\w+: | ^\#{2,6}\ \w | ^:::\w | ^\|?\ ?:?-{3,}:?\ ?\|
    | &(?:quot|amp|lt|gt|nbsp|\#\d+|\#x[0-9a-f]+); | \\u[0-9a-fA-F]{4} | [.!?,]\\n | \\n\\n
    | [\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e\ue200-\ue206\ufffd]
"""
_ROLE_PREFIX = r"""(?i:
      ^[\W_]*(?:assistant|user|system|human|ai|bot|model|developer|tool|teddy|message|response|reply
              |output|draft|assistent|asistente|ассистент|助手|助理|用户|系统|アシスタント)
        [*_]*(?:[:：](?![-']?[()DP3]+(?:\s|$))|\])
    | ^(?:assistant|user|system)$
)"""
_PLACEHOLDER = r"""
      \{\{.*?\}\} | \{%.*?%\} | \{(?:[^\W\d][\w. ]+|\d?)\} | %\(\w+\)[sd] | (?<![\w%])%[sd]\b
    | \$[A-Z]{2,}_[A-Z_]+ | \$(?:NAME|USER|EVENT|DATE)\b | (?<!\S)_{3,}(?=[\s.,!?]|$)
    | \[[A-Z][A-Z_ ]{3,}\] | \b[A-Z_]+_(?:HERE|NAME)\b
    | (?i: [\[<【][^\[\]<>\n]{0,30}?
           (?:(?<![a-z])(?:name|user|owner|recipient|person|friend|date|time|day|event|topic|subject
                |place|location|company|occasion|details?|insert|placeholder|message|text|todo
                |nombre|nome?|prénom|datum|fecha|имя)(?![a-z])|名字|姓名|日期|名前)
           [^\[\]<>\n]{0,30}[\]>】]
         | \blorem\ ipsum\b | \A\W*(?:string|text|message|todo|tbd|your\ message(?:\ here)?)\W*\Z )
"""
_IDS = r"""
      \b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{16,}\b | \b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-
    | \b(?:(?:run|source|entry|occasion|session|chat|message)_ids?|revisit_at|quiet_until|local_time
          |completed_at|recent_messages)\b
    | (?i: (?<!open.)\b(?:sources?|occasion)(?:\ ids?)?(?:\ ?[:\#]\ ?|\ )["\[]?[a-z]?\d+\b
         | [(\[](?:id|entry|ref)\b[ :=\#]*\w*\d | \bid\ ?[:=]\ ?"?\w*\d )
    | \[\^?\d{1,9}(?:,\ ?\d+)*\](?<!\[(?:19|20)\d\d\]) | 【\d[^】]*†
"""
_CALENDAR = r"""(?i:
      (?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)? | [ap]\.?m | at | uhr | t | z
    | jan(?:uary)? | feb(?:ruary)? | mar(?:ch)? | apr(?:il)? | may | june? | july? | aug(?:ust)?
    | (?:sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?) | st | nd | rd | th
    | (?:current\ |local\ )?(?:date|time(?:stamp)?) | utc | gmt | [a-z]{1,2}[sd]t | [cew]et
    | [年月日时時点分秒]
)"""
_STAMP = r"(?:\d:\d\d|\d{1,4}[-/.年]\d\d?[-/.月]\d|\d{9}|\b(?:19|20)\d\d\b(?!!))"
_TIME_STAMP = rf"""
      \d{{4}}-\d\d-\d\d(?:T\d\d:\d\d|\ \d\d:\d\d:\d\d) | ^\[[^\]\n]*\d:\d\d[^\]\n]*\]
    | \A(?=[\s\S]*{_STAMP})(?:[\d\s,.:/+()\[\]-]|(?>(?<![a-zA-Z]){_CALENDAR}(?![a-zA-Z])))++\Z
"""

# Some text is of several kinds, and the first names it best.
_KINDS = {
    fault: re.compile(pattern, re.VERBOSE | re.MULTILINE)
    for fault, pattern in {
        Fault.DRAFT_SILENCE_TOKEN: _SILENCE_TOKEN,
        Fault.DRAFT_REASONING: _REASONING,
        Fault.DRAFT_MARKUP: _MARKUP,
        Fault.DRAFT_CODE: _CODE,
        Fault.DRAFT_ROLE_PREFIX: _ROLE_PREFIX,
        Fault.DRAFT_TIME_STAMP: _TIME_STAMP,
        Fault.DRAFT_PLACEHOLDER: _PLACEHOLDER,
        Fault.DRAFT_IDS: _IDS,
    }.items()
}


def kind_in(message: str) -> Fault | None:
    """The kind of machine text that the message holds, if any."""
    text = message.replace("’", "'")
    return next((fault for fault, pattern in _KINDS.items() if pattern.search(text)), None)
