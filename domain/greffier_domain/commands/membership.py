"""Who belongs to a campaign, and their access to it. All of this is outside undo."""

from greffier_domain import limits
from greffier_domain.dice import Dice
from greffier_domain.journal.amending import RegisterEvent
from greffier_domain.journal.recording import UNKNOWN_MEMBER
from greffier_domain.refusals import LIMIT_REACHED, Refusal
from greffier_domain.rules import Command, Decision, Events
from greffier_domain.state import (
    Member,
    Register,
    Role,
)
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import Flag, MemberId, Title

ALREADY_THERE = Refusal("already_exists", Text("« {id} » existe déjà.", "“{id}” already exists."))
LAST_GM = Refusal("last_gm", Text("Une campagne garde au moins un MJ.", "A campaign keeps at least one GM."))
_INVITES_RENEWED = Text(
    "Les invitations seront renouvelées, pour que cette personne ne puisse pas revenir. Les autres gardent leur place, "
    "mais tout lien d’invitation déjà publié sera à remplacer.",
    "The invites will be renewed, so that this person cannot come back. The others keep their seats, but any invite "
    "link that you have posted must be replaced.",
)


def member_of(table: Table, member: str) -> Member:
    if member not in table.register.members:
        raise UNKNOWN_MEMBER()
    return table.register.members[member]


class MemberJoined(RegisterEvent):
    text = Text(
        "{name} rejoint la table ({role:word}[, robot agissant pour {sponsor}])",
        "{name} joins the table ({role:word}[, {sponsor}’s bot])",
    )

    member: MemberId
    name: str
    role: Role
    sponsor: MemberId | None = None

    def evolve(self, state: Register) -> Register:
        member = Member(name=self.name, role=self.role, sponsor=self.sponsor)
        return state.but(members={**state.members, self.member: member})


class ByServer(Command):
    role = "server"
    undoable = False

    def authorise(self, table: Table) -> None:
        """The server has already checked the admin key, the invite or the token."""


class Join(ByServer):
    type = "member.join"
    caption = Text("Rejoindre", "Join")

    name: Title
    seat: Role
    sponsor: MemberId | None = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        if table.member in table.register.members:
            raise ALREADY_THERE(id=table.member)
        if len(table.register.members) >= limits.MEMBERS:
            raise LIMIT_REACHED(limit=limits.MEMBERS, what=Text("membres", "members"))
        role = member_of(table, self.sponsor).role if self.sponsor else self.seat
        yield MemberJoined(member=table.member, name=self.name, role=role, sponsor=self.sponsor)
        return None


class MemberRemoved(RegisterEvent):
    text = Text("{member} quitte la table", "{member} leaves the table")

    member: MemberId

    @property
    def commitments(self) -> dict[str, None]:
        return {self.member: None}

    def evolve(self, state: Register) -> Register:
        return state.but(
            members={key: kept for key, kept in state.members.items() if key != self.member},
            devices={key: kept for key, kept in (state.devices or {}).items() if key != self.member} or None,
            relinked=tuple(key for key in state.relinked or () if key != self.member) or None,
        )


def remove(table: Table, member: str) -> Events:
    """Remove a member and their bots."""
    member_of(table, member)
    members = table.register.members
    leaving = sorted(key for key, found in members.items() if member in (key, found.sponsor))
    if not any(found.role == "gm" for key, found in members.items() if key not in leaving):
        raise LAST_GM()
    for key in leaving:
        yield MemberRemoved(member=key)


class Removal(Command):
    """It renews the invites unless told not to, or whoever is put out could join again at once."""

    undoable = False

    member: MemberId
    renew_invites: Flag | None = None

    def renews(self, table: Table) -> bool:
        """Whether to renew the invites. By default, only when a person is removed by someone else."""
        leaving = table.register.members.get(self.member)
        is_put_out = leaving is not None and not leaving.sponsor and self.member != table.member
        return is_put_out if self.renew_invites is None else self.renew_invites

    def forewarning(self, table: Table) -> Text | None:
        return _INVITES_RENEWED if self.renew_invites is None and self.renews(table) else None


