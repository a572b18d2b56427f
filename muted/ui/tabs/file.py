"""The File tab: upload, progress, the worst posts first, and the downloads."""

import re
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any
from urllib.parse import quote

import gradio as gr

from muted.errors import MutedError
from muted.scan import SUFFIXES, ColumnError, Layout, Progress
from muted.scan.report import report_body
from muted.serve import limits
from muted.serve.service import Service
from muted.ui import parts
from muted.ui.gate import DOWNLOAD_ROUTE
from muted.ui.scans import Scan, scan_upload
from muted.ui.storage import Storage

_LABELS = {
    "--column": "Text column",
    "--sheet": "Sheet",
    "--format": "Format",
    "--encoding": "Encoding",
    "--delimiter": "Delimiter",
    "--no-header": "No header row",
    "--no-quotes": "Quotes are text",
}
"""The scanner's messages name the options of `muted scan`. These are the page's names for them."""
_TYPED = ("--sheet", "--format", "--encoding", "--delimiter")
_SWITCHES = ("--no-header", "--no-quotes")
_OUTPUTS = {".csv": "CSV", ".jsonl": "JSON Lines", ".parquet": "Parquet"}
_KEPT = {"all": "All rows", "flagged": "Flagged rows", "clean": "Clean rows"}
_MOST_CHOICES = 200
_MOST_TEXT_COLUMNS = 5


def build(service: Service, storage: Storage) -> None:
    def scan(
        upload: str | None,
        model: str,
        suffix: str,
        keep: str,
        columns: list[str] | None,
        switches: list[str],
        progress: gr.Progress = gr.Progress(),  # noqa: B008 (Gradio knows the argument by this default)
        *typed: str,
    ) -> tuple[str, Any, Any]:
        def show(step: Progress) -> None:
            progress((step.done, step.total), desc="Scoring" if step.total else "Reading", unit="rows")

        try:
            if upload is None:
                raise MutedError("Upload a file first.")
            layout = _layout(columns or [], switches, typed)
            found = scan_upload(
                service, storage, Path(upload), model=model, layout=layout, keep=keep, suffix=suffix, progress=show
            )
        except MutedError as error:
            sentence = _for_the_page(str(error))
            choices = gr.update(choices=error.columns[:_MOST_CHOICES]) if isinstance(error, ColumnError) else gr.skip()
            names_an_option = sentence != str(error)
            return parts.problem(MutedError(sentence)), choices, gr.update(open=True) if names_an_option else gr.skip()
        return view(found, f"{_KEPT[keep]} ({_OUTPUTS[suffix]})"), gr.skip(), gr.skip()

    parts.introduction("Scan a whole file of posts, see the worst first, and download every row with its result.")
    with gr.Row(elem_classes="workspace"):
        with gr.Column(scale=2, min_width=300):
            upload = gr.File(label="File of posts", file_types=list(SUFFIXES), height=170, elem_id="file-upload")
            parts.markup(
                '<p class="notice">CSV, Excel, JSON, Parquet, plain text, or an export from Discord, Telegram, Slack, '
                f"WhatsApp, YouTube, Reddit, Disqus or WordPress. Up to {limits.ROWS:,} rows and "
                f"{limits.UPLOAD_BYTES // limits.MEGABYTE} MB: split a larger file. "
                f"Deleted within {limits.KEEP_MINUTES} minutes of use.</p>"
            )
            button = gr.Button("Scan", variant="primary")
            with gr.Accordion("Options", open=False) as options:
                column = gr.Dropdown(
                    [],
                    label=_LABELS["--column"],
                    info="One or several; found if left empty",
                    multiselect=True,
                    allow_custom_value=True,
                )
                model = parts.model_picker(service.models)
                suffix = gr.Radio([(name, key) for key, name in _OUTPUTS.items()], value=".csv", label="Download as")
                keep = gr.Radio([(name, key) for key, name in _KEPT.items()], value="all", label="Rows to download")
                with gr.Row():
                    typed = [
                        gr.Textbox("", label=_LABELS[flag], placeholder="Automatic", max_lines=1, min_width=130)
                        for flag in _TYPED
                    ]
                switches = gr.CheckboxGroup([(_LABELS[flag], flag) for flag in _SWITCHES], label="Layout")
        with gr.Column(scale=3, min_width=300):
            answer = parts.output("file-answer", "The counts, the worst posts and the downloads appear here.")

    inputs = [upload, model, suffix, keep, column, switches, *typed]
    event: dict[str, Any] = parts.PAGE_EVENT | {"show_progress": "full", "show_progress_on": answer}
    button.click(scan, inputs, [answer, column, options], scroll_to_output=True, **event)
    # Another file has other columns.
    upload.clear(lambda: gr.update(choices=[], value=[]), outputs=column, **parts.PAGE_EVENT)


def view(scan: Scan, rows_label: str) -> str:
    links = "".join(
        f'<a href=".{DOWNLOAD_ROUTE}{quote(path.as_posix())}" download="{path.name}">{label}</a>'
        for path, label in ((scan.rows, rows_label), (scan.report, "Report (HTML)"))
    )
    # Fifty very long posts would freeze the page. The report has them all.
    worst = scan.summary.worst
    before = accumulate((len(post.result.text) for post in worst), initial=0)
    shown = [post for post, drawn in zip(worst, before, strict=False) if drawn < limits.HIGHLIGHT_CHARACTERS]
    summary = replace(scan.summary, worst=shown, notes=[_for_the_page(note) for note in scan.summary.notes])
    return f'<p class="downloads">{links}</p>{report_body(summary)}'


def _layout(columns: list[str], switches: list[str], typed: tuple[str, ...]) -> Layout:
    def checked(value: str | None) -> str:
        return limits.checked_text(value or "", limits.SHORT_CHARACTERS, "option")

    if len(columns) > _MOST_TEXT_COLUMNS:
        raise MutedError(f"Choose up to {_MOST_TEXT_COLUMNS} with --column.")
    named: dict[str, Any] = {
        flag.removeprefix("--"): checked(value) or None for flag, value in zip(_TYPED, typed, strict=True)
    }
    named["column"] = tuple(filter(None, map(checked, columns))) or None
    return Layout(**named, header="--no-header" not in switches, quotes=False if "--no-quotes" in switches else None)


def _for_the_page(sentence: str) -> str:
    return re.sub("|".join(_LABELS), lambda flag: f"“{_LABELS[flag[0]]}” under Options", sentence)
