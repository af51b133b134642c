"""What the HTML report and the permalinks share: a page that loads nothing, and an entry on it."""

import base64
import hashlib
from importlib.resources import files

from markupsafe import Markup

from greffier_domain.text import Language
from greffier_projections.reports.log import Line, Throw
from greffier_projections.reports.markup import plain
from greffier_projections.reports.report import AGAINST, NUMBER

_STYLE = files(__package__).joinpath("page.css").read_text(encoding="utf-8")

CLOSING = Markup("</main></body></html>\n")


def policy(script: str = "") -> str:
    """A Content-Security-Policy that admits the page's own style, that one script, and nothing else."""
    inline = {"style-src": _STYLE, "script-src": script}
    allowed = [f"{kind} 'sha256-{_digest(source)}'" for kind, source in inline.items() if source]
    return "; ".join(["default-src 'none'", *allowed, "base-uri 'none'", "form-action 'none'"])


def _digest(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


def html(template: str, *values: object) -> Markup:
    """Our own template, filled with values that are text unless they are `Markup` already."""
    return Markup(template).format(*(value if isinstance(value, Markup) else plain(str(value)) for value in values))


def joined(*pieces: Markup) -> Markup:
    return Markup().join(pieces)


def opening(language: Language, above: str, title: str, head: Markup) -> Markup:
    return html(
        '<!doctype html>\n<html lang="{}"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">{}<title>{}</title><style>{}</style>'
        '</head>\n<body><main><header><p class="above">{}</p><h1>{}</h1></header>\n',
        *(language, head, f"{title} · {above}", Markup(_STYLE), above, title),
    )


def entry(line: Line, language: Language, time: Markup, link: str | None, fate_link: str | None = None) -> Markup:
    number = NUMBER.fill(language, {"seq": line.seq})
    told = joined(*(html("<p>{}</p>", p) if isinstance(p, str) else _throw(p, language) for p in line.parts))
    labels = joined(*(html("<li>{}</li>", label) for label in line.labels))
    return html(
        '<article class="{}"><div class="margin">{} {} <span>{}</span></div><div>{}{}{}</div></article>\n',
        "hidden" if line.at is None else "undone" if line.fate else "standing",
        _linked(number, link),
        time,
        line.author,
        html("<del>{}</del>", told) if line.fate else told,
        labels and html('<ul class="labels">{}</ul>', labels),
        line.fate and html('<p class="fate">{}</p>', _linked(line.fate, fate_link)),
    )


def _linked(text: str, link: str | None) -> Markup:
    return html('<a href="{}">{}</a>', link, text) if link else html("<span>{}</span>", text)


def _throw(throw: Throw, language: Language) -> Markup:
    tone = {True: "success", False: "failure", None: "neutral"}[throw.success] + " critical" * throw.critical
    return html(
        '<p class="roll"><span class="test"><strong>{}</strong> — {}</span> <span class="outcome">{}{}{}</span></p>',
        throw.name,
        throw.test,
        joined(*(html('<span class="die">{}</span> ', face) for face in throw.faces)),
        throw.threshold and html('<span class="against">{} {}</span> ', AGAINST[language], throw.threshold),
        throw.verdict and html('<strong class="verdict {}">{}</strong>', tone, throw.verdict),
    )
