"""The words that say little or nothing of a text's subject, in lower case and without accents."""

_LISTED = {
    "en": """a about above after again against all also am an and any anything are as at be because
        been before being between both but by can cannot cant could did didnt do does doesnt doing
        dont down during each either else ever for from had has have having he her here hers herself
        him himself his how i if im in into is isnt it its itself ive just me might more most much
        must my myself no nor not now of off on once only onto or other our ours ourselves out over
        own really same shall she should so some something such than that thats the their theirs
        them themselves then there these they this those though through to too u under until up upon
        ur us very was we were what whats when where whether which while who whom whose why will
        with would yet you your yours yourself""",
    "de": """aber alle als also am an auch auf aus bei beim bin bis bist da dann das dass dein deine
        dem den denn der des dich die diese diesem diesen dieser dieses dir doch du ein eine einem
        einen einer eines er es etwas fur hab habe haben hast hat hatte hier ich ihm ihn ihr ihre im
        in ins ist ja kann kannst kein keine mal man mein meine meinem meinen meiner meines mich mir
        mit muss nach nicht noch nur ob oder schon sehr sein seine seit sich sie sind so soll uber
        um und uns unser unsere vom von vor wann war waren warum was welche welchen welcher welches
        wenn wer werde werden wie will wir wird wo wurde zu zum zur""",
    "es": """a al algo como con cual cuales cuando cuanto de del desde donde e el ella ellos en era
        eres es esa ese eso esta estan estas este esto estoy fue ha han has hasta hay he la las le
        les lo los mas me mi mis muy ni no nos nuestra nuestro o para pero por porque puede puedes
        puedo que quien se ser si sin sobre son soy su sus tambien te tengo tiene tu tus un una unas
        uno unos y ya yo""",
    "fr": """a ai as au aussi aux avec avez avons c ce ces cet cette chez comme comment d dans de
        des du elle elles en es est et etait etre il ils j je l la le les leur lui m ma mais me mes
        moi mon n ne nos notre nous on ont ou par pas peux plus pour pourquoi qu quand que quel
        quelle qui quoi s sa se ses si son sont suis sur t ta te tes toi ton tres tu un une vos
        votre vous y""",
    "pt": """a ao aos as ate com como da das de do dos e ela ele eles em era essa esse esta este
        estou eu foi isso ja mais mas me meu meus minha minhas muito na nao nas no nos nossa nosso o
        onde os ou para pela pelo pode por porque pra qual quando que quem se sem ser seu sobre sou
        sua tambem tem tenho um uma voce""",
    "it": """a ad ai al alla anche che chi ci come con cosa da dal dalla degli dei del della delle
        di dove e ed era gli ha hai ho i il in io l la le lei lo loro lui ma mi mia mie miei mio
        molto ne nel nella noi non o per perche piu puoi quale quando questa questo se si sono su
        sua sul suo ti tra tu un una uno""",
    "unspaced": """
        的 了 是 我 你 您 他 她 它 们 們 在 有 和 与 就 都 也 很 不 没 吗 嗎 呢 吧 啊
        呀 这 這 那 哪 个 個 么 麼 什 怎 要 给 把 被 让 请 帮 一 下 些 还 能 得 着 过
        私 僕 何 可以 怎样 时候 は が を に へ と で も の か ね よ だ た て な し す ま い
        る ん っ れ こ そ あ ど う ら""",
}
FUNCTION_WORDS = {name: frozenset(words.split()) for name, words in _LISTED.items()}

_ASKING = """
    ago ask asked discuss discussed kind kinds likely long many mention mentioned often recall
    recently remember remind said say sort talk talked tell thing things told type types erzahlt
    gesagt dije dime dit disse detto
    记得 之前 上次
"""
ASKING_WORDS = frozenset(_ASKING.split())
"""They frame a question about the past, and are seldom in its answer."""

_COMMON = """
    actually already always another anyone around asking away back bad best better big bit came come
    comes coming day days different done even every everything explain feel few find fine first get
    gets getting give go goes going gone good got great hello help hey hi idea ideas keep know last
    less let like little look looking lot made make makes making maybe mean month months morning
    need needs never new next nice nothing ok okay old one part people please pretty put quick quite
    recommend right see set short show since someone soon sorry start started still stuff suggest
    sure take thank thanks think three time times tips today tomorrow tonight took try trying two
    use used using want wanted wants way week weeks well went write year years yes yesterday besser
    bitte brauche danke erklar erklare gerade geht gestern gibt gut gute hallo heute hilf immer jahr
    jahren jetzt konnen letzte machen mehr mochte morgen nachste neue neuen schreib schreibe tag
    viel viele wieder woche zwei ahora ano anos ayer ayuda ayudame bien buen buena bueno dame dia
    dias dos escribe explica favor gracias hace hacer hago hola hoy manana mejor mes mucho necesito
    nueva nuevo quiero semana todo todos va vamos voy aide ans aujourd besoin bon bonjour demain
    ecris faire fait hier hui jour merci nouveau semaine tout vais veux agora ajuda amanha bem bom
    escreva fazer hoje obrigada obrigado ola ontem preciso quero vou aiuto anni bene bisogno ciao
    domani fare giorno grazie ieri oggi scrivi settimana voglio
    今天 明天 昨天 现在 最近 已经 觉得 知道 需要 应该 问题 谢谢 你好 推荐 怎么 什么 今日 明日
    昨日 教え えて くだ ださ さい 願い お願 あり りが がと
"""
COMMON_WORDS = frozenset(_COMMON.split())
"""Two texts that share only these are not on the same matter."""
