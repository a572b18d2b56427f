"""The XML exports of Disqus and WordPress. The parser resolves no entities and fetches nothing."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from muted.errors import MutedError
from muted.tables.decoding import LONGEST_ROW, Text
from muted.tables.readers.exports import Fields, export_table, post_fields
from muted.tables.readers.json_lines import DEEPEST
from muted.tables.table import Layout, Table, add_note

_DECLARED = re.compile(r"""<\?xml[^>]*\sencoding=["']([\w.-]+)""")
# XML forbids these, and WordPress exports them as its visitors typed them.
_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_REPLACED = "Control characters, which XML cannot hold, were read as U+FFFD."
_ARTICLES = "The comments and forum posts were read, and not the site's own articles."
_FORUM_POSTS = ("topic", "reply")

Path = tuple[str, ...]


def read_xml(text: Text, layout: Layout) -> Table:
    declared = _DECLARED.match(start := text.start())
    # An editor that saves the file in another encoding leaves "utf-8" standing, or turns a code page into UTF-8.
    if declared and not (layout.encoding or text.encoding.startswith("utf") or declared[1].lower().startswith("utf")):
        text = Text(text.source, declared[1])
    notes = list(text.notes)
    root = next(_elements(text, notes))[0][0]
    if root == "disqus":
        return export_table(text.name, "Disqus", "message", lambda: _disqus(text, notes), layout, notes)
    if root == "rss" and "wordpress.org/export/" in start:
        notes.append(_ARTICLES)
        return export_table(text.name, "WordPress", "content", lambda: _wordpress(text, notes), layout, notes)
    raise MutedError(
        f"{text.name} is XML, but no export from Disqus or WordPress: it starts with <{root[:40]}>. "
        "Convert it to CSV or JSON, or give --format text to scan it line by line."
    )


def _disqus(text: Text, notes: list[str]) -> Iterator[Fields]:
    for path, element in _elements(text, notes, ("disqus", "post")):
        if path == ("disqus", "post"):
            own = _fields(element)
            writer = own.get("author")
            author = writer.get("name") or writer.get("username") if isinstance(writer, dict) else writer
            time, message = own.get("createdAt"), own.get("message")
            yield post_fields(own, id=own.get("id"), author=author, time=time, message=message)


def _wordpress(text: Text, notes: list[str]) -> Iterator[Fields]:
    item = ("rss", "channel", "item")
    article: Fields = {}
    for path, element in _elements(text, notes, (*item, "comment")):
        if path == (*item, "comment"):
            own = {name.removeprefix("comment_"): value for name, value in _fields(element).items()}
            own |= {f"post_{name}": article.get(name) for name in ("title", "link")}
            time = own.get("date") or own.get("date_gmt")
            yield post_fields(own, id=own.get("id"), author=own.get("author"), time=time, content=own.get("content"))
        elif path[:-1] == item and "/excerpt/" not in element.tag:
            article[path[-1]] = element.text or ""
        elif path == item:
            if article.get("post_type") in _FORUM_POSTS:  # bbPress
                names = {"id": "post_id", "author": "creator", "time": "post_date", "content": "encoded"}
                names |= {"post_title": "title", "post_link": "link"}
                yield {name: article.get(tag) for name, tag in names.items()}
            article = {}


def _fields(element: Element) -> Fields:
    """Children and attributes by name. Disqus gives each post an empty <id> beside the attribute that counts."""
    fields: Fields = {}
    for child in element:
        name = _local(child.tag)
        if name in ("message", "comment_content"):  # Its HTML may be markup of the document itself.
            value: object = " ".join(child.itertext())
        else:
            value = _fields(child) or child.text or ""
        if name == "commentmeta":
            fields.setdefault(name, []).append(value)
        else:
            fields[name] = value
    return fields | {_local(name): value for name, value in element.attrib.items()}


def _elements(text: Text, notes: list[str], whole: Path = ()) -> Iterator[tuple[Path, Element]]:
    """The root as it starts, then each element as it ends. Only those at the path `whole` keep their children."""
    stream = _Characters(text, notes)
    ancestors: list[Element] = []
    path: Path = ()
    try:
        for event, element in iterparse(stream, ("start", "end")):
            if event == "start":
                ancestors.append(element)
                path = (*path, _local(element.tag))
                if len(path) > DEEPEST:
                    raise MutedError(f"{text.name} is nested more than {DEEPEST} levels deep.")
                if len(path) == 1:
                    yield path, element
                continue
            ancestors.pop()
            if ancestors and not (whole and path[:-1][: len(whole)] == whole):
                ancestors[-1].remove(element)
                stream.held = 0
                yield path, element
            path = path[:-1]
    except DefusedXmlException:
        raise MutedError(f"{text.name} declares entities, which are never resolved. Remove its DOCTYPE.") from None
    except ParseError as error:
        raise MutedError(f"{text.name} is not valid XML, or is cut off ({error}). Export it again.") from None


class _Characters:
    """The text as the parser takes it."""

    def __init__(self, text: Text, notes: list[str]) -> None:
        self._name, self._chunks, self._notes = text.name, text.chunks(), notes
        self._started = False
        self.held = 0
        """How much was read since the last element was let go of."""

    def read(self, _size: int) -> str:
        chunk = next(self._chunks, "")
        self.held += len(chunk)
        if self.held > LONGEST_ROW:
            raise MutedError(f"An element of {self._name} is over the limit of {LONGEST_ROW:,} characters. Split it.")
        if not self._started:  # WordPress plug-ins leave blank lines before the declaration.
            chunk, self._started = chunk.lstrip(), True
        chunk, replaced = _CONTROL.subn("\ufffd", chunk)
        if replaced:
            add_note(self._notes, _REPLACED)
        return chunk


def _local(tag: str) -> str:
    return tag.rpartition("}")[2]
