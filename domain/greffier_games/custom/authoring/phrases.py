"""The sentences in which a definition is read back."""

from greffier_domain.text import Text

TYPES = {
    None: Text(
        "un nombre[ de {min} à {max}][{max:!} d’au moins {min}][{min:!} d’au plus {max}]",
        "a number[ from {min} to {max}][{max:!} of at least {min}][{min:!} of at most {max}]",
    ),
    "flag": Text("une case à cocher", "a switch"),
    "choice": Text("un choix[ parmi : {options}]", "a choice[ among: {options}]"),
    "dice": Text("des dés", "dice"),
    "text": Text("un texte", "a text"),
    "clock": Text("une horloge de la table, ou aucune", "one of the table’s clocks, or none"),
}
STAT = Text(
    "{name} : {what}[, qui vaut {formula}][, fixé à la création par {start}][ ({default} par défaut)]"
    "[{on:?}, cochée par défaut][{hidden:?}, qu’aucune fiche ne montre][ (seulement : {only})]",
    "{name}: {what}[, worked out as {formula}][, set at creation by {start}][ ({default} by default)]"
    "[{on:?}, on by default][{hidden:?}, which no sheet shows][ (only: {only})]",
)
INPUT = Text(
    "[{hidden:!}On demande ]{name} : {what}[ ({default} par défaut)][{on:?}, cochée par défaut]"
    "[{gm:?}, que seul le MJ modifie][{hidden:?}, que seules les règles fixent]",
    "[{hidden:!}It asks for ]{name}: {what}[ ({default} by default)][{on:?}, on by default]"
    "[{gm:?}, which only the GM changes][{hidden:?}, which only the rules set]",
)
GAUGE = Text(
    "{name} : une jauge de {min} à {max}[, qui commence à {start}]"
    "[{start:!}{rises:!}, pleine au départ][{start:!}{rises:?}, vide au départ]"
    "[. Les pertes entament d’abord {shield}][{vital:?}{rises:!}. À 0, le personnage est hors de combat]"
    "[{vital:?}{rises:?}. Quand elle est pleine, le personnage est hors de combat][ (seulement : {only})]",
    "{name}: a gauge from {min} to {max}[, which starts at {start}]"
    "[{start:!}{rises:!}, full at first][{start:!}{rises:?}, empty at first]"
    "[. A loss is first taken from {shield}][{vital:?}{rises:!}. At 0 the character is down]"
    "[{vital:?}{rises:?}. Once it is full the character is down][ (only: {only})]",
)
LIST = Text(
    "{name} : une liste[{counted:?} d’objets que l’on compte et que l’on peut donner][, avec pour chacun : {fields}]"
    "[. Une fiche neuve en reçoit {stock}][ (seulement : {only})]",
    "{name}: a list[{counted:?} of things that are counted and can be given away][, each with: {fields}]"
    "[. A new sheet starts with {stock}][ (only: {only})]",
)
KIND = Text(
    "{name} : un type de fiche[{shared:?} commune, que chaque joueur peut modifier]"
    "[. Jauges qui le mettent hors de combat : {vital}]",
    "{name}: a kind of sheet[{shared:?} that every player may change][. Gauges that put it down: {vital}]",
)
ACTION = Text(
    "{name} : une action[ faite avec un élément de la liste {list}][, comme « {like} »][ avec {given}][, {targets}]"
    "[. On lance {roll}][. Caractéristique habituelle : {stat}][. Difficulté habituelle : {difficulty}][. {where}]"
    "[ (seulement : {only})]",
    "{name}: an action[ done with one of the {list}][, like “{like}”][ with {given}][, {targets}]"
    "[. It rolls {roll}][. Usual stat: {stat}][. Usual difficulty: {difficulty}][. {where}][ (only: {only})]",
)
TARGETS: dict[str | None, Text] = {
    "several": Text("sur plusieurs cibles", "on several targets"),
    "optional": Text("sur une cible ou sur soi", "on a target or on oneself"),
}
WHERE: dict[str | None, Text] = {
    "sheet": Text(
        "Elle est sur la fiche, sans être proposée à chaque tour", "It is on the sheet, and not offered on each turn"
    ),
    "group": Text("Le MJ peut la jouer pour tout le groupe", "The GM can play it for the whole group"),
    "gm": Text("Seul le MJ la joue", "Only the GM plays it"),
    "nowhere": Text("Elle ne sert qu’à d’autres règles", "Only other rules use it"),
}
REQUIREMENT = Text(
    "Il faut que ceci soit vrai : {when}[. Sinon : « {otherwise} »]",
    "It needs this to be true: {when}[. Otherwise: “{otherwise}”]",
)
DICE = Text(
    "[Si {when}, ][{otherwise:?}Sinon, ]{name} vaut {roll}", "[If {when}, ][{otherwise:?}Otherwise, ]{name} is {roll}"
)
OUTCOME = Text(
    "[Si {when}][{when:!}Sinon] : « {name} » ({verdict})[, de valeur {value}]",
    "[If {when}][{when:!}Otherwise]: {name}, {verdict}[, worth {value}]",
)
VERDICTS = {
    (True, False): Text("réussite", "a success"),
    (True, True): Text("réussite critique", "a critical success"),
    (False, False): Text("échec", "a failure"),
    (False, True): Text("échec critique", "a critical failure"),
}
WHO = {
    "self": Text("le personnage", "the character"),
    "opponent": Text("la cible", "the target"),
    "gm": Text("le MJ", "the GM"),
    "payer": Text("celui qui le choisit", "whoever takes it"),
    "everyone": Text("tout le monde", "everyone"),
}
IF = Text("[{is_a_cost:?}coût : ][si {when}, ]{said}", "[{is_a_cost:?}cost: ][if {when}, ]{said}")
EFFECTS = {
    "lose": Text("{who} perd {amount} en {what}", "{who} loses {amount} {what}"),
    "gain": Text("{who} gagne {amount} en {what}", "{who} gains {amount} {what}"),
    "set": Text("pour {who}, {what} passe à {amount}", "for {who}, {what} is set to {amount}"),
    "change": Text("pour {who}, {what} varie de {amount}", "for {who}, {what} changes by {amount}"),
    "condition": Text(
        "{who} reçoit l’état « {condition} »[ pour {rounds} rounds]",
        "{who} gets the condition “{condition}”[ for {rounds} rounds]",
    ),
    "clear": Text("{who} perd l’état « {clear} »", "{who} loses the condition “{clear}”"),
    "table": Text("on tire sur la table « {table} »", "a row is drawn from “{table}”"),
    "run": Text(
        "{who} joue aussitôt « {run} »[ avec {given}][{each:?}, pour chaque élément de sa liste]",
        "{who} at once does “{run}”[ with {given}][{each:?}, for each item of its list]",
    ),
}
SWITCHED = {
    True: Text("pour {who}, la case « {what} » est cochée", "for {who}, {what} is ticked"),
    False: Text("pour {who}, la case « {what} » est décochée", "for {who}, {what} is unticked"),
}
ON_A_CLOCK = {
    "lose": Text("on retire {amount} à {what}", "{what} goes down by {amount}"),
    "gain": Text("on ajoute {amount} à {what}", "{what} goes up by {amount}"),
    "set": Text("{what} passe à {amount}", "{what} is set to {amount}"),
    "change": Text("{what} varie de {amount}", "{what} changes by {amount}"),
}
THE_ROLL = Text("tous les dés", "all its dice")
OFFER = Text(
    "[Si {when}, ]{who} se voit proposer « {name} »[{again:?}, même plusieurs fois][, qui fait jouer « {other} »]"
    "[ avec {given}][. On relance {reroll}][, {most} dés au plus][, sauf si {keep}]"
    "[. Le jet est recalculé avec {changed}][. L’issue devient {becomes}]",
    "[If {when}, ]{who} is offered “{name}”[{again:?}, even more than once][, which runs “{other}”][ with {given}]"
    "[. It rolls {reroll} again][, at most {most} dice][, except where {keep}]"
    "[. The roll is worked out again with {changed}][. The outcome becomes {becomes}]",
)
CONDITION = Text("{name} : un état[. Tant qu’il dure, {changes}]", "{name}: a condition[. While it lasts, {changes}]")
MODIFIER = Text("{what}[ varie de {add}][ vaut {set}]", "{what}[ changes by {add}][ is {set}]")
TRIGGER = Text(
    "{name} : {moment}[, si {when}][ (seulement : {only})]", "{name}: {moment}[, if {when}][ (only: {only})]"
)
MOMENTS = {
    "loss": Text("après une perte en {gauge}", "after a loss in {gauge}"),
    "gain": Text("après un gain en {gauge}", "after a gain in {gauge}"),
    "threshold": Text(
        "quand [{gauge}][{gauge:!}une jauge] franchit un seuil", "when [{gauge}][{gauge:!}a gauge] crosses a threshold"
    ),
    "turn": Text("au début du tour du personnage", "as the character’s turn begins"),
    "turn_end": Text("à la fin du tour du personnage", "as the character’s turn ends"),
    "action": Text("après « {test} »", "after “{test}”"),
}
RANGE = Text("[{high:!}{low}][de {low} à {high}][{more:?} ou plus]", "{low}[ to {high}][{more:?} or more]")
MAY_GO_BOTH_WAYS = Text(
    "Selon les dés, cette variation peut blesser ou soigner. Choisissez plutôt « perd » ou « gagne ».",
    "As the dice fall, this change may hurt or heal. Pick “loses” or “gains” instead.",
)
NEVER_REACHED = Text(
    "L’issue « {name} » n’arrivera jamais : « {first} », placée avant, l’emporte toujours. Remontez-la.",
    "The outcome “{name}” will never happen: “{first}”, which comes first, always wins. Move it up.",
)
ROLLED_FOR_EACH_OUTCOME = Text(
    "Ces dés sont relancés pour chaque issue. Pour ne les lancer qu’une fois, donnez-leur un nom.",
    "These dice are rolled again for each outcome. To roll them once, give them a name.",
)
