"""Dons and Vertus side by side, and the Épreuves of the scene in everyone's sight."""

from greffier_domain.screen import Action, Among, Choice, Each, Gauge, Group, Line, Screen, Stat, give_button
from greffier_domain.text import Text

_FULL_GIFT = "sheet.full_gifts.{gift_id}"
_FULL_VERTU = "sheet.full_vertus.{vertu_id}"
_THAT_GIFT = {"gift": "$gift_id"}
_RECOVERY = [
    Action(f"arthurian.{move}", _THAT_GIFT, unless={"gift": f"${_FULL_GIFT}"}) for move in ("recover", "move_loss")
]
_GIFT = Stat("gift", None, Action("arthurian.act", _THAT_GIFT), "pips", out_of=_FULL_GIFT, beside=_RECOVERY)
_GIFTS = Group("gifts", [Each("gift", "sheet.gifts", _GIFT)], beside=[Action("arthurian.lose_gift")])
_AMENDS = Action("arthurian.make_amends", {"vertu": "$vertu_id"}, unless={"vertu": f"${_FULL_VERTU}"})
_VERTUS = Group(
    "vertus",
    [Each("vertu", "sheet.vertus", Stat("vertu", style="pips", out_of=_FULL_VERTU, beside=[_AMENDS]))],
    beside=(Action("arthurian.lose_vertu"), Action("arthurian.dilemma")),
)
_OATH = Line(
    "{oath.name} ({oath.vertu:word})",
    [Action("arthurian.break_oath", {"oath": "$oath.name"}, Text("Rompre ce Serment", "Break this oath"))],
)
_SPECIALTY = Line(
    "{specialty.name} ({specialty.gift:word})",
    action=Action("arthurian.act", {"gift": "$specialty.gift", "specialty": "$specialty.name"}),
)


def _rated(field: str, *beside: Action) -> Group:
    return Group(
        field, [Each("item", f"sheet.{field}", Stat("item.level", "{item.name}", style="pips"))], beside=beside
    )


def _close(trial: str, caption: Text) -> list[Action]:
    return [Action("arthurian.close_trial", {"trial": f"${trial}_id"}, caption)]


_PROGRESS = Gauge("trial.total", "trial.difficulty", style="progress")
_IS_A_WORK = {"trial.duration": True}
_TRIAL = Group(
    Text("Épreuve : {trial.name}", "Trial: {trial.name}"),
    [_PROGRESS],
    beside=_close("trial", Text("Clore l’Épreuve", "Close the trial")),
    unless=_IS_A_WORK,
)
_WORK = Group(
    Text("Œuvre : {trial.name} ({trial.duration})", "Work: {trial.name} ({trial.duration})"),
    [_PROGRESS],
    beside=_close("trial", Text("Clore l’Œuvre", "Close the work")),
    when=_IS_A_WORK,
)
_OPPOSITION = Group(
    Text("Opposition : {opposition.name}", "Opposition: {opposition.name}"),
    (
        Group(None, [Each("side", "opposition.sides", Stat("side.total", "{side.character}", large=True))], "tiles"),
        Line(Text("À qui de jouer : {opposition.turn}", "To move: {opposition.turn}")),
    ),
    beside=_close("opposition", Text("Clore l’Opposition", "Close the Opposition")),
)
_IN_A_QUEST = {"shared.title": True}
_QUEST = Group(
    None,
    (
        Line(Text("[Quête : {shared.title}]", "[Quête: {shared.title}]"), [Action("arthurian.end_quest")]),
        Line(Text("[Scène Privilégiée : {scene.privileged}]", "[Scène Privilégiée: {scene.privileged}]")),
        Action("arthurian.start_quest", unless=_IN_A_QUEST),
    ),
    "inline",
)

_AT_HAND = (
    Among("scene.oppositions", when={"option.turn": "$character"}),
    Among("scene.trials", unless={"option.duration": True}),
    Among("scene.trials", when={"args.gift": "arts"}),
)

SCREEN = Screen(
    subtitle=Text("[{sheet.role}][ · {sheet.age}\u00a0ans]", "[{sheet.role}][ · aged\u00a0{sheet.age}]"),
    sheet=(
        Group(None, (_GIFTS, _VERTUS), "tiles"),
        Group("specialties", [Each("specialty", "sheet.specialties", _SPECIALTY)], "inline"),
        _rated("assets", give_button("sheet.assets")),
        Group("oaths", [Each("oath", "sheet.oaths", _OATH)], beside=[Action("arthurian.swear_oath")]),
        _rated("past", Action("arthurian.extend_past")),
        Group(None, [Action("arthurian.claim_scene", unless={"scene.privileged": True})], "inline"),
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
        _QUEST,
        Group(None, [Action(f"arthurian.open_{kind}") for kind in ("trial", "opposition", "work")], "inline"),
        Each("trial", "scene.trials", (_TRIAL, _WORK)),
        Each("opposition", "scene.oppositions", _OPPOSITION),
    ),
    rare=("oath", "past", "bonus", "in_role"),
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
