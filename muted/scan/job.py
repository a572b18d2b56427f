"""One file, from its rows to its output."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice, tee
from pathlib import Path
from typing import IO, Any

from muted.detector import Muted
from muted.errors import MutedError
from muted.scan.journal import describe_job, open_journal
from muted.scan.report import render_report
from muted.scan.summary import Summary
from muted.spans.marking import hide
from muted.spans.options import check_choice
from muted.tables.columns import quoted
from muted.tables.destination import check_destination, replacing
from muted.tables.readers import read_table
from muted.tables.source import Source, open_source
from muted.tables.table import DETECTED, MOST_COLUMNS, UNLIMITED, Layout, Limits, Row, Table, counted
from muted.tables.writers import output_format, write_rows
from muted.tables.writers.json_lines import json_line
from muted.tables.writers.values import RESULT_KEY, to_json

KEEP = {"all": (True, False, None), "flagged": (True,), "clean": (False,)}
"""The verdicts of the rows that are written. An unscored row, whose verdict is None, is neither flagged nor clean."""
NOT_TEXT = "The text field holds a list, an object or bytes."


@dataclass(frozen=True, slots=True)
class Progress:
    done: int
    total: int | None
    """None while the rows are being counted, and for a pipe."""


def scan_file(
    detector: Muted,
    source: str | os.PathLike[str],
    output: str | os.PathLike[str] | IO[bytes] | None = None,
    *,
    layout: Layout = DETECTED,
    limits: Limits = UNLIMITED,
    keep: str = "all",
    report: str | os.PathLike[str] | None = None,
    progress: Callable[[Progress], object] = lambda _: None,
    restart: bool = False,
    **options: Any,
) -> Summary:
    """Analyse every row of the file `source` ("-" is standard input) with the `options` of `Muted.analyze`.

    An `output` path is written whole or not at all, and after a failure the same call resumes unless `restart` is
    set. An `output` stream gets JSON Lines as they come. `progress` is called for every row, and may raise to stop.
    """
    check_choice("keep", keep, KEEP)
    options = checked_options(detector, options)
    with open_source(source, limits) as opened:
        report = None if report is None else Path(report)
        if report:
            check_destination(report, opened.status)
        scan = FileScan(detector, opened, layout, keep, progress, options)
        if isinstance(output, str | os.PathLike):
            if report and report.resolve() == Path(output).resolve():
                raise MutedError("The report and the output need different names.")
            scan.to_file(Path(output), restart=restart)
        else:
            scan.to_stream(output)
    if report:
        write_report(report, scan.summary, opened.name)
    return scan.summary


def checked_options(detector: Muted, options: dict[str, Any]) -> dict[str, Any]:
    """Fail on a bad option before anything is read or written."""
    allow = options.get("allow") or ()
    options = options | {"allow": [allow] if isinstance(allow, str) else sorted(allow)}
    detector.analyze_many([], **options)
    return options


def write_report(path: Path, summary: Summary, title: str) -> None:
    with replacing(path) as file:
        file.write(render_report(summary, title).encode())


class FileScan:
    def __init__(
        self,
        detector: Muted,
        source: Source,
        layout: Layout,
        keep: str,
        progress: Callable[[Progress], object],
        options: dict[str, Any],
    ) -> None:
        self.summary = Summary()
        self._detector, self._source, self._layout = detector, source, layout
        self._kept, self._progress, self._options = KEEP[keep], progress, options
        self._total: int | None = None

    def to_stream(self, stream: IO[bytes] | None) -> None:
        with suppress(OSError):  # A stream in memory has no file.
            if stream and self._source.stored and os.path.samestat(os.fstat(stream.fileno()), self._source.status):
                raise MutedError(f"The output is {self._source.name} itself. Send it to another file.")
        table = read_table(self._source, self._layout)
        headings = self._survey(table) if self._source.stored else table.headings
        self._source.last_pass()
        for row, result in self._analyse(table.rows()):
            if stream and result["offensive"] in self._kept:
                stream.write(json_line(row, to_json(result)))
        self._note(table, headings if stream else {})

    def to_file(self, path: Path, *, restart: bool, wait: float = 0) -> None:
        """Score into the journal, then write rows and results side by side: so every format resumes alike."""
        chosen = output_format(path)
        check_destination(path, self._source.status)
        self._source.store()
        table = read_table(self._source, self._layout)
        headings = self._survey(table)
        if chosen != "jsonl" and len(headings) > MOST_COLUMNS:
            raise MutedError(f"{self._source.name} has over {MOST_COLUMNS:,} different fields. Write it as .jsonl.")
        job = describe_job(self._detector, self._source, self._layout, self._options)
        with open_journal(path, job, restart=restart, wait=wait) as journal:
            for result in journal.recover():
                self.summary.add(result, self._source.name)
            resumed = self.summary.rows
            journal.extend(to_json(result) for _, result in self._analyse(islice(table.rows(), resumed, None)))
            if self._source.digest() != job["input"]:
                raise MutedError(f"{self._source.name} changed during the scan. Scan a copy that stays as it is.")
            results = (stored if stored[1]["offensive"] in self._kept else None for stored in journal.results())
            with replacing(path, journal.draft) as file:
                write_rows(file, path, table, results, headings, self._detector.checkpoint.labels)
        self._note(table, headings if chosen in ("jsonl", "parquet") else {})
        if resumed:
            self.summary.notes.append(f"Resumed after {counted(resumed, 'row')}.")

    def _survey(self, table: Table) -> dict[str, str]:
        """Read the file once without scoring, so that a fault in its last row shows at once. Gives all its fields."""
        seen: dict[str, None] = {}
        total = 0
        for total, row in enumerate(table.rows(), 1):
            self._source.limits.check_rows(self._source.name, total)
            self._progress(Progress(0, None))
            if len(seen) <= MOST_COLUMNS:
                seen.update(dict.fromkeys(row.fields))
        self._total = total
        declared = {name: heading for name, heading in table.headings.items() if heading.strip() or name in seen}
        return declared | {name: name for name in seen if name not in declared} or {table.column: table.column}

    def _analyse(self, rows: Iterable[Row]) -> Iterator[tuple[Row, dict[str, Any]]]:
        ahead, behind = tee(rows)
        texts = (None if _problem(row) else row.text for row in ahead)
        with closing(self._detector.analyze_many(texts, **self._options)) as results:  # type: ignore[type-var]
            for found, row in zip(results, behind, strict=True):
                result = found.to_dict()
                if problem := _problem(row):
                    text = row.text if isinstance(row.text, str) else ""
                    result |= {"text": text, "masked": hide(text), "error": problem}
                self.summary.add(result, self._source.name)
                self._source.limits.check_rows(self._source.name, self.summary.rows)
                yield row, result
                self._progress(Progress(self.summary.rows, self._total))

    def _note(self, table: Table, written: dict[str, str]) -> None:
        if self.summary.rows and (len(table.headings) != 1 or table.column != "text"):
            self.summary.notes.append(f"The text is in the column {quoted(table.column)}.")
        self.summary.notes += table.notes
        if RESULT_KEY in written:
            self.summary.notes.append(f"The file's own field '{RESULT_KEY}' is written as '{RESULT_KEY}_original'.")


def _problem(row: Row) -> str | None:
    return row.problem or (NOT_TEXT if isinstance(row.text, list | dict | bytes) else None)
