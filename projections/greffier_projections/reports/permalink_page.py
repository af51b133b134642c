"""The pages behind permalinks: one roll with its proof and its neighbours, or one duel."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from greffier_domain.dice import Die
from greffier_domain.journal.entry import Entry
from greffier_domain.text import Language, Text
from greffier_projections.reports import page
from greffier_projections.reports.log import Line
from greffier_projections.reports.page import html, joined
from greffier_projections.reports.report import RECEIPT, Permalinks, day, duel_title, receipt

_LOCAL_TIME = (
    'for (const time of document.querySelectorAll("time")) time.textContent = new Date(time.dateTime)'
    '.toLocaleString(document.documentElement.lang, {dateStyle: "medium", timeStyle: "short"});'
)
POLICY = f"{page.policy(_LOCAL_TIME)}; frame-ancestors 'none'"

_ENTRY = Text("{rolled:Jet|Entrée} n° {seq}", "{rolled:Roll|Entry} {seq}")
_STANDS = Text("Cette entrée est toujours en vigueur.", "This entry still stands.")
_STRUCK = Text("Cette entrée ne compte plus.", "This entry no longer counts.")
_PROOF = Text("La preuve", "The proof")
_SEEDED = Text(
    "Le serveur s’était engagé sur une graine avant le jet : l’empreinte en est le SHA-256. Les dés qu’il a tirés "
    "découlent de cette graine, de la campagne et de la commande, et chacun peut les recalculer.",
    "The server committed to a seed before the roll: the commitment is its SHA-256. The dice that it drew follow "
    "from that seed, the campaign and the command, and anyone can work them out again.",
)
_UNPROVEN = Text(
    "Des dés ont été saisis à la main : Greffier les a notés, mais ne peut pas s’en porter garant.",
    "Dice were entered by hand: Greffier wrote them down, but cannot vouch for them.",
)
_DICE, _SEED, _COMMITMENT = Text("Dés", "Dice"), Text("Graine", "Seed"), Text("Empreinte", "Commitment")
_CAMPAIGN, _COMMAND = Text("Campagne", "Campaign"), Text("Commande", "Command")
_DIE = Text(
    "d{sides} : {face}[{entered:?}, saisi à la main][, repris de la n° {from_seq}]",
    "d{sides}: {face}[{entered:?}, entered by hand][, kept from entry {from_seq}]",
)
_NEIGHBOURS = Text("{member} : les jets voisins", "{member}’s neighbouring rolls")
_SEARCHED = Text(
    "[{alone:?}Aucun autre jet public][{others:?}Tous ses jets publics] de l’entrée n° {first} à la n° {last}."
    "[{hidden:?} On y compte aussi {hidden} {hidden:entrée cachée|entrées cachées}, tous membres confondus.]",
    "[{alone:?}No other public roll][{others:?}All their public rolls] from entry {first} to entry {last}."
    "[{hidden:?} That stretch also has {hidden} hidden {hidden:entry|entries}, counting every member’s.]",
)
_DUEL_STATUS = {
    "challenged": Text("{name} doit répondre au défi.", "The challenge awaits {name}’s answer."),
    "open": Text("Duel en cours : à {name} de jouer.", "The duel is under way: {name} to move."),
    "ended": Text("Duel terminé[ : {name} l’emporte].", "The duel is over[: {name} wins]."),
    "undone": Text("Ce duel a été annulé.", "This duel was undone."),
}
_EARLIER = Text("Entrées précédentes", "Earlier entries")
_TO_TABLE = Text("Ouvrir la table", "Open the table")
_OTHER_LANGUAGE = Text('<a href="?lang=en" lang="en">English</a>', '<a href="?lang=fr" lang="fr">Français</a>')
_NOTHING_HERE = Text("Rien à lire ici", "Nothing to read here")


@dataclass(frozen=True, slots=True)
class Neighbourhood:
    """One member's public rolls from entry `first` to entry `last`, with the entry that they surround."""

    lines: Sequence[Line]
    first: int
    last: int
    hidden: int
    """Everyone's hidden entries in that stretch. A count of the member's own would tell who wrote them."""


@dataclass(frozen=True, slots=True)
class DuelSummary:
    fighters: Sequence[str]
    status: str
    name: str | None
    """Who must move, or who won."""


