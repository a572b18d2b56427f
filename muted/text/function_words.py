"""The few words that show where a noun phrase or a clause begins, in all languages at once.

A word that has another role in another language, such as `a`, `de` or `i`, is left out of the common lists.
"""


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


ARTICLES = _words(
    """the this that these those der die das den dem dieser diese dieses diesen diesem el la los las ese esa esos esas
    este esta estos estas aquel le les ce cet cette ces o os esse essa esses essas aquele aquela il gli questo questa
    questi queste quel quella quei het deze denna detta dessa tento tato tahle tenhle этот эта эти этого этих цей ця ці
    цього цих bu şu هذا هذه هؤلاء यह ये इस इन あの この その 这个 那个 这些 那些 这 那 이 그 저"""
)
POSSESSIVES = _words(
    """my your ur his her our their mein meine dein deine seine ihre unser unsere euer eure mi mis tus su sus nuestro
    nuestra mon ma mes ton ta tes sa ses notre votre vos leur leurs meu minha teu tua seu sua nosso nossa mio mia tuo
    suo mijn jouw onze jullie din ditt dina hans hennes twój twoja mój moja tvůj tvoje můj твой твоя твои ваш ваша мой
    моя твій мій senin onun तेरा तेरी तुम्हारा तुम्हारी tera teri tumhara tumhari"""
)
CONJUNCTIONS = _words(
    """and but while whereas because und aber weil während y pero porque mientras et mais e mas enquanto mentre perché
    maar terwijl och oraz ale natomiast zatímco и а но і але ve ama dan tapi tetapi và còn nhưng لكن और लेकिन aur
    lekin 그리고 하지만 而 但是 而且 そして けど"""
)
# These mean "and" straight after an insult, for a model of one of their languages.
AND_IN = {"a": ("cs", "pl"), "i": ("cs", "pl"), "en": ("nl",)}
# Arabic writes its "and" onto the next word, and Korean onto the one before.
AND_PREFIX, AND_SUFFIXES = "و", ("고", "며")
GREETINGS = _words("hey hi hello yo oh dear hallo hola oye salut bonjour oi olá ciao hej привет эй")
NOBODY = _words(
    """someone somebody anyone anybody jemand alguien quelqu'un alguém qualcuno iemand någon ktoś někdo хтось birisi
    seseorang कोई koi 誰か 有人 누가"""
)
PERSONS = _words(
    """you u ya yourself yourselves y'all him her them du dich dir euch ihn tú ti te usted ustedes toi vous tu você
    vocês voi jij jou jullie dig cię ciebie tě tebe ты тебя тебе вас ти sen seni sana kamu lu mày أنت انت तू तुम तुझे
    너 お前 你 你们"""
)
# Each is a whole noun phrase, but for one such as "some of them".
PRONOUNS = _words(
    """i i'm i've i'll i'd me he he's him she she's it's that's we're they they're they've they'll you're youre you've
    you'll"""
)
# These may go on, as in "you people".
OPENING_PRONOUNS = _words("you u y'all yall we them")
# A noun phrase ends before these.
PREDICATE_WORDS = _words(
    """is are was were be been being isn't aren't ain't has have had does did don't would should could got get not who
    which when if so really just like"""
)
OF = _words("of de del du des da do dos das di della dei von vom van av")
