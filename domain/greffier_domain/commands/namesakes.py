"""Telling namesakes apart: a name that is taken gets a number.

The server does this to a command before it is decided, so the journal holds the final name, and no later undo or
erasure of the first bearer changes the second's entry.
"""

import re
from collections.abc import Callable, Iterable
from itertools import count

from greffier_domain import limits
from greffier_domain.commands.characters import CreateCharacter, UpdateCharacter
from greffier_domain.commands.importing import ImportCharacters
from greffier_domain.commands.membership import Join, RenameMember
from greffier_domain.journal.entry import Entry, SentCommand
from greffier_domain.journal.world import World
from greffier_domain.refusals import malformed
from greffier_domain.state import STAFF
from greffier_domain.support.additions import as_asked
from greffier_domain.support.names import NAMESAKE_NUMBER
from greffier_domain.support.pacing import give_way
from greffier_domain.values import Json, fold, tidied

NOT_AS_SIGNED = malformed(
    "not_as_signed",
    "le serveur remplit lui-même l’un de ces paramètres : ne l’indiquez pas dans une commande signée.",
    "the server fills in one of these arguments itself: leave it out of a signed command.",
)
_OF_MEMBERS = (Join.type, RenameMember.type)
_OF_CHARACTERS = (CreateCharacter.type, ImportCharacters.type, UpdateCharacter.type)
_TITLES_OF_STAFF = ("MJ", "GM", "Maître du jeu", "Modérateur", "Modératrice", "Moderator", "Modo", "Admin", "Staff")
_UNSEEN = re.compile(
    "[ \u00ad\u034f\u115f\u1160\u180e\u200b-\u200f\u2060-\u2064"
    "\u2800\u3164\ufe00-\ufe0f\ufeff\uffa0\U000e0000-\U000e01ef]"
)
_LOOK_ALIKES = str.maketrans("авекмнорстухѕіјԁαβεζηικμνορτυχ", "abekmhopctyxsijdabezhikmnoptyx")
"""Cyrillic and Greek letters that look like Latin ones, as capitals or not."""


def _looks(name: str) -> set[str]:
    give_way()
    return {_UNSEEN.sub("", fold(each)).translate(_LOOK_ALIKES) for each in {name, name.replace("I", "l")}}


class _Names:
    def __init__(self, taken: Iterable[str]) -> None:
        self._unread = taken
        self._taken: set[str] = set()
        self._numbered: dict[str, int] = {}
        """For each name, a number below which all its copies are taken."""

    def free(self, name: str) -> str:
        """Take that name or, if it is in use, the first numbered copy that is not."""
        free = self.first_free(name)
        self._taken |= _looks(free[: limits.NAME_CHARS])
        return free

    def first_free(self, name: str) -> str:
        if not 0 < len(tidied(name)) <= limits.NAME_CHARS:
            return name
        self._taken.update(look for each in self._unread for look in _looks(each))
        self._unread, free, stem = (), name, NAMESAKE_NUMBER.sub("", tidied(name))
        numbers = count(self._numbered.get(stem, 2))
        while _looks(free) & self._taken:
            self._numbered[stem] = number = next(numbers)
            suffix = f" ({number})"
            free = stem[: limits.NAME_CHARS - len(suffix)] + suffix
        return free


def told_apart(world: World, author: str, sent: SentCommand) -> SentCommand:
    if sent.type in _OF_MEMBERS:
        args = _renamed(sent.args, name=_among_members(world, author, sent).free)
    elif sent.type in _OF_CHARACTERS:
        args = _among_characters(world, author, sent)
    else:
        return sent
    return sent if args == sent.args else sent.but(args=args)


def is_sent_again(stored: SentCommand, sent: SentCommand) -> bool:
    """Whether they are the same command, but for a number that the server gave a name, or an argument that it added."""

    def bare(name: str) -> str:
        return NAMESAKE_NUMBER.sub("", tidied(name))[: limits.NAME_CHARS - len(" (1000)")]

    stored = stored.but(args=as_asked(sent.type, sent.args, stored.args))
    if sent.type not in (*_OF_MEMBERS, *_OF_CHARACTERS):
        return stored == sent
    first, second = (each.but(args=_renamed(each.args, name=bare, alias=bare)) for each in (stored, sent))
    return first == second


def require_as_signed(entry: Entry) -> None:
    """An audit allows a signed command no other change, so the campaign would fail it for good."""
    asked = entry.signature and entry.signature.asked
    if asked is not None and not is_sent_again(entry.command, entry.command.but(args=asked)):
        raise NOT_AS_SIGNED().at("args")


def _among_members(world: World, author: str, sent: SentCommand) -> _Names:
    members, args = world.register.members, sent.args
    bearer = args.get("member") or sent.on_behalf_of or author
    role = next((member.role for key, member in members.items() if key == bearer), args.get("seat"))
    others = [member.name for key, member in members.items() if key != bearer]
    return _Names(others if role in STAFF else [*others, *_TITLES_OF_STAFF])


def _among_characters(world: World, author: str, sent: SentCommand) -> Json:
    """A name that players will get is compared only with those that they have, or its number would tell a secret."""
    args = sent.args
    own = next((state for key, state in world.characters() if key == args.get("character")), None)
    others = [state for _, state in world.characters() if state is not own]
    known = _Names(state.known_as for state in others if not state.offstage)
    true_names = _Names(state.name for state in others)
    by_staff = world.register.is_staff(sent.on_behalf_of or author)
    is_unseen = (own.offstage or own.known_as != own.name) if own else sent.visibility != "public"
    unchanged = {"name": own.name, "alias": own.alias} if own else {}

    def named(one: Json) -> Json:
        is_offstage = args.get("offstage") or one.get("offstage")
        is_secret = by_staff and (is_unseen or is_offstage or one.get("alias"))
        free = {
            "name": (true_names if is_secret else known).free,
            "alias": known.first_free if is_offstage else known.free,
        }
        changed = (field for field in free if isinstance(one.get(field), str) and one[field] != unchanged.get(field))
        return one | {field: free[field](one[field]) for field in changed}

    return _for_each_named(args, named)


def _renamed(args: Json, **changes: Callable[[str], str]) -> Json:
    def named(one: Json) -> Json:
        return one | {field: change(one[field]) for field, change in changes.items() if isinstance(one.get(field), str)}

    return _for_each_named(args, named)


def _for_each_named(args: Json, named: Callable[[Json], Json]) -> Json:
    """The arguments, and each character that they list. They have not been validated yet."""
    new = named(args)
    for field in ("characters", "updates"):
        if isinstance(listed := args.get(field), list) and len(listed) <= limits.ROSTER_ROWS:
            new[field] = [named(each) if isinstance(each, dict) else each for each in listed]
    return new
