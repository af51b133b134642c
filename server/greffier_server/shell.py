"""Words that are printed for a user to paste into their shell."""

import re
import shlex
import sys
from collections.abc import Iterable

_PLAIN = re.compile(r"[\w.:\\/-]+")


def for_the_shell(words: Iterable[str]) -> str:
    return " ".join(map(_for_windows, words)) if sys.platform == "win32" else shlex.join(words)


def _for_windows(word: str) -> str:
    """For PowerShell and the Command Prompt. `list2cmdline` would leave the apostrophe of `C:\\D'Arc` bare."""
    if _PLAIN.fullmatch(word):
        return word
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'
