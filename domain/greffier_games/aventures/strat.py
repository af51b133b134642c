"""Points « Strats »: once per combat, the players may ask for time to plan out of character."""

from greffier_domain.dice import Dice
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Command, Decision
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import Context, Positive
from greffier_games.aventures.combat import Combat, CombatEvent, combat_of

STRAT_USED = Refusal(
    "strat_used",
    Text("Le point Strat ne se demande qu’une fois par combat.", "The Strat point is asked for only once per combat."),
)
NO_STRAT = Refusal("no_strat", Text("Aucun point Strat n’est en cours.", "No Strat point is under way."))
STRAT_NOT_ASKED = Refusal(
    "strat_not_asked",
    Text("Aucune demande de point Strat n’attend de réponse.", "No request for a Strat point awaits an answer."),
)


class StratAsked(CombatEvent):
    text = Text("{author} demande un point Strat", "{author} asks for a Strat point")

    combat: Context[str]

    def change(self, combat: Combat) -> Combat:
        return combat.but(strat="asked")


class AskStrat(Command):
    """Ask for this combat's Strat point, on behalf of all the players."""

    type = "aventures.ask_strat"
    caption = Text("Demander un point Strat", "Ask for a Strat point")

    def decide(self, table: Table, dice: Dice) -> Decision:
        combat = combat_of(table)
        if combat.strat:
            raise STRAT_USED()
        yield StratAsked(scene=table.scene_id, combat=combat.id)
        return None


class StratGranted(CombatEvent):
    text = Text(
        "Point Strat accordé : {minutes} {minutes:minute|minutes} pour se concerter",
        "Strat point granted: {minutes} {minutes:minute|minutes} to confer",
    )

    combat: Context[str]
    minutes: int

    def change(self, combat: Combat) -> Combat:
        return combat.but(strat="granted", strat_minutes=self.minutes)


class GrantStrat(Command):
    """Grant the Strat point for a stated time, whether the players asked here or aloud."""

    type = "aventures.grant_strat"
    caption = Text("Accorder le point Strat", "Grant the Strat point")
    role = "gm"

    minutes: Positive = 2

    def decide(self, table: Table, dice: Dice) -> Decision:
        combat = combat_of(table)
        if combat.strat == "granted":
            raise STRAT_USED()
        yield StratGranted(scene=table.scene_id, combat=combat.id, minutes=self.minutes)
        return None


class StratDenied(CombatEvent):
    text = Text("Point Strat refusé", "Strat point denied")

    combat: Context[str]

    def change(self, combat: Combat) -> Combat:
        return combat.but(strat="denied")


class DenyStrat(Command):
    """Turn the players' request down."""

    type = "aventures.deny_strat"
    caption = Text("Refuser le point Strat", "Deny the Strat point")
    role = "gm"

    def decide(self, table: Table, dice: Dice) -> Decision:
        combat = combat_of(table)
        if combat.strat != "asked":
            raise STRAT_NOT_ASKED()
        yield StratDenied(scene=table.scene_id, combat=combat.id)
        return None


class StratEnded(CombatEvent):
    text = Text("Fin du point Strat", "The Strat point is over")

    combat: Context[str]

    def change(self, combat: Combat) -> Combat:
        return combat.but(strat_over=True)


class EndStrat(Command):
    """Go back to the combat, before or after the time is up."""

    type = "aventures.end_strat"
    caption = Text("Reprendre le combat", "Back to the combat")

    def decide(self, table: Table, dice: Dice) -> Decision:
        combat = combat_of(table)
        if combat.strat != "granted" or combat.strat_over:
            raise NO_STRAT()
        yield StratEnded(scene=table.scene_id, combat=combat.id)
        return None