class RemoveMember(Removal):
    """End the access of a member and of their bots. Characters and rolls remain. A player may remove their bot."""

    type = "member.remove"
    caption = Text("Retirer un membre", "Remove a member")

    def authorise(self, table: Table) -> None:
        leaving = table.register.members.get(self.member)
        if self.renew_invites or not (leaving and leaving.sponsor == table.member):
            table.require_gm(self.type)

    def decide(self, table: Table, dice: Dice) -> Decision:
        renews = self.renews(table)
        yield from remove(table, self.member)
        if renews:
            yield InvitesRenewed()
        return None


class MemberRenamed(RegisterEvent):
    text = Text(
        "{former} s’appelle désormais {name}[{by_another:?}, sur décision de {author}]",
        "{former} is now called {name}[{by_another:?}, as {author} decided]",
    )

    member: MemberId
    name: str
    former: str
    by_another: bool

    def evolve(self, state: Register) -> Register:
        return state.but(members={**state.members, self.member: state.members[self.member].but(name=self.name)})


class RenameMember(Command):
    """Change one's own name or, for a GM, anyone's. A name that is taken gets a number."""

    type = "member.rename"
    caption = Text("Renommer", "Rename")
    for_spectators = True
    undoable = False

    name: Title
    member: MemberId | None = None

    def authorise(self, table: Table) -> None:
        bearer = self._bearer(table)
        found = table.register.members.get(bearer)
        if bearer != _own_seat(table) and not (found and found.sponsor == table.act.author):
            table.require_gm(self.type)

    def decide(self, table: Table, dice: Dice) -> Decision:
        bearer = self._bearer(table)
        former = member_of(table, bearer).name
        yield MemberRenamed(member=bearer, name=self.name, former=former, by_another=bearer != _own_seat(table))
        return None

    def _bearer(self, table: Table) -> str:
        return self.member or _own_seat(table)


def _own_seat(table: Table) -> str:
    """A bot's own, unless it acts for someone other than its sponsor."""
    return table.act.author if table.register.members[table.act.author].sponsor == table.member else table.member


class Leave(Command):
    """Give up one's own seat. A bot gives up its own, not its sponsor's."""

    type = "member.leave"
    caption = Text("Quitter la campagne", "Leave the campaign")
    confirmation = Text(
        "Votre lien et ceux de vos robots cessent de fonctionner. Votre nom, vos textes, vos jets et vos personnages "
        "restent dans la campagne.",
        "Your link and those of your bots stop working. Your name, your words, your rolls and your characters stay in "
        "the campaign.",
    )
    for_spectators = True
    undoable = False

    def decide(self, table: Table, dice: Dice) -> Decision:
        yield from remove(table, _own_seat(table))
        return None


class LinkRenewed(RegisterEvent):
    text = Text("{member} reçoit un nouveau lien", "{member} gets a new link")

    member: MemberId
    by: MemberId | None = None
    """The GM, or the member themselves if the host asked. Before version 7 of the core, a new link left no trace."""

    def evolve(self, state: Register) -> Register:
        return state.but(relinked=tuple(sorted({*(state.relinked or ()), self.member}))) if self.by else state


class RenewLink(ByServer):
    type = "member.relink"
    caption = Text("Nouveau lien", "New link")

    member: MemberId

    def decide(self, table: Table, dice: Dice) -> Decision:
        member_of(table, table.member)
        member_of(table, self.member)
        yield self.renewal(table)
        return None

    def renewal(self, table: Table) -> LinkRenewed:
        return LinkRenewed(member=self.member, by=table.member)


class InvitesRenewed(RegisterEvent):
    text = Text("{author} renouvelle les invitations", "{author} renews the invites")

    def evolve(self, state: Register) -> Register:
        return state.but(invites=state.invites + 1)


class RenewInvites(Command):
    """Make new invites. The old ones stop working; members keep their access."""

    type = "invites.renew"
    caption = Text("Renouveler les invitations", "Renew the invites")
    role = "gm"
    for_moderators = False
    undoable = False

    def decide(self, table: Table, dice: Dice) -> Decision:
        yield InvitesRenewed()
        return None


class SeedsRenewed(RegisterEvent):
    text = Text("Les graines des dés sont renouvelées", "The dice seeds are renewed")

    commitments: dict[str, str]


class RenewSeeds(ByServer):
    type = "seeds.renew"
    caption = Text("Renouveler les graines", "Renew the seeds")

    commitments: dict[str, str]

    def decide(self, table: Table, dice: Dice) -> Decision:
        for member in (table.member, *self.commitments):
            member_of(table, member)
        yield SeedsRenewed(commitments=self.commitments)
        return None
