"""What can be wrong with a roster, and where."""

from typing import Any

from greffier_domain import limits
from greffier_domain.refusals import Refusal, Refused, malformed
from greffier_domain.text import Text, Words


def _bad(fr: str, en: str) -> Refusal:
    return malformed("bad_roster", fr, en)


OVER_LIMIT = Refusal(
    "too_large",
    Text("Le fichier dépasse la limite de {limit} {what}.", "The file is over the limit of {limit} {what}."),
    "too_large",
)
NOBODY = _bad("Le fichier ne contient aucun personnage.", "The file holds no character.")
OTHER_FORMAT = _bad(
    "Ce fichier est abîmé, protégé par un mot de passe ou d’un autre format. Enregistrez-le en xlsx ou en CSV.",
    "This file is damaged, protected by a password or in another format. Save it as xlsx or CSV.",
)
WRONG_ENCODING = _bad("Ce fichier n’est pas en {encoding}.", "This file is not in {encoding}.")
NO_HEADER = _bad(
    "Aucune des {rows} premières lignes n’est un en-tête pour {game}. Il faut au moins ces colonnes : {needed}.",
    "None of the first {rows} rows is a header for {game}. It takes at least these columns: {needed}.",
)
NO_HEADER_OF_TWO = _bad(
    "Aucune des {rows} premières lignes n’est un en-tête. Il faut la colonne « {name} » et au moins une autre, comme "
    "{others}.",
    "None of the first {rows} rows is a header. It takes the column “{name}” and at least one other, such as {others}.",
)
SEVERAL_TABS = _bad(
    "Plusieurs onglets contiennent des personnages ({tabs}). N’en gardez qu’un, ou masquez les autres.",
    "Several tabs hold characters ({tabs}). Keep one, or hide the others.",
)
MISSING_COLUMN = _bad(
    "il manque la colonne « {wanted} ».[ Est-ce « {near} », mal orthographié ?]",
    "the column “{wanted}” is missing.[ Is “{near}” a misspelling of it?]",
)
MISSING_ROW = _bad(
    "il manque la ligne « {wanted} ».[ Est-ce « {near} », mal orthographié ?]",
    "the row “{wanted}” is missing.[ Is “{near}” a misspelling of it?]",
)
SAME_COLUMN = _bad("cette colonne répète la colonne {other}.", "this column repeats column {other}.")
SAME_ROW = _bad("cette ligne répète la ligne {other}.", "this row repeats row {other}.")
BEFORE_HEADER = _bad(
    "ce personnage est à gauche des en-têtes (colonne {header}).",
    "this character is left of the headers (column {header}).",
)
ABOVE_HEADER = _bad(
    "ce personnage est au-dessus de l’en-tête (ligne {header}).", "this character is above the header (row {header})."
)
PAST_HEADER = _bad(
    "« {value} » n’est sous aucun en-tête. Un texte qui contient le séparateur se met entre guillemets.",
    "“{value}” is under no header. A text that holds the separator goes in double quotes.",
)
BAD_QUOTES = _bad(
    "un guillemet est mal placé ou jamais refermé, ou une case est démesurée.",
    "a double quote is misplaced or never closed, or a cell is far too long.",
)
NOT_A_NUMBER = _bad(
    "il faut un nombre entier, sans séparateur, pas « {value} ».",
    "must be a whole number, with no separator, not “{value}”.",
)
BAD_ITEM = _bad(
    "« {value} » ne se lit pas. La forme attendue est « {form} », avec un point-virgule entre deux éléments.",
    "“{value}” cannot be read. The form is “{form}”, with a semicolon between items.",
)
NOT_A_LEVEL = _bad(
    "il faut un nombre ou un niveau ({choices}), pas « {value} ».",
    "must be a number or a level ({choices}), not “{value}”.",
)
VALUE_IN_NAME = _bad(
    "dans « {value} », le nom serait « {name} ». Séparez les éléments par un point-virgule et mettez les valeurs "
    "entre parenthèses, ou mettez ce nom entre guillemets droits.",
    "in “{value}”, the name would be “{name}”. Put a semicolon between items and the values in brackets, or put that "
    "name in double quotes.",
)
TWO_VALUES = _bad(
    "« {value} » contredit une autre case de cette jauge.", "“{value}” contradicts another cell of this gauge."
)
GIVEN_TWICE = _bad(
    "« {value} » contredit ce que dit la case de sa liste.", "“{value}” contradicts what the cell of its list says."
)
NOT_A_LIST = _bad(
    "il faut des noms séparés par un point-virgule, pas le nombre {value}.",
    "must be names with a semicolon between them, not the number {value}.",
)
NOT_OF_THIS_KIND = _bad(
    "une fiche de type « {kind} » n’a pas ce champ. Videz la case, ou changez son type de fiche.",
    "a sheet of the kind “{kind}” does not have this field. Empty the cell, or change its kind of sheet.",
)
UNKNOWN_PLAYER = _bad(
    "aucun membre ne s’appelle « {name} ».[ Vouliez-vous dire « {near} » ?] Corrigez la case, ou importez sans les "
    "joueurs.",
    "no member is called “{name}”.[ Did you mean “{near}”?] Correct the cell, or import without the players.",
)
SEVERAL_MEMBERS = _bad(
    "plusieurs membres s’appellent « {name} ». Renommez-en un, ou écrivez son identifiant ({ids}).",
    "several members are called “{name}”. Rename one, or write their id ({ids}).",
)
NOT_YOURS_TO_GIVE = _bad(
    "seuls un MJ ou un modérateur choisissent qui joue un personnage. Videz la case, ou importez sans les joueurs.",
    "only a GM or a moderator chooses who plays a character. Empty the cell, or import without the players.",
)
NOT_YOURS_TO_HIDE = _bad(
    "ce personnage est secret, et seuls un MJ ou un modérateur peuvent l’importer ainsi.",
    "this character is secret, and only a GM or a moderator may import it as such.",
)
NOT_YES_OR_NO = _bad("il faut oui ou non, pas « {value} ».", "must be yes or no, not “{value}”.")
ALIAS_OR_NONE = _bad(
    "« {value} » est-il l’alias ? Si oui, mettez-le entre guillemets droits. Sinon, videz la case.",
    "is “{value}” the alias? If so, put it in double quotes. If not, empty the cell.",
)
UNCLEAR_SECRECY = _bad(
    "cet en-tête semble dire qui est secret, mais ne serait pas lu. Gardez un seul « Fiche cachée », « En coulisses » "
    "ou « Alias », et retirez ou renommez celui-ci.",
    "this header seems to say who is secret, but would not be read. Keep one “Hidden”, “Offstage” or “Alias”, and "
    "remove or rename this one.",
)
NOT_YOURS_TO_UPDATE = _bad(
    "vous ne pouvez pas modifier la fiche de « {name} ».", "you may not change the sheet of “{name}”."
)
SEVERAL_CHARACTERS = _bad(
    "plusieurs personnages de la campagne s’appellent « {name} ». Renommez-en un avant de mettre à jour.",
    "several characters of the campaign are called “{name}”. Rename one before updating.",
)
UPDATED_TWICE = _bad("« {name} » figure deux fois dans le fichier.", "“{name}” is in the file twice.")
NEW_AND_PARTIAL = _bad(
    "« {name} » n’est pas dans la campagne, et il manque « {wanted} » pour l’y ajouter.",
    "“{name}” is not in the campaign, and adding it takes “{wanted}”.",
)
FOUNDRY = _bad(
    "c’est un acteur exporté de Foundry VTT, que Greffier ne lit pas. Recopiez ses valeurs dans le modèle xlsx ou CSV.",
    "this is an actor exported from Foundry VTT, which Greffier does not read. Copy its values into the xlsx or CSV "
    "template.",
)
A_CAMPAIGN = _bad(
    "Ce fichier contient une campagne entière. Il s’importe depuis la page d’accueil, avec la clé d’administration.",
    "This file holds a whole campaign. It is imported from the home page, with the admin key.",
)
A_DATE = _bad(
    "le tableur a pris cette case pour une date. Passez-la au format Texte, puis ressaisissez-la.",
    "the spreadsheet took this cell for a date. Format it as Text, then type it again.",
)
NO_RESULT = _bad(
    "cette formule est en erreur ou n’a pas été calculée. Vérifiez-la dans un tableur, puis enregistrez.",
    "this formula has failed or was never calculated. Check it in a spreadsheet, then save.",
)
MERGED = _bad(
    "cette case est fusionnée avec sa voisine. Donnez à chacune sa valeur.",
    "this cell is merged with its neighbour. Give each its own value.",
)
NOT_JSON = _bad(
    "Ligne {row}, colonne {column} : le JSON est illisible ({cause}).",
    "Row {row}, column {column}: the JSON is unreadable ({cause}).",
)
KEY_TWICE = _bad(
    "Ligne {row} : « {name} » figure déjà dans le même objet, à la ligne {other}. N’en gardez qu’un.",
    "Row {row}: “{name}” is already in the same object, at row {other}. Keep only one.",
)
EMPTY_FILE = _bad("Ce fichier est vide : il faut du JSON.", "This file is empty: it must hold JSON.")
RICH_TEXT = _bad(
    "Ce fichier est en texte enrichi (RTF). Enregistrez-le en texte brut.",
    "This file is rich text (RTF). Save it as plain text.",
)
OTHER_GAME = _bad(
    "cette fiche est pour le jeu « {found} », pas « {wanted} ».",
    "this sheet is for the game “{found}”, not “{wanted}”.",
)
OTHER_TOOL = _bad(
    "ce n’est pas une fiche pour ce jeu : il faut au moins {needed}.",
    "this is not a sheet for this game: it takes at least {needed}.",
)
FAULTS = _bad("{faults}", "{faults}")

