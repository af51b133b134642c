"""`/log`, `/contest`, `/undo` and `/reroll`, and the “⋯” under a roll."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, Self

from discord import ButtonStyle

from greffier_discord import limits
from greffier_discord.bot.controls import Control, Field, Offer, Order, button, menu
from greffier_discord.bot.exchange import Exchange
from greffier_discord.bot.slash import Handler, Kind, Option, Slash
from greffier_discord.bot.user_session import UserSession, glimpse, user_session
from greffier_discord.errors import UserError
from greffier_discord.lines import lines_of
from greffier_discord.progress import digest
from greffier_discord.text import Json, Language, Text, clipped, fold, inert
from greffier_server.client import Entry

_REASON_CHARS = 500
_QUOTE_CHARS = 300

_CONTEST = Text("Contester", "Contest")
_RULINGS = {"undo": Text("Annuler", "Undo"), "reroll": Text("Relancer", "Reroll")}
_CONTEST_ENTRY = Text("Contester l’entrée n° {seq}", "Contest entry {seq}")
_ON_ENTRY = {
    "undo": Text("Annuler l’entrée n° {seq}", "Undo entry {seq}"),
    "reroll": Text("Relancer l’entrée n° {seq}", "Reroll entry {seq}"),
}
_REROLL_INSTEAD = Text("Relancer plutôt…", "Reroll instead…")
_UNDO_TOO = Text("Annuler aussi…", "Undo another too…")
_REASON = Text("Motif", "Reason")
_NO_ROLL = Text("Je ne vois pas de jet récent : précisez l’entrée.", "I see no recent roll: say which entry.")
_CHANGED = Text(
    "La partie a avancé depuis l’aperçu. Relisez-le :", "Play has moved on since the preview. Read it again:"
)
_HEADINGS = {
    "rerolled": Text("**Sera relancé, dans la situation d’alors**", "**Will be rolled again, as things stood then**"),
    "undone": Text("**Sera annulé**", "**Will be undone**"),
    "may_be_undone": Text(
        "**Sera annulé seulement si les nouveaux dés l’exigent**", "**Will be undone only if the new dice require it**"
    ),
    "restored": Text("**Sera rétabli**", "**Will be brought back**"),
    "carried": Text("**Sera conservé, avec ses dés**", "**Will stand, with its own dice**"),
    "moved": Text("**Ce qui changera**", "**What will change**"),
}
_SAMPLED = Text(
    "Les dés ont trop d’issues pour les essayer toutes : une issue rare peut changer autre chose.",
    "The dice have too many outcomes to try them all: a rare one may change more.",
)


class Ruling(NamedTuple):
    """An undo or a reroll, as a control's subject carries it."""

    type: str
    entry: int
    chosen: tuple[int, ...] = ()
    """Later entries that could stand, and that the GM strikes out all the same."""

    @classmethod
    def read(cls, subject: str) -> Self:
        kind, entry, *chosen = subject.split(",")
        return cls("reroll" if kind == "reroll" else "undo", int(entry), tuple(map(int, chosen)))

    def __str__(self) -> str:
        return ",".join(map(str, (self.type, self.entry, *self.chosen)))

    def title(self, language: Language) -> str:
        return _ON_ENTRY[self.type](language, seq=self.entry)


async def _latest(seated: UserSession) -> list[Entry]:
    """Those that this member can read, the newest first."""
    page = await seated.client.get("entries", before=seated.seq + 1, limit=limits.SEARCHED_ENTRIES)
    return [Entry.model_validate(entry) for entry in reversed(page["entries"]) if not entry.get("hidden")]


async def _show_log(exchange: Exchange) -> None:
    async with user_session(exchange) as seated:
        entries = (await _latest(seated))[: limits.LOG_ENTRIES]
    short = (entry.model_copy(update={"text": clipped(entry.text, _QUOTE_CHARS)}) for entry in reversed(entries))
    await exchange.say([line for entry in short for line in lines_of(entry, exchange.language)] or ["—"])


async def _suggest_entry(exchange: Exchange) -> list[Offer]:
    async with glimpse(exchange) as seated:
        offers = [Offer(f"#{each.seq} {each.text}", each.seq) for each in await _latest(seated) if not each.undone_by]
    return [offer for offer in offers if fold(exchange.typed) in fold(offer.label)]


async def _entry_meant(seated: UserSession) -> int:
    """By default, the latest roll that stands."""
    if given := seated.exchange.order.subject or seated.exchange.values.get("entry"):
        return int(given)
    for entry in await _latest(seated):
        if entry.dice and not entry.undone_by:
            return entry.seq
    raise UserError(_NO_ROLL)


async def _show_entry(exchange: Exchange) -> None:
    async with user_session(exchange) as seated:
        entry = await seated.client.entry(int(exchange.order.subject))
    language, order = exchange.language, exchange.order
    if seated.is_staff:
        rulings = (Ruling(kind, entry.seq) for kind in _RULINGS if kind == "undo" or entry.dice)
        controls = [button(f"{_RULINGS[each.type](language)}…", _to_preview(exchange, each)) for each in rulings]
    else:
        controls = [button(f"{_CONTEST(language)}…", order._replace(verb="object"))]
    await exchange.say(lines_of(entry, language) or ["—"], [] if entry.status == "undone" else controls)


async def _ask_why_contest(exchange: Exchange) -> None:
    title = _CONTEST_ENTRY(exchange.language, seq=exchange.order.subject)
    await exchange.ask(title, exchange.order._replace(verb="contest"), [_reason(exchange.language)])


