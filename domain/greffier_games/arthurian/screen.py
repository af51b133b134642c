"""Dons and Vertus side by side, and the Épreuves of the scene in everyone's sight."""

from greffier_domain.screen import Action, Among, Choice, Each, Gauge, Group, Line, Screen, Stat
from greffier_domain.text import Text

_FULL_GIFT = "sheet.full_gifts.{gift_id}"
_GIFTS = Each(
    "gift", "sheet.gifts", Stat("gift", None, Action("arthurian.act", {"gift": "$gift_id"}), "pips", out_of=_FULL_GIFT)
)
_SPECIALTY = Action(
    "arthurian.act",
    {"gift": "$specialty.gift", "specialty": "$specialty.name"},
    "{specialty.name} ({specialty.gift:word})",
)


def _rated(field: str) -> Group:
    return Group(field, [Each("item", f"sheet.{field}", Stat("item.level", "{item.name}", style="pips"))])


def _close(trial: str) -> Group:
    return Group(None, [Action("arthurian.close_trial", {"trial": f"${trial}_id"})], "inline")


_TRIAL = Group(
    Text("Épreuve : {trial.name}[ ({trial.duration})]", "Trial: {trial.name}[ ({trial.duration})]"),
    (Gauge("trial.total", "trial.difficulty", style="progress"), _close("trial")),
)
_OPPOSITION = Group(
    Text("Opposition : {opposition.name}", "Opposition: {opposition.name}"),
    (
        Group(None, [Each("side", "opposition.sides", Stat("side.total", "{side.character}", large=True))], "tiles"),
        Line(Text("À qui de jouer : {opposition.turn}", "To move: {opposition.turn}")),
        _close("opposition"),
    ),
)

_AT_HAND = (
    Among("scene.oppositions", when={"option.turn": "$character"}),
    Among("scene.trials", unless={"option.duration": True}),
    Among("scene.trials", when={"args.gift": "arts"}),
)

SCREEN = Screen(
    subtitle=Text("[{sheet.role}][ · {sheet.age} ans]", "[{sheet.role}][ · aged {sheet.age}]"),
    sheet=(
        Group(
            None,
            (
                Group("gifts", [_GIFTS]),
                Group(
                    "vertus",
                    [Each("vertu", "sheet.vertus", Stat("vertu", style="pips", out_of="sheet.full_vertus.{vertu_id}"))],
                ),
            ),
            "tiles",
        ),
        Group("specialties", [Each("specialty", "sheet.specialties", _SPECIALTY)], "inline"),
        _rated("assets"),
        Group("oaths", [Each("oath", "sheet.oaths", Line("{oath.name} ({oath.vertu:word})"))]),
        _rated("past"),
        Group(
            None,
            (
                Action("arthurian.recover"),
                Action("arthurian.move_loss"),
                Action("arthurian.claim_scene", unless={"scene.privileged": True}),
            ),
            "inline",
        ),
    ),
    glance=(
        Group(
            None,
            [
                Each(
                    "gift",
                    "sheet.gifts",
                    Stat("gift", action=Action("arthurian.act", {"gift": "$gift_id"}), out_of=_FULL_GIFT),
                )
            ],
            "inline",
        ),
    ),
    table=(
        Group(
            None,
            (
                Line(Text("[Quête : {shared.title}]", "[Quête: {shared.title}]")),
                Line(Text("[Scène Privilégiée : {scene.privileged}]", "[Scène Privilégiée: {scene.privileged}]")),
                Action("arthurian.open_trial"),
                Action("arthurian.open_opposition"),
                Action("arthurian.open_work"),
            ),
            "inline",
        ),
        Each("trial", "scene.trials", _TRIAL),
        Each("opposition", "scene.oppositions", _OPPOSITION),
    ),
    choices={
        "trial": Choice(["scene.trials", "scene.oppositions"], preferred=_AT_HAND),
        "gift": Choice(["sheet.gifts"]),
        "specialty": Choice(["sheet.specialties"], {"option.gift": "$args.gift"}, free_in=["arthurian.dilemma"]),
        "oath": Choice(["sheet.oaths"]),
        "assets": Choice(["sheet.assets"]),
        "past": Choice(["sheet.past"]),
        **dict.fromkeys(("vertu", "sacrificed", "upheld"), Choice(["sheet.vertus"])),
    },
)
