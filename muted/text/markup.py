"""What a reader sees of a text in HTML, BBCode or Markdown. Whatever only looks like markup is left to be read."""

import html
import html.entities
from collections.abc import Iterator
from typing import NamedTuple

import regex

from muted.text.rewrite import Edit, Interval, Rewrite, merged, to_original

_INLINE = """a abbr b bdi bdo big cite code color del dfn em email font g-emoji i ins kbd mark nobr o:p ruby s samp size
    small span spoiler strike strong sub sup tg-emoji tg-spoiler time tt u url user var wbr
    at highlight icode ispoiler noparse plain"""
_APART = """attach audio button embed iframe img input label link meta object option path picture q rp rt source svg
    media video youtube"""
_BLOCKS = """address article aside blockquote body caption center col colgroup dd details div dl dt figcaption figure
    footer form h1 h2 h3 h4 h5 h6 head header hr html indent li list main mx-reply nav noscript ol p pre quote script
    section select style summary table tbody td textarea tfoot th thead title tr ul align heading justify left right"""
# What stands in the place of each element's tags. Inline ones leave nothing, so that they cannot split a word.
# A single line break could be taken for a wrapped line.
_GAPS = {
    name: gap for names, gap in ((_INLINE, ""), (_APART, " "), (f"br * {_BLOCKS}", "\n\n")) for name in names.split()
}
_QUOTING = ("blockquote", "q", "quote")
_FLAGS = """allowfullscreen alt async autoplay checked controls defer disabled download hidden itemscope loop multiple
    muted nowrap open playsinline readonly required selected"""
# The values of all other attributes are read: `alt` and `title` are shown, and an invented one may be a hiding place.
_UNSEEN = regex.compile(
    r"""action|v?align|allow|bgcolor|border|cell(?:padding|spacing)|charset|cite|class|clear|color|(?:col|row)span|d
    |datetime|decoding|dir|draggable|face|fill|for|frameborder|height|href|id|lang|loading|media|method|name|poster|rel
    |role|scope|sizes?|src(?:set)?|start|style|tabindex|target|translate|type|viewbox|width|xmlns|on\w+|data-[\w-]+
    |aria-hidden|contenteditable|emoji-id|item(?:prop|type)|referrerpolicy|sandbox|scrolling|spellcheck
    |attach|date|email|heading|img|indent|link|list|post_id|table|time|url|user(?:_id)?|video  # BBCode's
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_BBCODE = r"""[bius*] align attach center code color email font h[1-6] heading highlight hr icode img indent ispoiler
    justify left li list media noparse ol plain pre quote right size spoiler sub sup t[dhrt] table ul url user video
    youtube"""
_PHPBB_ID = r"(?::[mou])? : (?=[a-z]*+\d) [a-z\d]{5,10}+"
_BBCODE_VALUE = r""" "(?P<value>[^"\[\]\n]*+)" | '(?P<value>[^'\[\]\n]*+)' | (?P<value>rgb\([\d,\ ]++\)|[^\s\[\]]++) """
_HTML = regex.compile(
    rf"""< (?P<closing>/)? (?P<name>[a-z][a-z0-9:-]*+)
        (?: \s++ (?: (?P<key>[a-z_][\w:-]*+) \s*+=\s*+ (?| "(?P<value>[^"<]*+)" | '(?P<value>[^'<]*+)'
                                                         | (?P<value>[^\s"'<>]++) )
                   | (?:{"|".join(_FLAGS.split())}|(?:data|_ng\w++)-[\w-]++) (?=[\s/>]) ) )*+ \s*+ /? >
      | \[ (?P<closing>/)? (?P<name>{"|".join(_BBCODE.split())})
        (?: (?<= \[ (?P<key>[a-z]+) ) = (?: {_BBCODE_VALUE} | (?<=quote=) "(?P<value>[^"\n]{{1,80}}+)"
                                          | (?<=(?:font|quote|spoiler)=) (?P<value>[^\[\]\n]{{1,80}}+) ) )?
        (?: \ (?P<key>[a-z_]++) = (?: (?<=author=) (?P<value>[^\[\]="'\n]{{1,80}}) (?=\ [a-z_]++=|\])
                                     | {_BBCODE_VALUE} ) )*+ (?:{_PHPBB_ID})? \]
      | (?P<mark> <!-- \ ?+ (?: SC_ON | SC_OFF | (?:Start|End)Fragment | /?wp:[a-z-]++ ) \ ?+ -->  # Those of editors.
                | <!-- | --> (?<= <!-- [^>]{{0,2000}} --> ) | <!doctype\ html> )""",
    regex.VERBOSE | regex.IGNORECASE,
)
# Reddit, among others, escapes a post's own entities once more.
_ENTITY = regex.compile(
    r"&(?:amp;(?=#[xX]?[0-9a-fA-F]++;|quot;|nbsp;))?"
    r"(?P<body>#[0-9]{1,32};?|#[xX][0-9a-fA-F]{1,32};?|(?P<name>[a-zA-Z][a-zA-Z0-9]{1,31};))"
)
# Not an emoticon, a spoiler, or the `>>12` with which a post on a message board answers another.
_QUOTED_LINE = regex.compile(r"(?<![^\n\r]) {0,3}(?P<mark>(?:> ?)++)(?![:;=_<!]|\.(?!\.)|(?<=>)\d)[^\n\r]*+")
_LINK = regex.compile(
    r"""(?P<mark>!?\[) (?: [^\[\]\n] | \[[^\[\]\n]*+\] ){0,300}+
        (?P<mark> \]\( (?=[^\s()]{0,200}?[/.\#:]) (?: [^\s()] | \([^\s()]*+\) ){1,2000}+ (?: \) | (?=\ ["']) ) )""",
    regex.VERBOSE,
)
_EMPHASIS = regex.compile(
    r"""(?<![\p{L}\p{N}*_~|`\\]) (?P<open> \*{1,3}+ | _{1,3}+ | ~~ | \|\| | `{1,2}+ ) (?![\s*|`~])
            (?: (?!\s(?P=open)\S) [^\n] ){1,300}? (?<!\s) (?P<close>(?P=open))
            (?: (?![\p{L}\p{N}*]) | (?<=\*\*) (?=\p{Hangul}) )  # Korean writes a particle straight after.
      | (?<!\*) (?P<open> \*\* | ~~ ) \p{L}{1,30}+ (?P<close>(?P=open)) (?!\*)""",
    regex.VERBOSE,
)
_STAR_ESCAPE = regex.compile(r"\\(?=\*)")
_MARKS = frozenset("<[&>*_~|`")


