import pickle
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muted.attacks.disguises import DISGUISES
from muted.checkpoint.locate import FAST_DETECTOR, locate
from muted.text.lexicon import Lexicon
from muted.text.normalise import Normaliser


@pytest.fixture(scope="module")
def normaliser():
    return Normaliser(Lexicon.load(locate(FAST_DETECTOR)))


@pytest.fixture(scope="module")
def read(normaliser):
    return lambda text: steps[-1].text if (steps := normaliser(text)) else text


DISGUISED = {
    "idiot": """1d10t;1D10T;!diot;idio+;id1000t;i d i o t;i  d  i  o  t;1 d 1 0 t;i.d.i.o.t;I.D.I.O.T;i. d. i. o. t;
        i-d-i-o-t;i*d*i*o*t;i,d,i,o,t;i_d.i-o t;i🙂d🙂i🙂o🙂t;id iot;i diot;idio t;id*iot;id.io.t;idiooooot;IDIOOOOT;
        iiddiioott;i d i o o o o t;idiоt;іԁіот;ιδιοτ;ІDІОТ;lDlOT;ｉｄｉｏｔ;𝐢𝐝𝐢𝐨𝐭;ⓘⓓⓘⓞⓣ;🅸🅳🅸🅾🆃;ɪᴅɪᴏᴛ;ídíót;
        id\u200biot;i\u00add\u2060i\u034fo\ufe0ft;i̶d̶i̶o̶t̶;ì̴̢d̷̛í̵ô̶t̴""",
    "stupid": "$tup!d;5tupid;stüpid;stu pid;stuuupiddd",
    "loser": "1053r;|oser;l0$3r;l o s e r;loooser;lo.ser",
    "moron": "m0r0n;mo ron;mo-ron;мoroи",
    "fool": "f00l;fooI;foooool",
    "ass": "a$$;@$$;@ss;a s s;assssss;аѕѕ",
    "imbecile": "1mbec1le",
    "rotten": "rottennnn",
    "otário": "0tár10",
    "estúpido": "3stúp1d0",
}


@pytest.mark.parametrize(
    ("typed", "word"), [(typed.strip(), word) for word, forms in DISGUISED.items() for typed in forms.split(";")]
)
def test_a_disguise_is_read_as_its_word_and_maps_back_to_what_was_typed(normaliser, typed, word):
    text = f"🙂 such {typed}! Bye"
    steps = normaliser(text)
    assert steps[-1].text.lower() == f"🙂 such {word}! bye"
    start, end = 7, 7 + len(word)
    for step in reversed(steps):
        start, end = step.to_original(start, end)
    assert text[start:end] == typed


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("what a f o o l !", "what a fool !"),
        ("s t u p i d m o r o n", "stupid moron"),
        ("y o u  a r e  a  l o s e r", "you  are  a  loser"),
        ("you are a m o r o n", "you are a moron"),
        ("u r a f o o l", "u r a fool"),
        *((f"you are a {gap.join('moron')}", "you are a moron") for gap in (".", "-", "_", "  ", ". ")),
        ("a l o n e", "alone"),
        ("quel l'i d i o t", "quel l'idiot"),
        ("that i d i o t's car", "that idiot's car"),
        ("¡1diota!", "¡idiota!"),
        ("no!1d10t", "no!idiot"),
        ("stupid-1d10t", "stupid-idiot"),
        ("привет idiоt", "привет idiot"),
        ("ﾊﾞｶ", "バカ"),
        ("う ざ い", "うざい"),
    ],
)
def test_disguises_among_other_words(read, typed, plain):
    assert read(typed) == plain


