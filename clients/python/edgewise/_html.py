"""Cards for notebooks. All text is escaped, and colours follow the page, be it light or dark."""

import html
import urllib.parse
from collections.abc import Iterable, Mapping, Sequence

_MOST_ROWS = 20
_LONGEST_TEXT = 300

# Styles are inline, since many viewers drop a style sheet.
_CARD = (
    "display:inline-block;box-sizing:border-box;max-width:100%;overflow-x:auto;"
    "padding:.6em .9em;border:1px solid #8886;border-radius:6px"
)
_TABLE = "margin:.4em 0 0;border:none;border-collapse:collapse;table-layout:auto;color:inherit"
_CELL = "padding:.15em 1.2em .15em 0;border:none;text-align:left;vertical-align:top"
_FAINT = "font-weight:normal;opacity:.7"


class Markup(str):
    """What is HTML already."""


def card(kind: str, title: str, facts: Mapping[str, object]) -> str:
    """Facts that are empty are left out."""
    rows = (
        _row([f'<th style="{_CELL};{_FAINT}">{_shown(name)}</th>', _cell(value)])
        for name, value in facts.items()
        if value not in (None, "")
    )
    return (
        f'<div style="{_CARD}"><b>{_shown(kind)}</b> {_shown(title)}'
        f'<table style="{_TABLE}">{"".join(rows)}</table></div>'
    )


def grid(headings: Sequence[str], rows: Sequence[Iterable[object]]) -> Markup:
    """Nothing, if there are no rows."""
    if not rows:
        return Markup()
    top = _row(f'<th style="{_CELL};{_FAINT}">{_shown(heading)}</th>' for heading in headings)
    body = "".join(_row(map(_cell, row)) for row in rows[:_MOST_ROWS])
    rest = f"and {len(rows) - _MOST_ROWS:,} more" if len(rows) > _MOST_ROWS else ""
    return Markup(f'<table style="{_TABLE};margin:-.15em 0 .3em">{top}{body}</table>{rest}')


def link(url: str) -> str:
    """Without the part behind "#", where a token would be. Notebooks get shared."""
    url = urllib.parse.urldefrag(url).url
    if not url.startswith(("http://", "https://")):
        return url
    return Markup(f'<a href="{html.escape(url)}" target="_blank" rel="noopener">{_shown(url)}</a>')


def _row(cells: Iterable[str]) -> str:
    return f'<tr style="background:none;border:none">{"".join(cells)}</tr>'


def _cell(value: object) -> str:
    return f'<td style="{_CELL}">{_shown(value)}</td>'


def _shown(value: object) -> str:
    if isinstance(value, Markup):
        return value
    text = f"{value:,}" if type(value) is int else str(value)
    text = html.escape(text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…")
    return text.replace("$", "<span>$</span>")  # Jupyter would set what is between two as TeX.