class Visible(NamedTuple):
    """`text` is what `steps` make of the caller's string. `skipped` is its markup and unread quotations."""

    text: str
    steps: tuple[Rewrite, ...] = ()
    skipped: tuple[Interval, ...] = ()


def visible_text(text: str, *, quotations: bool = True) -> Visible:
    """Drop the markup and decode the entities. Without `quotations`, drop quoted lines and blocks too."""
    if _MARKS.isdisjoint(text):
        return Visible(text)
    steps: list[Rewrite] = []
    skipped: list[Interval] = []
    finders = (
        lambda text: _tags(text, quotations),
        _entities,
        lambda text: _quoted_lines(text, quotations),
        _links,
        _links,  # An image may lie inside a link.
        _emphasis,
        _emphasis,  # One kind may lie inside another.
        _escapes,
    )
    for find in finders:
        if (step := Rewrite(text, find(text))).edits:
            if find is not _entities:
                skipped += to_original([(edit.start, edit.end) for edit in step.edits], steps)
            steps.append(step)
            text = step.text
    return Visible(text, tuple(steps), tuple(merged(skipped)))


def _tags(text: str, quotations: bool) -> list[Edit]:
    edits: list[Edit] = []
    open_quotations: list[int] = []
    for tag in _HTML.finditer(text):
        name = (tag["name"] or "").lower()
        if tag["mark"]:
            edits.append(Edit(tag.start(), tag.end(), " "))
        elif name in _QUOTING and tag["closing"] and open_quotations and not quotations:
            first = open_quotations.pop()
            edits[first:] = [Edit(edits[first].start, tag.end(), _GAPS[name])]
        elif name in _GAPS:
            if name in _QUOTING and not tag["closing"]:
                open_quotations.append(len(edits))
            edits += _around_shown_values(tag, _GAPS[name])
    return edits


def _around_shown_values(tag: regex.Match[str], gap: str) -> Iterator[Edit]:
    start = tag.start()
    for key, (first, last) in zip(tag.captures("key"), tag.spans("value"), strict=True):
        if first < last and not _UNSEEN.fullmatch(key):
            gap = "\n"
            yield Edit(start, first, gap)
            start = last
    yield Edit(start, tag.end(), gap)


def _entities(text: str) -> Iterator[Edit]:
    for entity in _ENTITY.finditer(text):
        if not entity["name"] or entity["name"] in html.entities.html5:
            yield Edit(entity.start(), entity.end(), html.unescape("&" + entity["body"]))


def _quoted_lines(text: str, quotations: bool) -> Iterator[Edit]:
    for line in _QUOTED_LINE.finditer(text):
        yield Edit(line.start(), line.end("mark" if quotations else 0), "")


def _links(text: str) -> Iterator[Edit]:
    return (Edit(start, end, "") for link in _LINK.finditer(text) for start, end in link.spans("mark"))


def _escapes(text: str) -> Iterator[Edit]:
    return (Edit(backslash.start(), backslash.end(), "") for backslash in _STAR_ESCAPE.finditer(text))


def _emphasis(text: str) -> Iterator[Edit]:
    marks = (found.span(side) for found in _EMPHASIS.finditer(text) for side in ("open", "close"))
    return (Edit(start, end, "") for start, end in marks)
