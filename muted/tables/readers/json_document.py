"""JSON that holds its posts in arrays, at the top or nested."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from muted.errors import MutedError
from muted.tables.cells import flat
from muted.tables.columns import text_columns
from muted.tables.decoding import Text
from muted.tables.names import names_text, quoted, words_of
from muted.tables.readers.exports import Fields, export_table, numbered_rows
from muted.tables.readers.json_events import Items, JsonPath, events, outline, values_at
from muted.tables.readers.json_platforms import PLATFORMS, Platform
from muted.tables.table import SAMPLE_ROWS, Layout, Table

_LISTS = ("replies", "answers", "responses", "children", "items", "data", "list", "results", "edges", "nodes")


def read_json_document(text: Text, layout: Layout) -> Table:
    text.source.store()
    places = outline(text.name, events(text.name, text.chunks()))

    def items(paths: list[JsonPath]) -> Iterator[tuple[JsonPath, Any]]:
        return values_at(text.name, events(text.name, text.chunks()), set(paths))

    if known := _platform(places):
        platform, own_paths = known

        def platform_posts() -> Iterator[Fields]:
            return (post for _, item in items(own_paths) if isinstance(item, dict) for post in platform.posts(item))

        return export_table(text.name, platform.name, platform.column, platform_posts, layout, text.notes)

    paths = _arrays_of_posts(text.name, places, layout)
    # Posts and comments may lie in arrays of their own, with other names for their text.
    sample, sampled = [], Counter[JsonPath]()
    for path, item in items(paths):
        sampled[path] += 1
        if sampled[path] <= SAMPLE_ROWS // len(paths) + 1:
            sample += [flat(post) for post, _ in zip(_thread(item, layout), range(SAMPLE_ROWS), strict=False)]
        elif len(sampled) == len(paths):
            break
    names = list(dict.fromkeys(name for fields in sample for name in fields))
    columns = text_columns(text.name, names, sample, layout)
    arrays = [quoted(".".join(key for key in path if key is not None)) for path in paths if any(path)]
    notes = (
        [f"Read what is under {', '.join(arrays[:10])}{', ...' * (len(arrays) > 10)}, and nothing else."]
        if arrays
        else []
    )

    def posts() -> Iterator[Fields]:
        return (post for _, item in items(paths) for post in _thread(item, layout))

    return Table(columns, lambda: numbered_rows(posts(), columns), notes=text.notes + notes)


def _platform(places: dict[JsonPath, Items]) -> tuple[Platform, list[JsonPath]] | None:
    top = {f"/{name.partition('.')[0]}" for name in places[()].fields}
    for platform in PLATFORMS:
        own = [path for path, items in places.items() if any(marks <= items.fields | top for marks in platform.marks)]
        if own:
            return platform, _outermost(own)
    return None


def _arrays_of_posts(file: str, places: dict[JsonPath, Items], layout: Layout) -> list[JsonPath]:
    # One document's own text is a title or a status, if it has posts as well.
    lone = places[()].count == 1
    worded = [path for path, items in places.items() if _has_text(path, items, layout) and (path or not lone)]
    # A post's hashtags have a "text" too, but their array is not named like one of posts.
    top_is_post = _has_text((), places[()], layout)
    in_post = not lone or top_is_post
    arrays = [path for path in worded if path.count(None) + in_post < 2 or _names_posts(_last_key(path))]
    if arrays or top_is_post:
        return _outermost(arrays) or [()]
    records = [path for path, items in places.items() if items.strings - {""} and (path or not lone)]
    if not records:
        raise MutedError(f"{file} is JSON, but it holds no array of posts. Export them again, or as CSV.")
    return [max(_outermost(records), key=lambda path: places[path].count)]


def _has_text(path: JsonPath, items: Items, layout: Layout) -> bool:
    if "" in items.strings and path and (not any(path) or names_text(_last_key(path))):
        return True
    return any(_is_text(name, layout) for name in items.strings)


def _is_text(name: str, layout: Layout) -> bool:
    return any(names_text(name, wanted) for wanted in layout.columns or [None])


def _names_posts(key: str) -> bool:
    return not key or (names_text(key) and key != "text") or "".join(words_of(key)[-1:]) in _LISTS


def _last_key(path: JsonPath) -> str:
    return next((key for key in reversed(path) if key is not None), "")


def _outermost(paths: list[JsonPath]) -> list[JsonPath]:
    every = set(paths)
    return [path for path in paths if not any(path[:length] in every for length in range(len(path)))]


def _thread(item: Any, layout: Layout) -> Iterator[Fields]:
    """A post, and then the replies that are nested in it."""
    replies: list[Fields] = []

    def without_replies(fields: Fields) -> Fields:
        kept = {}
        for key, value in fields.items():
            if isinstance(value, list) and _names_posts(key) and any(map(is_post, value)):
                replies.extend(value)
            else:
                kept[key] = without_replies(value) if isinstance(value, dict) else value
        return kept

    def is_post(value: Any) -> bool:
        names = flat(value) if isinstance(value, dict) else ()
        return any(names_text(name) or _is_text(name, layout) for name in names)

    yield without_replies(item) if isinstance(item, dict) else {"text": item}
    for reply in replies:
        yield from _thread(reply, layout)
