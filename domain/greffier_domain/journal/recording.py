"""From a command to its entry. The server records with this, and `verify` runs it again to compare."""

from typing import Any, NamedTuple

from greffier_domain.dice import Dice, EnteredDice, ServerDice
from greffier_domain.journal.amending import Amended
from greffier_domain.journal.conflicts import conflicts_of
from greffier_domain.journal.deciding import Outcome, decide
from greffier_domain.journal.entry import Entry, Erased, Proof, SentCommand
from greffier_domain.journal.games import Games
from greffier_domain.journal.history import History, games_of, history_of, in_force
from greffier_domain.journal.signatures import ASSURANCES, Assurance, Signature, Witness, dice_label
from greffier_domain.journal.signers import accepted_witness, by_its_device
from greffier_domain.journal.versions import Versions, require_installed, upgrades, version_of
from greffier_domain.journal.world import World
from greffier_domain.refusals import GM_ONLY, Refusal, Refused, malformed
from greffier_domain.rules import Command, require_enabled, vet
from greffier_domain.state import REGISTER, Register, system_of
from greffier_domain.support import proof
from greffier_domain.support.merge import in_key_order
from greffier_domain.table import Act, Table
from greffier_domain.text import Text

NOT_A_MEMBER = Refusal(
    "not_a_member",
    Text("Cette personne ne fait pas, ou plus, partie de la campagne.", "This person is not a member of the campaign."),
    "forbidden",
)
SPECTATOR = Refusal(
    "spectator",
    Text("Un spectateur regarde, mais ne joue pas.", "A spectator may watch, not play."),
    "forbidden",
)
GM_BOT_ONLY = Refusal(
    "gm_only",
    Text("Seul le robot d’un MJ peut agir au nom d’un autre membre.", "Only a GM’s bot may act for another member."),
    "forbidden",
)
NO_ENTERED_DICE = Refusal(
    "entered_dice_off",
    Text(
        "Dans cette campagne, seul le MJ peut saisir de vrais dés.",
        "In this campaign only a GM may enter real dice.",
    ),
    "forbidden",
)

TO_NEEDS_PRIVATE = malformed(
    "to_needs_private", "seule une commande privée a des destinataires.", "only a private command has addressees."
)
UNKNOWN_MEMBER = Refusal(
    "unknown_member",
    Text(
        "Ce membre ne fait pas, ou plus, partie de la campagne.",
        "This member has left the campaign, or was never in it.",
    ),
    "missing",
)


class EntryInputs(NamedTuple):
    """All that an entry takes from outside the rules: the time, randomness, and signatures."""

    at: str
    salt: str
    seed: bytes
    """The author's unused seed. It is revealed only if a die is drawn from it."""
    next_commitment: str
    versions: Versions | None = None
    """Those that the entry brings into force. None for the installed ones, which is right except in an audit."""
    erases: tuple[Erased, ...] | None = None
    signature: Signature | None = None
    witness: Witness | None = None


class WitnessNeeded(Exception):
    """A command is about to draw its first die, and a witness has yet to be asked."""


ReplayCache = dict[Act, Any]
"""What earlier tries of one command have worked out. It saves the next try time, and never changes its entry."""


class RecordingTable(Table):
    replay_cache: ReplayCache | None = None
    is_agreed = False
    """An amendment has passed its last refusal, even if it is decided once more under another sight."""
    is_audit = False
    """The entry is already stored, so limits that apply to input alone do not refuse it."""


def is_audit(table: Table) -> bool:
    return isinstance(table, RecordingTable) and table.is_audit


