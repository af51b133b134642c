"""The vocabulary of Omnivers. The game's own terms stay French in both languages."""

from greffier_domain.text import Text, same
from greffier_games.omnivers.options import LABELS

WORDS = {
    **LABELS,
    "harmonie": same("Harmonie"),
    "controle": same("Contrôle"),
    "conviction": same("Conviction"),
    "nihilisme": same("Nihilisme"),
    "style": same("Style"),
    "heroisme": same("Héroïsme"),
    "assurance": same("Assurance"),
    "infime": same("infime"),
    "mineur": same("mineur"),
    "important": same("important"),
    "majeur": same("majeur"),
    "terrible": same("terrible"),
    "catastrophique": same("catastrophique"),
    "legere": Text("blessure légère", "light wound"),
    "grave": Text("blessure grave", "serious wound"),
    "critique": Text("blessure critique", "critical wound"),
    "mort": Text("mort d’un PNJ", "death of a non-player character"),
    "accepted": Text("Accepté", "Accepted"),
    "intensity": Text("Intensité", "Intensity"),
    "action": same("action"),
    "action_die": Text("Dé d’action", "Action die"),
    "as_written": Text("suit la lettre de la règle", "follows the rule as written"),
    "consequence": Text("Conséquence", "Consequence"),
    "difficulty": Text("Difficulté", "Difficulty"),
    "disposable": Text("Module Jetable", "Disposable Module"),
    "dominant": Text("Substrat dominant", "Dominant Substrat"),
    "examples": Text("suit les exemples du livre", "follows the book’s examples"),
    "module": same("Module"),
    "modules": same("Modules"),
    "offers": Text("Modules proposés", "Modules on offer"),
    "quintessence": same("Quintessence"),
    "rank": Text("Rang", "Rank"),
    "rank_rule": Text("Le rang d’un Module Jetable", "A disposable Module’s rank"),
    "reaction": Text("Réaction de l’Omnivers", "Reaction of the Omnivers"),
    "reactions": Text("Réactions à raconter", "Reactions to narrate"),
    "substrate": Text("Substrat de l’action", "Substrat of the action"),
    "track": same("Quintessence Omniverselle"),
    "wounds": Text("Blessures", "Wounds"),
    "offer_replaced": Text(
        "l’offre précédente ({disposable:word}) est retirée", "the earlier offer ({disposable:word}) is withdrawn"
    ),
    "hint_infime": Text("un contretemps, vite oublié", "a hitch, soon forgotten"),
    "hint_mineur": Text("un embarras qui dure", "a nuisance that lasts"),
    "hint_important": Text("un vrai revers, qui oblige à changer de plan", "a real setback, which forces a new plan"),
    "hint_majeur": Text(
        "du matériel perdu, un allié en danger ou une blessure légère", "lost gear, an ally in danger or a light wound"
    ),
    "hint_terrible": Text(
        "un allié frappé, un bien précieux perdu ou une blessure grave",
        "an ally struck down, a treasure lost or a serious wound",
    ),
    "hint_catastrophique": Text(
        "les lieux s’écroulent, un PNJ meurt ou une blessure critique menace, mais aucun PJ ne périt",
        "the place caves in, a non-player character dies or a critical wound looms, but no player character is killed",
    ),
}
