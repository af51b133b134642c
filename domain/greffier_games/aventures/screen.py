"""Three stats to test, the shared adventure dice, and a combat's fighters at a glance."""

from collections.abc import Sequence
from dataclasses import replace

from greffier_domain.screen import Action, Board, Choice, Each, Gauge, Group, Line, Part, Screen, Stat, give_button
from greffier_domain.text import Text
from greffier_domain.values import Json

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
_FIGHTING = {"scene.combat": True}


_HEALTH = (
    Action("aventures.wound"),
    Action("aventures.heal"),
    Action("aventures.lower_pv"),
    Action("aventures.restore_pv", unless={"sheet.pv_withheld": 0}),
)
_REPAIR = [
    Action(
        "aventures.repair_gear", {"item": "$item.name"}, Text("Remettre en état", "Restore"), when={"item.state": True}
    )
]


def _list(field: str, item: Part | Sequence[Part]) -> Group:
    return Group(field, [Each("item", f"sheet.{field}", item)])


def _gear(field: str, *items: Stat | Line) -> Group:
    damage = Action(
        "aventures.damage_gear", caption=Text("Abîmer ou perdre", "Damage or lose"), when={f"sheet.{field}": True}
    )
    return replace(
        _list(field, [replace(item, beside=_REPAIR) for item in items]), beside=[give_button(f"sheet.{field}"), damage]
    )


_DICE = Group(
    None,
    (
        Gauge("shared.adventure_dice", "options.shared_dice", action=Action("aventures.adventure_die"), style="dice"),
        Gauge(
            "shared.misadventure_dice", "options.shared_dice", action=Action("aventures.misadventure_die"), style="dice"
        ),
    ),
    "tiles",
)
_GIFT_DETAIL = Text(
    "[Dégâts : {item.damage}][Soins : {item.healing}]", "[Damage: {item.damage}][Healing: {item.healing}]"
)
_USE = Action("aventures.use_gift", {"gift": "$item.name"})
_STRIKE = Action("aventures.attack", {"gift": "$item.name", "weapon": None})


def _gift(action: Action, when: Json | None = None, unless: Json | None = None) -> Stat:
    return Stat("item.cost", "{item.name}", action, unit="psy", detail=_GIFT_DETAIL, when=when, unless=unless)


_GIFTS = (
    _gift(_STRIKE, when={"item.damage": True, **_FIGHTING}),
    _gift(_USE, when={"item.damage": True}, unless=_FIGHTING),
    _gift(_USE, unless={"item.damage": True}),
)
_ARMOUR = (
    Stat(
        "item.points", "{item.name}", detail=_STATE, less="item.wear", out_of="item.points", when={"item.state": "worn"}
    ),
    Stat("item.points", "{item.name}", less="item.wear", out_of="item.points", unless={"item.state": True}),
    Line("{item.name} ({item.state:word})", when={"item.state": True}, unless={"item.state": "worn"}),
)

_NO_POSTURE = {"sheet.posture": "none"}
_UNWELL = Line("{sheet.condition:word}", when={"sheet": True}, unless={"sheet.condition": "ok"})
_POSTURE = Line(Text("Posture : {sheet.posture:word}", "Posture: {sheet.posture:word}"), unless=_NO_POSTURE)
_DONE = {"scene.combat.attacked": "$character"}
_BOARD = Board(
    Text("Combat, tour {scene.combat.round}", "Combat, round {scene.combat.round}"),
    head=(
        Action("aventures.next_round"),
        Action("aventures.give_initiative", caption="initiative"),
        Action("aventures.offer_initiative", caption=Text("Aux joueurs", "Players first")),
        Action("aventures.ask_strat", caption="strat", unless={"scene.combat.strat": True}, at_once=True),
        Action("aventures.end_combat", caption=Text("Fin", "End")),
    ),
    columns=(
        *_GAUGES,
        Group(
            None,
            (
                Stat("sheet.posture", action=Action("aventures.set_posture"), style="word", unless=_NO_POSTURE),
                Line(Text("Sans posture", "No posture"), action=Action("aventures.set_posture"), when=_NO_POSTURE),
            ),
            "inline",
        ),
        Group(
            None,
            (
                _UNWELL,
                Line("initiative", when={"scene.combat.initiative": "$character"}, unless=_DONE),
                Line(Text("A joué", "Has acted"), when=_DONE),
            ),
            "inline",
        ),
    ),
    leaving_out=[{"scene.combat.bystanders": "$character"}],
    first="scene.combat.initiative",
    when=_FIGHTING,
)

SCREEN = Screen(
    sheet=(
        _UNWELL,
        _POSTURE,
        _STATS,
        Group(None, (replace(_GAUGES[0], beside=_HEALTH), _GAUGES[1])),
        Group(None, (Action("aventures.set_posture"), Action("aventures.rest", unless=_FIGHTING)), "inline"),
        _list("skills", Stat("item.bonus", "{item.name}", Action("aventures.test", {"skill": "$item.name"}), "signed")),
        _list("gifts", _GIFTS),
        _gear(
            "weapons",
            Stat(
                "item.damage",
                "{item.name}",
                Action("aventures.attack", {"weapon": "$item.name", "gift": None}),
                detail=_STATE,
            ),
        ),
        _gear("armour", *_ARMOUR),
        _gear("equipment", Line("{item.name}[, {item.detail}][ ({item.state:word})]")),
    ),
    glance=(_UNWELL, _POSTURE, _STATS, *_GAUGES),
    table=(_DICE, Group(None, [Action("aventures.start_combat")], "inline", unless=_FIGHTING)),
    board=_BOARD,
    rare=("stat", "attacker", "bystanders"),
    choices={
        "posture": Choice([], current="sheet.posture"),
        "skill": Choice(["sheet.skills"]),
        "gift": Choice(["sheet.gifts"]),
        "weapon": Choice(["sheet.weapons"]),
        "item": Choice(["sheet.weapons", "sheet.armour", "sheet.equipment"]),
    },
)
