"""What `verify` prints of a sound file, for a moderator who knows nothing of signatures."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from greffier_domain.journal.signatures import ASSURANCES, Assurance, fingerprint
from greffier_domain.text import Language, Text
from greffier_projections.audit.own_audit import OwnSummary
from greffier_projections.audit.receipts import Receipts, weakened
from greffier_projections.audit.summary import Summary
from greffier_projections.audit.trust import DeviceRecord
from greffier_projections.views.assurance import WORDS
from greffier_projections.views.erased import member_name
from greffier_server.cli.shared import harmless, print_table

_SEQS_LISTED = 10
_MEMBER = Text("membre", "member")
_MEANINGS: dict[Assurance, Text] = {
    "witnessed": Text(
        "l’appareil d’un joueur a signé aussi, donc même l’hébergeur ne pouvait pas prévoir les dés sans ce joueur",
        "a player’s device signed too, so not even the host could foresee the dice without that player",
    ),
    "signed": Text(
        "l’appareil de son auteur a signé, donc nul ne pouvait choisir les dés, sauf si cet auteur a accès au serveur",
        "its author’s device signed, so nobody could choose the dice unless that author has access to the server",
    ),
    "server": Text(
        "aucun appareil n’a signé, donc l’hébergeur a pu choisir les dés",
        "no device signed, so the host could have chosen the dice",
    ),
    "entered": Text("quelqu’un a tapé les dés", "somebody typed the dice in"),
}
_DEVICE_COLUMNS = (
    Text("empreinte", "fingerprint"),
    Text("depuis l’entrée", "since entry"),
    Text("jets", "rolls"),
    Text("comme témoin", "as witness"),
    Text("dernière signée", "last signed"),
    Text("garant jusqu’à", "vouches up to"),
    Text("remarques", "remarks"),
)
_BY_HAND_COLUMNS = {
    "rolls": Text("jets", "rolls"),
    "entered dice": Text("dés saisis", "entered dice"),
    "GM edits": Text("retouches de MJ", "GM edits"),
    "own edits": Text("retouches de sa fiche", "own edits"),
    "undos": Text("annulations", "undos"),
    "corrections": Text("corrections", "corrections"),
    "rerolls": Text("relances", "rerolls"),
}
"""By their key in `Summary.counts`."""


class Report:
    def __init__(self, summary: Summary | OwnSummary, last: int, receipts: Receipts, language: Language) -> None:
        self._trust, self._names, self._erased_by = summary.trust, summary.names, summary.erased_by
        self._last, self._language = last, language
        self._weakened = weakened(receipts, summary.erased_by)
        self._checked = len(receipts) - len(self._weakened)

    def print_whole(self, summary: Summary, head: str) -> None:
        self._say(
            "Conforme : {last} entrées de « {name} », {n} {n:reçu contrôlé|reçus contrôlés}.",
            "Sound: {last} entries of “{name}”, {n} receipts checked.",
            last=self._last,
            name=harmless(summary.campaign_name),
            n=self._checked,
        )
        self._say(
            "Reçu de la dernière entrée : {last}:{head}",
            "Receipt of the last entry: {last}:{head}",
            last=self._last,
            head=head,
        )
        self._print_signatures()
        if summary.older:
            self._say(
                "{entries} sous d’anciennes règles : les dés sont contrôlés, mais pas l’issue.",
                "{entries} played under older rules: the dice are checked, the outcome is not.",
                entries=self._entries(summary.older),
            )
        self._print_erasures()
        self._print_rolls()
        self._print_devices(sees_every_roll=True)
        self._print_unchecked(self._beyond_the_signatures())
        self._say("\nCe que chaque membre a fait à la main :", "\nWhat each member did by hand:")
        rows = [(who, *(str(did[key]) for key in _BY_HAND_COLUMNS)) for who, did in summary.counts.items()]
        self._print_by_member(list(_BY_HAND_COLUMNS.values()), rows)

    def print_own(self, summary: OwnSummary, awaiting: Sequence[int]) -> None:
        """`awaiting` are the entries whose erasure the file does not show."""
        self._say(
            "Conforme, pour ce qu’en montre le fichier d’un membre : {last} entrées, "
            "{n} {n:reçu contrôlé|reçus contrôlés}.",
            "Sound, as far as a member’s own file shows: {last} entries, {n} receipts checked.",
            last=self._last,
            n=self._checked,
        )
        self._say(
            "Les dés de {n} {n:jet|jets} découlent de leur graine, et chaque entrée complète répond à son empreinte.",
            "The dice of {n} rolls follow from their seeds, and each entry shown whole from its hash.",
            n=summary.rolls,
        )
        self._print_signatures()
        self._print_erasures()
        self._print_rolls()
        self._print_devices(sees_every_roll=False)
        self._print_unchecked([*self._withheld(summary, awaiting), *self._beyond_the_signatures()])

    def _print_signatures(self) -> None:
        if self._trust.signatures:
            self._say(
                "Chaque signature répond à sa commande et au passé que son appareil avait vu : "
                "{n} {n:contrôlée|contrôlées}.",
                "Every signature matches its command and the past that its device had seen: {n} checked.",
                n=self._trust.signatures,
            )

    def _print_erasures(self) -> None:
        if self._erased_by:
            erased = self._entries(list(self._erased_by))
            self._say("Des mots ont été effacés dans {entries}.", "{entries} had words erased.", entries=erased)
        for seq, end in self._weakened.items():
            self._say(
                "Le reçu de l’entrée {seq} précède un effacement, et ne prouve rien jusqu’à l’entrée {end} incluse.",
                "The receipt of entry {seq} is older than an erasure, and proves nothing up to entry {end} included.",
                seq=seq,
                end=end,
            )

    def _print_rolls(self) -> None:
        rolls, kinds = self._trust.rolls, ASSURANCES[::-1]
        if not rolls:
            return
        self._say("\nLes jets, selon la confiance qu’ils méritent :", "\nRolls, by how far they can be trusted:")
        self._print_by_member(
            [WORDS[kind] for kind in kinds], [(who, *(each[kind] for kind in kinds)) for who, each in rolls.items()]
        )
        for kind in filter(_totals(rolls.values()).get, kinds):
            word = WORDS[kind][self._language].capitalize()
            self._say("{word} : {meaning}.", "{word}: {meaning}.", word=word, meaning=_MEANINGS[kind])

    def _print_devices(self, *, sees_every_roll: bool) -> None:
        if not self._trust.devices:
            return
        self._say("\nLes appareils :", "\nDevices:")
        rows = [
            (
                *(member, fingerprint(key), device.enrolled, device.rolls, device.witnessed),
                *(device.last or "-", device.covers or "-", "; ".join(self._remarks(device, sees_every_roll))),
            )
            for (member, key), device in self._trust.devices.items()
        ]
        self._print_by_member(_DEVICE_COLUMNS, sorted(rows, key=lambda row: self._name(row[0])))

    def _remarks(self, device: DeviceRecord, sees_every_roll: bool) -> Iterator[str]:
        if not device.covers:
            yield self._words("n’a rien signé", "has signed nothing")
        if device.relinked:
            yield self._words(
                "arrivé par un lien créé par un MJ ou l’hébergeur", "came through a link that a GM or the host issued"
            )
        if device.unused and sees_every_roll:
            yield self._words(
                "a aussi contresigné {n} {n:jet|jets} que le journal n’a pas, ou montre sans témoin",
                "also witnessed {n} {n:roll|rolls} that the log lacks or shows with no witness",
                n=device.unused,
            )
        if device.resent:
            yield self._words("a dû renvoyer {n} {n:jet|jets}", "had to send {n} {n:roll|rolls} anew", n=device.resent)

    def _print_unchecked(self, things: Iterable[str]) -> None:
        print()
        for thing in things:
            self._say("Non contrôlé : {thing}.", "Not checked: {thing}.", thing=thing)

    def _withheld(self, summary: OwnSummary, awaiting: Sequence[int]) -> Iterator[str]:
        yield self._words("les règles, qui demandent toute la campagne", "the rules, which need the whole campaign")
        for seqs, why in (
            (summary.hidden, Text("que ce membre ne voit pas", "hidden from this member")),
            (
                summary.partly_withheld,
                Text(
                    "qu’il ne voit qu’en partie, et dont seuls les dés et les signatures sont contrôlés",
                    "withheld in part, so that only the dice and the signatures are checked",
                ),
            ),
            (awaiting, Text("dont l’effacement lui est caché", "erased, by an entry that is withheld")),
            (
                summary.uncommitted,
                Text("dont une entrée cachée annonçait la graine", "whose seed was committed to in a hidden entry"),
            ),
        ):
            if seqs:
                yield f"{self._entries(seqs)} {why[self._language]}"
        if self._trust.signatures and (summary.hidden or summary.partly_withheld):
            yield self._words(
                "ce qui précède une entrée cachée, que les signatures suivantes ne couvrent que dans toute la campagne",
                "the past beyond a withheld entry, which later signatures cover only in the whole campaign",
            )

    def _beyond_the_signatures(self) -> Iterator[str]:
        trust = self._trust
        if trust.devices:
            yield self._words(
                "à qui sont les appareils, et qu’aucune signature n’a été retirée. Demandez à chaque membre d’ouvrir "
                "les Coulisses : le fichier doit contenir son empreinte, et la dernière entrée qu’il a signée",
                "whose the devices are, and that no signature was removed. Ask each member to open Backstage: the file "
                "must have their fingerprint, and the last entry that they signed",
            )
        yield from self._rewrites()
        if unsigned := _totals(trust.rolls.values())["server"]:
            yield self._words(
                "que l’hébergeur n’a pas choisi les dés de {n} {n:jet|jets} qu’aucun appareil n’a {n:signé|signés}",
                "that the host did not choose the dice of the {n} {n:roll|rolls} that no device signed",
                n=unsigned,
            )
        if alone := _totals(each for member, each in trust.rolls.items() if member in trust.staff)["signed"]:
            yield self._words(
                "qu’un MJ ou un modérateur ayant accès au serveur n’a pas choisi ses dés, "
                "pour {n} {n:jet|jets} sans témoin",
                "that staff with access to the server did not choose the dice of their {n} {n:roll|rolls} "
                "with no witness",
                n=alone,
            )
        if trust.reworded:
            yield self._words(
                "les arguments de {entries}, dont des mots ont été effacés après la signature",
                "the arguments of {entries}, which lost words after they were signed",
                entries=self._entries(trust.reworded),
            )

    def _rewrites(self) -> Iterator[str]:
        covered, player = self._trust.furthest_player()
        if not covered:
            yield self._words(
                "que l’hébergeur n’a pas réécrit le passé, dont aucun appareil de joueur n’est garant. "
                "Seul un reçu peut l’être",
                "that the host did not rewrite the past, since no player’s device vouches for it. Only a receipt can",
            )
            return
        yield self._words(
            "que l’hébergeur n’a ni réécrit ni coupé ce qui suit l’entrée {covered}, la dernière dont un joueur "
            "({player}) est garant. Le fichier finit à l’entrée {last}, et seul un reçu couvre le reste",
            "that the host did not rewrite or cut off what follows entry {covered}, the last for which a player "
            "({player}) vouches. The file ends at entry {last}, and only a receipt covers the rest",
            covered=covered,
            last=self._last,
            player=self._name(player),
        )
        if exposed := weakened({covered: ""}, self._erased_by).get(covered):
            yield self._words(
                "que l’effacement de l’entrée {erasure} ne cache aucune réécriture de l’entrée {exposed} ou des "
                "précédentes, car aucun appareil de joueur n’a signé depuis",
                "that the erasure in entry {erasure} hides no rewrite of entry {exposed} or of earlier ones, "
                "since no player’s device has signed after it",
                erasure=self._erased_by[exposed],
                exposed=exposed,
            )

    def _print_by_member(self, columns: Sequence[Text], rows: Iterable[Sequence[str | int]]) -> None:
        """Each row begins with a member's id."""
        print_table(
            [column[self._language] for column in (_MEMBER, *columns)],
            [(self._name(str(member)), *map(str, cells)) for member, *cells in rows],
        )

    def _entries(self, seqs: Sequence[int]) -> str:
        listed = ", ".join(map(str, seqs[:_SEQS_LISTED])) + ", ..." * (len(seqs) > _SEQS_LISTED)
        return self._words(
            "{n} {n:entrée|entrées} ({seqs})", "{n} {n:entry|entries} ({seqs})", n=len(seqs), seqs=listed
        )

    def _name(self, member: str) -> str:
        return harmless(member_name(self._names.get(member, member), self._language))

    def _words(self, french: str, english: str, /, **values: object) -> str:
        return Text(french, english).fill(self._language, values)

    def _say(self, french: str, english: str, /, **values: object) -> None:
        print(self._words(french, english, **values))


def _totals(counts: Iterable[Counter[Assurance]]) -> Counter[Assurance]:
    return sum(counts, Counter())
