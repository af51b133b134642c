"""Ready characters of our own invention, and an evening for them."""

from greffier_domain.system import Move, Pregen
from greffier_domain.values import Json
from greffier_games.arthurian.creation import GIFTS, VERTUS


def _listed(field: str, items: Json) -> list[Json]:
    return [{"name": name, field: value} for name, value in items.items()]


PREGENS = (
    Pregen(
        "Aubrin de la Lande Grise",
        {
            "role": "Chevalier errant",
            "age": 22,
            "gifts": dict(zip(GIFTS, (2, 5, 3, 3, 4, 2, 3), strict=True)),
            "vertus": dict(zip(VERTUS, (4, 3, 3, 3, 2, 4, 2), strict=True)),
            "specialties": _listed("gift", {"Épée": "combat", "Équitation": "prouesse", "Héraldique": "esprit"}),
            "assets": _listed("level", {"Épée de famille": 3, "Destrier": 3, "Haubert": 2, "Écu": 2}),
            "oaths": _listed("vertu", {"Ne jamais laisser un compagnon en arrière": "loyaute"}),
            "past": _listed("level", {"Page dans une tour assiégée": 4, "Écuyer d’un vieux banneret": 3}),
        },
    ),
    Pregen(
        "Ysolène du Val aux Saules",
        {
            "role": "Enchanteresse",
            "age": 31,
            "gifts": dict(zip(GIFTS, (3, 2, 4, 3, 2, 4, 3), strict=True)),
            "vertus": dict(zip(VERTUS, (2, 4, 2, 3, 3, 3, 4), strict=True)),
            "specialties": _listed("gift", {"Enchantements": "savoir", "Simples": "nature", "Diplomatie": "esprit"}),
            "assets": _listed("level", {"Miroir d’eau dormante": 4, "Herbier": 3, "Mule": 2}),
            "past": _listed("level", {"Élevée par les fées": 4, "Novice en fuite": 3, "Conseillère d’un duc": 3}),
        },
    ),
    Pregen(
        "Perrot Chante-Merle",
        {
            "role": "Ménestrel",
            "age": 20,
            "gifts": dict(zip(GIFTS, (4, 2, 4, 3, 3, 3, 2), strict=True)),
            "vertus": dict(zip(VERTUS, (3, 4, 2, 3, 4, 3, 2), strict=True)),
            "specialties": _listed(
                "gift", {"Vielle": "arts", "Satire": "arts", "Boniment": "esprit", "Forêt": "nature"}
            ),
            "assets": _listed("level", {"Vielle d’érable": 3, "Manteau bariolé": 2, "Dague": 2}),
            "past": _listed("level", {"Enfant de charbonniers": 3, "Un hiver à la cour": 4}),
        },
    ),
)
_AUBRIN, _YSOLENE, _PERROT = ({"character": f"@{pregen.name}"} for pregen in PREGENS)
_IN_TRIAL = {"trial": "@trial"}

DEMO = (
    Move("arthurian.start_quest", {"title": "La cloche engloutie"}),
    Move("scene.start", {"title": "La chapelle au bord de l’étang"}),
    Move("arthurian.open_trial", {"name": "Lire la dalle usée", "difficulty": 4}),
    Move("arthurian.act", {**_PERROT, **_IN_TRIAL, "gift": "savoir"}, [5]),
    Move("arthurian.act", {**_YSOLENE, **_IN_TRIAL, "gift": "savoir", "vertu": "temperance"}, [3, 6]),
    Move("arthurian.sacrifice", {**_YSOLENE, **_IN_TRIAL, "gift": "savoir", "levels": 1}),
    Move("arthurian.claim_scene", _AUBRIN),
    Move("arthurian.act", {**_AUBRIN, "gift": "prouesse", "assets": ["Destrier"], "in_role": True, "risk": 3}),
    Move("arthurian.lose_vertu", {**_PERROT, "vertu": "droiture", "levels": 1, "reason": "Il ment à l’ermite"}),
    Move("arthurian.dilemma", {**_AUBRIN, "sacrificed": "devoir", "upheld": "loyaute", "gift": "nature"}),
    Move("scene.start", {"title": "La veillée chez l’ermite"}),
    Move("arthurian.make_amends", {**_PERROT, "vertu": "droiture", "reason": "Il avoue tout"}),
    Move("arthurian.recover", {**_YSOLENE, "gift": "savoir", "activity": "Elle relit son herbier"}),
    Move("arthurian.open_work", {"name": "Le lai de la cloche", "difficulty": 7, "duration": "une nuit"}),
    Move("arthurian.act", {**_PERROT, **_IN_TRIAL, "gift": "arts", "specialty": "Vielle", "bonus": 3}),
)
