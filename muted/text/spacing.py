"""Closing the gaps in words that were typed in pieces: `i d i o t`, `i.d.i.o.t`, `stu pid`."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise, takewhile
from string import ascii_lowercase

import regex

from muted.text.cyrillic import LETTER as CYRILLIC_LETTER
from muted.text.letters import readings
from muted.text.lexicon import COMMON
from muted.text.respelling import FAMILIAR
from muted.text.rewrite import Edit, Interval, Rewrite

Frequency = Callable[[str], float]

ADDRESS = r"(?:https?://|www\.)[!-~]+"
# One letter on its own, but not the end of "it's", the start of "l'eau", or a syllable of Hindi or Korean.
_SINGLE = (
    r"(?<![\p{L}\p{N}])(?!(?<=\p{L}['’])[stmdSTMD]|[\p{Devanagari}\p{Hangul}])[\p{L}0-9@$€!]"
    r"(?![\p{L}\p{M}\p{N}]|['’](?!s\b)\p{L})"
)
_SPELLED_OUT = regex.compile(
    rf"{ADDRESS}|(?!!)(?P<letter>{_SINGLE})(?:[^\p{{L}}\p{{N}}@$€!]{{1,4}}+(?P<letter>{_SINGLE})){{2,}}"
)
# These two run on every text, and `re` is several times faster than `regex`.
_PIECE = re.compile(rf"({ADDRESS}|[@#]\w+|[^\W_]+(?:['’‘´][^\W_]+)*)")
_TWO_SINGLES = re.compile(r"[\W_][^\W_][\W_]{1,4}[^\W_](?![^\W_])|[@$€!][\W_]{1,4}[\w@$€!](?![^\W_])")
_SYLLABLE_GAP = regex.compile(
    r"""(?| (?<=(\p{Han}|\p{Katakana})) [\ ._*/·-]{1,2} (?=(\p{Han}|\p{Katakana}))
          | (?<=(?<!\p{Hangul})(\p{Hangul})) [._*/-]{1,2} (?=(\p{Hangul})) )""",
    regex.VERBOSE,
)
_LONGEST_WORD = 20
_MOST_PIECES = 4
# By gap: how many times likelier, as a power of ten, a word must be than its pieces side by side.
_MARGINS = {**dict.fromkeys("._*·•~^|\\", -1.0), "-": 2.0, "/": 2.0, " ": 3.8, "  ": 3.0, ". ": 3.0}
# Below this only words as common as "the" or "house" could be the whole word. Stopping here spares most look-ups.
_LEAST_DOUBT = 3.3
# The lexicon counts these wherever they are cut off, as in "it's" and "c'est". Alone they are much rarer.
_STRAY_LETTERS = dict.fromkeys("bdfghjklmnrstvwz", 4.6)
_ONE_LETTER_WORDS = frozenset("aiuroyeéàèиаявзу")
_KANA_OR_KANJI = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]+")


def join_spelled_out(text: str, frequency: Frequency, cyrillic: bool) -> Rewrite:
    """Join runs of single letters that spell something, in `cyrillic` too. Initials, lists and formulas stay."""
    edits: list[Edit] = []
    for match in _SPELLED_OUT.finditer(text) if _TWO_SINGLES.search(f" {text}") else ():
        places = match.starts("letter")
        while places and text[places[-1]] == "!":
            places.pop()
        letters = [text[place] for place in places]
        if len(letters) < 3 or sum(not letter.isdigit() for letter in letters) < max(2, len(letters) // 3):
            continue
        gaps = [text[left + 1 : right] for left, right in pairwise(places)]
        if _KANA_OR_KANJI.fullmatch("".join(letters)):
            if len(set(gaps)) == 1 and gaps[0] in _MARGINS:
                edits.append(Edit(places[0], places[-1] + 1, "".join(letters)))
            continue
        plain = [letter if letter.isalpha() and letter <= "ſ" else readings(letter)[0] for letter in letters]
        if cyrillic and all(map(CYRILLIC_LETTER.match, letters)):
            plain = letters
        if len(set(plain)) < 2 or "".join(plain).lower() in ascii_lowercase:
            continue
        words = list(_segment(plain, gaps, frequency))
        if any(_spells(letters[a:b], "".join(plain[a:b]), gaps[a : b - 1], frequency) for a, b in words):
            edits += [Edit(places[a], places[b - 1] + 1, "".join(letters[a:b])) for a, b in words if b - a > 1]
    return Rewrite(text, edits)


def join_split(text: str, frequency: Frequency) -> Rewrite:
    """Join a few neighbours that are far likelier to be one word than several."""
    edits = []
    parts = _PIECE.split(text)
    gaps, pieces = parts[2::2], parts[1::2]
    rarities = [
        _STRAY_LETTERS.get(piece) or (9 - (frequency(piece) or 1.0) if len(piece) <= _LONGEST_WORD else 0.0)
        for piece in pieces
    ]
    margins = [_MARGINS.get(gap) for gap in gaps]
    starts = list(accumulate(map(len, parts)))[::2]
    first = 0
    while first < len(pieces) - 1:
        joined, doubt, last = pieces[first], rarities[first], first
        for index in range(first, min(first + _MOST_PIECES, len(pieces)) - 1):
            if (margin := margins[index]) is None or (index > first and len(pieces[index]) > 2):
                break
            joined += pieces[index + 1]
            doubt += rarities[index + 1] - margin
            if doubt > _LEAST_DOUBT and len(joined) <= _LONGEST_WORD and frequency(joined) > 9 - doubt:
                run = slice(first, index + 2)
                last = index + 1 if _is_split(pieces[run], gaps[run][:-1], frequency) else last
        edits += [Edit(starts[index] + len(pieces[index]), starts[index + 1], "") for index in range(first, last)]
        first = last + 1
    if not text.isascii():
        pairs = _SYLLABLE_GAP.finditer(text)
        edits += [Edit(gap.start(), gap.end(), "") for gap in pairs if frequency(gap[1] + gap[2]) >= COMMON]
    return Rewrite(text, edits)


def _is_split(pieces: list[str], gaps: list[str], frequency: Frequency) -> bool:
    joined = "".join(pieces)
    whole = frequency(joined)
    if not (whole and joined.isalpha() and (joined[1:].islower() or joined.isupper())):
        return False
    if len(joined) < (4 if _MARGINS[gaps[0]] > 0 else 3) or all(len(piece) == 1 for piece in pieces):
        return False
    # In "f*ck" the star hides a letter, and "fck" would be further from the word than what was typed.
    if gaps == ["*"] and any(frequency(vowel.join(pieces)) > whole for vowel in "aeiou"):
        return False
    return whole >= COMMON or whole > min(map(frequency, pieces)) + 0.5


def _spells(letters: list[str], plain: str, gaps: list[str], frequency: Frequency) -> bool:
    """Whether these letters are a word for certain, which chance neighbours such as "y a un" or "x + y = z" are not."""
    even = len(set(gaps)) == 1 and len(gaps[0]) < 3 and "," not in gaps[0]
    if len(letters) == 3:
        initials = "".join(letters).isupper() and "." in gaps[0]
        return even and not initials and not any(map(str.isdigit, letters[::2])) and frequency(plain) >= COMMON
    if len(letters) == 4:
        return frequency(plain) >= (0.1 if even and "".join(letters).islower() else FAMILIAR)
    return len(letters) > 4 and bool(frequency(plain) or (even and sum(map(str.isdigit, letters)) < 2))


def _segment(letters: list[str], gaps: list[str], frequency: Frequency) -> Iterator[Interval]:
    """The likeliest division into words, since "a f o o l" is two. A wider gap or a space among dots hints at it."""
    if len(letters) <= _LONGEST_WORD and (one := _one_word(letters, gaps, frequency)):
        yield one
        return
    [(usual, _)] = Counter(gaps).most_common(1)
    best = [(0.0, 0)]
    for end in range(1, len(letters) + 1):
        word, crossed, options = "", 0, []
        for start in range(end - 1, max(-1, end - 1 - _LONGEST_WORD), -1):
            crossed += bool(word) and (len(gaps[start]), " " in gaps[start]) > (len(usual), " " in usual)
            word = letters[start] + word
            options.append((best[start][0] + 3 * crossed + _surprise(word, frequency(word)), start))
        best.append(min(options))
    end = len(letters)
    while end:
        yield best[end][1], end
        end = best[end][1]


def _one_word(letters: list[str], gaps: list[str], frequency: Frequency) -> Interval | None:
    """People spell out one word. The letters before it may be words of their own, as in "u r a f o o l"."""
    before = zip(letters[:-3][:3], gaps, strict=False)
    alone = takewhile(lambda pair: pair[0].lower() in _ONE_LETTER_WORDS and pair[1].isspace(), before)
    starts = [start for start in range(len(list(alone)) + 1) if len(set(gaps[start:])) == 1]
    known = {start: zipf - start for start in starts if (zipf := frequency("".join(letters[start:])))}
    return (max(known, key=known.__getitem__), len(letters)) if known else None


def _surprise(word: str, known: float) -> float:
    if not known:
        return 8 + 1.1 * len(word)
    # Nearly any one to three letters are a word in some language, and would cut a rare word into scraps.
    scrap = len(word) < 4 and known < (6.8, 6.0, 4.5)[len(word) - 1]
    return 10.5 - known + 2 * scrap
