"""Taking words down: masking an entry's free text, erasing it, and erasing a member. All of it is outside undo.

The entry for an erasure only records the act. `greffier_projections/audit/erasure.py` rewrites the earlier ones.
"""

from collections.abc import Callable, Collection
from textwrap import shorten
from typing import NamedTuple

from greffier_domain import limits
from greffier_domain.commands.disputes import AboutAnEntry
from greffier_domain.commands.free_text import CommonWords, FreeText, told_in
from greffier_domain.commands.masked_words import repeats
from greffier_domain.commands.membership import InvitesRenewed, Join, Removal, RenameMember, remove
from greffier_domain.dice import Dice
from greffier_domain.journal.amending import EntryMasked, RegisterEvent
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import History, history_of
from greffier_domain.journal.recording import UNKNOWN_MEMBER
from greffier_domain.refusals import LIMIT_REACHED, Refusal, Refused
from greffier_domain.rules import Command, Decision
from greffier_domain.state import Register
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import MemberId, Overt, Reason

NO_FREE_TEXT = Refusal(
    "no_free_text",
    Text(
        "L’entrée n° {entry} n’a pas, ou plus, de texte libre à elle. Un nom appartient à l’entrée qui l’a donné.",
        "Entry {entry} has no free text of its own, or none left. A name belongs to the entry that gave it.",
    ),
)
ALREADY_MASKED = Refusal(
    "already_masked", Text("L’entrée n° {entry} est déjà masquée.", "Entry {entry} is already masked.")
)
REPEATS_THE_WORDS = Refusal(
    "masked_words",
    Text(
        "Ce motif reprend les mots à retirer, et toute la table les y lirait. Dites-le autrement.",
        "This reason repeats the words that are to go, and the whole table would read them there. Put it another way.",
    ),
)
ALREADY_ERASED = Refusal("already_erased", Text("Ce membre est déjà effacé.", "This member is already erased."))


class AboutWords(AboutAnEntry):
    role = "gm"
    undoable = False

    reason: Overt[Reason]

    def free_text(self, entry: Entry, history: History) -> FreeText:
        return FreeText(entry, history)

    def words(self, table: Table) -> list[str]:
        history = history_of(table)
        texts = (self.free_text(entry, history) for entry in told_in(self.target(table), history))
        if not (words := list(dict.fromkeys(word for text in texts for word in text.words()))):
            raise NO_FREE_TEXT(entry=self.entry)
        return words

    def vet(self, table: Table, given: Collection[str]) -> None:
        words = self.words(table)
        is_masked_too = isinstance(self, Mask) and self.reason in words
        if not is_masked_too and any(repeats(self.reason, word) for word in words):
            raise REPEATS_THE_WORDS().at("reason")

    def forewarning(self, table: Table) -> Text:
        words = [shorten(word, limits.NAME_CHARS, placeholder="…") for word in self.words(table)]
        listed = words[: limits.EFFECTS_ALIKE] + ["…"] * (len(words) > limits.EFFECTS_ALIKE)
        return Text(f"Textes concernés : « {' », « '.join(listed)} ».", f"Texts affected: “{'”, “'.join(listed)}”.")


class Mask(AboutWords):
    """Show an entry's free text to GMs only, wherever it appears. `reveal` reverses it."""

    type = "mask"
    caption = Text("Masquer le texte", "Mask the text")
    confirmation = Text(
        "Seuls les MJ et les modérateurs verront encore le texte libre de cette entrée : noms, titres, motifs et "
        "notes, partout où ils apparaissent. Les dés et leurs effets restent visibles. "
        "Le texte est conservé, et vous pourrez le rétablir.",
        "Only GMs and moderators will still see this entry’s free text: its names, titles, reasons and notes, "
        "wherever they appear. The dice and their effects stay in sight. "
        "The text is kept, and you can show it again.",
    )

    def decide(self, table: Table, dice: Dice) -> Decision:
        words, history = self.words(table), history_of(table)
        earlier = table.register.masks.get(str(self.entry))
        # An older mask may have left some of the words out.
        if earlier and {*earlier.everywhere, *earlier.there_only}.issuperset(words):
            raise ALREADY_MASKED(entry=self.entry)
        if not earlier and len(table.register.masks) >= limits.MASKED_ENTRIES:
            raise LIMIT_REACHED(limit=limits.MASKED_ENTRIES, what=Text("entrées masquées", "masked entries"))
        already = CommonWords(history.world(told_in(self.target(table), history)[-1].seq - 1))
        common = tuple(rank for rank, word in enumerate(words) if word in already)
        yield EntryMasked(entry=self.entry, reason=self.reason, words=tuple(words), common=common)
        return None


