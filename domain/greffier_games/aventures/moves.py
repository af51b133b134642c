"""What a combat waits for: a defence or damage for each hit, each fighter's turn, and the GM's word."""

from collections.abc import Iterator, Sequence

from greffier_domain.moves import Choice, Moves, OpenMove
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_games.aventures.adventure import Shared, shifted
from greffier_games.aventures.combat import Assault, Combat, Scene, fighters_of, is_standing, open_attacks
from greffier_games.aventures.d100 import judge
from greffier_games.aventures.defence import awaits_defence, defences
from greffier_games.aventures.gifts import price
from greffier_games.aventures.memory import Blow, Memory, OpenRoll
from greffier_games.aventures.options import Options
from greffier_games.aventures.sheet import Sheet

_MOST_TARGETS = 6
_MOST_GIFTS = 5
_POSTURES = ("offensive", "defensive", "focus", "none")

_TO_DEFEND = Text("{attacker} touche {character} : quelle défense ?", "{attacker} hits {character}: which defence?")
_TO_DEAL = Text("{character} touche {target}", "{character} hits {target}")
_TO_DEAL_FOR_THE_FALLEN = Text("{attacker} a touché {target} avant de tomber", "{attacker} hit {target} before falling")
_WITH_A_GIFT = same("{gift}[{psy_spent:?} · {psy_spent} PSY][{pv_spent:?} · {pv_spent} PV]")
_TO_ACT = Text("Tour {round} : à {character} d’attaquer", "Round {round}: {character} to attack")
_TO_GO_FIRST = Text("Les joueurs choisissent qui agit en premier", "The players choose who acts first")
_ROUND_OVER = Text("Tour {round} : tout le monde a joué", "Round {round}: everyone has had their turn")
_ONE_SIDE_LEFT = Text("Un seul camp est encore debout", "Only one side is still standing")
_STRAT_ASKED = Text("Les joueurs demandent un point Strat", "The players ask for a Strat point")
_STRAT = Text("Point Strat : les joueurs se concertent", "Strat point: the players confer")
_MISCOUNTED = Text(
    "Il y a {held} {held:dé|dés} d’aventure et de mésaventure en jeu, au lieu de {due}",
    "{held} adventure and misadventure {held:die is|dice are} in play, instead of {due}",
)
_NEAR_MISS = Text("Un in extremis sauverait le jet de {character}", "An in extremis would save {character}’s roll")
_POSTURE_DIE = Text(
    "Le dé d’aventure permet à {character} un changement de posture",
    "The adventure die lets {character} change a posture",
)


def _of_table(table: Table) -> Iterator[OpenMove]:
    yield from _recount(table.shared(Shared), table.options(Options).shared_dice)
    yield from (hits := list(_hits(table)))
    if combat := table.scene(Scene).combat:
        fighters = fighters_of(table)
        standing = [each for each in fighters if is_standing(table, each)]
        heroes = [each for each in standing if table.has_player(each)]
        yield from _strat(combat, heroes)
        had_two_sides = len({table.has_player(each) for each in fighters}) == 2
        if len(standing) < min(len(fighters), 2) or (had_two_sides and len(heroes) in (0, len(standing))):
            yield OpenMove(f"end {combat.id}", None, _ONE_SIDE_LEFT, [Choice("aventures.end_combat")])
        else:
            yield from _round(table, combat, standing, heroes, is_settled=not hits)


def _recount(shared: Shared, due: int) -> Iterator[OpenMove]:
    """Options are outside undo and the dice are not, so a change of their number leaves the GM to move them."""
    if (held := shared.adventure_dice + shared.misadventure_dice) != due:
        edit = {"system": "aventures", "patch": shared.recounted(due).dump()}
        choice = Choice("shared.edit", edit, Text("Rétablir le compte", "Set the count right"))
        yield OpenMove(f"recount {due}", None, _MISCOUNTED, [choice], {"held": held, "due": due}, optional=True)


def _hits(table: Table) -> Iterator[OpenMove]:
    for assault, blow in reversed(list(open_attacks(table))):
        if not blow.stands or not table.find_character(assault.opponent):
            continue
        attacker, target = assault.character, table.sheet(assault.opponent, Sheet)
        if awaits_defence(table, blow, target):
            facing = {"character": assault.opponent, "attacker": attacker}
            choices = [
                Choice("aventures.defend", facing | {"defence": each}, same("{defence:word}"), may_add=["skill"])
                for each in defences(table, target)
            ]
            choices.append(Choice("aventures.take_hit", facing))
            yield OpenMove(f"defend {blow.roll}", assault.opponent, _TO_DEFEND, choices, facing, sight=blow.sight)
        elif target.condition != "dead":
            yield _dealing(table, assault, blow)


