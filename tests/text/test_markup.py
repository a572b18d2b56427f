import pytest
from hypothesis import given
from hypothesis import strategies as st

from muted.text.markup import visible_text
from muted.text.rewrite import to_original


def words(text, **options):
    return " ".join(visible_text(text, **options).text.split())


@pytest.mark.parametrize(
    ("typed", "seen"),
    [
        ("You <b>fool</b>", "You fool"),
        ("fo<I></I>ol", "fool"),
        ("Nice song<br><br/>fool", "Nice song fool"),
        ("<ul><li>one</li><li>two</li></ul>", "one two"),
        ('<a href="https://x.org/?a=1&b=2" rel=nofollow data-id="7">here</a>', "here"),
        ('<img src=x alt="you fool"> ok', "you fool ok"),
        ('<b says="you fool">', "you fool"),
        ("&quot;f&#111;&#x6f;l&quot; &amp; &lt;b&gt;", '"fool" & <b>'),
        ("[b]fool[/b] [url=https://x.org]here[/url]", "fool here"),
        ("a **fool**, _a_ ~~b~~ ||c|| `d` ***e*** **_f_**", "a fool, a b c d e f"),
        ("お前は**馬鹿**だ", "お前は馬鹿だ"),
        ("[you fool](https://x.org/a_(b)) ![a clown](x.png)", "you fool a clown"),
        ('<!-- SC_OFF --><div class="md"><p>fool</p></div><!-- SC_ON -->', "fool"),
        ("<!-- you fool --> a --> b", "you fool a --> b"),
        ("you&amp;#39;re a &amp;quot;fool&amp;quot; &amp;amp;", 'you\'re a "fool" &amp;'),
        ('<img alt src="x.png"><tg-spoiler spellcheck="false">fool</tg-spoiler>', "fool"),
        ("[URL='https://x.org']a[/URL] [COLOR=rgb(1, 2, 3)]fool[/COLOR] [USER=7]Ann[/USER]", "a fool Ann"),
        ("[list=1][*]one[*]two[/list]", "one two"),
        ("[quote=you fool]hi[/quote] [spoiler=a clown]there[/spoiler]", "you fool hi a clown there"),
        ("f\\*\\*l", "f**l"),
        ("너는 **정말 바보**야", "너는 정말 바보야"),
        ("[LEFT]a[/LEFT][HEADING=2]b[/HEADING][table][tr][td]c [ISPOILER]d[/ISPOILER][/td][/tr][/table]", "a b c d"),
        ("[b:1a2b3c4d]a[/b:1a2b3c4d] [list:1a2b3c4d][*:1a2b3c4d]b[/*:m:1a2b3c4d][/list:u:1a2b3c4d]", "a b"),
        ('<p _ngcontent-ng-c123=""><at id="0">Ann</at></p><p _nghost-c1>b</p>', "Ann b"),
        ("[![you fool](https://x.org/a.png)](https://x.org/b)", "you fool"),
        ("> you fool\n>> and you", "you fool and you"),
    ],
)
def test_markup_is_dropped_and_what_it_shows_is_kept(typed, seen):
    assert words(typed) == seen


@pytest.mark.parametrize(
    "text",
    [
        *("<you fool>", "<a fool>", "<i hate you>", "<u suck>", "<fool>", "1 < 2 and 3 > 2", "<3", "[you fool]"),
        *("[x](you fool)", "[color=you fool]", "AT&T &nosuch;", "f**k that s**t", "2 * 3 * 4", "snake_case_name"),
        *("[b:idiot]", "[fool]x[/fool]", ">.< fool", ">:( fool", ">>12 fool", "¯\\_(ツ)_/¯"),
    ],
)
def test_what_only_looks_like_markup_is_read(text):
    assert words(text) == words(text, quotations=False) == text


@pytest.mark.parametrize(
    "quoted",
    [
        "> you fool\n\n",
        ">you fool\r\n> and worse\r\n",
        "&gt; you fool<p>",
        "<blockquote><p>you <blockquote>big</blockquote> fool</p></blockquote>",
        '[quote="Ann Lee"]you fool[/quote]',
        "<q>you fool</q>",
        "> you fool\r",
        ">...you fool\n",
        '[quote="Ann":1a2b3c4d]you fool[/quote:1a2b3c4d]',
        '[quote="[TAG] Ann"]you fool[/quote]',
        "[quote author=Ann Lee link=topic=1.msg2#msg2 date=3]you fool[/quote]",
        "[quote author=Ann link=topic=1.msg2#msg2 date=3]you fool[/quote]",
        "[quote=Ann post_id=1 time=2 user_id=3]you fool[/quote]",
    ],
)
def test_quotations_are_read_unless_they_are_left_out(quoted):
    assert "fool" in words(f"{quoted}Be civil.")
    assert words(f"{quoted}Be civil.", quotations=False) == "Be civil."


def test_a_quotation_that_is_never_closed_hides_nothing():
    assert words("<blockquote>you fool", quotations=False) == "you fool"


PIECES = ["<b>", "</b>", "<q>", "</q>", "<a title='", "'>", "&amp;", "&#x1F642;", "**", "_", "[", "](x.y)", "> ", "\n"]


@given(st.lists(st.sampled_from([*PIECES, "Z", " "]), max_size=14), st.booleans())
def test_every_letter_is_either_read_at_its_offset_or_skipped(pieces, quotations):
    text = "".join(pieces)
    visible = visible_text(text, quotations=quotations)
    read = to_original([(at, at + 1) for at, letter in enumerate(visible.text) if letter == "Z"], visible.steps)
    skipped = {at for start, end in visible.skipped for at in range(start, end)}
    assert read == [(at, at + 1) for at, letter in enumerate(text) if letter == "Z" and at not in skipped]
    assert not quotations or len(read) == text.count("Z")