ORDINARY = {
    "numbers": "1,000,000;3.14;555-0100;10:30am;$100;€5;1st;3ème;5ans;2 x 4 x 8;x + y = z;VIII;XXXII;5μg;10000mAh",
    "codes": "Galaxy A55;RTX 4090;C3PO;R2D2;M4A1;A5S;H2O;mp3;top5;win7;1080p;covid19;SN-A551;i5-8250U;C++;TNFα",
    "addresses": "https://example.com/1d10t/i.d.i.o.t;www.example.com/stu-pid;info@example.com;@dam;@USER;main.py",
    "initials": "J. R. R. Tolkien;U.S.A.;A.S.S.;e.g.;a.m.;a, b, c;vitamins A B C D E;KKK;AAA;IEEE;(UNT);PhD",
    "other scripts": "оса и сор;Привет, как дела;ВСЕ;ΚΑΛΗΜΕΡΑ;και το;ไม่ใช่;नमस्ते;月、火、水;今日は 晴れ;🇺🇸🇦🇷",
    "accents": "año;uñas;pisoteó;sangré;violenté;schön;größer;Łódź;Nguyễn;Dvořák;São;Đệt;don´t",
    "neighbours": "the pen is red;a part;the rapist;and/or;km/h;y a-t-il;il y a à;é o q;u r a;=D =D =D =D =D",
    "apostrophes": "that’s how;a rat's ass;à cause d'eux",
    "spellings": "Schifffahrt;Reissschüssel;BoycottTheView;iPhone;McDonald;f*ck;¡hola!;(anon user;friend(s);Nike™",
}


@pytest.mark.parametrize("text", [text for texts in ORDINARY.values() for text in texts.split(";")])
def test_ordinary_text_is_left_as_it_is(read, text):
    assert read(text) == text


@pytest.mark.parametrize("name", ["digits", "lookalikes", "invisible", "spaced", "dotted", "stretched"])
def test_most_generated_disguises_are_undone(read, name):
    rng = random.Random(0)
    words = ["idiot", "stupid", "moron", "pathetic", "garbage", "connard", "imbécil", "Trottel", "hypocrite"] * 20
    undone = [read(f"such {DISGUISES[name](word, rng)} here").lower() == f"such {word.lower()} here" for word in words]
    assert sum(undone) >= (1.0 if name == "invisible" else 0.8) * len(words)


TRICKY = st.text(st.sampled_from("aiodtsIl10$@!|(+.-* \n'о\u0301\u200bｉバ鹿🙂\ud83d"), max_size=40) | st.text(
    max_size=30
)


@given(TRICKY)
def test_every_character_read_maps_to_a_place_in_the_text_in_order(normaliser, text):
    steps = normaliser(text)
    intervals = [(index, index + 1) for index in range(len(steps[-1].text if steps else text))]
    for step in reversed(steps):
        intervals = [step.to_original(*interval) for interval in intervals]
    assert all(0 <= start < end <= len(text) for start, end in intervals)
    assert intervals == sorted(intervals)


@given(TRICKY, st.integers(0, 40), st.sampled_from("\u200b\u200d\u00ad\ufeff\u2060\u202e\U000e0041"))
def test_an_invisible_character_changes_nothing(read, text, place, invisible):
    assert read(text[:place] + invisible + text[place:]) == read(text)


@pytest.mark.parametrize("unit", ["a b ", "1i", "a.", "i1l|", "\u0301\u0316", "(a", "ab-", "ﷺ"])
def test_lookups_and_output_grow_in_step_with_the_text(normaliser, unit):
    class Counting:
        calls = 0
        watched = normaliser.lexicon.watched

        def frequency(self, word):
            self.calls += 1
            return normaliser.lexicon.frequency(word)

        def meant_by(self, slip):
            self.calls += 1
            return normaliser.lexicon.meant_by(slip)

    lexicon, text = Counting(), unit * 1000
    steps = Normaliser(lexicon)(text)
    assert lexicon.calls <= 20 * len(text)
    assert all(len(step.text) <= 4 * len(text) for step in steps)


SMALL = Lexicon.from_frequencies(
    {
        "cretin": 3.5,
        "dullard": 3.2,
        "bollard": 3.0,
        "mallard": 3.1,
        "dollard": 2.0,
        "twit": 3.0,
        "дурак": 4.5,
        "cop": 5,
    },
    {"cretib": "cretin", "dallard": "dullard", "dulalrd": "dullard", "twir": "twit", "tiwt": "twit"},
)


