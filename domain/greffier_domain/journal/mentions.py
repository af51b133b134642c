"""The members and characters that something mentions, kept with it so that it reads on its own."""

import re
from collections.abc import Callable, Container, Iterable, Mapping

import orjson

from greffier_domain.state import Changes, CharacterState, Member, State, States
from greffier_domain.support.keys import Key
from greffier_domain.support.pacing import give_way
from greffier_domain.values import Value

_ID = re.compile(r'"([0-9a-z]++)"(?!:)')
"""In JSON, any value that could be an id."""

_ID_OR_KEY = re.compile(r'"([0-9a-z]++)"')
_CHARS_AT_ONCE = 100_000

Lookup = Callable[[Key], State | None]


class Mentions(Value):
    names: dict[str, str] = {}
    hidden: tuple[str, ...] = ()
    """The characters whose sheets players could not see, before or after."""
    aliases: dict[str, str] | None = None
    offstage: tuple[str, ...] | None = None


def ids_in(data: object) -> set[str]:
    return _found(_ID, orjson.dumps(data).decode())


def _found(pattern: re.Pattern[str], text: str) -> set[str]:
    """A stretch at a time, from comma to comma, since a search stops every other thread for as long as it lasts."""
    give_way()
    if len(text) <= _CHARS_AT_ONCE:
        return set(pattern.findall(text))
    found: set[str] = set()
    start = 0
    while start < len(text):
        give_way()
        end = text.find(",", start + _CHARS_AT_ONCE) + 1 or len(text)
        found.update(pattern.findall(text, start, end))
        start = end
    return found


def mentions_of(
    ids: Iterable[str], members: Mapping[str, Member], before: Lookup, after: Lookup, hidden_read: Container[str] = ()
) -> Mentions:
    names, hidden, aliases, offstage = {}, [], {}, []
    for mention in sorted(ids):
        if member := members.get(mention):
            names[mention] = member.name
            continue
        key = Key(f"character:{mention}")  # Most are no character's id, and would only crowd the cache of keys.
        was, now = before(key), after(key)
        if was is None and now is None and mention not in hidden_read:
            continue
        if mention in hidden_read or _is_secret(was) or _is_secret(now):
            hidden.append(mention)
        if isinstance(last := now or was, CharacterState):
            names[mention] = last.name
            if last.alias and last.hidden:
                aliases[mention] = last.alias
            if last.offstage:
                offstage.append(mention)
    return Mentions(names=names, hidden=tuple(hidden), aliases=aliases or None, offstage=tuple(offstage) or None)


def _is_secret(state: State | None) -> bool:
    return isinstance(state, CharacterState) and bool(state.hidden or state.offstage)


def mentions_in_states(members: Mapping[str, Member], before: States, futures: Iterable[Changes]) -> Mentions:
    """Those whom some changes name, in the states that they replace or in the new ones."""
    ids: set[str] = set()
    after: dict[Key, State | None] = {}
    for changes in futures:
        after |= changes
        states = (state for key, new in changes.items() for state in (before.get(key), new) if state)
        ids.update(key.id for key in changes)
        for state in states:
            ids |= _found(_ID_OR_KEY, orjson.dumps(state.dump()).decode())
    return mentions_of(ids, members, before.get, after.get)