class Recording:
    """A command on its way to an entry, in three steps. The server takes a whole batch through each."""

    def __init__(
        self,
        world: World,
        history: History,
        author: str,
        sent: SentCommand,
        inputs: EntryInputs,
        replay_cache: ReplayCache | None = None,
    ) -> None:
        """Refuses a command that is malformed, or that its author may not send."""
        self.history, self._world, self._inputs = history, world, inputs
        self._table = table = RecordingTable(world.states, act_for(world, author, sent), history)
        table.replay_cache, table.is_audit = replay_cache, inputs.versions is not None
        if inputs.versions is not None:
            table.act = as_of(table.act, world.games, {**world.versions, **inputs.versions})
        require_installed(world.games, world.versions)
        try:
            self._command, self._sent = completed(table, sent)
        except Refused as refused:
            raise explained(refused, table, sent) from None
        if inputs.signature:
            register, others = world.register, (author, table.member)
            self._inputs = inputs._replace(
                signature=by_its_device(register, author, inputs.signature),
                witness=inputs.witness and accepted_witness(register, inputs.witness, others),
            )

    def decide(self, *, awaits_witness: bool = False) -> None:
        """The rules draw their dice and yield their events."""
        sent, inputs = self._sent, self._inputs
        if sent.dice is not None:
            self._dice: Dice = EnteredDice(sent.dice)
        elif awaits_witness:
            self._dice = ServerDice(_need_a_witness)
        else:
            label = dice_label(sent.id, inputs.signature, inputs.witness)
            self._dice = ServerDice.seeded(inputs.seed, self._world.campaign, label)
        try:
            self._outcome = decide(self._command, sent.args, self._table, self._dice)
            self._dice.finish()
        except Refused as refused:
            raise explained(refused, self._table, sent) from None

    def seal(self) -> Entry:
        return seal(self._world, self._sent, self._inputs, self._dice, self._outcome)


def _need_a_witness(sides: int) -> int:
    raise WitnessNeeded


def record(
    world: World,
    history: History,
    author: str,
    sent: SentCommand,
    inputs: EntryInputs,
    replay_cache: ReplayCache | None = None,
) -> Entry:
    recording = Recording(world, history, author, sent, inputs, replay_cache)
    recording.decide()
    return recording.seal()


def as_of(act: Act, games: Games, versions: Versions) -> Act:
    """For an audit: the core decides as it did under those versions."""
    return act._replace(core_version=version_of(games.core, versions))


def act_for(world: World, author: str, sent: SentCommand) -> Act:
    kind = world.games.command(sent.type)
    member = author if kind.role == "server" else _principal(world.register, author, sent)
    if kind.role != "server" and not kind.for_spectators and world.register.members[member].role == "spectator":
        raise SPECTATOR()
    to = _addressees(world.register, sent) if sent.to else ()
    return Act(world.campaign, member, f"{author}/{sent.id}", sent.visibility, to)


def _addressees(register: Register, sent: SentCommand) -> tuple[str, ...]:
    if sent.visibility != "private":
        raise TO_NEEDS_PRIVATE().at("to")
    to = tuple(sorted(set(sent.to or ())))
    for member in to:
        if member not in register.members:
            raise UNKNOWN_MEMBER().at("to")
    return to


def authorised(table: Table, sent: SentCommand) -> Command:
    kind = in_force(games_of(table).command(sent.type), table)
    if kind.role == "gm" and not table.by_staff:
        raise GM_ONLY(what=sent.type)
    if not kind.for_moderators:
        table.require_gm(sent.type)
    if not is_audit(table):
        kind.require_current(sent.args)
    command = kind.parse(in_key_order(sent.args))
    require_enabled(system_of(kind), table)
    command.authorise(table)
    if sent.dice is not None and not (table.by_staff or table.register.options.entered_dice):
        raise NO_ENTERED_DICE()
    if not is_audit(table):
        vet(command, table)
    return command


def completed(table: Table, sent: SentCommand) -> tuple[Command, SentCommand]:
    """The authorised command, and what to record of it. A stored one already has its additions."""
    command = authorised(table, sent)
    if is_audit(table) or not (added := command.additions(table)):
        return command, sent
    return command.but(**added), sent.but(args=sent.args | added)


