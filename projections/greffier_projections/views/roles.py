"""Who is staff and who plays whom, followed along the journal without working out any sheet."""

from greffier_domain.commands.characters import CharacterCreated, CharacterUpdated
from greffier_domain.commands.loans import CharacterLent, CharacterReturned
from greffier_domain.commands.membership import MemberJoined, MemberRenamed
from greffier_domain.journal.amending import Restored
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.world import World
from greffier_domain.state import STAFF, CharacterState

_OF_CHARACTERS = (CharacterCreated, CharacterUpdated, CharacterLent, CharacterReturned, Restored)
MOVED_BY = tuple(kind.__name__ for kind in (MemberJoined, MemberRenamed, *_OF_CHARACTERS))


class Roles:
    def __init__(self, world: World) -> None:
        members = world.register.members if world.seq else {}
        self.gms = {key for key, member in members.items() if member.role in STAFF}
        self._names = {key: member.name for key, member in members.items()}
        self._owners = {key: character.owner for key, character in world.characters()}

    @staticmethod
    def is_moved_by(entry: Entry) -> bool:
        """Whether an entry can change the roles. A reader may skip the others."""
        return any(record.type in MOVED_BY for record in entry.events)

    def follow(self, entry: Entry) -> None:
        for event in (entry.games.event(record) for record in entry.events if record.type in MOVED_BY):
            match event:
                case MemberJoined():
                    self._names[event.member] = event.name
                    if event.role in STAFF:
                        self.gms.add(event.member)
                case MemberRenamed():
                    self._names[event.member] = event.name
                case CharacterCreated(owner=str()) | CharacterUpdated(owner=str()) | CharacterUpdated(unowned=True):
                    self._owners[event.character] = event.owner
                case CharacterLent() | CharacterReturned():
                    self._owners[event.character] = event.owner
                case Restored(state=CharacterState() as character):
                    self._owners[event.key.id] = character.owner

    def player_of(self, character: str, other_than: str) -> str | None:
        """The name of the member who plays a character."""
        owner = self._owners.get(character)
        return self._names.get(owner) if owner and owner != other_than else None
