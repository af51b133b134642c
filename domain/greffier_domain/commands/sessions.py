"""Sessions, and their summaries. A summary is in no state: it is read from the entries that stand."""

from collections.abc import Collection

from greffier_domain.commands.loans import end_loans
from greffier_domain.commands.story import TITLE_SHOWS
from greffier_domain.dice import Dice
from greffier_domain.events import PlayEvent
from greffier_domain.journal.history import END_SESSION, START_SESSION, SUMMARISE, history_of, session_commands
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Command, Decision, Result
from greffier_domain.state import PlayState, Session
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import Context, Id, Overt, Prose, Title

NO_SESSION = Refusal("no_session", Text("Aucune séance n’est en cours.", "No session is open."))
UNKNOWN_SESSION = Refusal(
    "unknown_session",
    Text("Cette séance a été annulée, ou n’existe pas.", "This session was undone, or does not exist."),
    "missing",
)


class SessionStarted(PlayEvent):
    text = Text("Début de la séance « {title} »", "The session “{title}” begins")

    session: str
    title: str

    def evolve(self, state: PlayState) -> PlayState:
        return state.but(session=Session(id=self.session, title=self.title))


class SessionOpened(Result):
    session: Overt[str]


class StartSession(Command):
    """Begin an evening of play, which ends the previous one."""

    type = START_SESSION
    caption = Text("Commencer une séance", "Start a session")
    returns = SessionOpened
    role = "gm"

    title: Overt[Title]

    def decide(self, table: Table, dice: Dice) -> Decision:
        session, ends_another = table.new_id("session"), table.session_id is not None
        yield SessionStarted(session=session, title=self.title)
        # What was lent between two sessions is lent for this one.
        if ends_another:
            yield from end_loans(table)
        return SessionOpened(session=session)

    def forewarning(self, table: Table) -> Text | None:
        return TITLE_SHOWS if table.secret else None


class SessionEnded(PlayEvent):
    text = Text("Fin de la séance", "The session ends")

    session: Context[str]

    def evolve(self, state: PlayState) -> PlayState:
        return state.but(session=None)


class SessionSummarised(PlayEvent):
    text = Text(
        "[Résumé de séance : {summary}][{summary:!}{author} retire le résumé d’une séance]",
        "[Session summary: {summary}][{summary:!}{author} removes a session’s summary]",
    )

    session: str
    summary: str | None = None


class EndSession(Command):
    """End the evening. Lent characters go back."""

    type = END_SESSION
    caption = Text("Terminer la séance", "End the session")
    role = "gm"

    summary: Overt[Prose | None] = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        if (session := table.session_id) is None:
            raise NO_SESSION()
        yield SessionEnded(session=session)
        yield from end_loans(table)
        if self.summary:
            yield SessionSummarised(session=session, summary=self.summary)
        return None


class Summarise(Command):
    """Write or replace the summary of any session. An empty one removes it."""

    type = SUMMARISE
    caption = Text("Résumer une séance", "Summarise a session")
    role = "gm"
    slow = True

    session: Id
    summary: Prose

    def vet(self, table: Table, given: Collection[str]) -> None:
        history = history_of(table)
        events = (event for _, played in session_commands(history) for event in played.loaded_events(history.games))
        if not any(isinstance(event, SessionStarted) and event.session == self.session for event in events):
            raise UNKNOWN_SESSION().at("session")

    def decide(self, table: Table, dice: Dice) -> Decision:
        yield SessionSummarised(session=self.session, summary=self.summary or None)
        return None
