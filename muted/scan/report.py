"""A summary as one HTML page that loads nothing and runs nothing."""

from functools import cache
from importlib.resources import files

from muted.render.html import ROOT_CLASS, escape, heat_map, legend, meter, pair_list, stylesheet
from muted.scan.summary import Post, Summary
from muted.tables.table import counted

SHOWN_TARGETS = 15
_PAGE_STYLES = """
:root { color-scheme: light dark; }
body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem; font-family: system-ui, sans-serif; }
h1 { font-size: 1.6rem; overflow-wrap: anywhere; }
"""


def render_report(summary: Summary, title: str) -> str:
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Muted: {escape(title)}</title>
<style>{_PAGE_STYLES}{stylesheet()}{report_styles()}</style>
</head>
<body>
<h1>Scan of <bdi>{escape(title)}</bdi></h1>
{report_body(summary)}
</body>
</html>
"""


@cache
def report_styles() -> str:
    """The CSS that `report_body` needs beside `muted.render.html.stylesheet()`."""
    return files(__package__).joinpath("report.css").read_text(encoding="utf-8")


def report_body(summary: Summary) -> str:
    notes = "".join(f"<li>{escape(line)}</li>" for line in summary.lines()[1:])
    parts = [_counts(summary), f'<ul class="mu-note">{notes}</ul>', _targets(summary), _worst(summary)]
    return f'<div class="{ROOT_CLASS} mu-report">{"".join(parts)}</div>'


def _counts(summary: Summary) -> str:
    counts = {"Flagged": summary.flagged, "Clean": summary.clean, "Not scored": summary.unscored.total()}
    cells = [f"<div><dt>Rows</dt><dd>{summary.rows:,}</dd></div>"]
    for label, count in counts.items():
        share = f'<span class="mu-note">{count / summary.rows:.1%}</span>' if count else ""
        cells.append(f"<div><dt>{label}</dt><dd>{count:,} {share}</dd></div>")
    return f'<dl class="mu-counts">{"".join(cells)}</dl>'


def _targets(summary: Summary) -> str:
    frequent = summary.targets.most_common(SHOWN_TARGETS)
    if not frequent:
        return ""
    rows = "".join(
        f'<tr><td><bdi class="mu-sensitive">{escape(target)}</bdi></td><td>{count:,}</td>'
        f'<td><div class="mu-bar"><span style="width:{count / frequent[0][1]:.0%}"></span></div></td></tr>'
        for target, count in frequent
    )
    head = '<tr><th scope="col">Target</th><th scope="col">Posts</th><td></td></tr>'
    return f'<h2>Most frequent targets</h2><table class="mu-targets">{head}{rows}</table>'


def _worst(summary: Summary) -> str:
    if not summary.worst:
        return "<p>No post was flagged.</p>"
    several_files = len({post.file for post in summary.worst}) > 1
    shown = f"{counted(len(summary.worst), 'post')} of {summary.flagged:,} flagged, by score, each text once."
    posts = "".join(_post(post, several_files) for post in summary.worst)
    return f'<h2>Worst posts</h2><p class="mu-note">{shown} They may be abusive.</p>{legend()}{posts}'


def _post(post: Post, with_file: bool) -> str:
    place = f"Row {post.row:,}" + (f" of <bdi>{escape(post.file)}</bdi>" if with_file else "")
    head = f'<div class="mu-verdict"><b>{place}</b>{meter("Score", post.result.score or 0)}</div>'
    return f'<article>{head}<div class="mu-post">{heat_map(post.result)}{pair_list(post.result)}</div></article>'
