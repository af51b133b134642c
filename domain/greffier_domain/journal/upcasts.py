"""The core's own events of format 1, as they are read today."""

from collections.abc import Sequence

from greffier_domain.events import EventRecord
from greffier_domain.support.merge import Json
from greffier_domain.support.twins import has_twins, settled


def upcast_records(records: Sequence[EventRecord], result: Json) -> Sequence[EventRecord]:
    """Format 1 applied twin keys in the order in which a client sent them, and then stored them sorted.

    The value is taken to win over the removal, as it does today, unless the warnings that were told say otherwise.
    """
    if len(records) != 1 or (edit := records[0]).type != "SheetEdited" or not has_twins(edit.data.get("patch")):
        return records
    patch = edit.data["patch"]
    other_reading = {"patch": settled(patch, removal_wins=True), "warnings": result.get("warnings", [])}
    return [edit.but(data={**edit.data, "patch": settled(patch), "other_reading": other_reading})]
