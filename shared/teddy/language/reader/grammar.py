"""The small words by which a sentence is cut into clauses. All are matched against folded text."""

import re

from teddy.language.text import any_of, phrases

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
TRAILER = re.compile(
    r" (?:btw|lol|lmao|(?:ha){2,3}|tbh|fyi|pls|plz|please|thanks|thx|by the way|so|and|but|and so)\Z"
)
REMEMBER = phrases(r"""
    (?:(?:please|pls|kindly|just|can you|could you|i (?:want|need|would like) you to|i'd like you to) ){0,2}(?:rem[em]{1,4}ber|keep in mind|bear in mind|don't forget|do not forget|never forget|make a note|take note)(?: please)?(?: this| for (?:the )?(?:future|next time|later))?(?: that(?= \S+ \S)|(?= ?[:,])|(?= (?:i|i'm|i've|my|we|we're|our)\b))
    (?:please |kindly )?note (?:for (?:the )?future )?that(?= (?:i|i'm|my|we|our)\b) | for future reference | note to self | note for (?:the )?(?:future|later)(?! that)
    (?:bitte )?(?:merke? dir|merken sie sich|denk (?:daran|dran)|vergiss nicht|notier dir)(?: bitte| mal| das)*(?=[:,]| dass| ich| mein)
    (?:recuerda|recorda|acuerdate(?: de)?|ten en cuenta|no olvides|apunta|anota)(?: que|(?=:))
    (?:retiens(?: bien)?|souviens-toi|rappelle-toi|n'oublie pas)(?: que| qu(?=')|(?= ?:))
    (?:ricorda(?:ti)?|tieni a mente)(?: che|(?=:)) | (?:lembre(?:-se)?|lembra(?:-te)?|nao esqueca)(?: de)?(?: que|(?=:)) | onthoud?(?: dat|(?=:))
    (?:za)?pamietaj,? ze | запомни(?:,? что)? | (?:请|帮我|你要)?(?:记住|记一下|記住)(?!了|单词)
""")
REMEMBER_AFTERWARDS = re.compile(
    any_of(r"""
    (?:please |pls )?(?:remember (?:that|this|it)|keep (?:that|this) in mind|don't forget (?:that|it)|make a note of (?:that|it)|note that down)(?: please| pls| for \w+(?: \w+){0,2})?
    merke? dir das(?: bitte)? | recuerdalo | tenlo en cuenta | retiens(?:-le| ca) | ricordalo | 请?记住[了哦]? | と?(?:覚えて|おぼえて)(?:おいて)?(?:ください|ね)?
    """)
    + r"\W{0,3}\Z"
)
UNWELCOME = phrases(r"""
    (?:don't|do not|never) (?:ever )?(?:bring (?:\S+ ){0,4}up|ask (?:me )?(?:about|how)|remind me (?:of|about)|talk (?:to me )?about) \w+
    (?:don't|do not|never) (?:ever )?(?:mention|bring|raise) [^.,]{1,60}(?:again|any ?more|to me|from now on|ever) | (?:don't|do not|never) mention my \w+
    (?:stop|quit) (?:bringing (?:\S+ ){0,4}up|asking (?:me )?about|mentioning|reminding me (?:of|about)) \w+
    (?:don't want|do not want|'d rather not|would rather not|prefer not) (?:to )?(?:talk|hear|speak|be asked|be reminded) (?:about|of) \w+
    (?:erwahne?|sprich|frag) [^.,]{1,50}(?:nicht mehr|nie wieder) | (?:will|mochte) (?:nicht|nichts) mehr (?:uber|von) \w+
    no (?:me )?(?:vuelvas a (?:mencionar|hablar|preguntar)\w*|menciones|hables|preguntes) (?:mas )?\w+ | no quiero hablar (?:mas )?del? \w+
    ne me (?:parle|reparle) (?:plus|jamais|pas) \w+ | non (?:parlarmi|chiedermi) piu | nao (?:me )?(?:fale|pergunte) mais
    (?:别|不要)再(?:跟我|和我)?(?:提|问).. | の話は(?:もう)?しないで
""")
# A statement that opens so is a fact, however little else it says.
PLAIN_FACT = phrases(r"""
    my (?:all-time )?favou?rite (?!part|bit|thing about|one|of|so far)\w+(?: \w+)? (?:is|are) | (?:i'm|i am) (?:\w+ly |very )?allergic to | i have an? (?:\w+ ){1,2}allergy
    my (?:\w+ ){1,2}(?:has|have|is|are) (?:now |fully |finally |completely |all )*(?:healed|recovered|in remission) | i(?:'ve| have)? (?:fully |finally )?recovered from
    (?:i have|i've got) an? (?:\w+ly )?(?:broken|fractured|sprained|torn|dislocated|slipped) (?:left |right )?(?:ankle|arm|leg|wrist|foot|toe|finger|hand|hip|knee|shoulder|rib|elbow|collarbone|disc|ligament|acl|meniscus|hamstring)
    (?:i'm|i am) [1-9]\d(?: years old|(?=\W*$)) | i (?:don't|do not|never) (?:drink(?: alcohol)?|smoke|drive)(?=\W*$) | i (?:don't|do not|can't|cannot) eat (?!much|enough|that|it|this|any ?more)\w+(?=\W*$)
    (?:i|we) have (?:an?|one|two|three|four|five|[1-5]) (?:kids?|child|children|sons?|daughters?|dogs?|cats?|brothers?|sisters?)(?=\W*$|,| called| named| and| aged)
""")
STANDING_WISH = phrases(r"""
    always | never | from now on | going forward | in (?:the )?future | call me | any ?more | whenever | every time | by default
    immer | nie | ab (?:jetzt|sofort) | nenn mich | siempre | nunca | a partir de ahora | llamame | toujours | jamais | desormais | appelle-moi
    sempre | chiamami | altijd | 以后 | 总是 | 叫我 | 今後 | これから | いつも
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
_I = r"""
    i | i'm | i've | i'll | we | we're | we've | my | our | ich | wir | meine?[nr]? | unsere? | yo | mis? | soy | somos | tengo | tenemos | estoy | vivo | vivimos | trabajo
    je | j'\w+ | mon | ma | mes | nous | io | mi[ao] | sono | ho | abito | eu | meu | minha | sou | tenho | moro | estou | ik | mijn | jestem | mam | я | у меня | мо[йя] | 我 | 私
"""
FIRST_PERSON = phrases(rf"{_I}\n me | mine | us | mir | mich | uns | moi")
SUBJECT = phrases(rf"{_I}\n (?:she|he)(?:'s)? | they(?:'re)?")
VERB = phrases(r"""
    i | i'm | i've | we | we're | we've | is | are | was | has | have | had | got | \w{3,}ed | turns | lives | works | starts
    ich | wir | ist | hat | soy | tengo | vivo | es | tiene | je | j'\w+ | est | sou | tenho | sono | ho
""")
BECAUSE = any_of(r"""
    because | since | cause | cuz | cos | coz | bc | given(?: that)? | seeing as | considering(?: that)? | now that | btw | (?<!such )(?<!same )(?<!long )(?<!soon )(?<!far )(?<!well )(?<!much )as
    denn | porque | ya que | es que | parce que | car | vu que | perche | visto che | pois | 因为
""")
AND = any_of("and(?: also)? | also | plus | und | y | et | e")
BOUNDARY = re.compile(
    r"(?P<stop>(?<!\d)[,:](?!//) ?|[,:] |,(?!\d)|[;、] ?|(?<=[\u3400-\u9fff\d]) (?=[\u3400-\u9fff])| [-–]{1,2} | ?— ?|\.{2,5} ?|(?<=\w) ?[\U0001f300-\U0001faff]{1,5} ?(?=\w))"
    rf"|(?:(?<= )|(?<=[\u3400-\u9fff]))(?P<asks>)(?=¿|(?:(?:so|and|but) )?{any_of(_ASKS)})"
    rf"|(?P<because>{BECAUSE} ?)(?={SUBJECT.pattern})"
    rf"|(?<= )(?P<also>{AND} )(?={any_of(_I)})"
    r"|(?<= )(?P<bare>)(?=(?:i'?m|i am|i'?ve|i (?:have|live|work|got|just|drive|smoke|take|own|teach)|we'?re|we (?:have|live|just)|my \w+ (?:is|has))\b)"
)
# After one of these, "I am…" is part of the clause before it.
EMBEDS = re.compile(
    any_of(r"""
    if | when | while | that | what | how | where | why | which | who | whether | until | till | before | after | once | like | than | though | although | so | but | or | now
    say(?:s|ing)? | said | thinks? | thought | know | guess | feel | hope | sure | means? | explain(?:ing)? | tell(?:ing)? \w+(?: \w+)? | told \w+ | do | can | should | did | will | would | could
    (?:the|a|an|this|my|some|every) \w+ | \w+thing | today | tomorrow | yesterday | (?:next|last|on|in) \w+ | because | since | as | and | of | for | to | with | about
    """)
    + r" \Z"
)
LEADS_IN = phrases(
    r"when | after | before | since | because | as | while | although | though | once | wenn | als | seit | cuando | quand"
)
POSSESSION = re.compile(
    any_of(
        "for | to | about | before | after | at | with | get | buy | on | of | fur | para | pour"
    )
    + r" (?=(?:my|our|meine?[nmr]?|mis?|mon|ma|mes) )"
)
TELLS = phrases(r"""
    (?:i have|i've got|i've|we have|i'm \w+ing|we're \w+ing|\w{2,}ing) (?:my|our|an?) | (?<=on )my | (?<=is )my
""")
PERSON = phrases(r"""
    s?he(?:'s|'ll)? | him | her | his | they(?:'re|'ve)?+(?! (?:have )?(?:just )?\w+ed (?:the|my|our)\b) | them | their | ihn | ihm | er | ella | elle | lui | lei | ele | ela | (?<!其)[他她] | 彼女?は
""")
THING = re.compile(
    any_of(r"""
    it(?:'s)?(?! (?:is |was )?(?:my|our|been|official|time|turns out|looks like|seems)\b) | that(?:'s| is| was| one) | this (?:is|was)(?! my| our) | those | these are | both
    das (?:ist|war) | es (?:ist|wurde) | sie (?:ist|hat|heißt|wird) | il (?:est|a) | 它 | それ
    """)
)
ANTECEDENT = phrases(r"""
    (?:my|our|a|an|the|two|three|meine?[nmr]?|unsere?|mis?|mon|ma|mes|mi[ao]|meu|minha) \w+ | mum | mom | dad | wife | husband | son | daughter | grand\w+ | kids | brother | sister
    我们?[的家妈爸儿女老男姐哥弟妹奶爷外]
""")