class Reach(NamedTuple):
    first: int
    includes: Callable[[Entry], bool]
    if_nothing_is_left: Refused


class Erasing(Command):
    """A command for which earlier entries lose their words."""

    def reach(self, history: History) -> Reach:
        raise NotImplementedError


class EntryErased(RegisterEvent):
    text = Text(
        "{author} efface le texte de l’entrée n° {entry} ({reason})",
        "{author} erases the text of entry {entry} ({reason})",
    )

    entry: Overt[int]
    reason: Overt[str]

    def evolve(self, state: Register) -> Register:
        return state.unmasked(self.entry)


class Erase(AboutWords, Erasing):
    """Remove an entry's free text for good."""

    type = "erase"
    caption = Text("Effacer le texte", "Erase the text")
    for_moderators = False
    confirmation = Text(
        "Le texte libre de cette entrée disparaît pour toujours, même pour les MJ : noms, titres, motifs et notes, "
        "partout où ils ont été repris. Les dés, les verdicts et leurs effets restent. Les sauvegardes automatiques "
        "l’oublient aussi, mais pas les exports ni les autres copies déjà faites.",
        "This entry’s free text goes for good, even for GMs: its names, titles, reasons and notes, wherever they were "
        "carried. The dice, the verdicts and their effects stay. It leaves the automatic backups too, but not earlier "
        "exports or other copies.",
    )

    def decide(self, table: Table, dice: Dice) -> Decision:
        self.words(table)
        yield EntryErased(entry=self.entry, reason=self.reason)
        return None

    def reach(self, history: History) -> Reach:
        seqs = {entry.seq for entry in told_in(next(history.entries(self.entry, self.entry)), history)}
        return Reach(min(seqs), lambda entry: entry.seq in seqs, NO_FREE_TEXT(entry=self.entry))


class MemberErased(RegisterEvent):
    text = Text("{author} efface un nom et ses textes", "{author} erases a name and its words")

    member: MemberId


class EraseMember(Removal, Erasing):
    """Remove a member, present or past, and erase their name and all their free text. By a GM, or the member."""

    type = "member.erase"
    caption = Text("Effacer un membre", "Erase a member")
    confirmation = Text(
        "L’accès prend fin, pour cette personne et ses robots. Son nom et ses textes libres disparaissent pour "
        "toujours : notes, motifs, titres, noms donnés à ses personnages ou à la campagne. Ses jets et les valeurs "
        "des fiches restent, comme ce que d’autres ont écrit à son sujet. Les exports et les sauvegardes "
        "déjà faits à la main gardent tout.",
        "Access ends, for this person and their bots. Their name and their free text go for good: notes, reasons, "
        "titles, and the names that they gave to characters or to the campaign. Their rolls and the sheets’ values "
        "stay, as does what others wrote about them. Earlier exports, and backups made by hand, keep everything.",
    )
    for_spectators = True
    slow = True

    def authorise(self, table: Table) -> None:
        # A player's bot has that player's rights, except for an act that nothing can take back.
        in_person = table.act.author == table.member or table.register.is_gm(table.act.author)
        if self.renew_invites or not (self.member == table.member and in_person):
            table.require_gm(self.type)

    def decide(self, table: Table, dice: Dice) -> Decision:
        renews = self.renews(table)
        if self.member in table.register.members:
            yield from remove(table, self.member)
        else:
            self.reach(history_of(table))
        yield MemberErased(member=self.member)
        if renews:
            yield InvitesRenewed()
        return None

    def reach(self, history: History) -> Reach:
        for entry in history.entries(1, history.seq):
            if entry.author == self.member:
                return Reach(entry.seq, self._is_theirs, ALREADY_ERASED())
        raise UNKNOWN_MEMBER()

    def _is_theirs(self, entry: Entry) -> bool:
        is_their_bot = entry.command.type == Join.type and entry.command.args.get("sponsor") == self.member
        is_their_name = entry.command.type == RenameMember.type and entry.command.args.get("member") == self.member
        return is_their_bot or is_their_name or self.member in (entry.author, entry.member)
