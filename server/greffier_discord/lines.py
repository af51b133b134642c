"""Formatting an entry as Discord messages."""

import re
from collections.abc import Sequence

from greffier_discord import limits
from greffier_discord.text import Language, Text, clipped, inert, pieces, plain, size
from greffier_server.client import Entry

CUT = " […]"
_NAME_CHARS = 40
_REASON_CHARS = 120
# What the number, the author, the fate and the Markdown may add to a piece of the text.
_MARGIN = 600

_SECRECY = {"private": Text("privé", "private"), "blind": Text("à l’aveugle", "blind")}
_REVEALED = Text("révélé après coup", "revealed afterwards")
_STRUCK_OUT = {
    "undo": Text("annulé par {author} (n° {seq}) : {reason}", "undone by {author} (entry {seq}): {reason}"),
    "correct": Text("corrigé par {author} (n° {seq}) : {reason}", "corrected by {author} (entry {seq}): {reason}"),
    "reroll": Text("relancé par {author} (n° {seq}) : {reason}", "rerolled by {author} (entry {seq}): {reason}"),
}
_ALONG_WITH = Text(
    "annulé avec la n° {target} par {author} (n° {seq}) : {reason}",
    "undone along with entry {target} by {author} (entry {seq}): {reason}",
)
_UNDONE = Text("annulé", "undone")


def lines_of(entry: Entry, language: Language) -> list[str]:
    """One message, or several for a long entry. A hidden one has none."""
    if entry.hidden:
        return []
    verdicts = [roll["verdict"] for roll in entry.rolls if roll["verdict"]]
    lines = []
    for piece in pieces(plain(entry.text), limits.MESSAGE_CHARS - _MARGIN):
        told = _with_bold(piece, verdicts)
        lines.append(f"~~{told}~~" if entry.status == "undone" else told)
    if not entry.text.startswith((f"{entry.author_name} ", f"{entry.author_name}:")):
        lines[0] = f"{inert(clipped(entry.author_name, _NAME_CHARS))} · {lines[0]}"
    if note := _note(entry, language):
        lines[0] += f"\n-# {inert(note)}"
    return fitted([f"`#{entry.seq}` {line}" for line in lines], limits.MESSAGES_PER_ENTRY)


def fitted(lines: Sequence[str], most: int) -> list[str]:
    return list(lines) if len(lines) <= most else [*lines[: most - 1], lines[most - 1] + CUT]


def _with_bold(text: str, verdicts: Sequence[str]) -> str:
    """Only what the rules said is in bold, so a label cannot pass for another verdict."""
    if not verdicts:
        return inert(text)
    longest_first = "|".join(map(re.escape, sorted(verdicts, key=len, reverse=True)))
    parts = re.split(rf"(?<=→ )({longest_first})(?!\w)", text)
    styled = "".join(f"**{inert(part)}**" if index % 2 else inert(part) for index, part in enumerate(parts))
    return styled if size(styled) <= limits.MESSAGE_CHARS - _MARGIN else inert(text)


def _note(entry: Entry, language: Language) -> str:
    if fate := entry.undone_by:
        if fate.get("kind") not in _STRUCK_OUT:
            return _UNDONE(language)
        author, reason = clipped(fate["author_name"], _NAME_CHARS), clipped(fate["reason"], _REASON_CHARS)
        wording = _ALONG_WITH if "along_with" in fate else _STRUCK_OUT[fate["kind"]]
        return wording(language, author=author, seq=fate["seq"], reason=reason, target=fate.get("along_with"))
    if entry.revealed and entry.visibility != "public":
        return _REVEALED(language)
    return _SECRECY[entry.visibility](language) if entry.visibility in _SECRECY else ""
