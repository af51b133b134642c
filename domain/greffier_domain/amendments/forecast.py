"""Predicting which later entries a reroll or a correction will strike out, before any new die is drawn.

Each way in which the dice may fall is a *future*. A later command is decided once for all the futures that agree on the
states it reads, and futures are merged as soon as their states are equal.
"""

from collections.abc import Iterable

from greffier_domain import limits
from greffier_domain.amendments.redeciding import Decided
from greffier_domain.amendments.replay import Replay, Replayed
from greffier_domain.amendments.states_read import Watched
from greffier_domain.journal.amending import PlayedCommand
from greffier_domain.journal.outcomes import Outcomes
from greffier_domain.journal.world import fold
from greffier_domain.state import Caution, State
from greffier_domain.support import proof
from greffier_domain.support.keys import Key, as_key

Future = dict[Key, State]


class Forecast:
    def __init__(self, replay: Replay, outcomes: Outcomes[Decided]) -> None:
        """`replay` has just passed the amended command. Entries that go in every future are struck out in it."""
        self.replay = replay
        self._decisions_left = limits.FORECAST_DECISIONS
        self._uncertain: set[Key] = set()
        """The states that differ between futures."""
        self.futures = [decided.outcome.table.states() for decided in outcomes.found]
        self.is_a_sample = outcomes.is_a_sample
        self.seen_to_drop: list[int] = []
        """The entries that go in some futures."""
        self.may_drop: list[int] = []
        """Those and, in a sample, any other that reads an uncertain state."""
        self.cut_short: list[Caution] = []
        """What later commands leave unfinished in some future, and did not."""
        for decided in outcomes.found:
            replay.note_turns(decided)
        self._merge({key for decided in outcomes.found for key in decided.outcome.table.changes})

    def run(self) -> None:
        """Replay every future up to the latest entry."""
        for place in self.replay.ahead():
            played = self.replay.played_at(place)
            results, is_uncertain = self._pass(place, played)
            if played:
                self._judge(place, results, is_uncertain=is_uncertain)
            if is_uncertain:
                self._decisions_left -= len(results) - 1
                self._merge({as_key(event.on) for replayed in results for event in replayed.events})

    def _pass(self, place: int, played: PlayedCommand | None) -> tuple[list[Replayed], bool]:
        """Replay one place in every future. Gives the distinct results, and whether an uncertain state was read."""
        results, waiting, is_uncertain = [], self.futures, False
        while waiting:
            first, *others = waiting
            results.append(replayed := self.replay.try_place(place, played, watched := Watched(first)))
            if played:
                self._note(played, replayed, first)
            written = {as_key(event.on) for event in replayed.events}
            read = {key: first.get(key) for key in self._uncertain & (watched.read | written)}
            is_uncertain |= bool(read)
            fold(first, replayed.events)
            waiting = []
            for future in others:
                if read and any(future.get(key) is not state for key, state in read.items()):
                    waiting.append(future)
                else:
                    _copy(written, first, future)
        return results, is_uncertain

    def _note(self, played: PlayedCommand, replayed: Replayed, future: Future) -> None:
        self.replay.note(played, replayed, future)
        for caution in self.replay.cut_short(played, replayed.decided) if replayed.decided else ():
            if caution not in self.cut_short:
                self.cut_short.append(caution)

    def _judge(self, place: int, results: list[Replayed], *, is_uncertain: bool) -> None:
        """A command is a dependant only if it goes in every future, which a sample cannot prove."""
        replay, dropped = self.replay, [replayed.fate == "dropped" for replayed in results]
        if replay.is_asked_to_drop(place) or (all(dropped) and not self.is_a_sample):
            replay.strike_out(place)
        elif any(dropped) or (is_uncertain and self.is_a_sample):
            self.may_drop.append(shown := replay.occupant(place).shown)
            if any(dropped):
                self.seen_to_drop.append(shown)

    def _merge(self, written: Iterable[Key]) -> None:
        """Equal states become one object, so that futures are then compared by identity."""
        if self._decisions_left < 0:
            # Two futures stand in for all, so a state stays uncertain even if they agree on it.
            self.futures[1:-1], self.is_a_sample = [], True
            self._uncertain.update(written)
            return
        for key in written:
            if self._has_variants(key):
                self._uncertain.add(key)
            else:
                self._uncertain.discard(key)
        keys = list(self._uncertain)
        self.futures = list({tuple(id(future.get(key)) for key in keys): future for future in self.futures}.values())

    def _has_variants(self, key: Key) -> bool:
        held = {id(state): state for future in self.futures if (state := future.get(key))}
        variants: dict[bytes, State] = {}
        same = {at: variants.setdefault(proof.canonical(state.dump()), state) for at, state in held.items()}
        for future in self.futures:
            if key in future:
                future[key] = same[id(future[key])]
        return len({id(future.get(key)) for future in self.futures}) > 1


def _copy(keys: Iterable[Key], source: Future, into: Future) -> None:
    for key in keys:
        if key in source:
            into[key] = source[key]
        else:
            into.pop(key, None)
