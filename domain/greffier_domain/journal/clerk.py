"""From a command to its entry. The server records with this, and `verify` runs it again to compare."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import orjson

from greffier_domain.dice import Dice, DieNeeded, EnteredDice, ServerDice
from greffier_domain.journal.amending import DEPENDANTS, Amended, Restored
from greffier_domain.journal.deciding import Outcome, decide
from greffier_domain.journal.entry import Entry, Erased, Proof, SentCommand
from greffier_domain.journal.history import History, games_of
from greffier_domain.journal.versions import Versions, require_installed, upgrades, version_of
from greffier_domain.journal.world import World
from greffier_domain.keys import Key
from greffier_domain.refusals import GM_ONLY, Refusal, Refused
from greffier_domain.rules import Command, Odds, require_enabled
from greffier_domain.state import REGISTER, CharacterState, Register, system_of
from greffier_domain.support import proof
from greffier_domain.support.merge import in_key_order
from greffier_domain.table import Act, Table
from greffier_domain.text import Text

NOT_A_MEMBER = Refusal(
    "not_a_member",
    Text("« {id} » n’est pas membre de cette campagne.", "“{id}” is not a member of this campaign."),
    "forbidden",
)
SPECTATOR = Refusal(
    "spectator",
    Text("Un spectateur regarde, mais ne joue pas.", "A spectator may watch, not play."),
    "forbidden",
)
GM_BOT_ONLY = Refusal(
    "gm_only",
    Text("Seul le robot d’un MJ peut utiliser « on_behalf_of ».", "Only a GM’s bot may use “on_behalf_of”."),
    "forbidden",
)
NO_ENTERED_DICE = Refusal(
    "entered_dice_off",
    Text(
        "Dans cette campagne, seul le MJ peut saisir de vrais dés (option entered_dice).",
        "In this campaign only a GM may enter real dice (the entered_dice option).",
    ),
    "forbidden",
)

_ID = re.compile(r'"([0-9a-z]++)"(?!:)')
"""In JSON, any value that could be an id."""


class Stamp(NamedTuple):
    """All that an entry takes from outside the rules: the time, and randomness."""

    at: str
    salt: str
    seed: bytes
    """The author's unused seed. It is revealed only if a die is drawn from it."""
    next_commitment: str
    versions: Versions | None = None
    """Those that the entry brings into force. None for the installed ones, which is right except in an audit."""
    erases: tuple[Erased, ...] | None = None


@dataclass(frozen=True, slots=True)
class Preview:
    """What a command would do. There is an `entry` only when it needs no new die."""

    rule: str
    entry: Entry | None
    odds: Odds | None
    odds_read_hidden: bool
    drop: list[int] | None
    under_older_rules: list[int]


def record(world: World, history: History, author: str, sent: SentCommand, stamp: Stamp) -> Entry:
    dice = ServerDice.seeded(stamp.seed, world.campaign, sent.id) if sent.dice is None else EnteredDice(sent.dice)
    table = table_for(world, history, author, sent)
    require_installed(world.games, world.versions)
    with _explained(table, sent):
        outcome = decide(_authorised(table, sent), table, dice)
        dice.finish()
    return _seal(world, author, sent, stamp, dice, outcome)


def preview(world: World, history: History, author: str, sent: SentCommand) -> Preview:
    """Look ahead without drawing a die. Entered dice are ignored."""
    table, dice, entry, odds = table_for(world, history, author, sent), Dice(), None, None
    with _explained(table, sent):
        command = _authorised(table, sent)
        drop = sent.args.get("drop") or [] if "drop" in command.__class__.model_fields else None
        rule = command.stands_for(table)
        try:
            entry = _seal(world, author, sent, Stamp("", "", b"", ""), dice, decide(command, table, dice))
        except DieNeeded:
            pass
        except Refused as refused:
            if refused.refusal is not DEPENDANTS:
                raise
            agreed = sent.but(args={**sent.args, "drop": refused.values["drop"]})
            ahead = preview(world, history, author, agreed)
            return Preview(ahead.rule, ahead.entry, None, False, ahead.drop, refused.values["older"])
        table = Table(world.states, table.act, history)
        if drop is None:
            odds = rule.odds(table)
    return Preview(rule.type, entry, odds, bool(table.hidden_read), drop, [])


