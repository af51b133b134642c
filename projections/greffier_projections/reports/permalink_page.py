"""The pages behind permalinks: one roll with its proof and its neighbours, one duel, or a list of results."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from greffier_domain.dice import Die
from greffier_domain.journal.entry import Entry
from greffier_domain.support.merge import Json
from greffier_domain.text import Language, Text
from greffier_projections.reports import page
from greffier_projections.reports.log import Line
from greffier_projections.reports.report import Permalinks, duel_title
from greffier_projections.reports.results import PAST_DUELS, STANDINGS, Listing
from greffier_projections.views.assurance import explanation

_LOCAL_TIME = (
    'for (const time of document.querySelectorAll("time")) time.textContent = new Date(time.dateTime)'
    '.toLocaleString(document.documentElement.lang, {dateStyle: "medium", timeStyle: "short"});'
)
POLICY = f"{page.policy(_LOCAL_TIME)}; frame-ancestors 'none'"

_WORDS = {
    "STANDS": Text("Cette entrée est toujours en vigueur.", "This entry still stands."),
    "STRUCK": Text("Cette entrée ne compte plus.", "This entry no longer counts."),
    "PROOF": Text("La preuve", "The proof"),
    "FACTS": Text("Graine, signatures et empreintes", "Seed, signatures and hashes"),
    "SEEDED": Text(
        "Les dés se recalculent à partir de ces valeurs. Cette page ne contrôle rien : « greffier verify » le fait, "
        "sur le fichier de la campagne.",
        "Anyone can work the dice out again from these values. This page checks nothing: “greffier verify” does, on "
        "the campaign’s file.",
    ),
    "KEPT": Text("Dés repris de l’entrée n° {seq}", "Dice kept from entry {seq}"),
    "KEPT_FROM_A_SECRET": Text(
        "Cette entrée est cachée, et sa preuve aussi.", "That entry is hidden, and so is its proof."
    ),
    "DICE": Text("Dés", "Dice"),
    "SEED": Text("Graine", "Seed"),
    "COMMITMENT": Text("Empreinte", "Commitment"),
    "CAMPAIGN": Text("Campagne", "Campaign"),
    "COMMAND": Text("Commande", "Command"),
    "DEVICE": Text("Appareil", "Device"),
    "SIGNATURE": Text("Signature", "Signature"),
    "WITNESS_DEVICE": Text("Appareil du témoin", "Witness’s device"),
    "WITNESS_SIGNATURE": Text("Signature du témoin", "Witness’s signature"),
    "NEIGHBOURS": Text("{member} : les jets voisins", "{member}’s neighbouring rolls"),
    "EARLIER": Text("Entrées précédentes", "Earlier entries"),
    "NEXT_PAGE": Text("Page suivante", "Next page"),
    "PAST_DUELS": PAST_DUELS,
    "STANDINGS": STANDINGS,
    "TO_TABLE": Text("Ouvrir la table", "Open the table"),
}
_ENTRY = Text("{rolled:Jet|Entrée} n° {seq}", "{rolled:Roll|Entry} {seq}")
_DIE = Text(
    "d{sides} : {face}[{entered:?}, saisi à la main][, repris de la n° {from_seq}]",
    "d{sides}: {face}[{entered:?}, entered by hand][, kept from entry {from_seq}]",
)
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
_ON_HOLD = Text(
    "Duel suspendu : le staff doit valider la fiche de {names}.",
    "The duel is on hold until staff approve the sheet of {names}.",
)
_CONTESTED = Text(
    "[ Une décision du staff est attendue sur {entries:l’entrée|les entrées} n° {entries}.]",
    "[ A ruling by staff is awaited on {entries:entry|entries} {entries}.]",
)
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
    held_by: Sequence[str] = ()
    """The fighters whose sheets are not approved."""
    contested: Sequence[int] = ()


@dataclass(frozen=True, slots=True)
class PermalinkPages:
    campaign: str
    name: str
    language: Language
    permalinks: Permalinks

    def roll(
        self,
        entry: Entry,
        member: str,
        around: Neighbourhood,
        origins: Mapping[int, Entry | None],
        view_of: Callable[[Entry], Json],
    ) -> str:
        """`origins` are the entries that drew the dice which this one kept, or None for those that are hidden."""
        others = len(around.lines) > 1
        stretch = {"first": around.first, "last": around.last, "hidden": around.hidden}
        return self._page(
            "roll.html",
            _ENTRY.fill(self.language, {"seq": entry.seq, "rolled": bool(entry.dice)}),
            campaign=self.campaign,
            entry=entry,
            member=member,
            line=next(line for line in around.lines if line.seq == entry.seq),
            origins=origins,
            explained=lambda rolled: explanation(view_of(rolled), self.language),
            dice_of=lambda rolled: " · ".join(map(self._die, rolled.dice)),
            searched=_SEARCHED.fill(self.language, {**stretch, "others": others, "alone": not others}),
            neighbours=around.lines if others else (),
        )

    def duel(self, duel: DuelSummary, lines: Sequence[Line], *, more: bool) -> str:
        standing = _ON_HOLD if duel.held_by else _DUEL_STATUS[duel.status]
        status = standing.fill(self.language, {"name": duel.name, "names": duel.held_by})
        status += _CONTESTED.fill(self.language, {"entries": duel.contested})
        return self._page("duel.html", duel_title(duel.fighters, self.language), status=status, lines=lines, more=more)

    def listing(self, listing: Listing) -> str:
        return self._page("listing.html", listing.title, listing=listing)

    def refusal(self, detail: str) -> str:
        return self._page("permalink.html", _NOTHING_HERE[self.language], detail=detail)

    def _page(self, template: str, title: str, **values: object) -> str:
        frame = {"language": self.language, "above": self.name, "title": title, "permalinks": self.permalinks}
        return page.TEMPLATES.get_template(template).render(_WORDS, LOCAL_TIME=Markup(_LOCAL_TIME), **frame, **values)

    def _die(self, die: Die) -> str:
        return _DIE.fill(self.language, {**die.dump(), "entered": die.source == "entered"})
