"""Undo can decide every entry again, and takes away no more than it must."""

from collections.abc import Iterator, Mapping

from greffier_domain.amendments.timeline import Timeline
from greffier_domain.dice import Dice
from greffier_domain.journal.amending import PlayedCommand
from greffier_domain.journal.deciding import decide_again
from greffier_domain.journal.entry import SentCommand
from greffier_domain.journal.history import stands
from greffier_domain.journal.previewing import look_ahead
from greffier_domain.journal.world import fold
from greffier_domain.state import REGISTER, State
from greffier_domain.support.keys import Key
from greffier_domain.table import Act
from greffier_kit.failures import differences, failing_at, require_equal, require_same_states
from greffier_kit.histories import History, Playtest, RememberingJournal, histories
from greffier_kit.tabletop import GM


def undoable(states: Mapping[Key, State]) -> dict[Key, State]:
    return {key: state for key, state in states.items() if state.live and key != REGISTER}


def _by_gm(history: History) -> Act:
    return Act(history.table.id, GM, "", "public")


def undoing_the_last_entry_restores_the_state(playtest: Playtest) -> None:
    for history in histories(playtest):
        with RememberingJournal(history.table.id, history.table.journal.games) as journal:
            for entry in history.entries:
                before = journal.head
                journal.append(entry)
                if not journal.games.command(entry.command.type).undoable:
                    continue
                with failing_at(f"{history.where(entry.seq)}, undone at once"):
                    undo = SentCommand(id="law", type="undo", args={"entry": entry.seq, "reason": "law"})
                    undoing = look_ahead(journal.head, journal, GM, undo)
                    if not (undoing.entry and undoing.amendment) or undoing.amendment.drop:
                        raise AssertionError("it takes other entries with it")
                    after = journal.head.after(undoing.entry)
                    require_same_states(undoable(after.states), undoable(before.states), "the state is not restored.")


def the_rules_still_give_every_standing_entry(playtest: Playtest) -> None:
    for history in histories(playtest):
        for shown, played, again in replayed(history):
            require_equal(
                [record.dump() for record in again.events],
                [record.dump() for record in played.events],
                f"{history.where(shown)}: deciding it again gives other events. "
                "`decide` may read only its arguments, table and dice.",
            )


def replayed(history: History) -> Iterator[tuple[int, PlayedCommand, PlayedCommand]]:
    """Play only the standing commands in a fresh campaign. Gives each one's seq, as it was, and as decided again."""
    journal = history.table.journal
    timeline = Timeline(journal, 1)
    states: dict[Key, State] = {}
    for entry in timeline:
        with failing_at(history.where(entry.seq)):
            occupant = timeline.occupant(entry.seq)
            if stands(entry.seq, journal.marks(entry.seq)) != (occupant.shown == entry.seq):
                raise AssertionError("the log and undo disagree on whether it stands")
            if timeline.is_permanent(entry.seq):
                fold(states, entry.loaded_events)
            if (played := timeline.played_at(entry.seq, occupant)) is None:
                continue
            again, outcome = decide_again(played, _by_gm(history), states, journal, Dice(played.dice))
            fold(states, outcome.events)
        yield occupant.shown, played, again
    problem = f"seed {history.seed}: deciding the standing entries again gives another state than play did."
    require_same_states(undoable(states), undoable(history.table.world.states), problem)


def no_event_holds_a_running_total(playtest: Playtest) -> None:
    """Each entry is decided again as if the last change to a state that it touches had been undone."""
    own = {command.type for command in playtest.system.commands}
    for history in histories(playtest):
        former: dict[Key, State] = {}
        for entry in history.entries:
            before, after = history.world(entry.seq - 1).states, history.world(entry.seq).states
            touched = (record.on for record in entry.events if record.on in before and record.on in after)
            for key in dict.fromkeys(key for key in touched if before[key] != after[key]):
                if entry.command.type in own and key in former:
                    _look_for_a_total(history, PlayedCommand.of(entry), key, former[key])
                former[key] = before[key]


def _look_for_a_total(history: History, played: PlayedCommand, key: Key, former: State) -> None:
    """A field is a running total if it alone makes the events differ, and only repeats a number of the new state."""
    before, after = history.world(played.place - 1).states, history.world(played.place).states
    table = history.table
    try:
        again, outcome = decide_again(
            played, _by_gm(history), {**before, key: former}, table.journal, Dice(played.dice)
        )
    except Exception:
        # Besides refusals: one older state among newer ones may make a table that the game could never reach.
        return
    recorded, decided = ({f"{n}.{e.type}": e.data for n, e in enumerate(each.events)} for each in (played, again))
    changed = list(differences(recorded, decided))
    if not changed or not (other_after := outcome.table.changes.get(key)):
        return
    moves, other_moves = _numbers_moved(before[key], after[key]), _numbers_moved(former, other_after)
    totals = [(moves[path][0], other_moves[path][0]) for path in moves if _same_change(moves, other_moves, path)]
    if all((one, other) in totals for _, one, other in changed):
        fields = ", ".join(path.partition(".")[2] for path, _, _ in changed)
        raise AssertionError(
            f"{history.where(played.place)}: {fields} is a running total, so undoing an earlier entry would rewrite "
            "this one for no reason. Record the change in the event, and put the total in the Result."
        )


def _numbers_moved(before: State, after: State) -> dict[str, tuple[int, int]]:
    """For each number that changed: its new value, and the change."""
    changes = differences(before.dump(), after.dump())
    return {path: (new, new - old) for path, old, new in changes if type(old) is int and type(new) is int}


def _same_change(moves: dict[str, tuple[int, int]], others: dict[str, tuple[int, int]], path: str) -> bool:
    return path in others and moves[path][1] == others[path][1]
