"""The server's own refusals, and every refusal as an RFC 9457 problem document."""

from http import HTTPStatus

from werkzeug.http import parse_accept_header

from greffier_domain.refusals import Kind, Refusal, Refused
from greffier_domain.support.merge import Json
from greffier_domain.text import Language, Text

BAD_TOKEN = Refusal(
    "bad_token",
    Text(
        "Ce lien n’est pas ou plus valable. Demandez-en un nouveau au MJ.",
        "This token or link is not valid, or no longer. Ask the GM for a new one.",
    ),
    "unknown_user",
)
MEMBER_REMOVED = Refusal(
    BAD_TOKEN.code,
    Text(
        "Votre place dans cette campagne a été retirée. Pour revenir, demandez une invitation au MJ.",
        "You have been removed from this campaign, or have left it. To come back, ask the GM for an invite.",
    ),
    "unknown_user",
)
BAD_ADMIN_KEY = Refusal(
    "bad_admin_key",
    Text(
        "Il faut la clé d’administration, que « greffier admin-link » affiche dans son lien.",
        "This needs the admin key, which “greffier admin-link” shows in its link.",
    ),
    "unknown_user",
)
BAD_METRICS_TOKEN = Refusal(
    "bad_admin_key",
    Text(
        "Il faut la clé d’administration ou GREFFIER_METRICS_TOKEN.",
        "This needs the admin key or GREFFIER_METRICS_TOKEN.",
    ),
    "unknown_user",
)
BAD_INVITE = Refusal(
    "bad_invite",
    Text(
        "Cette invitation n’est pas ou plus valable. Demandez-en une nouvelle au MJ.",
        "This invite is not valid, or no longer. Ask the GM for a new one.",
    ),
    "forbidden",
)
NOT_FOR_BOTS = Refusal(
    "gm_only",
    Text(
        "Un robot ne gère ni les invitations, ni les liens, ni les autres robots.",
        "A bot may not handle invites, links or other bots.",
    ),
    "forbidden",
)
UNKNOWN_CAMPAIGN = Refusal(
    "unknown_campaign", Text("Cette campagne n’existe pas ici.", "There is no such campaign here."), "missing"
)
NOT_FOUND = Refusal("not_found", Text("Introuvable : {what}.", "Not found: {what}."), "missing")
NOT_BUILT = Refusal(
    "not_built",
    Text(
        "La table de jeu n’est pas construite. Dans le dossier des sources de Greffier, lancez « make bundle ».",
        "The browser table is not built. In the folder of Greffier’s sources, run “make bundle”.",
    ),
    "away",
)
ID_REUSED = Refusal(
    "id_reused",
    Text(
        "L’identifiant « {id} » a déjà servi pour une autre commande (entrée n° {entry}).",
        "The id “{id}” was already used for another command (entry {entry}).",
    ),
)
BAD_SIGNATURE = Refusal(
    "bad_signature",
    Text("La signature ne correspond pas à cette commande.", "The signature does not match this command."),
    "forbidden",
)
UNKNOWN_HEAD = Refusal(
    "unknown_head",
    Text(
        "L’entrée n° {entry} n’est pas celle que cet appareil a vue : une sauvegarde a-t-elle été restaurée ?",
        "Entry {entry} is not the one that this device saw: was a backup restored?",
    ),
)
STALE_COMMITMENT = Refusal(
    "stale_commitment",
    Text(
        "Votre empreinte de dés a changé. Trouvez l’entrée en cause, puis renvoyez la commande sous un autre id.",
        "Your dice commitment has changed. Find the entry that changed it, then send the command with a new id.",
    ),
)
TOO_FAST = Refusal(
    "too_fast",
    Text(
        "Trop vite : la limite est de {limit} {what}. Réessayez dans un instant.",
        "Too fast: the limit is {limit} {what}. Try again in a moment.",
    ),
    "too_fast",
)
TOO_MUCH_WORK = Refusal(
    "too_much_work",
    Text(
        "{limit} aperçus ou consultations attendent déjà leur tour, et c’est la limite. Patientez, puis réessayez.",
        "{limit} previews or searches are already waiting their turn, which is the limit. Let them end, and try again.",
    ),
    "too_fast",
)
CAMPAIGN_BUSY = Refusal(
    "campaign_busy",
    Text(
        "La partie avance trop vite pour que cette commande s’y glisse. Renvoyez-la : elle ne comptera qu’une fois.",
        "Play is moving too fast for this command to get in. Send it again: it will count only once.",
    ),
    "too_fast",
)
STORE_AWAY = Refusal(
    "store_away",
    Text("La base de données ne répond pas. Réessayez dans un instant.", "The store is away. Try again in a moment."),
    "away",
)
COMMAND_UNSETTLED = Refusal(
    "store_away",
    Text(
        "La base de données ne répond pas. Renvoyez la même commande : elle ne comptera qu’une fois.",
        "The store is away. Send the same command again: it will count only once.",
    ),
    "away",
)
STORE_DAMAGED = Refusal(
    "store_damaged",
    Text(
        "Des données enregistrées[ de la campagne {campaign}] sont endommagées : {place}. "
        "Réessayer n’y changera rien. Prévenez l’hôte du serveur : « greffier check » lui dira quoi faire.",
        "Stored data[ of the campaign {campaign}] is damaged: {place}. "
        "Trying again will not help. Tell the server’s host: “greffier check” will say what to do.",
    ),
)

_STATUS: dict[Kind, HTTPStatus] = {
    "unreadable": HTTPStatus(400),
    "unknown_user": HTTPStatus(401),
    "forbidden": HTTPStatus(403),
    "missing": HTTPStatus(404),
    "rule": HTTPStatus(409),
    "too_large": HTTPStatus(413),
    "malformed": HTTPStatus(422),
    "too_fast": HTTPStatus(429),
    "away": HTTPStatus(503),
}
_LANGUAGES: dict[str, Language] = {"fr": "fr", "en": "en"}
_EXTENSIONS = ("removed", "drop", "commitment", "damage", "questions")


def problem(refused: Refused, language: Language) -> Json:
    status = _STATUS[refused.refusal.kind]
    document = {"title": status.phrase, "status": status.value, "code": refused.code}
    document["detail"] = refused.detail(language).encode(errors="replace").decode()
    if refused.field:
        document["field"] = refused.field
    return document | {name: refused.values[name] for name in _EXTENSIONS if name in refused.values}


def preferred_language(*wishes: str | None) -> Language | None:
    """French or English, from the first `lang` parameter or Accept-Language header that asks for either."""
    for wish in wishes:
        # Werkzeug sorts by weight. Its `best_match` would prefer an exact "en" to a heavier "fr-CA".
        for tag, weight in parse_accept_header(wish):
            if weight and (language := _LANGUAGES.get(tag.lower().replace("_", "-").partition("-")[0])):
                return language
    return None
