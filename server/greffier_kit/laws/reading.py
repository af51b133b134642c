"""What the table reads stays true through amendments, and an amendment does what its preview said."""

from greffier_domain.journal.amending import amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import Earlier
from greffier_domain.values import Json
from greffier_kit.failures import ABSENT, differences, failing_at, require_equal
from greffier_kit.histories import PLAYER, History, Playtest, histories
from greffier_kit.laws.undoing import replayed
from greffier_kit.tabletop import GM
from greffier_projections.views.entries import entry_view

_NOT_OF_THE_RULES = ("undone", "restored", "warnings")


def every_standing_entry_reads_as_in_a_fresh_campaign(playtest: Playtest) -> None:
    problem = "its result is not the one that the standing entries give. `decide` may read only its table and dice."
    for history in histories(playtest):
        for shown, _, again in replayed(history):
            with failing_at(history.where(shown)):
                view = history.table.entry(shown)
                require_equal(_of_the_rules(view["result"]), _of_the_rules(again.result), problem)


def _of_the_rules(result: Json) -> Json:
    return {name: value for name, value in result.items() if name not in _NOT_OF_THE_RULES}


def an_amendment_does_what_its_preview_said(playtest: Playtest) -> None:
    for history in histories(playtest):
        for entry in filter(amendment_of, history.entries):
            with failing_at(history.where(entry.seq)):
                preview, view = history.previews[entry.seq], _as_of(history, entry.seq, entry, GM)
                _compare_entries(preview, view)
                _compare_values(preview, view)
                _require_every_sheet_told(history, view)
                for member in (GM, PLAYER):
                    _require_changes_listed(history, entry, member)


def _as_of(history: History, moment: int, entry: Entry, member: str) -> Json:
    table = history.table
    return entry_view(entry, table.viewer(member), "en", Earlier(table.journal, moment).marks(entry.seq))


def _compare_entries(preview: Json, view: Json) -> None:
    struck, restored = ([quoted["seq"] for quoted in preview.get(name, ())] for name in ("struck", "restored"))
    undone = [seq for seq in view["result"]["undone"] if seq in struck or seq not in preview.get("may_drop", ())]
    require_equal(undone, struck, "it struck out other entries than its preview said.")
    require_equal(view["result"].get("restored", []), restored, "it brought back other entries than its preview said.")


def _compare_values(preview: Json, view: Json) -> None:
    if preview.get("sampled"):
        return
    open_ended = [(moved["on"], moved.get("field")) for moved in preview["moved"] if "uncertain" in moved]
    settled = [moved for moved in view.get("moved", ()) if (moved["on"], moved.get("field")) not in open_ended]
    certain = [moved for moved in preview["moved"] if (moved["on"], moved.get("field")) not in open_ended]
    require_equal(settled, certain, "it moved other values than its preview said.")


def _require_every_sheet_told(history: History, view: Json) -> None:
    before, after = (dict(history.world(seq).characters()) for seq in (view["seq"] - 1, view["seq"]))
    told = {(moved["on"], moved.get("field", "").partition(".")[0]) for moved in view.get("moved", ())}
    for key in sorted(before.keys() & after.keys()):
        old, new = before[key].sheet.dump(), after[key].sheet.dump()
        for path, one, other in differences(old, new):
            field = path.partition(".")[0]
            is_reordered = isinstance(old.get(field), list) and sorted(map(str, old[field])) == sorted(
                map(str, new[field])
            )
            if (f"character:{key}", field) not in told and not (is_reordered or all(map(_is_unticked, (one, other)))):
                raise AssertionError(f"it does not say that it takes {after[key].name}’s {path} from {one} to {other}.")


def _is_unticked(value: object) -> bool:
    """A box that is not ticked reads the same as one that is not there."""
    return all(map(_is_unticked, value.values())) if isinstance(value, dict) else value is ABSENT or value is False


def _require_changes_listed(history: History, amendment: Entry, member: str) -> None:
    """A screen reads again only the entries that `changed` lists."""
    found = amendment_of(amendment)
    assert found
    listed = _as_of(history, amendment.seq, amendment, member).get("changed", ())
    for entry in history.entries[found.reach - 1 : amendment.seq - 1]:
        if entry.seq not in listed:
            then, now = (_as_of(history, moment, entry, member) for moment in (amendment.seq - 1, amendment.seq))
            require_equal(
                now, then, f"entry {entry.seq} reads otherwise to {member}, but is not among those `changed`."
            )
