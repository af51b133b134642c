"""Why a table is refused. Each refusal names the line, if there is one, and the cause."""

from greffier_domain.refusals import Refused, malformed
from greffier_domain.text import Text

BAD_TABLE = malformed("bad_table", "[ligne {line} : ]{why}", "[line {line}: ]{why}")

EMPTY = Text("cette table n’a aucun résultat. Mettez-en un par ligne.", "this table has no rows. Put one on each line.")
NO_WORDS = Text("il manque le résultat après le numéro.", "the number has no result after it.")
BACKWARDS = Text("la plage {low}–{high} est à l’envers.", "the range {low}–{high} runs backwards.")
OVERLAP = Text("le {number} figure déjà à la ligne {other}.", "{number} is already on line {other}.")
GAP = Text(
    "il manque un résultat pour {low}[–{high}][, sur {die}]."
    "[{bare:?} Si ces nombres sont des quantités, mettez un tiret devant chaque ligne.]",
    "there is no row for {low}[–{high}][, on {die}]."
    "[{bare:?} If these numbers are quantities, put a dash before each row.]",
)
OFF_THE_DIE = Text("{die} ne peut pas donner {number}.", "{die} cannot give {number}.")
WRONG_COUNT = Text(
    "{die} demande {needed} résultats, et il y en a {found}. Numérotez-les, ou retirez le dé de cette ligne.",
    "{die} takes {needed} rows, and there {found:is|are} {found}. Number them, or take the die off this line.",
)
WHICH_DIE = Text(
    "cette plage ouverte ne dit pas quel dé lancer. Écrivez-le seul sur une première ligne, comme « 2d6 ».",
    "this open range does not say which die to roll. Write it alone on a first line, such as “2d6”.",
)
STRAY_LINE = Text(
    "« {words} » est-il un résultat, ou la suite du précédent ? Commencez-le comme les autres, "
    "mettez-le au bout de la ligne précédente, ou retirez-le.",
    "is “{words}” a row, or the rest of the one above? Start it like the others, "
    "put it at the end of the line above, or take it out.",
)
SEVERAL_ROWS = Text(
    "cette ligne semble contenir aussi le résultat {number}. Mettez un résultat par ligne, "
    "ou écrivez le dé seul sur une première ligne.",
    "this line seems to hold row {number} too. Put one row on each line, or write the die alone on a first line.",
)
UNCLOSED = Text("des doubles crochets sont vides, ou mal refermés.", "double brackets are empty, or not closed.")
NOT_PLAIN_DICE = Text(
    "« {words} » : il faut ici des dés simples, sans relance, explosion, comparaison ni valeur de fiche.",
    "“{words}”: plain dice are needed here, with no reroll, explosion, comparison or value from a sheet.",
)
UNKNOWN_MARK = Text(
    "« {words} » n’est ni un jet de dés ni le nom d’une table.[ Vouliez-vous dire « {near} » ?]"
    "[{near:!} Créez d’abord cette table.]",
    "“{words}” is neither dice nor the name of a table.[ Did you mean “{near}”?][{near:!} Make that table first.]",
)
LOOP = Text("ces tables s’appelleraient sans fin : {names}.", "these tables would call one another for ever: {names}.")
TOO_MANY_ROWS = Text("une table a au plus {limit} résultats.", "a table has at most {limit} rows.")
TOO_MANY_LINES = Text("une table a au plus {limit} lignes.", "a table has at most {limit} lines.")
ROW_TOO_LONG = Text("un résultat a au plus {limit} caractères.", "a row has at most {limit} characters.")
TOO_LONG = Text("une table a au plus {limit} caractères.", "a table has at most {limit} characters.")
TOO_MANY_SIDES = Text("un dé a au plus {limit} faces.", "a die has at most {limit} sides.")
TOO_DEEP = Text(
    "un tirage sur « {name} » passerait par plus de {limit} tables à la suite.",
    "a draw from “{name}” would go more than {limit} tables deep.",
)
TOO_MANY_DICE = Text(
    "un tirage sur « {name} » pourrait lancer plus de {limit} dés.",
    "a draw from “{name}” could roll more than {limit} dice.",
)


def refuse(line: int | None, why: Text, **values: object) -> Refused:
    return BAD_TABLE(line=line, why=why.given(values))
