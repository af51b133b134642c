"""Four percentages and two gauges, and the two sides of a duel."""

from greffier_domain.screen import Action, Choice, Each, Gauge, Group, Line, Question, Screen, Stat, give_button
from greffier_domain.text import Text

_GAUGES = (
    Gauge("sheet.pv", "sheet.pv_max", style="life"),
    Gauge("sheet.pf", "sheet.pf_max", unless={"sheet.pf_max": 0}),
)
_CHARACTERISTICS = ("habilete", "vigueur", "intelligence", "volonte")
_FIGHTER = "duel.fighters.{character}"
_OWN_GAUGES = {f"{_FIGHTER}.pv": True}
_OPEN = {"duel.status": "open"}


SCREEN = Screen(
    sheet=(
        Group(None, _GAUGES),
        Group(
            None,
            [
                # Outside a duel the rules have no test, so this is a plain d100 for the GM to read.
                Stat(f"sheet.{name}", None, Action("roll", {"notation": "1d100"}), unit="%", large=True)
                for name in _CHARACTERISTICS
            ],
            "tiles",
        ),
        Group(
            "weapons",
            [Each("weapon", "sheet.weapons", Stat("weapon.damage", "{weapon.name}", unit="pv"))],
            beside=[give_button("sheet.weapons")],
        ),
        Group(
            "powers",
            [Each("power", "sheet.powers", Stat("power.damage", "{power.name}", unit="pv", detail="{power.cost} PF"))],
        ),
    ),
    glance=(*_GAUGES, Group(None, [Stat(f"sheet.{name}", unit="%") for name in _CHARACTERISTICS], "inline")),
    table=(Group(None, [Action("aube.start_duel", {"characters": ["$character"]})], "inline"),),
    fighter=(
        Group(None, _GAUGES, unless=_OWN_GAUGES),
        Group(
            None,
            (Gauge(f"{_FIGHTER}.pv", "sheet.pv_max", style="life"), Gauge(f"{_FIGHTER}.pf", "sheet.pf_max")),
            when=_OWN_GAUGES,
        ),
        Stat("duel.action_dice", style="pips", when={"duel.active": "$character"}),
        Stat(
            f"{_FIGHTER}.extra_dice",
            Text("Dés gagnés", "Extra dice"),
            style="pips",
            unless={f"{_FIGHTER}.extra_dice": 0},
        ),
        Stat(f"{_FIGHTER}.standing", style="word", when={f"{_FIGHTER}.standing": True}),
        Line(Text("En déséquilibre", "Off balance"), when={f"{_FIGHTER}.off_balance": True}),
        Line(Text("Propose d’arrêter", "Offers to stop"), when={f"{_FIGHTER}.offers_to_stop": True}),
    ),
    duel=(
        Action("aube.decline", when={"duel.status": "challenged"}),
        *(
            Action(f"aube.{move}", when=_OPEN)
            for move in ("standing_defence", "stop", "forfeit", "give_turn", "set_gauges")
        ),
        Action("aube.end_duel"),
    ),
    rare=("action_dice", "first"),
    questions={
        "characters.0": Question(Text("Qui lance le défi ?", "Who challenges?"), Text("Qui se bat ?", "Who fights?")),
        "characters.1": Question(
            Text("Qui défiez-vous ?", "Whom do you challenge?"), Text("Contre qui ?", "Against whom?")
        ),
    },
    choices={
        "weapon": Choice(["sheet.weapons"]),
        "power": Choice(["sheet.powers"]),
        **dict.fromkeys(
            ("against_weapons", "against_powers"), Choice([], current="duels.{args.duel}.fighters.{character}.standing")
        ),
    },
)
