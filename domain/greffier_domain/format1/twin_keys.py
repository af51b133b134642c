"""An entry of format 1 with twin keys in a sheet or a patch. Their order is lost, so either reading will do."""

from greffier_domain.commands.characters import CharacterCreated
from greffier_domain.commands.sheets import EditSheet, SheetEdited
from greffier_domain.journal import recording
from greffier_domain.journal.entry import Entry
from greffier_domain.refusals import Refused
from greffier_domain.table import Table
from greffier_domain.values import fold


def reads_its_twins(entry: Entry, table: Table) -> bool:
    """Whether its author could send it, and it does what it asks and no more."""
    try:
        command = recording.authorised(table, entry.command)
    except Refused:
        return False
    args, events = entry.command.args, entry.loaded_events
    if isinstance(command, EditSheet):
        asked = [(fold(field), value) for field, value in command.patch.items()]
        return (
            len(events) == 1
            and isinstance(events[0], SheetEdited)
            and events[0].character == command.character
            and all(change in asked for change in entry.events[0].data["patch"].items())
        )
    return len(events) == len(args.get("characters", [args])) and all(
        isinstance(event, CharacterCreated) and table.get(event.on) is None for event in events
    )
