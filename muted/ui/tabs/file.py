"""The File tab: upload, progress, the worst posts first, and the downloads."""

import json
import re
from dataclasses import replace
from itertools import accumulate
from tempfile import gettempdir
from typing import Any, Literal
from urllib.parse import quote

import gradio as gr

from muted.errors import MutedError
from muted.policy.rules import PolicyError
from muted.render.html import escape
from muted.scan import SUFFIXES, Layout, Progress
from muted.scan.report import report_body
from muted.serve import limits
from muted.serve.service import Service
from muted.tables.readers import FORMATS
from muted.ui import parts
from muted.ui.answers import Answer, Answers, Visit
from muted.ui.gate import DOWNLOAD_ROUTE
from muted.ui.scans import Scan, columns_of, scan_upload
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
_ADVICE = {
    r"give --format text": "enter “text” as --format",
    r"give --column \w+": "enter it as --column",
    r"""give --column (['"].*['"])""": r"enter \1 as --column",
    r"(?:add |give )?(--no-header|--no-quotes)": r"tick \1",
}
"""What to do on the page, in place of what to type. An unquoted word from the file would escape the blur."""
_TYPED = ("--sheet", "--format", "--encoding", "--delimiter")
_SWITCHES = ("--no-header", "--no-quotes")
_OUTPUTS = {".csv": "CSV", ".jsonl": "JSON Lines", ".parquet": "Parquet"}
_KEPT = {"all": "All rows", "flagged": "Flagged rows", "clean": "Clean rows"}
_MOST_CHOICES = 200
_MOST_TEXT_COLUMNS = 5


def build(service: Service, storage: Storage, answers: Answers) -> None:
    @answers.handler("columns")
    def list_columns(_visit: Visit, upload: str | None, switches: list[str], **typed: str) -> Answer:
        names = columns_of(service, storage.upload(upload), _layout([], switches, typed)) if upload else []
        return Answer(updates={"columns": {"choices": [[name, name] for name in names[:_MOST_CHOICES]]}})

    @answers.handler("file")
    def scan(
        visit: Visit,
        upload: str | None,
        model: str,
        suffix: Literal[".csv", ".jsonl", ".parquet"],
        keep: Literal["all", "flagged", "clean"],
        columns: list[str] | None,
        switches: list[str],
        **typed: str,
    ) -> Answer:
        def show(step: Progress) -> None:
            if step.total:
                visit.report(f"Row {step.done:,} of {step.total:,}", step.done / step.total)

        if upload is None:
            raise MutedError("Upload a file first.")
        choices: dict[str, Any] = {"model": model, "keep": keep, "suffix": suffix, "visitor": visit.visitor}
        try:
            layout = _layout(columns or [], switches, typed)
            found = scan_upload(service, storage, storage.upload(upload), layout=layout, progress=show, **choices)
        except PolicyError:
            raise
        except MutedError as error:
            # A full disk or a file that has gone is reported by its path, which is the owner's business.
            if any(place in str(error) for place in (f"in {gettempdir()}", str(storage.uploads))):
                raise MutedError("The server could not store the file or its result. Upload it again later.") from None
            sentence = _for_the_page(str(error))
            return Answer(parts.problem(sentence), {"options": {"open": True}} if sentence != str(error) else {})
        return Answer(view(found, f"{_KEPT[keep]} ({_OUTPUTS[suffix]})"))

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
                    elem_id="file-columns",
                )
                model = parts.model_picker(service.models)
                suffix = gr.Radio([(name, key) for key, name in _OUTPUTS.items()], value=".csv", label="Download as")
                keep = gr.Radio([(name, key) for key, name in _KEPT.items()], value="all", label="Rows to download")
                with gr.Row():
                    typed = {
                        flag.removeprefix("--"): gr.Textbox(
                            "", label=_LABELS[flag], placeholder="Automatic", max_lines=1, min_width=130
                        )
                        for flag in _TYPED
                    }
                switches = gr.CheckboxGroup([(_LABELS[flag], flag) for flag in _SWITCHES], value=[], label="Layout")
        with gr.Column(scale=3, min_width=300):
            parts.output("file", "The counts, the worst posts and the downloads appear here.")

    reading = {"upload": upload, "switches": switches, **typed}
    subject = reading | {"columns": column, "model": model}
    downloads = {"suffix": suffix, "keep": keep}
    parts.connect("file", [button.click], subject=subject, settings=downloads, updates={"options": options})
    parts.follow("columns", reading, updates={"columns": column})
    # How one file is read would garble the next.
    blank = json.dumps([[], [], *[""] * len(typed)])
    upload.change(None, outputs=[column, switches, *typed.values()], js=f"() => {blank}")


def view(scan: Scan, rows_label: str) -> str:
    links = "".join(
        f'<a href=".{DOWNLOAD_ROUTE}{quote(path.as_posix())}" download="{path.name}">{label}</a>'
        for path, label in ((scan.rows, rows_label), (scan.report, "Report (HTML)"))
    )
    # Fifty very long posts would freeze the page. The report has them all.
    worst = scan.summary.worst
    before = accumulate((len(post.result.text) for post in worst), initial=0)
    shown = [post for post, drawn in zip(worst, before, strict=False) if drawn < limits.HIGHLIGHT_CHARACTERS]
    body = report_body(replace(scan.summary, worst=shown))
    for remark in scan.summary.remarks():
        body = body.replace(f"<li>{escape(remark)}</li>", f"<li>{parts.quoting(_for_the_page(remark))}</li>", 1)
    title = f'<h2 class="file-name"><bdi>{escape(scan.summary.source)}</bdi></h2>'
    return f'{title}<p class="downloads">{links}</p>{body}'


def _layout(columns: list[str], switches: list[str], typed: dict[str, str]) -> Layout:
    def checked(value: str | None) -> str:
        return limits.checked_text(value or "", limits.SHORT_CHARACTERS, "option")

    if len(columns) > _MOST_TEXT_COLUMNS:
        raise MutedError(f"Choose up to {_MOST_TEXT_COLUMNS} with --column.")
    names = (flag.removeprefix("--") for flag in _TYPED)
    named: dict[str, Any] = {name: checked(typed.get(name)) or None for name in names}
    if named["format"] and (chosen := named["format"].strip(" .").lower()):
        if chosen not in FORMATS:
            raise MutedError(f"Leave --format empty, or give one of: {', '.join(FORMATS)}.")
        named["format"] = chosen
    named["column"] = tuple(filter(None, map(checked, columns))) or None
    return Layout(**named, header="--no-header" not in switches, quotes=False if "--no-quotes" in switches else None)


def _for_the_page(sentence: str) -> str:
    for typed, done in _ADVICE.items():
        sentence = re.sub(typed, done, sentence)
    return re.sub("|".join(_LABELS), lambda flag: f"“{_LABELS[flag[0]]}” under Options", sentence)
