"""Ready characters of our own invention, and an evening for them."""

from greffier_domain.system import Move, Pregen


def _sheet(dominant: str, modules: dict[str, int]) -> dict[str, object]:
    return {"dominant": dominant, "modules": [{"name": name, "rank": rank} for name, rank in modules.items()]}


PREGENS = (
    Pregen("Isaure Vif-Argent", _sheet("harmonie", {"Funambule": 3, "Rapière": 2, "Vaniteuse": -1})),
    Pregen("Bastien Kordane", _sheet("controle", {"Mécanicien": 3, "Poigne de fer": 2, "Vertige": -2})),
    Pregen("Sœur Oumaïa", _sheet("conviction", {"Guérisseuse": 3, "Voix qui porte": 2, "Myope": -1})),
)
_ISAURE, _BASTIEN, _OUMAIA = ({"character": f"@{pregen.name}"} for pregen in PREGENS)

DEMO = (
    Move("scene.start", {"title": "Le dirigeable en perdition"}),
    Move("omnivers.act", {**_BASTIEN, "substrate": "controle", "modules": ["Mécanicien"], "difficulty": 9}),
    Move(
        "omnivers.act",
        {**_ISAURE, "substrate": "harmonie", "modules": ["Funambule"], "disposable": "style", "difficulty": 14},
        [8, 9],
    ),
    Move("omnivers.offer", {**_BASTIEN, "disposable": "heroisme", "note": "Retenir la nacelle à mains nues"}),
    Move("omnivers.accept", _BASTIEN),
    Move(
        "omnivers.act",
        {**_BASTIEN, "substrate": "controle", "modules": ["Poigne de fer", "Vertige"], "difficulty": 12},
        [7, 5],
    ),
    Move("omnivers.provoke", {**_OUMAIA, "substrate": "conviction", "disposable": "assurance"}, [2]),
    Move("omnivers.narrate", {"text": "Une amarre cède et emporte la lanterne : il faudra finir dans le noir."}),
    Move("omnivers.offer", {**_OUMAIA, "disposable": "assurance", "note": "Sauter sans voir le sol"}),
    Move("omnivers.decline", _OUMAIA),
    Move("omnivers.act", {**_OUMAIA, "substrate": "conviction", "modules": ["Myope"], "difficulty": 6}),
    Move("omnivers.act", {**_ISAURE, "substrate": "controle", "disposable": "style", "difficulty": 10}),
)
