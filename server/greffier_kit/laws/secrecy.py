"""Players learn nothing from a secret but its listed effects."""

from collections import Counter

from greffier_domain.commands.rewording import Rewriter
from greffier_domain.refusals import Refused
from greffier_domain.values import Json
from greffier_kit.failures import failing_at
from greffier_kit.histories import PLAYER, SPECTATOR, Playtest, histories
from greffier_kit.own_words import OwnWords, words_in
from greffier_kit.tabletop import Tabletop
from greffier_kit.twins import Tally, Twins
from greffier_kit.unseen_rolls import UnseenRoll

_LEAST_SHARE_COMPARED = 0.5
_TIMES_TO_BE_SURE = 8
_SHARE_TO_BE_SURE = 0.8  # An edit or an undo sometimes makes the two sheets alike.
_ROLLS_OF_EACH_COMMAND = 4
_MASK_ADVICE = "Give free text one of its types, and copy it whole into a field of its own."


def a_secret_changes_nothing_that_players_receive(playtest: Playtest) -> None:
    tally = compare_twins(playtest)
    for command, times in tally.showed_secret.items():
        tried = times + tally.kept_secret[command]
        if times >= _TIMES_TO_BE_SURE and times >= _SHARE_TO_BE_SURE * tried:
            raise AssertionError(
                f"{command} gave a hidden sheet away in {times} of its {tried} entries: when the sheet's numbers move "
                "by one, its verdict or the scene, campaign or duel changes too. Keep stats out of those."
            )
    tried = tally.compared + tally.set_aside
    if tally.compared < _LEAST_SHARE_COMPARED * tried or not tally.secret_entries:
        raise AssertionError(
            f"too little was compared to prove anything: {tally.compared} entries of {tried}, and "
            f"{tally.secret_entries} with secret dice or words. Give `moves` more to try, or raise `tries`."
        )


def compare_twins(playtest: Playtest) -> Tally:
    tally = Tally()
    for seed in playtest.seeds:
        # Twins cost twice as much as a history, so they are half as long.
        Twins(playtest, seed, tally).play(playtest.tries // 2)
    return tally


def no_command_betrays_a_roll_that_its_player_did_not_see(playtest: Playtest) -> None:
    for history in histories(playtest):
        checked: Counter[str] = Counter()
        for entry in history.entries:
            command, games = entry.command, entry.games
            is_a_roll_of_the_game = entry.dice and games.game_of(command.type).key
            if is_a_roll_of_the_game and checked[command.type] < _ROLLS_OF_EACH_COMMAND:
                checked[command.type] += 1
                for character in games.command(command.type).load(command.args).actors()[:1]:
                    roll = UnseenRoll(playtest, history, entry, character)
                    with failing_at(history.where(entry.seq)):
                        roll.check("blind", is_handed_over=False)
                        roll.check("private", is_handed_over=False)
                        roll.check("private", is_handed_over=True)


def masked_words_reach_no_player_and_start_no_ruling(playtest: Playtest) -> None:
    for seed in playtest.seeds:
        history = OwnWords(playtest, seed)
        table = history.table
        for seq, words in history.play():
            with failing_at(f"seed {seed}, entry {seq} ({table.stored(seq).command.type})"):
                if words:
                    _mask(table, seq)
                for member in (PLAYER, SPECTATOR):
                    told = {"entry": table.entry(seq, member), "state": table.state(member)}
                    _require_no_words(told | {"moves": table.moves(member)}, member)
                _require_blank_texts(table)
        for seq in range(1, table.world.seq + 1):
            with failing_at(f"seed {seed}, entry {seq} as it reads in the end"):
                _require_no_words({"entry": table.entry(seq, PLAYER)}, PLAYER)


def _mask(table: Tabletop, seq: int) -> None:
    try:
        table.play("mask", {"entry": seq, "reason": "Hors charte"})
    except Refused as refused:
        raise AssertionError(f"its words cannot be masked: {refused} {_MASK_ADVICE}") from None


def _require_no_words(told: Json, member: str) -> None:
    for part, data in told.items():
        if words := words_in(data):
            raise AssertionError(f"the masked “{min(words)}” is in the {part} that {member} gets. {_MASK_ADVICE}")


def _require_blank_texts(table: Tabletop) -> None:
    """The GM would add a word to such a text, which would then no longer be the masked one."""

    def require_unmasked(text: str) -> str:
        if words_in(text):
            raise AssertionError(f"a choice offers the GM the masked “{text}” as their own words. Leave that blank.")
        return text

    for command in (choice["command"] for move in table.moves() for choice in move["choices"]):
        Rewriter(require_unmasked).value(table.journal.games.command(command["type"]), command["args"])
