"""What a roster says of a character beside its sheet: what players know of it, its extras and its saved rolls."""

from collections.abc import Callable
from difflib import get_close_matches

from greffier_domain import limits
from greffier_domain.commands.importing import SECRECY, CharacterDetails, Listed
from greffier_domain.state import CharacterState
from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold
from greffier_domain.text import Text, same
from greffier_domain.values import Flag
from greffier_projections.rosters.forms import plain, sheet_forms
from greffier_projections.rosters.items import is_dash, is_nothing, unquoted
from greffier_projections.rosters.problems import ALIAS_OR_NONE, excerpt

_LISTS = ("extras", "saved_rolls")


class RosterDetails(CharacterDetails):
    """None is what the file does not say. An empty alias says that there is none."""

    offered: Flag | None = None

    @classmethod
    def of(cls, state: CharacterState) -> "RosterDetails":
        """An alias counts only while the sheet is hidden."""
        return cls.load(
            {
                "hidden": state.hidden,
                "offstage": bool(state.offstage),
                "alias": (state.hidden and state.alias) or "",
                "offered": state.offered,
                "extras": [each.dump() for each in state.extras or ()],
                "saved_rolls": [{"name": each.name, "notation": each.notation} for each in state.saved_rolls or ()],
            }
        )

    def given(self) -> Json:
        """The fields that are neither blank, false nor empty."""
        return {field: value for field, value in self if value}


def would_reveal(details: RosterDetails, state: CharacterState) -> bool:
    now = RosterDetails.of(state)
    return any(getattr(now, field) and getattr(details, field) in (False, "") for field in SECRECY)


def changes(details: RosterDetails, state: CharacterState, mask: Callable[[Json], Json]) -> Json:
    """What an update takes from it. The file may be older than the secret, so it only ever adds secrecy."""
    now = RosterDetails.load(mask(RosterDetails.of(state).dump()))
    differing = {field: value for field, value in details if value is not None and value != getattr(now, field)}
    return {field: value for field, value in differing.items() if field in _LISTS or (field in SECRECY and value)}


def details_in(listed: Listed) -> Json:
    return listed.model_dump(mode="json", include=set(RosterDetails.model_fields), exclude_none=True)


PREFIX = "character_"
"""Among columns, it keeps these apart from a game's own field of the same name."""

FORMS = {PREFIX + field: form for field, form in sheet_forms(RosterDetails.model_json_schema()).items()}
ALIAS = f"{PREFIX}alias"
_FLAGS = (f"{PREFIX}hidden", f"{PREFIX}offstage")
SECRECY_FIELDS = (*_FLAGS, ALIAS)
TITLES = {
    f"{PREFIX}hidden": Text("Fiche cachée", "Hidden"),
    f"{PREFIX}offstage": Text("En coulisses", "Offstage"),
    ALIAS: same("Alias"),
    f"{PREFIX}offered": Text("À prendre", "Up for taking"),
    f"{PREFIX}extras": Text("Jauges et compteurs", "Gauges and counters"),
    f"{PREFIX}saved_rolls": Text("Jets enregistrés", "Saved rolls"),
}
ALSO_WRITTEN = {
    f"{PREFIX}hidden": ("Caché", "Caché(e)", "Fiche masquée", "Hidden sheet", "Hide"),
    f"{PREFIX}offstage": ("Coulisses", "Hors scène", "Backstage"),
    ALIAS: ("Nom public", "Public name", "Known as", "Connu sous"),
}
_OF_SECRECY = (
    *("secret", "cache", "masqu", "prive", "visib", "publi", "connu", "revel", "coulisse", "mjseul", "mjuniq"),
    *("hidden", "privat", "known", "reveal", "shown", "offstage", "onstage", "enscene", "gmonly", "dmonly"),
)


def speaks_of_secrecy(header: str) -> bool:
    """Such as "Hiden", or "Secret" and "Visible des joueurs", which do not say which kind or even which way."""
    spelling = plain(header[: limits.NAME_CHARS])
    spelt = [plain(each) for field in _FLAGS for each in (*ALSO_WRITTEN[field], TITLES[field].fr, TITLES[field].en)]
    return any(word in spelling for word in _OF_SECRECY) or bool(get_close_matches(spelling, spelt, cutoff=0.75))


def may_mean_alias(header: str) -> bool:
    """Such as "Alais" or "Alias du PNJ", but not "Alliés"."""
    spelling = plain(header[: limits.NAME_CHARS])
    is_near = sorted(spelling) == sorted("alias") or bool(get_close_matches(spelling, ["alias"], cutoff=0.85))
    return is_near or "alias" in spelling or spelling in map(plain, ALSO_WRITTEN[ALIAS])


def alias_in(cell: str) -> str:
    """Reading "Néant" as no alias would publish the true name, and reading "Aucun" as one would be absurd."""
    if is_dash(cell):
        return ""
    if _may_mean_none(cell):
        raise ALIAS_OR_NONE(value=excerpt(cell))
    return bare if _may_mean_none(bare := unquoted(cell)) else cell


def alias_cell(alias: str) -> str:
    return f'"{alias}"' if _may_mean_none(alias) else alias


def _may_mean_none(text: str) -> bool:
    return is_nothing(text) or fold(text) in ("non", "no", "faux", "false", "0", "oui", "yes", "vrai", "true")
