"""Logs on standard error: plain lines on a terminal, one JSON object per line anywhere else.

No request line, header or body is ever logged, so no token is.
"""

import logging
import sys
from datetime import UTC, datetime

import orjson


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "at": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage().encode(errors="replace").decode(),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return orjson.dumps(line).decode()


def configure() -> None:
    handler = logging.StreamHandler()
    interactive = sys.stderr.isatty()
    handler.setFormatter(logging.Formatter("%(levelname)s: %(message)s") if interactive else JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("greffier_server").setLevel(logging.WARNING if interactive else logging.INFO)
