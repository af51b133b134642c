"""Plain text, Markdown and BBCode: how each marks words up, and how users' text is kept from doing so."""

import re
from collections.abc import Callable
from dataclasses import dataclass

# Line breaks could start a forged line, escapes could drive a terminal, and bidi controls reorder what follows.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")
# What forums and chats act on with no markup at all: "@name", "scheme://" and "host.tld".
_TRIGGERS = re.compile(r"@|:(?=//)|(?<=\w)\.(?=\S)")
_MENTION = re.compile(r"@(?=\S)")
# Stock smileys all open with a colon or a semicolon, but for "8)" and "8-)".
_SMILEY = re.compile(r"[:;](?=[^\s\u200b0-9])|8(?=-?\))")
_ZERO_WIDTH_SPACE = "\u200b"
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>#|~&$^]")
# BBCode has no escape that every forum knows, and some forums also take HTML. These look-alikes are inert in all.
_FULL_WIDTH = str.maketrans("[]<>", "［］＜＞")


def plain(text: str) -> str:
    return _CONTROLS.sub(" ", text).strip()


def _text(text: str) -> str:
    return _MENTION.sub(f"@{_ZERO_WIDTH_SPACE}", plain(text))


def _inert(text: str) -> str:
    return _TRIGGERS.sub(rf"{_ZERO_WIDTH_SPACE}\g<0>{_ZERO_WIDTH_SPACE}", plain(text))


def _markdown(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", _inert(text))


def _bbcode(text: str) -> str:
    return _SMILEY.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", _inert(text).translate(_FULL_WIDTH))


@dataclass(frozen=True, slots=True)
class Style:
    """Templates for `str.format`, which take text that is already escaped."""

    escape: Callable[[str], str]
    title: str
    heading: str
    item: str
    quote: str
    strong: str
    label: str
    brackets: str
    struck: str
    link: str
    receipt: str | None

    def aside(self, text: str) -> str:
        """A label from raw text. Its brackets are escaped with it, since they could complete a smiley."""
        return self.label.format(self.escape(self.brackets.format(plain(text))))


TEXT = Style(
    escape=_text,
    title="{}\n",
    heading="\n{}\n",
    item="{}\n",
    quote="> {}\n",
    strong="{}",
    label="{}",
    brackets="[{}]",
    struck="~~{}~~",
    link="{text}",
    receipt=None,
)
MARKDOWN = Style(
    escape=_markdown,
    title="## {}\n",
    heading="\n### {}\n\n",
    item="- {}\n",
    quote="\n> {}\n",
    strong="**{}**",
    label="*{}*",
    brackets="({})",
    struck="~~{}~~",
    link="[{text}]({url})",
    receipt="\n{label} `{receipt}`\n",
)
BBCODE = Style(
    escape=_bbcode,
    title="[b]{}[/b]\n",
    heading="\n[u]{}[/u]\n",
    item="{}\n",
    quote="[quote]{}[/quote]\n",
    strong="[b]{}[/b]",
    label="[i]{}[/i]",
    brackets="({})",
    # Stock phpBB cannot strike words out, and Forumactif has a tag of its own. Both know colours.
    struck="[color=gray]✗ {}[/color]",
    link="[url={url}]{text}[/url]",
    receipt="\n[i]{label} {receipt}[/i]\n",
)