def _principal(register: Register, author: str, sent: SentCommand) -> str:
    """A bot has its sponsor's rights. A GM's bot may act for any member instead, with that member's."""
    if author not in register.members:
        raise NOT_A_MEMBER()
    sponsor = register.members[author].sponsor
    principal = sent.on_behalf_of or sponsor or author
    if principal != (sponsor or author) and not (sponsor and register.is_gm(sponsor)):
        raise GM_BOT_ONLY().at("on_behalf_of")
    if principal not in register.members:
        raise NOT_A_MEMBER()
    return principal


def explained(refused: Refused, table: Table, sent: SentCommand) -> Refused:
    """With the game's words, and with whether it rests on a hidden sheet."""
    refused.read_hidden = bool(table.hidden_read)
    games = games_of(table)
    keys = [games.game_of(sent.type).key]
    if not keys[0] and table.get(REGISTER):
        keys = list(table.register.rulings)
    refused.words = {word: text for key in keys for word, text in games.words(key).items()}
    return refused


def seal(world: World, sent: SentCommand, inputs: EntryInputs, dice: Dice, outcome: Outcome) -> Entry:
    table, mentions, author = outcome.table, outcome.mentions, outcome.table.act.author
    versions = (
        upgrades(world.games, table.register.rulings, world.versions) if inputs.versions is None else inputs.versions
    )
    drew = any(die.source == "server" and die.from_seq is None for die in dice.rolled)
    first = outcome.events[0] if outcome.events else None
    rule = first.outcome.rule if isinstance(first, Amended) and first.outcome else outcome.rule
    session = table.play.session or (world.play.session if world.seq else None)
    signature, witness, names = inputs.signature, inputs.witness if inputs.signature and drew else None, mentions.names
    if signature and signature.asked == sent.args:
        signature = signature.but(asked=None)
    if witness:
        names = dict(sorted({**names, witness.member: world.register.members[witness.member].name}.items()))
    entry = Entry(
        seq=world.seq + 1,
        at=inputs.at,
        salt=inputs.salt,
        author=author,
        on_behalf_of=table.member if table.member != author else None,
        command=sent,
        visibility=outcome.sight.visibility,
        audience=outcome.sight.audience,
        to=outcome.sight.to,
        contesters=contesters(table) if outcome.sight.visibility != "public" else None,
        session=session.id if session else None,
        rule=rule,
        rules_version=version_of(world.games.game_of(rule), {**world.versions, **versions}),
        versions=dict(versions) or None,
        dice=tuple(dice.rolled),
        proof=Proof(commitment=proof.commitment(inputs.seed), seed=inputs.seed.hex()) if drew else None,
        next_commitment=inputs.next_commitment if drew or author not in world.seeds else None,
        signature=signature,
        witness=witness,
        kept=_kept_assurance(dice, table) if isinstance(first, Amended) else None,
        events=outcome.records,
        result=outcome.result,
        names=names,
        hidden=mentions.hidden,
        aliases=mentions.aliases,
        remarks=conflicts_of(sent, outcome),
        erases=inputs.erases,
    )
    return entry.sealed(world.hash, outcome.events, world.games)


def _kept_assurance(dice: Dice, table: Table) -> Assurance | None:
    origins = {die.from_seq for die in dice.rolled if die.from_seq and die.source == "server"}
    found = [entry.assurance or "server" for seq in origins for entry in history_of(table).entries(seq, seq)]
    weakest = min(found, key=ASSURANCES.index) if found else None
    return weakest if weakest in ("signed", "witnessed") else None


def contesters(table: Table) -> tuple[str, ...] | None:
    """The members whose contests have been settled on this table."""
    before = table.before(REGISTER)
    if table.act.core_version < 2 or not isinstance(before, Register):
        return None
    settled = (contest for key, contest in before.contests.items() if key not in table.register.contests)
    return tuple(sorted({contest.member for contest in settled})) or None