async def _contest(exchange: Exchange) -> None:
    async with user_session(exchange) as seated:
        await seated.play("contest", {"entry": await _entry_meant(seated), "reason": exchange.values["reason"]})


async def _offer(kind: str, exchange: Exchange) -> None:
    async with user_session(exchange) as seated:
        await show_preview(seated, Ruling(kind, await _entry_meant(seated)))


async def _look_again(exchange: Exchange) -> None:
    async with user_session(exchange) as seated:
        await show_preview(seated, Ruling.read(exchange.order.subject))


async def show_preview(seated: UserSession, ruling: Ruling, warning: Text | None = None) -> None:
    exchange, language, preview = seated.exchange, seated.exchange.language, await _preview(seated, ruling)
    confirm = Order("confirm", exchange.order.channel, str(ruling), _losses(preview))
    controls: list[Control] = [button(ruling.title(language), confirm, ButtonStyle.danger)]
    if ruling.type == "undo" and (await seated.client.entry(ruling.entry)).dice:
        controls.append(button(_REROLL_INSTEAD(language), _to_preview(exchange, Ruling("reroll", ruling.entry))))
    standing = (each for each in preview.get("later", ()) if each["fate"] != "undone")
    if len(ruling.chosen) < limits.CHOSEN_ENTRIES and (
        choices := [
            (
                f"#{each['seq']} {each['text']}",
                _to_preview(exchange, ruling._replace(chosen=(*ruling.chosen, each["seq"]))),
            )
            for each in standing
        ]
    ):
        controls.append(menu("too", _UNDO_TOO(language), choices))
    await exchange.say([*([warning(language)] if warning else []), *_told(ruling, preview, language)], controls)


def _told(ruling: Ruling, preview: Json, language: Language) -> Iterator[str]:
    lists: dict[str, list[Json]] = {name: list(preview.get(name, ())) for name in ("restored", "moved")}
    for each in preview["struck"]:
        is_rerolled = ruling.type == "reroll" and each["seq"] == ruling.entry
        lists.setdefault("rerolled" if is_rerolled else "undone", []).append(each)
    as_they_will_read = {each["seq"]: each for each in preview.get("carried", ())}
    for each in preview.get("later", ()):
        if each["fate"] != "undone":
            lists.setdefault(each["fate"], []).append(as_they_will_read.get(each["seq"], each))
    yield from (f"⚠ {inert(notice)}" for notice in preview.get("notices", ()))
    for name, heading in _HEADINGS.items():
        if items := lists.get(name):
            yield heading(language)
            for item in items:
                number = f"`#{item['seq']}` " if "seq" in item else ""
                yield f"- {number}{inert(clipped(item['text'], _QUOTE_CHARS))}"
    if preview.get("sampled"):
        yield f"-# {_SAMPLED(language)}"


async def _ask_why_rule(exchange: Exchange) -> None:
    """The field starts empty: a ruling is in the GM's name, so it never starts from a member's words."""
    title = Ruling.read(exchange.order.subject).title(exchange.language)
    await exchange.ask(title, exchange.order._replace(verb="rule"), [_reason(exchange.language)])


async def _rule(exchange: Exchange) -> None:
    ruling = Ruling.read(exchange.order.subject)
    async with user_session(exchange) as seated:
        preview = await _preview(seated, ruling)
        if _losses(preview) != exchange.order.detail:
            return await show_preview(seated, ruling, _CHANGED)
        args = {"entry": ruling.entry, "reason": exchange.values["reason"], "drop": preview["drop"]}
        return await seated.play(ruling.type, args)


async def _preview(seated: UserSession, ruling: Ruling) -> Json:
    return await seated.client.preview(ruling.type, {"entry": ruling.entry, "reason": "…", "drop": ruling.chosen})


def _to_preview(exchange: Exchange, ruling: Ruling) -> Order:
    return Order("preview", exchange.order.channel, str(ruling))


def _losses(preview: Json) -> str:
    """The GM agrees to lose the entries that they were shown, and no others."""
    return digest(str((preview["drop"], preview.get("may_drop"))))


def _reason(language: Language) -> Field:
    return Field("reason", _REASON(language), most_chars=_REASON_CHARS)


_ENTRY = Option(
    Text("entrée", "entry"),
    Text("Son numéro. Par défaut, le dernier jet", "Its number. By default, the latest roll"),
    Kind.integer,
    suggest=_suggest_entry,
)
COMMANDS = [
    Slash(
        Text("journal", "log"),
        Text("Les dernières entrées, avec les secrets que vous pouvez lire", "The latest entries, with your secrets"),
        _show_log,
    ),
    Slash(
        Text("contester", "contest"),
        Text("Demander au MJ de revoir un jet", "Ask the GM to look again at a roll"),
        _contest,
        [Option(Text("motif", "reason"), Text("Ce qui ne va pas", "What is wrong with it"), is_required=True), _ENTRY],
    ),
    Slash(
        Text("annuler", "undo"),
        Text("Annuler une entrée, après un aperçu (MJ)", "Undo an entry, after a preview (GM)"),
        partial(_offer, "undo"),
        [_ENTRY],
    ),
    Slash(
        Text("relancer", "reroll"),
        Text("Relancer un jet à sa place, après un aperçu (MJ)", "Reroll a roll in its place, after a preview (GM)"),
        partial(_offer, "reroll"),
        [_ENTRY],
    ),
]
ORDERS: dict[str, Handler] = {
    "entry": _show_entry,
    "object": _ask_why_contest,
    "contest": _contest,
    "preview": _look_again,
    "confirm": _ask_why_rule,
    "rule": _rule,
}
