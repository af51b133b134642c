"""An action starts from its Substrat, and the Quintessence track stays in everyone's sight."""

from greffier_domain.screen import Action, Choice, Each, Gauge, Group, Line, Screen, Stat
from greffier_domain.text import Text

_SUBSTRATES = [
    Action("omnivers.act", {"substrate": name}, name) for name in ("harmonie", "controle", "conviction", "nihilisme")
]
_MODULE = Stat(
    "module.rank",
    "{module.name}",
    Action("omnivers.act", {"modules": ["$module.name"]}),
    style="signed",
)
_OFFER = Line(
    Text("[Module Jetable proposé : {offer.disposable:word}]", "[Disposable Module on offer: {offer.disposable:word}]"),
    [Action("omnivers.withdraw_offer")],
    when={"offer_id": "$character"},
)
_WOUNDS = Group("wounds", [Each("wound", "sheet.wounds", Stat("wound"))], "tiles")

_REACTION = "{option.intensity:word}[ ({option.character})]"

SCREEN = Screen(
    subtitle=Text("Substrat dominant : {sheet.dominant:word}", "Dominant Substrat: {sheet.dominant:word}"),
    sheet=(
        Group(Text("Agir selon un Substrat", "Act through a Substrat"), _SUBSTRATES, "tiles"),
        Group(
            "modules",
            [Each("module", "sheet.modules", _MODULE), Each("offer", "shared.offers", _OFFER)],
            beside=[Action("omnivers.offer")],
        ),
        _WOUNDS,
    ),
    glance=(
        Group(None, [Each("module", "sheet.modules", _MODULE)], "inline"),
        Group(None, [Each("wound", "sheet.wounds", Stat("wound", unless={"wound": 0}))], "inline"),
    ),
    table=(
        Group(
            None,
            (
                Gauge("shared.track", "options.track_length", style="track"),
                Each(
                    "reaction",
                    "shared.reactions",
                    Line(
                        Text(
                            "L’Omnivers réagit : {reaction.intensity:word}",
                            "The Omnivers reacts: {reaction.intensity:word}",
                        ),
                        [Action("omnivers.narrate", {"reaction": "$reaction.id"})],
                    ),
                ),
            ),
            beside=[Action(f"omnivers.{move}") for move in ("provoke", "offer", "set_track")],
        ),
    ),
    choices={"modules": Choice(["sheet.modules"]), "reaction": Choice(["shared.reactions"], label=_REACTION)},
)