_CELL = Text(
    "Ligne {row}[, colonne {column}][ ({header})] : {cause}", "Row {row}[, column {column}][ ({header})]: {cause}"
)
_COLUMN = Text("Colonne {column} : {cause}", "Column {column}: {cause}")
_ITEM = Text("Personnage {number}[ ({name})] : {cause}", "Character {number}[ ({name})]: {cause}")


def filled(text: Text, **values: Any) -> Text:
    return Text(text.fill("fr", values), text.fill("en", values))


def excerpt(value: object) -> str:
    """Users' text, short and printable enough for a message."""
    return "".join(letter if letter.isprintable() else " " for letter in str(value)[: limits.NAME_CHARS])


def in_row(cause: Refused, row: int, column: str = "", header: str = "", words: Words | None = None) -> Refused:
    place = _CELL if row else _COLUMN
    return FAULTS(faults=filled(place, row=row, column=column, header=excerpt(header), cause=_told(cause, words)))


def in_character(cause: Refused, number: int, name: object, words: Words) -> Refused:
    return FAULTS(faults=filled(_ITEM, number=number, name=excerpt(name or ""), cause=_told(cause, words)))


def together(faults: list[Refused]) -> Refused:
    """One line for each."""
    return FAULTS(faults=Text(*("\n".join(fault.detail(each) for fault in faults) for each in ("fr", "en"))))


def _told(cause: Refused, words: Words | None) -> Text:
    cause.words = words or {}
    return Text(cause.detail("fr"), cause.detail("en"))
