"""What people call the usual fields, whatever the game. A sheet adds its own, in `also_written`."""

from collections.abc import Mapping

from greffier_domain.system import System
from greffier_projections.rosters.forms import plain

_COMMON: Mapping[str, tuple[str, ...]] = {
    "name": (
        *("Nom du personnage", "Nom de personnage", "Nom du perso", "Nom perso", "Perso", "Nom du PJ", "Nom du PNJ"),
        *("Character name", "PJ", "PNJ", "PC", "NPC", "Héros", "Hero"),
    ),
    "owner": ("Nom du joueur", "Joueuse", "Joué par", "Propriétaire", "Membre", "Player name", "Played by", "Member"),
    "pv": ("Points de vie", "Pts de vie", "PdV", "Vie", "Santé", "HP", "Hit points", "Health", "Life"),
    "weapons": ("Armement",),
    "armour": ("Armor", "Protection"),
    "equipment": ("Inventaire", "Matériel", "Objets", "Inventory", "Gear", "Items"),
    "notes": ("Remarques", "Commentaires", "Comments"),
    "damage": ("Dommages", "Dég", "Dmg"),
    "level": ("Niv", "Lvl"),
    "points": ("Pts",),
}


_OF_ANY_GAME = (
    ("PV", *_COMMON["pv"]),
    ("Armes", "Weapons", *_COMMON["weapons"]),
    ("Armure", "Armures", "Armour", "Armor"),
    ("Équipement", "Equipment", *_COMMON["equipment"]),
    ("Dégâts", "Damage", *_COMMON["damage"]),
    ("Niveau", "Level", *_COMMON["level"]),
    ("Quantité", "Quantity", "Qté", "Qty"),
    ("Type de fiche", "Kind of sheet", "Type"),
)
_ALIKE = {plain(word): words for words in _OF_ANY_GAME for word in words}


def words_like(name: str) -> tuple[str, ...]:
    """For a field that a GM has named."""
    return _ALIKE.get(plain(name), ())


def synonyms_of(game: System) -> dict[str, tuple[str, ...]]:
    own = game.sheet.also_written
    return {key: (*_COMMON.get(key, ()), *own.get(key, ())) for key in {*_COMMON, *own}}
