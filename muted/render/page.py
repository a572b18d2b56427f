"""A whole HTML page that loads nothing and runs nothing."""

from muted.render.html import escape, stylesheet

_STYLES = """
:root { color-scheme: light dark; }
body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem; font-family: system-ui, sans-serif; }
h1 { font-size: 1.6rem; overflow-wrap: anywhere; }
#blur:checked ~ .mu .mu-sensitive:not(:hover, :active) { filter: blur(0.38em); }
"""


def whole_page(heading: str, subject: str, body: str, styles: str) -> str:
    """`subject` is the user's text, such as a file's name. The others are HTML and CSS."""
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Muted: {escape(subject)}</title>
<style>{_STYLES}{stylesheet()}{styles}</style>
</head>
<body>
<h1>{heading} <bdi>{escape(subject)}</bdi></h1>
<input type="checkbox" id="blur" checked> <label for="blur">Blur offensive words (point at one to read it)</label>
{body}
</body>
</html>
"""
