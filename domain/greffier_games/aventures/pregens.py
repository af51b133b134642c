"""Ready characters of our own invention, and an evening for them."""

from greffier_domain.system import Move, Pregen
from greffier_domain.values import Json


def _skills(*names: str) -> list[Json]:
    return [{"name": name, "bonus": 10} for name in names]


PREGENS = (
    Pregen(
        "Ysoline Ferrecœur",
        {
            "physique": 75,
            "social": 50,
            "mental": 45,
            "pv_max": 11,
            "psy_max": 4,
            "skills": _skills("Escrime", "Intimidation", "Équitation", "Forge"),
            "gifts": [
                {"name": "Cri de ralliement", "cost": 1},
                {"name": "Peau de fonte", "cost": 2},
                {"name": "Frappe de l’enclume", "cost": 3, "damage": "2d6"},
            ],
            "weapons": [{"name": "Épée bâtarde", "damage": "1d6+1"}],
            "armour": [{"name": "Cotte de mailles", "points": 2}],
            "equipment": [{"name": "Pierre à aiguiser"}],
        },
    ),
    Pregen(
        "Anselme Brûlegivre",
        {
            "physique": 35,
            "social": 55,
            "mental": 80,
            "pv_max": 7,
            "psy_max": 8,
            "skills": _skills("Arcanes", "Langues mortes", "Herboristerie", "Boniment"),
            "gifts": [
                {"name": "Feu follet", "cost": 1},
                {"name": "Aiguille de givre", "cost": 2, "damage": "1d6+2"},
                {"name": "Mur de brume", "cost": 2},
                {"name": "Souffle d’hiver", "cost": 3, "damage": "2d6"},
            ],
            "weapons": [{"name": "Bâton ferré", "damage": "1d6-1"}],
            "equipment": [{"name": "Grimoire taché"}],
        },
    ),
    Pregen(
        "Pipeau Sans-Sou",
        {
            "physique": 55,
            "social": 70,
            "mental": 45,
            "pv_max": 9,
            "psy_max": 6,
            "skills": _skills("Crochetage", "Acrobatie", "Marchandage", "Discrétion"),
            "gifts": [
                {"name": "Voix empruntée", "cost": 1},
                {"name": "Pas de chat", "cost": 1},
                {"name": "Pièce ensorcelée", "cost": 2, "damage": "1d6"},
            ],
            "weapons": [{"name": "Dague", "damage": "1d6"}],
            "armour": [{"name": "Gilet de cuir", "points": 1}],
            "equipment": [{"name": "Corde", "detail": "15 m"}],
        },
    ),
)
_YSOLINE, _ANSELME, _PIPEAU = (f"@{pregen.name}" for pregen in PREGENS)

DEMO = (
    Move("scene.start", {"title": "La crypte aux miroirs"}),
    Move("aventures.test", {"character": _PIPEAU, "stat": "physique", "skill": "Crochetage"}, [68]),
    Move("aventures.adventure_die", {"character": _PIPEAU}, [5]),
    Move("aventures.use_gift", {"character": _ANSELME, "gift": "Feu follet", "stat": "mental", "skill": "Arcanes"}),
    Move("aventures.wound", {"character": _ANSELME, "pv": 2, "reason": "Un miroir éclate et ensorcelle Ysoline"}),
    Move("aventures.start_combat", {"initiative": [_YSOLINE]}),
    Move("aventures.set_posture", {"character": _PIPEAU, "posture": "defensive"}),
    Move("aventures.attack", {"character": _YSOLINE, "opponent": _PIPEAU, "skill": "Escrime"}, [41]),
    Move("aventures.defend", {"character": _PIPEAU, "defence": "dodge", "skill": "Acrobatie"}, [77]),
    Move("aventures.damage", {"character": _YSOLINE}),
    Move("aventures.ask_strat", {}),
    Move("aventures.grant_strat", {"minutes": 2}),
    Move("aventures.use_gift", {"character": _ANSELME, "gift": "Mur de brume", "stat": "mental"}),
    Move("aventures.end_combat", {}),
    Move("aventures.rest", {"character": _ANSELME}),
)
