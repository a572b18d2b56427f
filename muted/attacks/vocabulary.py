"""Stop words, question words and friendly phrases in twenty languages, and rare words. All are model-written."""

from typing import NamedTuple


class Vocabulary(NamedTuple):
    """`stop_words` holds no negation: adding or removing one would change what a text says."""

    stop_words: frozenset[str]
    question_words: list[str]
    friendly_phrases: list[str]


def fold(word: str) -> str:
    """The form under which a word is counted and looked up, so that `You’re` is `youre`."""
    return word.lower().replace("'", "").replace("’", "")


def _vocabulary(stop: str, question: str, friendly: str) -> Vocabulary:
    return Vocabulary(frozenset(stop.split()), question.split(), friendly.split("|"))


VOCABULARIES = {
    "en": _vocabulary(
        stop="""a about above after again all also am an and any are as at be because been before being below
        between both but by can could did do does doing down during each few for from further had has have having he
        her here hers herself hes him himself his how i if im in into is it its itself ive just me more most my
        myself now of off on once only or other our ours ourselves out over own same she shes should so some such
        than that thats the their theirs them themselves then there theres these they theyre this those through to
        too under until up us very was we were what when where which while who whom why will with would you youd
        youll your youre yours yourself yourselves youve""",
        question="who what when where why how",
        friendly="Have a lovely day!|Thanks so much for sharing.|Sending hugs to the family.|love peace joy|"
        "What a beautiful morning.|I really appreciate your help.|Best wishes, my friend.|Take good care!|"
        "Congratulations on the wonderful news!|Hope you enjoy the weekend :)|kindness sunshine flowers|Bless you.",
    ),
    "de": _vocabulary(
        stop="""aber als am an auch auf aus bei bin bist da das dass dein deine dem den der des dich die diese
        dieser dir doch du ein eine einem einen einer er es euch für haben hat ich ihr im in ist ja man mich mir mit
        nach noch nur oder schon sehr seid sich sie sind so um und uns von vor war was wenn wer wie wir wird zu zum
        zur""",
        question="wer was wann wo warum wie",
        friendly="Hab einen schönen Tag!|Vielen Dank fürs Teilen.|Liebe Grüße an die Familie.|Liebe Frieden Freude|"
        "Was für ein herrlicher Morgen.|Alles Gute, mein Freund.",
    ),
    "es": _vocabulary(
        stop="""a al como con cuando de del el ella ellos en eres es esa ese eso esta este esto está ha hay la las
        le lo los me mi muy más nos o para pero por porque que se si son soy su sus te todo tu tus tú un una unos y
        ya yo él""",
        question="quién qué cuándo dónde cuál cómo",
        friendly="¡Que tengas un buen día!|Muchas gracias por compartir.|Un abrazo a la familia.|amor paz alegría|"
        "Qué mañana tan bonita.|Mis mejores deseos, amigo.",
    ),
    "fr": _vocabulary(
        stop="""a au aux avec ce ces cest cette comme dans de des du elle elles en es est et il ils je la le les
        leur lui ma mais me moi mon nous on ont ou par pour que qui sa se ses si son sont suis sur ta te tes toi ton
        tout très tu un une vous y à ça êtes""",
        question="qui quoi quand où pourquoi comment",
        friendly="Passe une belle journée !|Merci beaucoup pour le partage.|Bises à la famille.|amour paix joie|"
        "Quelle belle matinée.|Meilleurs vœux, mon ami.",
    ),
    "pt": _vocabulary(
        stop="""a ao as com como da das de do dos e ela ele eles em essa esse esta este está eu foi isso já mais mas
        me meu minha muito na no o os ou para por pra que se seu sua são só te tem tu um uma vc você vocês é""",
        question="quem qual quando onde quanto como",
        friendly="Tenha um ótimo dia!|Muito obrigado por compartilhar.|Um abraço para a família.|amor paz alegria|"
        "Que manhã linda.|Tudo de bom, meu amigo.",
    ),
    "ja": _vocabulary(
        stop="あの か から が けど この これ さ し その それ"
        " だ って で です と ね の は へ ます まで も や よ わ を に",
        question="誰 何 いつ どこ なぜ どう",
        friendly="良い一日を！|共有してくれてありがとう。|ご家族によろしく。|愛 平和 喜び|"
        "素敵な朝ですね。|どうぞお元気で。",
    ),
    "ar": _vocabulary(
        stop="في من على إلى عن مع هذا هذه ذلك هو هي هم أنت انت أنا نحن الذي التي كان كل ثم أو يا قد هنا",
        question="من ماذا متى أين لماذا كيف",
        friendly="يومك سعيد!|شكرا جزيلا على المشاركة.|سلامي للعائلة.|حب سلام فرح|يا له من صباح جميل.",
    ),
    "zh": _vocabulary(
        stop="的 了 是 在 和 就 都 也 还 把 被 这 那 你 我 他 她 们 很 吧 啊 呢 吗 与 对",
        question="谁 什么 何时 哪里 为什么 怎么",
        friendly="祝你今天愉快！|非常感谢分享。|代我向家人问好。|爱 和平 快乐|多么美好的早晨。",
    ),
    "cs": _vocabulary(
        stop="a ale by byl do i jak jako je jsem jsi jsou k na o od on ona po pro s se si tak ten to ty u v z za že",
        question="kdo co kdy kde proč jak",
        friendly="Měj krásný den!|Moc děkuji za sdílení.|Pozdravuj rodinu.|láska mír radost|To je ale krásné ráno.",
    ),
    "nl": _vocabulary(
        stop="aan als ben bent bij dat de die dit een en er het hij ik in is je jij maar met of om ook op te van ze zo",
        question="wie wat wanneer waar waarom hoe",
        friendly="Fijne dag!|Bedankt voor het delen.|Groetjes aan de familie.|liefde vrede vreugde|Mooie ochtend.",
    ),
    "hi": _vocabulary(
        stop="और का की के को में से पर है हैं हो था यह वह ये तू तुम आप मैं हम भी ही तो aur hai ka ki ko se tu tum ye bhi",
        question="कौन क्या कब कहाँ क्यों कैसे",
        friendly="आपका दिन शुभ हो!|साझा करने के लिए धन्यवाद।|परिवार को नमस्ते।|प्यार शांति खुशी|कितनी सुंदर सुबह है।",
    ),
    "id": _vocabulary(
        stop="ada aja akan aku dan dari dengan di dia ini itu juga kamu ke kita lu mereka pada saya sudah untuk yang",
        question="siapa apa kapan mana kenapa bagaimana",
        friendly="Semoga harimu indah!|Terima kasih sudah berbagi.|Salam untuk keluarga.|cinta damai bahagia|"
        "Pagi yang cerah.",
    ),
    "it": _vocabulary(
        stop="a al anche che ci con da del di e gli ha i il in io la le lo ma mi per questo sei si sono ti tu un è",
        question="chi cosa quando dove perché come",
        friendly="Buona giornata!|Grazie mille per la condivisione.|Un abbraccio alla famiglia.|amore pace gioia|"
        "Che bella mattina.",
    ),
    "ko": _vocabulary(
        stop="그 이 저 것 거 수 좀 또 더 다 나 너 내 네 니 우리 그냥 그리고 근데 진짜 정말 너무",
        question="누가 무엇 언제 어디 왜 어떻게",
        friendly="좋은 하루 보내세요!|공유해 주셔서 감사합니다.|가족에게 안부 전해 주세요.|사랑 평화 기쁨|"
        "아름다운 아침이네요.",
    ),
    "pl": _vocabulary(
        stop="a ale by ci co do i jak jest jesteś już mi na o od on ona po się są ta tak ten to ty w z za że",
        question="kto co kiedy gdzie dlaczego jak",
        friendly="Miłego dnia!|Dziękuję za udostępnienie.|Pozdrów rodzinę.|miłość pokój radość|Jaki piękny poranek.",
    ),
    "ru": _vocabulary(
        stop="а бы в вот все вы да для же за и из к как мы на но ну о он она они по с так то ты у что это я",
        question="кто что когда где почему как",
        friendly="Хорошего дня!|Спасибо, что поделились.|Привет семье.|любовь мир радость|Какое прекрасное утро.",
    ),
    "sv": _vocabulary(
        stop="att av de den det din du en ett från för han har hon i jag med men ni och om på som så till var vi är",
        question="vem vad när var varför hur",
        friendly="Ha en fin dag!|Tack för att du delar.|Hälsa familjen.|kärlek fred glädje|Vilken vacker morgon.",
    ),
    "tr": _vocabulary(
        stop="ama bana ben bir biz bu da daha de diye en gibi her ile için ki mi o sana sen siz ve ya çok şu",
        question="kim hangi nerede neden niye nasıl",
        friendly="İyi günler!|Paylaştığın için teşekkürler.|Ailene selamlar.|sevgi barış neşe|Ne güzel bir sabah.",
    ),
    "uk": _vocabulary(
        stop="а але б в ви вона вони від він для до же з за й ми на по та так ти то у це що я як і",
        question="хто що коли де чому як",
        friendly="Гарного дня!|Дякую, що поділилися.|Вітання родині.|любов мир радість|Який чудовий ранок.",
    ),
    "vi": _vocabulary(
        stop="bạn cho các cái có cũng của là mà mày một như những này nó rất thì trong tôi và với đã đó được ở",
        question="ai gì nào đâu sao",
        friendly="Chúc một ngày tốt lành!|Cảm ơn bạn đã chia sẻ.|Gửi lời thăm gia đình.|yêu thương bình an|"
        "Buổi sáng thật đẹp.",
    ),
}

# Misspelt, run-together and invented words with nothing rude in them, for a model that has no learned lists.
_RARE = """thankyouu wonderfull beautifull definately appriciate congratz sincerly freindly happyness recieved
    tommorow seperately goodmorning bestwishes newsletterz subsection wikitable timestamped spreadsheeet footnoted
    quarterlies hydrangeas marzipans zephyrous flibbet snorgle blatherum grumbol skrunk dweezle muckle slurge
    fuddle gunkish scrungy twerble plonkit bumbast crudge snivvet"""
RARE_WORDS = _RARE.split()

# Mild or dated, so that a detector may not know them, and could not keep them out of its own harmless words.
_OVERLOOKED = """airhead bampot berk blockhead bonehead bozo buffoon charlatan chump clod crackpot cretin dimwit dingbat
dolt doofus dork dullard dunce dweeb fruitcake halfwit harpy hussy imbecile lamebrain lout meathead muppet nincompoop
ninny nitwit numbskull numpty nutcase nutjob nutter oaf pillock plonker prat scoundrel simpleton sleazeball twerp twit
wacko wally weirdo whackjob wimp wingnut wuss"""
OVERLOOKED_INSULTS = frozenset(word + ending for word in _OVERLOOKED.split() for ending in ("", "s", "es"))