@dataclass(frozen=True, slots=True)
class PermalinkPages:
    campaign: str
    name: str
    language: Language
    permalinks: Permalinks

    def roll(self, entry: Entry, around: Neighbourhood) -> str:
        language = self.language
        line = next(line for line in around.lines if line.seq == entry.seq)
        status = ("failure", _STRUCK[language]) if line.fate else ("neutral", _STANDS[language])
        body = [html('<div class="card">{}<p class="status {}">{}</p></div>', self._entry(line), *status)]
        body += self._proof(entry, line)
        if entry.dice:
            body += self._neighbours(entry, around)
        title = _ENTRY.fill(language, {"seq": entry.seq, "rolled": bool(entry.dice)})
        return self._page(title, *body)

    def duel(self, duel: DuelSummary, lines: Sequence[Line], *, more: bool) -> str:
        status = _DUEL_STATUS[duel.status].fill(self.language, {"name": duel.name})
        earlier = html('<p><a href="?before={}">{}</a></p>', lines[0].seq, _EARLIER[self.language])
        return self._page(
            duel_title(duel.fighters, self.language),
            html('<div class="card"><p class="status">{}</p></div>{}', status, earlier if more else ""),
            *map(self._entry, lines),
            html('<p class="aside">{} <code>{}</code></p>', RECEIPT[self.language], receipt(lines[-1])),
        )

    def refusal(self, detail: str) -> str:
        return self._page(_NOTHING_HERE[self.language], html("<p>{}</p>", detail))

    def _page(self, title: str, *body: Markup) -> str:
        head = html('<meta name="robots" content="noindex"><meta property="og:title" content="{}">', title)
        footer = html(
            '<footer><nav><a href="{}">{}</a> {}</nav></footer><script>{}</script>',
            *(self.permalinks.table, _TO_TABLE[self.language]),
            *(Markup(_OTHER_LANGUAGE[self.language]), Markup(_LOCAL_TIME)),
        )
        return joined(page.opening(self.language, self.name, title, head), *body, footer, page.CLOSING)

    def _entry(self, line: Line) -> Markup:
        assert line.at, "A permalink lists public entries only."
        time = html(
            '<time datetime="{}">{}</time>', line.at.isoformat(), f"{line.at:%H:%M}, {day(line.at, self.language)}"
        )
        fate_link = self.permalinks.entry(line.undone_by) if line.undone_by else None
        return page.entry(line, self.language, time, self.permalinks.entry(line.seq), fate_link)

    def _proof(self, entry: Entry, line: Line) -> Iterator[Markup]:
        language = self.language
        yield html("<h2>{}</h2>", (_PROOF if entry.proof else RECEIPT)[language])
        if any(die.source == "entered" for die in entry.dice):
            yield html('<p class="caution">{}</p>', _UNPROVEN[language])
        records = {}
        if entry.proof:
            yield html('<p class="aside">{}</p>', _SEEDED[language])
            records = {_COMMITMENT: entry.proof.commitment, _SEED: entry.proof.seed}
            records |= {_CAMPAIGN: self.campaign, _COMMAND: entry.command.id}
        dice = " · ".join(map(self._die, entry.dice))
        yield html('<div class="card"><dl>{}', dice and html("<dt>{}</dt><dd>{}</dd>", _DICE[language], dice))
        for label, value in {**records, RECEIPT: receipt(line)}.items():
            yield html("<dt>{}</dt><dd><code>{}</code></dd>", label[language], value)
        yield html("</dl></div>")

    def _die(self, die: Die) -> str:
        return _DIE.fill(self.language, {**die.dump(), "entered": die.source == "entered"})

    def _neighbours(self, entry: Entry, around: Neighbourhood) -> Iterator[Markup]:
        others = len(around.lines) > 1
        stretch = {"first": around.first, "last": around.last, "hidden": around.hidden}
        yield html("<h2>{}</h2>", _NEIGHBOURS.fill(self.language, {"member": entry.names[entry.member]}))
        searched = _SEARCHED.fill(self.language, {**stretch, "others": others, "alone": not others})
        yield html('<p class="aside">{}</p>', searched)
        for line in around.lines if others else ():
            yield html('<div class="{}">{}</div>', "this" if line.seq == entry.seq else "other", self._entry(line))
