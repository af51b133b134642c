"""Two campaigns that differ only in their secrets, played side by side.

A secret may show in the ways that `docs/architecture.md` lists under "Visibility". If it did, the two campaigns would
diverge, and nothing after that could be compared. So each command is first decided on both, and is dropped from both if
those allowed effects differ. For every other command, players must get the same from both campaigns.
"""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from operator import itemgetter
from random import Random

from greffier_domain.commands.follow_ups import follow_ups
from greffier_domain.journal import recording
from greffier_domain.journal.entry import Entry, SentCommand
from greffier_domain.journal.previewing import would_accept
from greffier_domain.refusals import Refused
from greffier_domain.support.merge import diff
from greffier_domain.text import Language
from greffier_domain.values import Json
from greffier_kit.failures import failing_at, require_equal
from greffier_kit.histories import PLAYER, SPECTATOR, Playtest, SeatedTable
from greffier_kit.moves import Attempt
from greffier_kit.table_aids import GAUGE
from greffier_kit.tabletop import GM, Tabletop
from greffier_kit.variations import vary, with_its_own_names
from greffier_projections.views.entries import entry_view
from greffier_projections.views.state import state_patch
from greffier_projections.visibility import WITHHELD, disclose_refusal

_WATCHERS = (PLAYER, SPECTATOR)
_LANGUAGES: tuple[Language, ...] = ("fr", "en")
_TRIES_BETWEEN_EDITS = 12
_SECRET_CHARACTERS: list[tuple[tuple[str, str], Json]] = [
    (("Mordred", "Agravain"), {"alias": "Ombre"}),
    (("Masque", "Masque"), {"hidden": True, "owner": PLAYER}),
    (("Morgane", "Viviane"), {"offstage": True}),
]
_COPIED = ("name", "sheet", "hidden", "offstage", "alias")
_ADVICE = (
    "differs between two campaigns that differ only in a secret. Leave stats without `Overt`, read sheets with "
    "`table.sheet`, and let no later command show a blind roll. If players should know, add it to `outcomes`."
)


@dataclass
class Tally:
    """How much was compared, since a law that set everything aside would prove nothing."""

    compared: int = 0
    set_aside: int = 0
    secret_entries: int = 0
    """Private or blind entries that were compared with other dice or other words."""
    kept_secret: Counter[str] = field(default_factory=Counter)
    showed_secret: Counter[str] = field(default_factory=Counter)
    """By command, for public entries that read a hidden sheet: whether a verdict or the common state differed."""