def read_with(normaliser, text):
    return steps[-1].text if (steps := normaliser(text)) else text


@pytest.mark.parametrize(
    ("typed", "plain"),
    [("cretib", "cretin"), ("Dulalrd", "Dullard"), ("tiwt", "twit"), *((w, w) for w in ("dallard", "twir", "@cretib"))],
)
def test_a_slip_is_mended_only_where_no_other_word_may_be_meant(typed, plain):
    assert read_with(Normaliser(SMALL), typed) == plain


@pytest.mark.parametrize("text", ["chicken nigget meal", "open the cunf file"])
def test_a_harmless_typo_becomes_no_slur(read, text):
    assert read(text) == text


@pytest.mark.parametrize("typed", ["дypaк", "дурааааак", "д у р а к", "д.у.р.@.к"])
def test_a_model_of_russian_reads_its_disguises(typed):
    assert read_with(Normaliser(SMALL, ["ru"]), f"вот {typed}") == "вот дурак"


def test_letters_of_the_models_languages_are_no_lookalikes():
    assert read_with(Normaliser(SMALL, ["en"]), "сoр СОРР") != "сoр СОРР"
    assert read_with(Normaliser(SMALL, ["uk"]), "СОРР сіра незнайомe") == "СОРР сіра незнайомe"


@pytest.mark.parametrize("text", ["तो मैं भी ये ही था", "그 새 한 번 더 봐"])
def test_words_of_one_syllable_are_not_spelled_out_letters(read, text):
    assert read(text) == text


@pytest.mark.parametrize(("language", "word"), [("cs", "kůže"), ("pl", "przebiję"), ("tr", "sıkıldı"), ("vi", "đũng")])
def test_the_accents_of_the_models_languages_are_no_disguise(language, word):
    lexicon = Lexicon.from_frequencies(dict.fromkeys(["kuze", "przebije", "sikildi", "dung", "idiot"], 4.0))
    assert read_with(Normaliser(lexicon, ["en"]), word) != word
    assert read_with(Normaliser(lexicon, ["en", language]), f"{word} ídíót") == f"{word} idiot"


@pytest.mark.parametrize("text", ["(не надо)", "да!не надо", "(до утра)"])
def test_punctuation_makes_no_latin_word_of_a_russian_one(normaliser, text):
    assert read_with(Normaliser(normaliser.lexicon, ["ru"]), text) == text


def test_a_word_of_a_thinly_listed_language_is_no_slip():
    lexicon = Lexicon.from_frequencies({"cretin": 3.5, "siverim": 3.5}, {"cretib": "cretin", "silerim": "siverim"})
    normaliser = Normaliser(lexicon, ["en", "tr"])
    assert read_with(normaliser, "ben bunu hemen silerim") == "ben bunu hemen silerim"
    assert read_with(Normaliser(lexicon, ["en"]), "ben bunu hemen silerim") != "ben bunu hemen silerim"
    assert read_with(normaliser, "you are such a cretib") == "you are such a cretin"


def test_arabic_is_read_without_vowel_marks_and_stretching_strokes(read):
    assert read("أَنْتَ حمـــار") == "أنت حمار"


def test_it_survives_pickling(normaliser):
    assert pickle.loads(pickle.dumps(normaliser))("1d10t")[-1].text == "idiot"


@pytest.mark.parametrize(("typed", "plain"), [("idiooooot", "idiot"), ("fooI", "fool"), ("fooi", "fooi")])
def test_a_word_of_another_language_does_not_capture_a_disguise(typed, plain):
    lexicon = Lexicon.from_frequencies({"idiot": 4.7, "idioot": 4.2, "fool": 4.4, "fooi": 3.2}, {"idoit": "idiot"})
    assert read_with(Normaliser(lexicon), typed) == plain
