"""What the HTML report and the permalinks share: their templates, and the policy of a page that loads nothing."""

import base64
import hashlib
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from greffier_projections.reports.markup import plain
from greffier_projections.reports.report import AGAINST, NUMBER, RECEIPT, day, receipt

_STYLE = files(__package__).joinpath("templates", "page.css").read_text(encoding="utf-8")


def policy(script: str = "") -> str:
    """A Content-Security-Policy that admits the page's own style, that one script, and nothing else."""
    inline = {"style-src": _STYLE, "script-src": script}
    allowed = [f"{kind} 'sha256-{_digest(source)}'" for kind, source in inline.items() if source]
    return "; ".join(["default-src 'none'", *allowed, "base-uri 'none'", "form-action 'none'"])


def _digest(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _printable(value: object) -> object:
    """Autoescaping keeps users' text from being markup, but lets control characters through."""
    return value if isinstance(value, Markup) else plain(str(value))


TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    finalize=_printable,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.globals.update(
    STYLE=Markup(_STYLE), AGAINST=AGAINST, NUMBER=NUMBER, RECEIPT=RECEIPT, day=day, receipt=receipt
)