class Twins:
    def __init__(self, playtest: Playtest, seed: int, tally: Tally) -> None:
        self._system, self._seed, self._tally, self._rng = playtest.system, seed, tally, Random(seed)
        self._tables = SeatedTable(self._system, seed), SeatedTable(self._system, seed)
        self._play = playtest.random_play(self._tables[0], self._rng, changes_secrecy=False)
        self._outcomes = playtest.outcomes
        self._secret: set[int] = set()

    def play(self, tries: int) -> None:
        table = self._tables[0]
        with failing_at(f"seed {self._seed}, creating the hidden characters"):
            self._create_hidden_characters()
        with failing_at(f"seed {self._seed}, copying the hidden characters"):
            self._copy_hidden_characters()
        for number in range(tries):
            if number % _TRIES_BETWEEN_EDITS == 0:
                with failing_at(f"seed {self._seed}, editing the hidden sheets after entry {table.world.seq}"):
                    self._edit_hidden_sheets(by_roster=number % (2 * _TRIES_BETWEEN_EDITS) > 0)
            attempt = self._play.next_move(table.state(), table.world.seq, table.entry)
            with failing_at(f"seed {self._seed}, after entry {table.world.seq}, {attempt}"):
                attempts = attempt, self._for_second_table(attempt)
                self._compare_previews(attempts)
                self._try(attempts)
        for seq in range(1, table.world.seq + 1):
            if any(each.journal.marks(seq) for each in self._tables):
                with failing_at(f"seed {self._seed}, entry {seq} as it reads after its amendments"):
                    self._compare_entries([each.stored(seq) for each in self._tables])

    def _create_hidden_characters(self) -> None:
        """The player owns one, so that their own previews and refusals read a hidden sheet."""
        for names, secrecy in _SECRET_CHARACTERS:
            sheet = self._system.sheet.parse(self._rng.choice(self._system.pregens).sheet).dump()
            args = {"system": self._system.key, **secrecy}
            sheets = sheet, vary(sheet, self._system, self._rng)
            twins = zip(names, sheets, strict=True)
            self._send_both("character.create", [{**args, "name": name, "sheet": each} for name, each in twins])
        for character, found in sorted(self._tables[0].world.characters()):
            if found.hidden:
                gauge = {"character": character, "name": GAUGE, "maximum": 6}
                self._send_both("extra.set", [{**gauge, "value": value} for value in (3, 4)])

    def _copy_hidden_characters(self) -> None:
        """As a roster or a duplicate does. The copies then leave, so that play keeps to a few characters."""
        originals = dict(self._tables[0].world.characters())
        for character in self._secret_sheets():
            listed = (_listed(table.state()["characters"][character], side) for side, table in enumerate(self._tables))
            args = [{"system": self._system.key, "characters": [each]} for each in listed]
            if not self._send_both("character.import", args):
                raise AssertionError("`character.import` refuses a sheet that `character.create` accepted")
        for copy in sorted(dict(self._tables[0].world.characters()).keys() - originals.keys()):
            self._send_both("character.retire", [{"character": copy}] * 2)

    def _secret_sheets(self) -> dict[str, tuple[Json, Json]]:
        first, second = (dict(table.world.characters()) for table in self._tables)
        secret = sorted(key for key, found in first.items() if found.hidden or found.offstage)
        return {key: (first[key].sheet.dump(), second[key].sheet.dump()) for key in secret}

    def _for_second_table(self, attempt: Attempt) -> Attempt:
        """Only the game's own commands look items up, and gifts."""
        played = attempt.args["command"]["type"] if attempt.type == "request" else attempt.type
        if not (self._tables[0].journal.games.game_of(played).key or played == "item.give"):
            return attempt
        return attempt._replace(args=with_its_own_names(attempt.args, self._secret_sheets()))

    def _edit_hidden_sheets(self, *, by_roster: bool) -> None:
        """Play and undo bring the two sheets together or far apart, so the GM keeps setting them one step apart."""
        for character, (first, second) in self._secret_sheets().items():
            patch = diff(second, vary(first, self._system, self._rng))
            patches = {"notes": "one"}, {k: v for k, v in patch.items() if k not in self._system.sheet.derived}
            edits: list[Json] = [{"character": character, "patch": each} for each in patches]
            rosters = [{"system": self._system.key, "characters": [], "updates": [each]} for each in edits]
            self._send_both(*(("character.import", rosters) if by_roster else ("character.edit", edits)))

    def _send_both(self, type: str, args: list[Json]) -> bool:
        commands = [table.command(type, each) for table, each in zip(self._tables, args, strict=True)]
        if entries := self._decide(GM, commands):
            self._secret.add(entries[0].seq)
            self._keep(entries)
        return bool(entries)

    def _try(self, attempts: tuple[Attempt, Attempt]) -> None:
        attempt = attempts[0]
        if attempt.type == "reveal" and attempt.args["entry"] in self._secret:
            return
        try:
            commands = list(map(_agreed, self._tables, attempts))
        except Refused:
            return
        if commands[0].args.get("drop") != commands[1].args.get("drop"):  # Everyone sees what is struck out.
            self._tally.set_aside += 1
            return
        self._send(attempt.by, commands)

    def _send(self, author: str, commands: list[SentCommand]) -> None:
        entries = self._decide(author, commands)
        if entries is None:
            return
        if not any(self._tables[0].viewer(member).sees_entry(entries[0]) for member in _WATCHERS):
            self._secret.add(entries[0].seq)
            other = self._with_another_secret(author, commands[1], entries[1])
            if other and self._effects(0, entries[0]) == self._effects(1, other):
                entries[1] = other
                self._tally.secret_entries += 1
        effects = [self._effects(side, entry) for side, entry in enumerate(entries)]
        is_declared = effects[0][PLAYER]["outcomes"] != effects[1][PLAYER]["outcomes"]
        if entries[0].visibility == "public" and entries[0].hidden and not is_declared:
            shown = any(effects[0][PLAYER][part] != effects[1][PLAYER][part] for part in ("verdicts", "common state"))
            (self._tally.showed_secret if shown else self._tally.kept_secret)[entries[0].rule] += 1
        if effects[0] != effects[1]:
            self._tally.set_aside += 1
            return
        table, before = self._tables[0], self._tables[0].world
        self._keep(entries)
        self._tally.compared += 1
        for sender, following in follow_ups(before, entries[0], table.world, table.journal):
            self._send(sender, [following] * 2)

    def _decide(self, author: str, commands: list[SentCommand]) -> list[Entry] | None:
        """The entry that each table would record, unless either refuses."""
        entries = []
        for table, sent in zip(self._tables, commands, strict=True):
            try:
                entries.append(recording.record(table.world, table.journal, author, sent, table.inputs(author)))
            except Refused:
                continue
        self._tally.set_aside += len(entries) == 1
        return entries if len(entries) == len(self._tables) else None

    def _with_another_secret(self, author: str, sent: SentCommand, entry: Entry) -> Entry | None:
        """A private or blind entry of the second table, with other dice and other words if it has any."""
        words = {name: f"{sent.args[name]} Autre." for name in ("text", "label", "reason") if name in sent.args}
        if not (entry.proof or words):
            return None
        table, inputs = self._tables[1], self._tables[1].inputs(author)
        inputs = inputs._replace(seed=hashlib.sha256(inputs.seed).digest())
        try:
            return recording.record(table.world, table.journal, author, sent.but(args={**sent.args, **words}), inputs)
        except Refused:
            return None

    def _effects(self, side: int, entry: Entry | None) -> Json:
        """What a secret is allowed to change."""
        if entry is None:
            return {}
        return {member: self._effects_on(self._tables[side], member, entry) for member in _WATCHERS}

    def _effects_on(self, table: Tabletop, member: str, entry: Entry) -> Json:
        viewer = table.viewer(member)
        view = entry_view(entry, viewer, "en")
        patch = state_patch(table.world, table.world.after(entry), entry, viewer)
        return {
            "dice": [entry.proof is None, [(die["sides"], die["face"]) for die in view.get("dice", ())]],
            "verdicts": [
                (roll["verdict"], roll.get("success"), roll.get("critical")) for roll in view.get("rolls", ())
            ],
            "outcomes": [self._declared(event) for event in view.get("events", ()) if self._declared(event)],
            # Whether a later entry still comes out the same may hang on a hidden sheet, and the log must show it.
            "amended": [view.get("changed"), view.get("carried")],
            "sheets": patch.pop("characters", {}),
            "common state": patch,
        }

    def _declared(self, event: Json) -> Json:
        if event["type"] in self._outcomes:
            return event
        return {name: value for name, value in event["data"].items() if f"{event['type']}.{name}" in self._outcomes}

    def _keep(self, entries: list[Entry]) -> None:
        before = [table.world for table in self._tables]
        for table, entry in zip(self._tables, entries, strict=True):
            table.journal.append(entry)
        self._compare_entries(entries)
        for member in _WATCHERS:
            one, other = (
                {"patch": state_patch(world, table.world, entry, table.viewer(member)), "state": table.state(member)}
                for table, world, entry in zip(self._tables, before, entries, strict=True)
            )
            require_equal(one, other, f"the state that {member} gets {_ADVICE}")

        self._compare_moves()

    def _compare_moves(self) -> None:
        """A hidden sheet may decide whether a command is accepted, and so whether it is offered."""
        shown = [name.partition(".")[2] for name in self._outcomes if name.startswith("Sheet.")]
        sheets = (
            {key: [getattr(found.sheet, name) for name in shown] for key, found in table.world.characters()}
            for table in self._tables
        )
        if next(sheets) != next(sheets):
            return
        for member in _WATCHERS:
            one, other = (table.moves(member) for table in self._tables)
            if one != other:
                one, other = (
                    [kept for move in moves if (kept := self._accepted_by_both(member, move))] for moves in (one, other)
                )
            require_equal(
                sorted(one, key=itemgetter("id")),
                sorted(other, key=itemgetter("id")),
                f"the moves that {member} gets {_ADVICE}",
            )

    def _accepted_by_both(self, member: str, move: Json) -> Json | None:
        """Such a move may also have begun to wait at another entry."""

        def is_accepted(choice: Json) -> bool:
            sent = SentCommand(id="law", **choice["command"])
            return "needs" in choice or all(
                would_accept(each.world, each.journal, member, sent) for each in self._tables
            )

        choices = list(filter(is_accepted, move["choices"]))
        return move | {"choices": choices, "since": None} if choices else None

    def _compare_entries(self, entries: list[Entry]) -> None:
        for member in _WATCHERS:
            for language in _LANGUAGES:
                one, other = (
                    entry_view(entry, table.viewer(member), language, table.journal.marks(entry.seq)) | {"hash": ""}
                    for table, entry in zip(self._tables, entries, strict=True)
                )
                require_equal(one, other, f"the entry that {member} reads {_ADVICE}")

    def _compare_previews(self, attempts: tuple[Attempt, Attempt]) -> None:
        """Whoever is about to send a command, the watchers may try it first. A preview also gives its refusal."""
        for member in _WATCHERS:
            (one, effects), (other, other_effects) = (self._preview(side, member, attempts[side]) for side in (0, 1))
            if "refused" in one or "refused" in other:
                # A hidden sheet may decide whether the rules accept a command, provided that the reason is withheld.
                comparable = {one.get("refused"), other.get("refused")} != {WITHHELD.code, None}
            else:
                comparable = effects == other_effects
            if comparable:
                require_equal(one, other, f"the preview or refusal that {member} gets {_ADVICE}")

    def _preview(self, side: int, member: str, attempt: Attempt) -> tuple[Json, Json]:
        table = self._tables[side]
        viewer = table.viewer(member)
        try:
            preview = table.forecast(attempt.type, attempt.args, by=member, **attempt.envelope)
        except Refused as cause:
            refused = disclose_refusal(cause, viewer)
            return {"refused": refused.code, "field": refused.field, **{k: refused.detail(k) for k in _LANGUAGES}}, {}
        views: Json = {language: table.tell_preview(preview, member, language) for language in _LANGUAGES}
        return views, self._effects(side, preview.entry)


def _listed(character: Json, side: int) -> Json:
    """The second table's copy has one more extra and one more saved roll."""
    listed = {field: character[field] for field in _COPIED if field in character}
    extras = [*character.get("extras", ()), *[{"name": "Écus", "value": 3}] * side]
    return listed | {"extras": extras, "saved_rolls": [{"name": "Botte", "notation": "2d6"}] * side}


def _agreed(table: Tabletop, attempt: Attempt) -> SentCommand:
    """An amendment comes with the dependants that its preview names."""
    by, type, args, *_ = attempt
    if "drop" in table.journal.games.command(type).model_fields:
        args = {**args, "drop": table.preview(type, args, by=by, **attempt.envelope)["drop"]}
    return table.command(type, args, **attempt.envelope)