def _dealing(table: Table, assault: Assault, blow: Blow) -> OpenMove:
    """A hit stands even if its attacker has fallen since. It is then the GM's to roll."""
    key, attacker, values = f"deal {blow.roll}", assault.character, {"target": assault.opponent}
    if is_standing(table, attacker):
        deal = Choice("aventures.damage", {"character": attacker}, may_add=["modifier"])
        return OpenMove(key, attacker, _TO_DEAL, [deal], values, overt=True, sight=blow.sight)
    deal = Choice("aventures.damage", {"character": attacker, "overrule": True}, may_add=["modifier"])
    return OpenMove(key, None, _TO_DEAL_FOR_THE_FALLEN, [deal], values | {"attacker": attacker}, sight=blow.sight)


def _strat(combat: Combat, heroes: Sequence[str]) -> Iterator[OpenMove]:
    if combat.strat == "asked":
        grant = Choice("aventures.grant_strat", {}, Text("Accorder 2 minutes", "Grant 2 minutes"), may_add=["minutes"])
        yield OpenMove(f"asked {combat.id}", None, _STRAT_ASKED, [grant, Choice("aventures.deny_strat")])
    elif combat.strat_minutes and not combat.strat_over:
        end, seconds = [Choice("aventures.end_strat")], 60 * combat.strat_minutes
        for each in (None, *heroes):
            yield OpenMove(f"strat {combat.id}", each, _STRAT, end, seconds=seconds, overt=True)


def _round(
    table: Table, combat: Combat, standing: Sequence[str], heroes: Sequence[str], *, is_settled: bool
) -> Iterator[OpenMove]:
    candidates = [each for each in heroes if each not in combat.initiative]
    if combat.offered and candidates:
        for each in candidates:
            take = Choice("aventures.take_initiative", {"character": each})
            yield OpenMove(f"first {combat.round_id}", each, _TO_GO_FIRST, [take], overt=True)
        return
    to_act = [each for each in standing if each not in combat.attacked]
    if any(each not in combat.acted and is_standing(table, each) for each in combat.initiative):
        to_act = [each for each in to_act if each in combat.initiative]
    for each in to_act:
        others = [other for other in standing if other != each]
        foes = [other for other in others if (other in heroes) != (each in heroes)] or others
        choices = list(_actions(table, each, foes))
        yield OpenMove(combat.round_id, each, _TO_ACT, choices, {"round": combat.round})
    if standing and not to_act and is_settled:
        choices = [Choice("aventures.next_round", may_add=["initiative"]), Choice("aventures.end_combat")]
        yield OpenMove(f"over {combat.round_id}", None, _ROUND_OVER, choices, {"round": combat.round})


def _actions(table: Table, character: str, foes: Sequence[str]) -> Iterator[Choice]:
    who, means = {"character": character}, ["weapon", "gift", "skill"]
    for foe in foes[:_MOST_TARGETS]:
        yield Choice("aventures.attack", who | {"opponent": foe}, same("{opponent}"), may_add=means)
    if foes[_MOST_TARGETS:]:
        label = Text("Autre cible", "Another target")
        yield Choice("aventures.attack", who, label, needs={"opponent": foes[_MOST_TARGETS:]}, may_add=means)
    spells = [gift for gift in table.sheet(character, Sheet).gifts if gift.damage is not None]
    for gift in spells[:_MOST_GIFTS]:
        cast, cost = who | {"gift": gift.name}, price(table, character, gift).dump()
        yield Choice("aventures.attack", cast, _WITH_A_GIFT, cost, needs={"opponent": foes}, may_add=["skill"])
    if others := [gift.name for gift in spells[_MOST_GIFTS:]]:
        label = Text("Autre don", "Another gift")
        yield Choice("aventures.attack", who, label, needs={"opponent": foes, "gift": others}, may_add=["skill"])
    yield Choice("aventures.set_posture", who, same("Posture"), needs={"posture": _POSTURES})
    yield Choice("aventures.pass", who, Text("Passer", "Pass"))


def _of_character(table: Table, character: str) -> Iterator[OpenMove]:
    memory, who = table.memory(character, Memory), {"character": character}
    if memory.posture_die:
        change = Choice("aventures.set_posture", who, needs={"posture": _POSTURES}, may_add=["opponent"])
        yield OpenMove(memory.posture_die, character, _POSTURE_DIE, [change], optional=True, sight=None)
    roll, options = memory.roll, table.options(Options)
    if roll and roll.sight.visibility == "public" and _is_a_near_miss(roll, options) and table.has_player(character):
        yield OpenMove(roll.id, character, _NEAR_MISS, [Choice("aventures.adventure_die", who)], optional=True)


def _is_a_near_miss(roll: OpenRoll, options: Options) -> bool:
    as_it_is, moved = (
        judge(value, roll.target, options, offensive=roll.offensive)
        for value in (roll.value, shifted(roll, -1, options))
    )
    return moved.success and not as_it_is.success


MOVES = Moves(of_table=_of_table, of_character=_of_character)
