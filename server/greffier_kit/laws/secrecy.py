"""Players learn nothing from a secret but its listed effects."""

from greffier_kit.histories import Playtest
from greffier_kit.twins import Tally, Twins

_LEAST_SHARE_COMPARED = 0.5
_TIMES_TO_BE_SURE = 8
_SHARE_TO_BE_SURE = 0.8  # An edit or an undo sometimes makes the two sheets alike.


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
    for seed in range(playtest.seeds):
        # Twins cost twice as much as a history, so they are half as long.
        Twins(playtest, seed, tally).play(playtest.tries // 2)
    return tally
