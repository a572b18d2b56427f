import pytest

from muted.text.language import detect_language, is_foreign, is_wholly_foreign
from muted.text.languages import LANGUAGE_NAMES
from muted.text.lexicon import Lexicon

SIX = ("en", "de", "es", "fr", "pt", "ja")
TWENTY = tuple(LANGUAGE_NAMES)
THAI = "แกมันโง่"
GREETINGS = {
    "ru": "Сегодня очень хорошая погода",
    "uk": "Сьогодні дуже гарна погода",
    "ar": "الطقس جميل جدا هذا اليوم",
    "hi": "प्रधान और उसका बेटा आज निकले हैं",
    "ko": "오늘 날씨가 정말 좋네요",
    "zh": "今天的天气真的很不错",
    "pl": "Dzisiaj jest bardzo ładna pogoda",
    "tr": "Bugün hava gerçekten çok güzel",
    "vi": "Hôm nay thời tiết rất đẹp",
}


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon.from_frequencies(
        dict.fromkeys(["hey", "say", "hello", "to", "from", "me", "met", "today", "my", "name", "is", "thanks"], 5.0)
    )


@pytest.mark.parametrize(("code", "text"), GREETINGS.items())
def test_the_guard_follows_the_models_languages(lexicon, code, text):
    assert is_foreign(text, lexicon, SIX)
    assert not is_foreign(text, lexicon, TWENTY)
    assert detect_language(text, TWENTY) == code
    assert detect_language(text, SIX) in SIX


@pytest.mark.parametrize(
    "text",
    [
        *(THAI, f"Hey John, {THAI}", f"John {THAI}", f"Thanks for all of that. {THAI}", "Hey John, βλάκα"),
        "این یک جمله به زبان فارسی است که خوانده نمی‌شود",
        "Това изречение е написано на български език и не се чете",
        "Tämä lause on kirjoitettu suomeksi eikä sitä lueta",
    ],
)
def test_other_scripts_and_their_neighbours_are_foreign(lexicon, text):
    assert is_foreign(text, lexicon, TWENTY)


class KnowsEveryWord:
    """Twenty languages together have nearly every short word of any other."""

    def frequency(self, word):
        return 5.0


@pytest.mark.parametrize(
    "text",
    [
        *("Olet tyhmä", "Mene pois senkin sika", "Fogd be a szádat", "Ești un prost", "Ang pangit mo", "خفه شو"),
        *("Много си грозен", "Млъкни, глупако", "Ти си будала", "Сен ақымақсың", "تم بیوقوف ہو"),
        "Сегодня очень хорошая погода, и мы все идём гулять. Махай се оттук, нещастник.",
    ],
)
def test_a_short_insult_in_another_language_is_foreign(text):
    assert is_foreign(text, KnowsEveryWord(), TWENTY)


@pytest.mark.parametrize(
    "text",
    [
        *("да", "да я не знаю", "Спасибо, Георги Димитров", "у тебе все добре", "तुम बोलते हो तो", "अब तो", "شو بدك"),
        *("mas nem de longe", "Tu és um amigo", "har haft min bil", "tao mà nấu ăn", "100 days til Christmas"),
    ],
)
def test_a_short_post_with_words_that_a_neighbour_shares_is_not_foreign(text):
    assert not is_foreign(text, KnowsEveryWord(), TWENTY)


def test_a_model_of_a_further_language_reads_it():
    assert not is_foreign("Olet tyhmä", KnowsEveryWord(), ("en", "fi"))


def test_a_given_language_vouches_for_its_own_script_alone(lexicon):
    assert not is_foreign(GREETINGS["pl"], lexicon, SIX, given="en")
    assert is_foreign(THAI, lexicon, SIX, given="en")
    assert is_foreign(GREETINGS["zh"], lexicon, SIX, given="en")


@pytest.mark.parametrize("languages", [SIX, ("en",)])
@pytest.mark.parametrize(
    "text",
    [
        *(
            "def_op('PUSH_EXC_INFO', 35)",
            "clip('中文字', 0, 3)",
            "Pog KEKW",
            "monkaS omegalul",
            "x = np.linalg.inv(cov_mat)",
        ),
        "2024-01-03 12:00:01 WARN sshd[812]: pam_unix auth failure uid=0",
        *("Say hello to Владимир from me", "I met محمد today", "My name is 김민수", "(ノಠ益ಠ)ノ", "5 μg"),
    ],
)
def test_code_slang_and_names_are_not_foreign(lexicon, text, languages):
    assert not is_foreign(text, lexicon, languages)


@pytest.mark.parametrize(
    "text",
    [
        "Habari za asubuhi, leo tutakwenda sokoni kununua matunda.",
        "Takk kærlega fyrir hjálpina, þú ert frábær.",
        "Kiitos paljon avustasi, olet todella ystävällinen.",
        "Watoto wanacheza mpira uwanjani kila jioni.",
    ],
)
def test_a_score_for_words_that_were_never_learnt_is_no_verdict(shipped, text):
    result = shipped.analyze(text, threshold=0.0)
    assert result.offensive is None
    assert "language" in result.error


@pytest.mark.parametrize(
    "text",
    [
        "Kissa nukkuu sohvalla koko päivän, you idiot",
        "Kissa nukkuu sohvalla koko päivän and I will find you",
        "pip install numpy scipy pandas matplotlib sklearn",
        "yu r sooo fkin stoopidd nd uglyy lmaooo",
    ],
)
def test_a_known_insult_or_clause_jargon_and_typos_keep_their_score(shipped, text):
    assert not is_wholly_foreign(text, shipped.checkpoint.lexicon, shipped.languages)
