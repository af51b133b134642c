"""Three stats to test, the shared adventure dice, and a combat that prompts for defence and damage."""

from greffier_domain.screen import Action, Choice, Each, Gauge, Group, Line, Screen, Stat
from greffier_domain.text import Text

_GAUGES = (Gauge("sheet.pv", "sheet.pv_max", style="life"), Gauge("sheet.psy", "sheet.psy_max"))
_STATS = Group(
    None,
    [
        Stat(f"sheet.{name}", None, Action("aventures.test", {"stat": name}), unit="%", large=True)
        for name in ("physique", "social", "mental")
    ],
    "tiles",
)
_STATE = "[{item.state:word}]"
_HIT = {"last.rule": "aventures.attack", "last.result.success": True}


def _list(field: str, item: Stat | Line) -> Group:
    return Group(field, [Each("item", f"sheet.{field}", item)])


_DICE = Group(
    None,
    (
        Gauge("shared.adventure_dice", 4, action=Action("aventures.adventure_die"), style="dice"),
        Gauge("shared.misadventure_dice", 4, action=Action("aventures.misadventure_die"), style="dice"),
    ),
    "tiles",
)
_COMBAT = Group(
    Text("Combat, tour {scene.combat.round}", "Combat, round {scene.combat.round}"),
    (
        Line(Text("[Initiative : {scene.combat.initiative}]", "[Initiative: {scene.combat.initiative}]")),
        Line(Text("[Ont agi : {scene.combat.acted}]", "[Have acted: {scene.combat.acted}]")),
        Line(
            Text("[Point Strat : {scene.combat.strat_minutes} min]", "[Strat point: {scene.combat.strat_minutes} min]")
        ),
        Group(
            None,
            (
                Action("aventures.attack"),
                Action("aventures.ask_strat", unless={"scene.combat.strat": True}),
                Action("aventures.next_round"),
                Action("aventures.end_combat"),
            ),
            "inline",
        ),
    ),
    when={"scene.combat": True},
)
_DEFENCE = Group(
    Text("{attack.character} vous touche : défendez-vous", "{attack.character} hits you: defend yourself"),
    [Action("aventures.defend", {"defence": name}, name, at_once=True) for name in ("parry", "dodge")],
    "inline",
    when={**_HIT, "attack.opponent": "$character", "sheet.posture": "defensive"},
)
_DAMAGE = [
    Group(
        Text("Vous touchez {attack.opponent}", "You hit {attack.opponent}"),
        [Action("aventures.damage", at_once=True)],
        "inline",
        when={**moment, "attack.character": "$character"},
    )
    for moment in (_HIT, {"last.rule": "aventures.defend", "last.result.success": False})
]

SCREEN = Screen(
    subtitle=Text(
        "Posture : {sheet.posture:word} · {sheet.condition:word}",
        "Posture: {sheet.posture:word} · {sheet.condition:word}",
    ),
    sheet=(
        _STATS,
        Group(None, _GAUGES),
        Group(
            None,
            (
                Action("aventures.set_posture"),
                Action("aventures.rest"),
                Each("attack", "scene.attacks", Action("aventures.damage", when={"attack.character": "$character"})),
            ),
            "inline",
        ),
        _list("skills", Stat("item.bonus", "{item.name}", Action("aventures.test", {"skill": "$item.name"}), "signed")),
        _list(
            "gifts",
            Stat(
                "item.cost",
                "{item.name}",
                Action("aventures.use_gift", {"gift": "$item.name"}),
                unit="psy",
                detail=Text("[Dégâts : {item.damage}]", "[Damage: {item.damage}]"),
            ),
        ),
        _list(
            "weapons",
            Stat(
                "item.damage",
                "{item.name}",
                Action("aventures.attack", {"weapon": "$item.name", "gift": None}),
                detail=_STATE,
            ),
        ),
        _list("armour", Stat("item.points", "{item.name}", detail=_STATE)),
        _list("equipment", Line("{item.name}[, {item.detail}][ ({item.state:word})]")),
    ),
    glance=(_STATS, *_GAUGES),
    table=(_DICE, _COMBAT, Group(None, [Action("aventures.start_combat")], "inline", unless={"scene.combat": True})),
    prompts=[Each("attack", "scene.attacks", prompt) for prompt in (_DEFENCE, *_DAMAGE)],
    gm_prompts=(
        Group(
            Text("Les joueurs demandent un point Strat", "The players ask for a Strat point"),
            (Action("aventures.grant_strat"), Action("aventures.deny_strat", at_once=True)),
            "inline",
            when={"scene.combat.strat": "asked"},
        ),
    ),
    choices={
        "skill": Choice(["sheet.skills"]),
        "gift": Choice(["sheet.gifts"]),
        "weapon": Choice(["sheet.weapons"]),
        "item": Choice(["sheet.weapons", "sheet.armour", "sheet.equipment"]),
    },
)
