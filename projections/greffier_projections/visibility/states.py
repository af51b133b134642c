"""Each state of a campaign, as one viewer may see it."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from typing import Self

from greffier_domain.core_state.turn_order import Participant, Presence, TurnOrder
from greffier_domain.journal.games import Games
from greffier_domain.journal.mentions import Mentions
from greffier_domain.journal.world import World
from greffier_domain.state import CharacterState, DuelState, PlayState, Request, Shared, Sight
from greffier_domain.support.merge import Json
from greffier_domain.values import Value, by_identity, fold
from greffier_projections.visibility.redaction import is_about, redact, redact_args, without
from greffier_projections.visibility.viewer import Viewer

Lookup = Callable[[str], CharacterState | None]

BESIDE_THE_SHEET = ("extras", "saved_rolls")
"""The fields of a character that are as secret as its sheet."""


def _name_and_rounds(condition: Value) -> Json:
    return {name: value for name, value in condition.dump().items() if name in ("name", "rounds")}


@by_identity
def _dumped_once(shared: Value) -> Json:
    return shared.dump()


@dataclass(frozen=True, slots=True)
class _Those:
    find: Lookup
    test: Callable[[CharacterState], bool]

    def __contains__(self, character: object) -> bool:
        found = self.find(str(character))
        return found is not None and self.test(found)


@dataclass(frozen=True, slots=True)
class StateRedactor:
    """What is kept from one viewer at one moment. Each method gives None for what they know nothing of."""

    viewer: Viewer
    hidden: Container[str] = ()
    offstage: Container[str] = ()
    own: Container[str] = ()

    @classmethod
    def at(cls, world: World, viewer: Viewer) -> Self:
        return cls.over(world.character, viewer)

    @classmethod
    def over(cls, find: Lookup, viewer: Viewer) -> Self:
        if viewer.is_staff:
            return cls(viewer)
        return cls(
            viewer,
            hidden=_Those(find, lambda character: not viewer.sees_sheet(character)),
            offstage=_Those(find, lambda character: not viewer.knows(character)),
            own=_Those(find, lambda character: character.owner == viewer.member and viewer.knows(character)),
        )

    @classmethod
    def around(cls, mentions: Mentions, viewer: Viewer) -> Self:
        return cls(viewer) if viewer.is_staff else cls(viewer, mentions.hidden, mentions.offstage or ())

    def names(self, mentions: Mentions) -> Mapping[str, str]:
        if self.viewer.is_staff:
            return mentions.names
        known = mentions.names | (mentions.aliases or {})
        return self.viewer.mask({key: name for key, name in known.items() if key not in self.offstage})

    def character_in_brief(self, character: CharacterState) -> Json | None:
        viewer = self.viewer
        if not viewer.knows(character):
            return None
        view: Json = {"name": viewer.name_of(character), "system": character.system}
        for field in ("owner", "hidden", "offered", *(("offstage", "alias") if viewer.is_staff else ())):
            if value := getattr(character, field):
                view[field] = value
        if character.is_shared:
            view["shared"] = True
        if loan := character.loan:
            view["lent_by"] = loan.back_to or loan.by
        if character.conditions:
            view["conditions"] = viewer.mask([_name_and_rounds(each) for each in character.conditions])
        if viewer.sees_down(character):
            view["down"] = True
        if review := character.review:
            view["review"] = viewer.mask(review.dump()) if viewer.sees_sheet(character) else {"status": review.status}
        return view

    def character(self, character: CharacterState) -> Json | None:
        viewer, view = self.viewer, self.character_in_brief(character)
        if view and viewer.sees_sheet(character):
            view["sheet"] = viewer.mask(character.sheet.dump())
            for field in BESIDE_THE_SHEET:
                if items := getattr(character, field):
                    view[field] = viewer.mask([item.dump() for item in items])
        return view

    def private_notes(self, character: CharacterState) -> Json | None:
        """A player's note is for the member for whom it was written, and only while the character is theirs."""
        viewer, notes = self.viewer, character.private_notes
        if not (notes and viewer.knows(character)):
            return None
        view: Json = {"gm": notes.gm} if notes.gm and viewer.is_staff else {}
        if (note := notes.owner) and viewer.is_staff:
            view["owner"] = note.text
            if note.member and note.member != character.keeper:
                view["written_for"] = note.member
        elif note and viewer.member == note.member == character.keeper:
            view["owner"] = viewer.mask(note.text)
        return view or None

    def value(self, value: Value) -> Json:
        """A game's state for the campaign or for a scene."""
        if isinstance(value, Shared) and value.is_impersonal:
            return self.viewer.mask(_dumped_once(value))
        if self.viewer.is_staff:
            return value.dump()
        shown: Json = self.viewer.mask(without(redact(value, self.hidden), self.offstage))
        return shown

    def clocks(self, play: PlayState) -> list[Json]:
        return [self.viewer.mask(each.dump()) for each in play.extras or () if self.viewer.is_staff or not each.secret]

    def own_tables(self, play: PlayState) -> Json:
        """By name. Players get no row of them."""
        if self.viewer.is_staff:
            return {each.name: each.dump() for each in play.tables or ()}
        return {each.name: {"name": each.name} for each in play.tables or () if not each.secret}

    def tables(self, play: PlayState) -> Json:
        """With those of the games, which are as open as their rules."""
        own = self.own_tables(play)
        replaced = set(map(fold, own))
        return own | {
            name: {"name": name, "text": self.viewer.mask(text), "system": game}
            for game, shared in sorted(play.systems.items())
            for name, text in shared.random_tables().items()
            if fold(name) not in replaced
        }

    def knows_duel(self, duel: DuelState) -> bool:
        return not any(fighter in self.offstage for fighter in duel.characters)

    def duel(self, duel: DuelState) -> Json | None:
        return self.value(duel) if self.knows_duel(duel) else None

    def duel_in_brief(self, duel: DuelState) -> Json | None:
        """What every game's duel has, all of which is overt."""
        common = {name: value for name in DuelState.model_fields if (value := getattr(duel, name)) is not None}
        return self.viewer.mask(common | {"characters": list(duel.characters)}) if self.knows_duel(duel) else None

    def turns(self, order: TurnOrder | None, is_in_play: Presence, is_on_stage: Presence) -> Json | None:
        """A value that was rolled in secret, or for a hidden character, shows only in its place."""
        if order is None:
            return None
        known = [each for each in order.participants if each.takes_turns(is_in_play) and each.id not in self.offstage]
        view: Json = {"participants": [self._participant(each) for each in known]}
        if turn := order.current(is_on_stage):
            view |= {"turn": turn.participant.id, "round": turn.round}
        return view | ({"lowest_first": True} if order.lowest_first else {}) if known else None

    def _participant(self, participant: Participant) -> Json:
        if self.viewer.is_staff:
            return participant.dump()
        value = None if participant.secret or participant.id in self.hidden else participant.value
        return self.viewer.mask(participant.but(value=value, secret=None).dump())

    def request(self, request: Request, games: Games) -> Json | None:
        if not self.sees_request(request):
            return None
        kind, args = games.command(request.type), request.args
        view = {
            "by": request.by,
            "command": {
                "type": request.type,
                "args": args if self.viewer.is_staff else redact_args(kind, args, self.hidden),
            },
            "visibility": request.visibility,
            "characters": list(request.characters),
            "waiting": request.waiting,
            **({"to": list(request.to)} if request.to else {}),
            **({"note": request.note} if request.note else {}),
        }
        if request.members:
            sees_all = self.viewer.is_staff or request.visibility == "public"
            view["members"] = [member for member in request.members if sees_all or member == self.viewer.member]
        return view if self.viewer.is_staff else self.viewer.mask(without(view, self.offstage))

    def sees_request(self, request: Request) -> bool:
        """Even a blind roll has to be asked of someone."""
        if is_about(request.args, self.offstage):
            return False
        is_asked = any(character in self.own for character in request.characters)
        is_asked = is_asked or self.viewer.member in (request.members or ())
        return is_asked or self.viewer.sees(Sight(visibility=request.visibility, to=request.to))
