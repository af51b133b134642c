"""The vocabulary of Quêtes Arthuriennes. The names of Gifts and Vertus stay French in both languages."""

from greffier_domain.text import Text, same
from greffier_games.arthurian.options import LABELS

WORDS = {
    **LABELS,
    "arts": same("Arts"),
    "combat": same("Combat"),
    "esprit": same("Esprit"),
    "nature": same("Nature"),
    "prouesse": same("Prouesse"),
    "savoir": same("Savoir"),
    "statut": same("Statut"),
    "bravoure": same("Bravoure"),
    "courtoisie": same("Courtoisie"),
    "devoir": same("Devoir"),
    "droiture": same("Droiture"),
    "loyaute": same("Loyauté"),
    "temperance": same("Tempérance"),
    "enchantements": same("Enchantements"),
    "miracles": same("Miracles"),
    "pouvoirs": same("Pouvoirs"),
    "sorcellerie": same("Sorcellerie"),
    "activity": Text("Activité régénératrice", "Restorative activity"),
    "age": Text("Âge", "Age"),
    "asset": Text("Avoir", "Asset"),
    "assets": Text("Avoirs", "Assets"),
    "bodily": Text("physique (Prouesse)", "bodily (Prouesse)"),
    "bonus": Text("Dé de Bonus", "Bonus die"),
    "difficulty": Text("Difficulté", "Difficulty"),
    "duration": Text("Durée", "Duration"),
    "full_gifts": Text("Niveaux initiaux des Dons", "Full levels of Gifts"),
    "full_vertus": Text("Niveaux initiaux des Vertus", "Full levels of Vertus"),
    "gift": Text("Don", "Gift"),
    "title": Text("Titre de la Quête", "Title of the Quête"),
    "gifts": Text("Dons", "Gifts"),
    "harm": Text("Atteinte", "Harm"),
    "in_role": Text("Dans son Rôle (Scène Privilégiée)", "In role (Scène Privilégiée)"),
    "levels": Text("Niveaux", "Levels"),
    "magic": Text("Magie", "Magic"),
    "mental": Text("mentale (Esprit)", "mental (Esprit)"),
    "oath": Text("Serment", "Oath"),
    "oaths": Text("Serments", "Oaths"),
    "opponent": Text("Adversaire", "Opponent"),
    "oppositions": same("Oppositions"),
    "overrule": Text("Passer outre au tour", "Overrule the turn"),
    "past": Text("Parcours", "Past"),
    "persuasion": Text("Pour convaincre", "To persuade"),
    "privilege": same("Scène Privilégiée"),
    "privileged": same("Scène Privilégiée"),
    "risk": Text("Dé de Risque", "Risk die"),
    "risk_failed": Text("Dé de Risque manqué", "Risk die failed"),
    "role": Text("Rôle", "Role"),
    "rushed": Text("Précipitée", "Rushed"),
    "sacrificed": Text("Vertu sacrifiée", "Vertu sacrificed"),
    "sides": Text("Camps", "Sides"),
    "social": Text("sociale (Statut)", "social (Statut)"),
    "specialties": Text("Spécialités", "Specialties"),
    "specialty": Text("Spécialité", "Specialty"),
    "steps": Text("Étapes", "Steps"),
    "successes_per_level": Text("Succès par niveau sacrifié", "Succès per sacrificed level"),
    "time": Text("Étapes qui ont pris du temps", "Steps that took time"),
    "total": same("Succès"),
    "trial": Text("Épreuve", "Trial"),
    "trials": Text("Épreuves", "Trials"),
    "upheld": Text("Vertu suivie", "Vertu upheld"),
    "vertu": same("Vertu"),
    "vertus": same("Vertus"),
    "works": Text("Œuvres", "Works"),
    "edits_hold": Text(
        "Corriger un niveau intact change aussi le niveau initial",
        "Editing an intact level also changes the full level",
    ),
    "gm_grants_scores": Text(
        "Un Dé de Bonus ou de Risque a le score habituel, sauf accord du MJ",
        "A Bonus or Risk die has the usual score, unless the GM grants another",
    ),
    **{
        f"level_{level}": same(name)
        for level, name in enumerate(("Épuisé", "Faible", "Commun", "Remarquable", "Héroïque", "Légendaire", "Parfait"))
    },
    **{f"successes_{count}": same(f"{count} Succès") for count in range(7)},
    "odd_spread": Text(
        "{field:word} : à la création, on répartit {budget:#level}"
        "[{hero_bonuses:?}, plus un éventuel bonus de Héros].[ La fiche a {levels:#level}.]",
        "{field:word}: at creation the spread is {budget:#level}"
        "[{hero_bonuses:?}, plus a hero bonus if taken there].[ This sheet has {levels:#level}.]",
    ),
    "over_budget": Text(
        "{field:word} : à la création, le maximum est de {budget:#level}. La fiche a {levels:#level}.",
        "{field:word}: at creation the most is {budget:#level}. This sheet has {levels:#level}.",
    ),
    "too_many_specialties": Text(
        "{count} Spécialités : à la création, on en a {most_specialties}"
        "[{hero_bonuses:?}, et une de plus par bonus de Héros].",
        "{count} specialties: at creation a hero has {most_specialties}"
        "[{hero_bonuses:?}, and one more for a hero bonus].",
    ),
    "too_many_oaths": Text(
        "{count} {count:Serment|Serments} : à la création, la limite est de {most_oaths}.",
        "{count} {count:oath|oaths}: at creation the limit is {most_oaths}.",
    ),
    "too_many_hero_bonuses": Text(
        "Trop de bonus de Héros ({fields:word}) : la limite est de {hero_bonuses}.",
        "Too many hero bonuses ({fields:word}): the limit is {hero_bonuses}.",
    ),
    "no_role": Text("Le personnage n’a pas de Rôle.", "The character has no role."),
    "no_age": Text(
        "L’âge n’est pas indiqué : un héros débute vers {youngest} ans.",
        "No age is given: a hero starts at about {youngest}.",
    ),
    "too_old": Text(
        "{age} ans : à la création, on a {oldest} ans au plus.", "Aged {age}: at creation the oldest is {oldest}."
    ),
    "trial_unfinished": Text(
        "l’Épreuve « {name} » s’interrompt à {total} Succès sur {difficulty}",
        "the trial “{name}” breaks off at {total} Succès of {difficulty}",
    ),
    "opposition_unfinished": Text("l’Opposition « {name} » s’interrompt", "the Opposition “{name}” breaks off"),
    "loose_end": Text(
        "« {name} » dépend de « {missing} », qui ne figure pas sur la fiche.",
        "“{name}” depends on “{missing}”, which is not on the sheet.",
    ),
}
