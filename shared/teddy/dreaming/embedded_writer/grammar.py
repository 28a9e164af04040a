"""The words by which a clause is known to ask for something. All are matched against folded text."""

from teddy.language.text import phrases

FILLER = phrases(r"""
    (?:hi|hey|hello|hiya|yo(?=[,!]| i\b| im\b| my\b)|good (?:morning|afternoon|evening))(?: there| again| teddy| \w+(?=[,!.]))? | morning(?=[,!.])
    (?:thanks|thank you|thx|ty|cheers)(?: a lot| so much| again)?(?! to\b| for\b) | ok(?:ay)? | k | alright | so(?! far| much| many) | well(?=,| i\b| my| we)
    oh+ | ah+ | u+h*m+ | uh+ | hm+ | ugh+ | omg | let's go+(?= \w)(?<=oo) | yay | wow | lol | lmao | (?:ha){2,} | yeah | yea | yes | yep | yup | nah | nope | no(?=,) | please note(?! for)(?: that)?
    (?:right|great|cool|nice|perfect|sorry|look|listen|now|sure|man|dude|mate|unrelated|also|plus)(?=[,:!]| i\b| im\b| my\b| we\b| so\b) | also | and | but
    btw | by the way | anyways? | fyi | p\.?s | actually | honestly | tbh | ngl | basically | like(?= i\b| im\b| my\b) | guess what | you know(?: what)?(?=,)
    (?:for )?context(?= ?[:,]| i)| just so (?:you|u) know | for the record | as you know | (?:the )?thing is | (?:quick |small |life )?update(?=[:,])
    (?:good|bad|big|great|sad) news(?=[:,!]| i\b| my\b| we\b) | did i (?:tell you|mention)(?: that)? | (?:i )?forgot to (?:say|mention)(?: that)? | as i said | quick (?:question|one|q)
    hallo | moin | danke | ubrigens | ach(?: ja| so)? | ja(?=,) | und | aber | zur info | hola | buenas | gracias | oye | bueno | pues | vale | por cierto | y | pero
    bonjour | salut | merci | au fait | bon(?=,) | alors | et | mais | ciao | grazie | allora | comunque | ola | oi | obrigad[oa] | alias | hoi | trouwens | привет | кстати
    你好 | 谢谢 | 对了 | 顺便说一[下句] | 嗯+ | 好的(?=,) | 哈哈+ | 唉 | 另外 | 其实 | 话说 | こんにちは | ありがとう(?=、) | ちなみに | 実は | そういえば | あの(?=、)
""")
# A request can begin at one of these even where no punctuation marks the place.
_ASKS = r"""
    (?:can|could|would|will) (?:you|u) | (?:should|can|could|shall|do|am) i | (?:should|can|shall) we | any (?:\w+ )?(?:ideas?|tips?|advice|suggestions?|recs|recommendations?|thoughts)
    (?:what|how|where|which|who|when|why)(?: \w+){0,2}? (?:should|shall|do|does|can|could|would) (?:i|we|you|u) | what's (?:a|an|the|good|best) | what (?:is|are) (?:a|an|the|some|good)
    (?<!know )(?<!learn )(?<!learning )(?:how|what) to | how (?:long|much|many|often|soon) | is (?:it|that|this|there) (?:ok|okay|safe|normal|bad|true|worth|fine|an?|any\w*|too)
    (?<!to )(?<!always )(?:give|help|tell|show|send) me(?! (?:an? )?(?:rash|hives|headaches?|migraines?|heartburn|cramps|nausea)) | (?<!so )(?<!as )(?<!nor )(?:do|are|were|will|would|does) (?:they|that|he|she) (?=\w)(?!is\b|was\b|for\b|in\b|at\b|on\b|and\b|every\b|a lot)\w+ | gimme | (?:pls|plz|please) (?:help|give|write|make|suggest|explain|tell) | (?:i )?need (?:help|ideas|advice|tips|a plan|a list) | what now
    (?:kannst|konntest|hast) du | was (?:soll|kann|muss) ich | wie (?:kann|soll) ich | (?:me )?puedes | (?:me )?podrias | que me (?:recomiendas|aconsejas) | dame | ayudame | que (?:hago|puedo|le regalo)
    peux-tu | tu peux | pourrais-tu | est-ce que | aide-moi | donne-moi | (?:mi )?puoi | voce pode | me ajuda | kun je | 帮我 | 请问 | 有什么 | 有没有
"""
REQUEST = phrases(rf"""
    {_ASKS}
    what(?:'s)?(?! a\b) | how(?:'s)? | why | where(?:'s)? | which | who(?:'s)? | when(?= (?:is|are|do|does|did|should|can|will|would)\b) | wat | whats | any | anything
    did(?= (?:i|you|u|we|it|that|this|they|he|she)\b) | (?:is|are|does|do|was|were|has|have|can|could|should|would|will|isn't|doesn't)(?= (?:i|you|u|we|it|that|this|there|they|he|she|my|the)\b) | is | are | does | should
    please | pls | plz | kindly | let's | (?:i )?need(?= (?:an?|some|\d+|you|help)\b) | (?:i'm )?looking for | i (?:want|need|'d like) you to | i (?:was|am) wondering | i want to know
    write | draft | make | give | tell | show | explain | list | suggest | recommend | help | find | create | generate | plan(?! is) | fix | check | compare | convert | calculate
    describe | add | remove | keep | skip | use | put | try | quiz | teach | remind | send | go easy | be | don't(?= (?:use|include|add|give|suggest|make|be|say)\b) | ideas | tips | thoughts
    was(?= \w+ (?:ich|man|wir|du)\b| ist) | wie | warum | wo | welche\w? | wann | (?:kann|soll|muss|darf|sollte) (?:ich|man) | gibt es | ist (?:das|es) | bitte | schreib\w? | gib | erklar\w? | hilf | mach | erstell\w? | zeig
    cual(?:es)? | cuant[oa]s? | donde | por que | que(?= \w+) | como(?= (?:se|puedo|hago|le|lo)\b) | escribe\w* | explica\w* | dime | hazme | haz | necesito | recomiend\w+ | por favor
    comment | pourquoi | quel(?:le)?s? | combien | qu'est-ce | ecris\S* | explique\S* | propose\S* | fais\S* | tu (?:as|aurais|connais)
    cosa | quali? | scrivi\w* | spiega\w* | dammi | aiutami | o que | quais | escrev[ae] | pode | hoe | welke | schrijf | jak | czy | napisz | как | что | какие | какой | напиши | подскажи | посоветуй | помоги
    请(?!假|了) | 给我 | 推荐 | 怎么 | 如何 | 为什么 | 能不能 | 写一
""")
ASKS_ANYWHERE = phrases(r"""
    吗 | 呢 | 怎么 | 什么 | 哪 | 咋 | 啥 | 多少 | 多久 | 如何 | 推荐 | 是否 | ですか | ますか | 教えて | ください | でしょうか
""")
