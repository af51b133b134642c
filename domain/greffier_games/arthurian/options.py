"""Our rulings, and the authors' numbers that a table may change."""

from typing import Annotated

from greffier_domain import state
from greffier_domain.house_rules import HOUSE_RULE, require_order
from greffier_domain.refusals import Refusal
from greffier_domain.text import Text
from greffier_domain.values import Added, Between, Flag

SPREAD_SIZE = 7
USUAL_SCORE = 3
Raised = Annotated[int, Between(0, SPREAD_SIZE), HOUSE_RULE]
Few = Annotated[int, Between(0, 10), HOUSE_RULE]
Age = Annotated[int, Between(10, 100), HOUSE_RULE]

SPREAD_TOO_WIDE = Refusal(
    "contradictory_options",
    Text(
        "« {heroic} » et « {remarkable} » totalisent {total}, alors qu’un héros n’en a que {size} en tout.",
        "“{heroic}” and “{remarkable}” add up to {total}, and a hero has only {size} in all.",
    ),
)


class Options(state.Options):
    upcasts = (Added("gm_grants_scores", False), Added("edits_hold", False))

    successes_per_level: Annotated[int, Between(1, 3)] = 1
    gm_grants_scores: Flag = True
    edits_hold: Flag = True

    specialty_bonus: Annotated[int, Between(0, 3), HOUSE_RULE] = 1
    oath_bonus: Annotated[int, Between(0, 3), HOUSE_RULE] = 1
    usual_score: Annotated[int, Between(1, 6), HOUSE_RULE] = USUAL_SCORE
    privileged_score: Annotated[int, Between(1, 6), HOUSE_RULE] = 4
    privileges_per_quest: Annotated[int, Between(1, 5), HOUSE_RULE] = 1
    risk_cost: Annotated[int, Between(1, 3), HOUSE_RULE] = 1
    rush_cost: Annotated[int, Between(1, 3), HOUSE_RULE] = 1
    heroic_gifts: Raised = 2
    remarkable_gifts: Raised = 3
    heroic_vertus: Raised = 2
    remarkable_vertus: Raised = 3
    most_specialties: Few = 3
    common_assets: Few = 3
    most_oaths: Few = 1
    hero_bonuses: Annotated[int, Between(0, 5), HOUSE_RULE] = 1
    starting_age: Age = 20
    oldest_age: Age = 50

    def raised(self, field: str) -> tuple[int, int]:
        """How many of the "gifts" or the "vertus" start at Héroïque, and at Remarquable."""
        return getattr(self, f"heroic_{field}"), getattr(self, f"remarkable_{field}")

    def check(self) -> None:
        require_order(self, LABELS, "starting_age", "oldest_age")
        for field in ("gifts", "vertus"):
            if (total := sum(self.raised(field))) > SPREAD_SIZE:
                labels = {level: LABELS[f"{level}_{field}"] for level in ("heroic", "remarkable")}
                raise SPREAD_TOO_WIDE(**labels, total=total, size=SPREAD_SIZE).at(f"remarkable_{field}")


LABELS = {
    "specialty_bonus": Text("Niveaux qu’une Spécialité ajoute à son Don", "Levels that a specialty adds to its Gift"),
    "oath_bonus": Text("Niveaux qu’un Serment ajoute à sa Vertu", "Levels that an oath adds to its Vertu"),
    "usual_score": Text("Score habituel d’un Dé de Bonus ou de Risque", "Usual score of a Bonus or Risk die"),
    "privileged_score": Text("Score du dé d’une Scène Privilégiée", "Score of a Scène Privilégiée’s die"),
    "privileges_per_quest": Text(
        "Scènes Privilégiées par joueur et par Quête", "Scènes Privilégiées per player and per Quête"
    ),
    "risk_cost": Text("Niveaux perdus sur un Dé de Risque manqué", "Levels lost to a failed Risk die"),
    "rush_cost": Text("Niveaux dépensés pour précipiter une Action", "Levels spent to rush an Action"),
    "heroic_gifts": Text("Dons Héroïques à la création", "Gifts at Héroïque at creation"),
    "remarkable_gifts": Text("Dons Remarquables à la création", "Gifts at Remarquable at creation"),
    "heroic_vertus": Text("Vertus Héroïques à la création", "Vertus at Héroïque at creation"),
    "remarkable_vertus": Text("Vertus Remarquables à la création", "Vertus at Remarquable at creation"),
    "most_specialties": Text("Spécialités à la création", "Specialties at creation"),
    "common_assets": Text("Avoirs Communs à la création", "Assets at Commun at creation"),
    "most_oaths": Text("Serments à la création", "Oaths at creation"),
    "hero_bonuses": Text("Bonus de Héros à la création", "Hero bonuses at creation"),
    "starting_age": Text("Âge auquel débute un héros", "Age at which a hero starts"),
    "oldest_age": Text("Âge maximal à la création", "Oldest age at creation"),
}
