"""The sheet as the Trinité: each characteristic above its three domains."""

from greffier_domain.screen import Action, Choice, Each, Gauge, Group, Line, Screen, Stat
from greffier_domain.text import Text
from greffier_games.ardri.sheet import CHARACTERISTIC_OF


def _branch(characteristic: str) -> Group:
    alone = Action("ardri.act", {"characteristic": characteristic, "domain": None, "talent": None})
    domains = [
        Stat(f"sheet.domains.{name}", None, Action("ardri.act", {"domain": name, "characteristic": None}), "signed")
        for name, above in CHARACTERISTIC_OF.items()
        if above == characteristic
    ]
    return Group(None, (Stat(f"sheet.{characteristic}", action=alone, large=True), *domains))


_TRINITY = Group(None, [_branch(name) for name in ("force", "esprit", "intention")], "tiles")
_TALENT = Stat(
    "talent.level",
    "{talent.name}",
    Action("ardri.act", {"domain": "$talent.domain", "talent": "$talent.name", "characteristic": None}),
    style="signed",
    detail="{talent.domain:word}",
)
_GAUGES = (
    Gauge("sheet.ame", "sheet.ame_max", unless={"sheet.ame_max": 0}),
    Each(
        "gauge",
        "sheet.gauges",
        Gauge("gauge.value", "gauge.max", "{gauge.name}", Action("ardri.gauge", {"gauge": "$gauge.name"}), "life"),
    ),
)

_SPEND = Action("ardri.act", {"murphy": "$banked"}, Text("Jouer le {banked}", "Play the {banked}"))
_MURPHY = Group(None, [Stat("sheet.murphy", beside=(Each("banked", "sheet.murphy", _SPEND), Action("ardri.bank")))])
_EXPERIENCE = (Action("ardri.propose_advance", unless={"sheet.xp": 0}), Action("ardri.award"))
_CHALLENGE = Group(
    None, (Stat("sheet.challenge"), Each("level", "sheet.challenge_in", Stat("level", "ND {level_id:word}"))), "inline"
)

SCREEN = Screen(
    subtitle="[{sheet.classe}]",
    sheet=(
        _TRINITY,
        Group("talents", [Each("talent", "sheet.talents", _TALENT)]),
        Group("gauges", _GAUGES),
        _MURPHY,
        Group(None, (Stat("sheet.xp", beside=_EXPERIENCE), Stat("sheet.piete"))),
        Group("abilities", [Each("ability", "sheet.abilities", Line("{ability}"))]),
        _CHALLENGE,
    ),
    glance=(_TRINITY, _CHALLENGE, *_GAUGES),
    rare=("opponent", "other", "stressed"),
    choices={
        "talent": Choice(
            ["sheet.talents"], {"option.domain": "$args.domain"}, free_in=["ardri.advance", "ardri.propose_advance"]
        ),
        "murphy": Choice(["sheet.murphy"]),
        "gauge": Choice(["sheet.gauges"]),
    },
)
