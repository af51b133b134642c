"""The game can be played."""

from greffier_domain.support.script import Cast
from greffier_kit.failures import failing_at
from greffier_kit.histories import Playtest, histories
from greffier_kit.tabletop import Tabletop

_DEMO_SEEDS = 20


def the_moves_reach_every_command(playtest: Playtest) -> None:
    reached = {entry.rule for history in histories(playtest) for entry in history.entries}
    if missed := sorted({command.type for command in playtest.system.commands} - reached):
        raise AssertionError(
            f"no history played {', '.join(missed)}, so the laws say nothing of it. "
            "Yield it from `moves` with arguments that the rules accept, or raise `tries`."
        )


def a_refusal_comes_before_the_first_die(playtest: Playtest) -> None:
    for history in histories(playtest):
        for attempt in history.refusals:
            if not attempt.foreseen:
                raise AssertionError(
                    f"{attempt.where}: refused with “{attempt.refused.code}” although its preview was accepted. "
                    "A refusal after a die tells of the die and lets it be rolled again: check first, then roll."
                )


def the_ready_characters_play_the_demo(playtest: Playtest) -> None:
    system = playtest.system
    if not system.demo:
        raise AssertionError("the System has no `demo`, which is what `greffier demo` plays")
    for seed in range(_DEMO_SEEDS):
        table, cast = Tabletop(system, seed=seed), Cast()
        for pregen in system.pregens:
            with failing_at(f"creating {pregen.name}"):
                args = {"name": pregen.name, "system": system.key, "sheet": pregen.sheet}
                result = table.play("character.create", args | {"offered": True})["result"]
                if result["warnings"]:
                    raise AssertionError(f"a ready character gets no warning, but this one has {result['warnings']}")
            cast.learn(args, result)
        for number, move in enumerate(system.demo, 1):
            with failing_at(f"seed {seed}, move {number} of the demo ({move.type}), which must play whatever the dice"):
                args = cast.resolve(move.args)
                cast.learn(args, table.play(move.type, args, dice=move.dice)["result"])