def table_for(world: World, history: History, author: str, sent: SentCommand) -> Table:
    kind = world.games.command(sent.type)
    member = author if kind.role == "server" else _principal(world.register, author, sent)
    if kind.role != "server" and not kind.for_spectators and world.register.members[member].role == "spectator":
        raise SPECTATOR()
    return Table(world.states, Act(world.campaign, member, f"{author}/{sent.id}", sent.visibility), history)


def _authorised(table: Table, sent: SentCommand) -> Command:
    kind = games_of(table).command(sent.type)
    if kind.role == "gm" and not table.by_gm:
        raise GM_ONLY(what=sent.type)
    command = kind.parse(in_key_order(sent.args))
    require_enabled(system_of(kind), table)
    command.authorise(table)
    if sent.dice is not None and not (table.by_gm or table.register.options.entered_dice):
        raise NO_ENTERED_DICE()
    return command


def _principal(register: Register, author: str, sent: SentCommand) -> str:
    """A bot has its sponsor's rights. A GM's bot may act for any member instead, with that member's."""
    if author not in register.members:
        raise NOT_A_MEMBER(id=author)
    sponsor = register.members[author].sponsor
    principal = sent.on_behalf_of or sponsor or author
    if principal != (sponsor or author) and not (sponsor and register.is_gm(sponsor)):
        raise GM_BOT_ONLY()
    if principal not in register.members:
        raise NOT_A_MEMBER(id=principal)
    return principal


@contextmanager
def _explained(table: Table, sent: SentCommand) -> Iterator[None]:
    try:
        yield
    except Refused as refused:
        refused.read_hidden = bool(table.hidden_read)
        games = games_of(table)
        keys = [games.game_of(sent.type).key]
        if not keys[0] and table.get(REGISTER):
            keys = list(table.register.rulings)
        refused.words = {word: text for key in keys for word, text in games.words(key).items()}
        raise


def _seal(world: World, author: str, sent: SentCommand, stamp: Stamp, dice: Dice, outcome: Outcome) -> Entry:
    table, records = outcome.table, outcome.records
    versions = (
        upgrades(world.games, table.register.rulings, world.versions) if stamp.versions is None else stamp.versions
    )
    drew = any(die.source == "server" and die.from_seq is None for die in dice.rolled)
    names, hidden = _mentions(world, table, author, sent, outcome)
    first = outcome.events[0] if outcome.events else None
    rule = first.steps[0].rule if isinstance(first, Amended) and first.steps else outcome.rule
    session = table.play.session or (world.play.session if world.seq else None)
    entry = Entry(
        seq=world.seq + 1,
        at=stamp.at,
        salt=stamp.salt,
        author=author,
        on_behalf_of=table.member if table.member != author else None,
        command=sent,
        visibility=outcome.sight.visibility,
        audience=outcome.sight.audience,
        session=session.id if session else None,
        rule=rule,
        rules_version=version_of(world.games.game_of(rule), {**world.versions, **versions}),
        versions=dict(versions) or None,
        dice=tuple(dice.rolled),
        proof=Proof(commitment=proof.commitment(stamp.seed), seed=stamp.seed.hex()) if drew else None,
        next_commitment=stamp.next_commitment if drew or author not in world.seeds else None,
        events=records,
        result=outcome.result,
        names=names,
        hidden=hidden,
        erases=stamp.erases,
    )
    return entry.sealed(world.hash, outcome.events, world.games)


def _mentions(
    world: World, table: Table, author: str, sent: SentCommand, outcome: Outcome
) -> tuple[dict[str, str], tuple[str, ...]]:
    """The names of those whom an entry mentions, and which of them are hidden characters."""
    told = [sent.args, outcome.result, *[record.data for record in outcome.records if record.type != Restored.__name__]]
    mentioned = {author, table.member, *table.hidden_read, *_ID.findall(orjson.dumps(told).decode())}
    members, former = table.register.members, world.register.members if world.seq else {}
    names, hidden = {}, set(table.hidden_read)
    for mention in sorted(mentioned):
        if member := members.get(mention) or former.get(mention):
            names[mention] = member.name
            continue
        key = Key.character(mention)
        for state in (world.states.get(key), table.changes.get(key)):
            if isinstance(state, CharacterState):
                names[mention] = state.name
                if state.hidden:
                    hidden.add(mention)
    return names, tuple(sorted(hidden))
