"""A plain sheet within budget, with one gift and one weapon."""

SHEET = {
    "physique": 60,
    "social": 50,
    "mental": 60,
    "pv_max": 10,
    "psy_max": 5,
    "gifts": [{"name": "Éclair", "cost": 3}],
    "weapons": [{"name": "Épée", "damage": "1d6"}],
}
