"""Every law can fail, and says what broke. Each game here is Tightrope with one fault."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from greffier_domain.commands.amendments import Reroll
from greffier_domain.commands.importing import ImportCharacters
from greffier_domain.commands.waiting import contest_moves
from greffier_domain.journal.history import in_force
from greffier_domain.journal.recording import RecordingTable
from greffier_domain.moves import Choice
from greffier_domain.notation.fields import LABEL_SHOWN
from greffier_kit import LAWS, Playtest, Tabletop
from greffier_kit.laws.secrecy import compare_twins
from greffier_projections.views import move_tracker
from tests import tightrope
from tests.histories import moves_of
from tests.installed import GAMES

PAGE = (Path(__file__).parents[2] / "docs/writing-rules.md").read_text(encoding="utf-8")
LAW = {law.__name__: law for law in LAWS}
SECRECY = "a_secret_changes_nothing_that_players_receive"
PINS = "earlier_versions_lead_to_the_same_states"
ERASING = "erasing_members_leaves_no_word_and_a_sound_file"
LABELS = "erasing_an_entry_or_a_member_takes_every_label"
UNSEEN = "no_command_betrays_a_roll_that_its_player_did_not_see"
MASKS = "masked_words_reach_no_player_and_start_no_ruling"

APPLY = "        return sheet.but(poise=sheet.poise - self.lost)\n"
ROLL = '        face = dice.roll(6, "step")\n'
RETURN = "        return Walked(success=success)\n"
SHEET = "    poise: Annotated[int, Between(0, 6)]\n"


def declare(code):
    return "class Walked(", f"{code}\n\n\nclass Walked("


def in_system(argument):
    return "    sheet=Sheet,\n", f"    sheet=Sheet,\n    {argument},\n"


def event_field(declaration, value):
    return [("    lost: int\n", f"    lost: int\n    {declaration}\n"), ("lost=lost)", f"lost=lost, {value})")]


COUNTER = declare("import itertools\nCALLS = itertools.count()")
READS_A_COUNTER = [COUNTER, *event_field("gust: int", "gust=next(CALLS)")]
READS_THE_SHEET_DIRECTLY = ("table.sheet(self.character, Sheet)", "table.character(self.character).sheet")
SHARED = """from greffier_domain.events import SharedEvent
class Wind(state.Shared):
    gusts: tuple[int | None, ...] = ()
class Blew(SharedEvent[Wind]):
    gust: int | None = None
    def apply(self, shared):
        return shared.but(gusts=(self.gust,))"""
REMEMBERS_A_BLIND_DIE = [
    declare("class Memory(state.Memory):\n    face: int = 0"),
    in_system("memory=Memory"),
    (APPLY, f"{APPLY}    def remember(self, memory):\n        return memory.but(face=self.faces[0])\n"),
    *event_field("last: Overt[int]", "last=table.memory(self.character, Memory).face"),
]
WITH_THE_PAGES_MOVES = [
    declare("from collections.abc import Iterator\nfrom greffier_domain.moves import Choice, Moves, OpenMove"),
    declare(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]),
    in_system("moves=MOVES"),
]
SHOWS_POISE = ("    poise: int\n", "    poise: Overt[int]\n")


def with_poles(field, poles):
    """Each ready character has those poles, which have that one field."""
    return [
        ("import Between,", "import Between, Name, Value,"),
        ("class Sheet(", f"class Pole(Value):\n    {field}\nclass Sheet("),
        (SHEET, f"{SHEET}    poles: tuple[Pole, ...] = ()\n"),
        *((f'{{"poise": {poise}}}', f'{{"poise": {poise}, "poles": {poles}}}') for poise in (4, 5)),
    ]


POLES = with_poles("name: Name", [{"name": "Frêne"}])
ITS_POLES = "table.sheet(self.character, Sheet).poles"
DICE_IN_A_PLAIN_TEXT = with_poles("reach: str", [{"reach": "1d6"}])


def dizzy(is_unseen):
    """After an odd die a walker takes no other step, unless they have not seen it. It shows on no sheet."""
    return [
        declare("class Memory(state.Memory):\n    dizzy: bool = False\n    secret: state.Sight | None = None"),
        in_system("memory=Memory"),
        (APPLY, f"{APPLY}    def remember(self, memory):\n        return Memory(dizzy=self.odd, secret=self.secret)\n"),
        *event_field("odd: bool\n    secret: state.Sight | None = None", "odd=face % 2 == 1, secret=table.secret"),
        (
            ROLL,
            "        memory = table.memory(self.character, Memory)\n"
            f"        if memory.dizzy and not table.by_staff and not ({is_unseen}):\n"
            f"            raise FALLEN()\n{ROLL}",
        ),
    ]


def shares(gust):
    return [declare(SHARED), in_system("shared=Wind"), (RETURN, f"        yield Blew(gust={gust})\n{RETURN}")]


FAULTS = {
    "a stat marked Overt": (SECRECY, r"seed 0, .*entry that ana reads.*\n  events.0.data.poise", [SHOWS_POISE]),
    "notes in an Overt field": (
        SECRECY,
        "events.0.data.motto",
        event_field("motto: Overt[str]", "motto=table.sheet(self.character, Sheet).notes"),
    ),
    "a stat in a die's purpose": (SECRECY, "dice.0.purpose", [('6, "step")', '6, f"step{poise}")')]),
    "odds that go round table.sheet": (SECRECY, r"(?s)preview or refusal.*odds", [READS_THE_SHEET_DIRECTLY]),
    "a refusal that quotes a hidden sheet": (
        SECRECY,
        r"(?s)preview or refusal.*Poise \d",
        [
            declare('SHY = Refusal("shy", Text("Aplomb {poise}.", "Poise {poise}."))'),
            (
                "        poise = table.sheet(self.character, Sheet).poise\n        if",
                "        if table.character(self.character).hidden and not table.by_staff:\n"
                "            raise SHY(poise=table.character(self.character).sheet.poise)\n"
                "        poise = table.sheet(self.character, Sheet).poise\n        if",
            ),
        ],
    ),
    "a later roll that shows a blind die": (SECRECY, "events.0.data.last", REMEMBERS_A_BLIND_DIE),
    "an item's name in an Overt field": (
        SECRECY,
        "events.0.data.pole: 'Frêne' instead of 'Frêne bis'",
        [*POLES, *event_field("pole: Overt[str]", f"pole={ITS_POLES}[0].name")],
    ),
    "the length of a list in an Overt field": (
        SECRECY,
        "events.0.data.poles: 1 instead of 2",
        [*POLES, *event_field("poles: Overt[int]", f"poles=len({ITS_POLES})")],
    ),
    "a refusal that only a blind roll is spared": (
        UNSEEN,
        "tightrope.walk .* tells ana how the dice of a private roll fell",
        dizzy('memory.secret and memory.secret.visibility == "blind"'),
    ),
    "dice in a field that is no notation, once erased": (LABELS, "“Zut0z” is still there", DICE_IN_A_PLAIN_TEXT),
    "dice in a field that is no notation, once masked": (MASKS, "“Zut0z” is in the entry", DICE_IN_A_PLAIN_TEXT),
    "free text that is worked into a longer one": (
        MASKS,
        r"tightrope.walk.*“Zut\d+z” is in the entry that ana gets",
        event_field("motto: str", 'motto=f"« {table.sheet(self.character, Sheet).notes} »"'),
    ),
    "a choice that starts from a player's words": (
        MASKS,
        r"a choice offers the GM the masked “Zut\d+z”",
        [
            *WITH_THE_PAGES_MOVES,
            (
                'Choice("tightrope.walk", {"character": character})',
                'Choice("note", {"text": table.sheet(character, Sheet).notes})',
            ),
            ('OpenMove("walk", character', "OpenMove(character, None"),
        ],
    ),
    "a stat copied to the campaign's state": (SECRECY, "tightrope.walk gave a hidden sheet away", shares("poise")),
    "a stat in the verdict": (
        SECRECY,
        "tightrope.walk gave a hidden sheet away",
        [SHOWS_POISE, ("holds|slips}", "holds|slips} {poise}")],
    ),
    "a decide that verify cannot repeat": ("the_campaign_file_verifies", "entry .*other events", READS_A_COUNTER),
    "a decide that undo cannot repeat": ("the_rules_still_give_every_standing_entry", "data.gust", READS_A_COUNTER),
    "a running total": (
        "no_event_holds_a_running_total",
        r"entry \d+ .*StepTried.steps is a running total",
        [
            (SHEET, f"{SHEET}    steps: int = 0\n"),
            ("- self.lost)", "- self.lost, steps=self.steps)"),
            *event_field("steps: int", "steps=table.sheet(self.character, Sheet).steps + 1"),
        ],
    ),
    "an apply that a fresh campaign cannot repeat": (
        "an_amendment_leaves_the_state_of_a_fresh_campaign",
        r"(?s)has another state.*sheet.notes",
        [COUNTER, ("- self.lost)", "- self.lost, notes=str(next(CALLS)))")],
    ),
    "a refusal that depends on the length of the journal": (
        "an_amendment_strikes_out_only_what_cannot_stand",
        r"it strikes out entry \d+, which the rules still accept",
        [(ROLL, f"        if table.history.seq in range(0, 100, 3):\n            raise FALLEN()\n{ROLL}")],
    ),
    "a roll that is refused once the journal is longer": (
        "a_standing_roll_can_be_rerolled_at_any_later_time",
        r"rerolled after entry \d+: ",
        [(ROLL, f"        if table.history.seq in range(40, 140):\n            raise FALLEN()\n{ROLL}")],
    ),
    "a result that a fresh campaign would not give": (
        "every_standing_entry_reads_as_in_a_fresh_campaign",
        "its result is not the one",
        [
            COUNTER,
            ("class Walked(Result):\n", "class Walked(Result):\n    gust: int\n"),
            ("Walked(success", "Walked(gust=next(CALLS), success"),
        ],
    ),
    "an apply that no preview can foresee": (
        "an_amendment_does_what_its_preview_said",
        "moved other values than its preview said",
        [COUNTER, ("- self.lost)", "- self.lost, notes=str(next(CALLS)))")],
    ),
    "an impure apply": (
        "the_stored_events_rebuild_the_state",
        r"(?s)tightrope.walk.*sheet.notes",
        [COUNTER, ("- self.lost)", "- self.lost, notes=str(next(CALLS)))")],
    ),
    "an apply that changes its sheet in place": (
        "undoing_the_last_entry_restores_the_state",
        r"(?s)undone at once.*sheet.marks",
        [
            (SHEET, f"{SHEET}    marks: list[int] = []\n"),
            (APPLY, "        sheet.marks.append(1)\n        return sheet.but(marks=[])\n"),
        ],
    ),
    "a field that is never saved": (
        "the_state_survives_a_snapshot",
        "saved and loaded",
        [
            (SHEET, f"{SHEET}    tired: bool = Field(False, exclude=True)\n"),
            ("import sys\n", "import sys\nfrom pydantic import Field\n"),
            ("- self.lost)", "- self.lost, tired=True)"),
        ],
    ),
    "a None in a list": ("the_patches_add_up_to_the_state", "holds a None", shares("None")),
    "a refusal after a die": (
        "a_refusal_comes_before_the_first_die",
        "tightrope.walk.*refused with “fallen”",
        [(ROLL, f"{ROLL}        if face == 6:\n            raise FALLEN()\n")],
    ),
    "a choice that only its first die shows to be refused": (
        "every_choice_on_offer_is_accepted",
        "is on the rope”.*“Take a step” is refused",
        [*WITH_THE_PAGES_MOVES, (ROLL, f"{ROLL}        if poise < 3:\n            raise FALLEN()\n")],
    ),
    "a move that depends on more than the table": (
        "whoever_is_waited_for_has_a_move",
        "not those that the table alone gives",
        [*WITH_THE_PAGES_MOVES, COUNTER, ("optional=True", "seconds=next(CALLS)")],
    ),
    "a command that no move suggests": (
        "the_moves_reach_every_command",
        "no history played tightrope.run",
        [("SYSTEM = ", 'class Run(Walk):\n    type = "tightrope.run"\n\n\nSYSTEM = ')],
    ),
    "a decide that crashes": (
        "the_moves_reach_every_command",
        "seed 0, after entry .*tightrope.walk.*ZeroDivisionError",
        [(ROLL, f"{ROLL}        1 / (face - 6)\n")],
    ),
    "a demo that depends on the dice": (
        "the_ready_characters_play_the_demo",
        "move 2 of the demo",
        [('{"poise": 5}', '{"poise": 2}'), ("@Balthazar", "@Zéphyrine")],
    ),
    "a changed apply": (
        PINS,
        r"(?s)v1.jsonl.gz: entry \d+: .*sheet.notes",
        [("- self.lost)", '- self.lost, notes="")')],
    ),
    "a changed rule with the same version": (PINS, "give other events", [("min(2, poise)", "min(1, poise)")]),
    "a dropped field with no upcast": (
        PINS,
        "Does it lack an upcast",
        [("    poise: int\n", ""), ("poise=poise, ", ""), ('"[{poise}]"', '""')],
    ),
    "a name that is worked into an event": (
        ERASING,
        "erasing .*would no longer verify",
        event_field("cheer: str", 'cheer=f"Vive {table.name(self.character)}"'),
    ),
    "a missing label": (
        "every_field_and_choice_has_a_label",
        r"no label for “poise” \(in Sheet\)",
        [('"poise": Text("Aplomb", "Poise"), ', "")],
    ),
    "a withheld field outside brackets": (
        "every_entry_reads_as_one_whole_line",
        r"a spectator reads “Ombre.* \? ",
        [('same("[{poise}]")', 'same("{poise}")')],
    ),
    "an untranslated refusal": (
        "every_refusal_is_translated",
        "“fallen” reads the same",
        [("With no poise left there is no walking.", "Sans aplomb, on ne marche plus.")],
    ),
}


def moves(rng, state, characters):
    character = rng.choice(characters)
    yield "tightrope.walk", {"character": character}
    if state["characters"][character]["sheet"].get("poise", 1) == 0:
        yield "character.edit", {"character": character, "patch": {"poise": 5}}


def playtest(*changes, **settings):
    return Playtest(tightrope.load(*changes).SYSTEM, moves, **{"seeds": 1, "stored": "unused", **settings})


@pytest.mark.parametrize("fault", FAULTS)
def test_a_law_names_the_fault(fault, tmp_path):
    law, message, changes = FAULTS[fault]
    if law == PINS:
        LAW[PINS](playtest(stored=tmp_path))
    with pytest.raises(AssertionError, match=message):
        LAW[law](playtest(*changes, stored=tmp_path, seeds=4))


def test_a_change_that_is_declared_keeps_the_stored_history_and_adds_its_own(tmp_path):
    LAW[PINS](playtest(stored=tmp_path))
    first = (tmp_path / "v1.jsonl.gz").read_bytes()
    LAW[PINS](playtest(*tightrope.VERSION_2, stored=tmp_path))
    assert sorted(path.name for path in tmp_path.glob("*.jsonl.gz")) == ["v1.jsonl.gz", "v2.jsonl.gz"]
    assert (tmp_path / "v1.jsonl.gz").read_bytes() == first


def test_every_law_has_a_game_that_breaks_it_and_a_row_in_the_docs():
    assert {law for law, _, _ in FAULTS.values()} == set(LAW)
    assert re.findall(r"^\| `([a-z]+(?:_[a-z]+){3,})` \|", PAGE, re.MULTILINE) == list(LAW)


def test_the_pages_moves_offer_a_step_to_whoever_can_take_one():
    table = Tabletop(tightrope.load(*WITH_THE_PAGES_MOVES).SYSTEM)
    table.create("Steady", {"poise": 1})
    table.create("Fallen", {"poise": 0})
    assert [move["prompt"] for move in table.moves()] == ["Steady is on the rope"]


def test_a_change_that_is_added_up_by_apply_is_no_running_total():
    counted = (SHEET, f"{SHEET}    steps: int = 0\n"), ("- self.lost)", "- self.lost, steps=sheet.steps + 1)")
    LAW["no_event_holds_a_running_total"](playtest(*counted))


def test_rebuilding_notices_a_fault_in_undo_itself(monkeypatch):
    monkeypatch.setattr("greffier_domain.amendments.rewrite.Rewrite.compensations", lambda _: iter(()))
    with pytest.raises(AssertionError, match=r"\((undo|correct|reroll) .*another state than play did"):
        LAW["the_stored_events_rebuild_the_state"](playtest())


@pytest.mark.parametrize(
    ("carries", "message"), [(False, "which the rules still accept"), (True, "over to another roll or turn")]
)
def test_the_laws_notice_an_amendment_that_carries_over_too_little_or_too_much(monkeypatch, carries, message):
    monkeypatch.setattr("greffier_domain.amendments.replay.Replay._may_carry", lambda *_: carries)
    omnivers = Playtest(GAMES.system("omnivers"), moves_of("omnivers"), stored="unused")
    with pytest.raises(AssertionError, match=message):
        LAW["an_amendment_strikes_out_only_what_cannot_stand"](omnivers)


def test_the_laws_notice_a_reroll_that_is_played_at_the_head(monkeypatch):
    def at_the_head(self, table, dice):
        if not isinstance(table, RecordingTable):
            return decide(self, table, dice)
        table.act = table.act._replace(core_version=3)
        return in_force(Reroll, table).load(self.dump()).decide(table, dice)

    decide = Reroll.decide
    monkeypatch.setattr(Reroll, "decide", at_the_head)
    with pytest.raises(AssertionError, match=r"rerolled after entry \d+: "):
        LAW["a_standing_roll_can_be_rerolled_at_any_later_time"](playtest())


@pytest.mark.parametrize(
    ("check", "broken", "shown"),
    [
        ("sees_sheet", lambda *_: True, "sheet"),
        ("name_of", lambda _, character: character.name, "Mordred"),
        ("knows", lambda *_: True, "Morgane"),
    ],
)
def test_secrecy_notices_a_fault_in_the_gate_itself(monkeypatch, check, broken, shown):
    monkeypatch.setattr(f"greffier_projections.visibility.Viewer.{check}", broken)
    with pytest.raises(AssertionError, match=rf"(?s)the state that ana gets.*{shown}"):
        LAW[SECRECY](playtest())


def test_a_roll_that_is_kept_from_its_player_in_every_case_betrays_nothing():
    LAW[UNSEEN](playtest(*dizzy("table.is_kept_from_player(self.character, memory.secret)")))


@pytest.mark.parametrize("field", ["hidden", "offstage", "alias"])
def test_secrecy_notices_a_copy_that_is_less_secret_than_its_source(monkeypatch, field):
    decide = ImportCharacters.decide

    def forgetting(command, table, dice):
        listed = tuple(each.but(**{field: None}) for each in command.characters)
        return decide(command.but(characters=listed), table, dice)

    monkeypatch.setattr(ImportCharacters, "decide", forgetting)
    with pytest.raises(AssertionError, match=r"copying the hidden characters.*differs between two campaigns"):
        LAW[SECRECY](playtest())


@pytest.mark.parametrize("law", [LABELS, MASKS])
def test_the_laws_of_words_notice_an_amount_whose_label_is_not_free_text(monkeypatch, law):
    monkeypatch.setattr("greffier_domain.commands.rewording.LABELLED", LABEL_SHOWN)
    with pytest.raises(AssertionError, match=r"extra\.change|is still there"):
        LAW[law](playtest())


def test_the_law_of_masks_notices_a_ruling_that_starts_from_its_contest(monkeypatch):
    def prefilled(table):
        for found in contest_moves(table):
            undo = Choice("undo", {"entry": found.entry, "reason": found.move.values["reason"]})
            yield found._replace(move=replace(found.move, choices=[undo]))

    monkeypatch.setitem(move_tracker._OF_THE_CORE, move_tracker.CONTESTS, prefilled)
    with pytest.raises(AssertionError, match=r"\(contest\): a choice offers the GM the masked"):
        LAW[MASKS](playtest())


def test_the_reading_laws_notice_an_amendment_that_retells_nothing(monkeypatch):
    left = (
        ("class Walked(Result):\n", "class Walked(Result):\n    left: int\n"),
        ("Walked(success", "Walked(left=poise, success"),
    )
    LAW["every_standing_entry_reads_as_in_a_fresh_campaign"](playtest(*left))
    monkeypatch.setattr("greffier_domain.amendments.retelling.Retelling.retold", lambda *_: None)
    unsaid = ("    poise: int\n", ""), ("poise=poise, ", ""), ('"[{poise}]"', '""')
    with pytest.raises(AssertionError, match="its result is not the one"):
        LAW["every_standing_entry_reads_as_in_a_fresh_campaign"](playtest(*left, *unsaid, seeds=12))


def test_secrecy_notices_a_placeholder_that_shows_its_dice(monkeypatch):
    def placeholder(entry, viewer, marks):
        return {"seq": entry.seq, "hidden": True, "faces": [die.face for die in entry.dice]}

    monkeypatch.setattr("greffier_projections.views.entries._placeholder", placeholder)
    with pytest.raises(AssertionError, match=r"faces\.0"):
        LAW[SECRECY](playtest())


def test_secrecy_compares_most_of_a_history_and_fails_when_it_cannot():
    tally = compare_twins(playtest())
    assert tally.compared > 4 * tally.set_aside > 0
    assert min(tally.secret_entries, tally.kept_secret["tightrope.walk"]) >= 5
    with pytest.raises(AssertionError, match="too little was compared"):
        LAW[SECRECY](playtest(tries=1))


def test_a_declared_outcome_may_show_and_excuses_nothing_else():
    shows_loss = ("    lost: int\n", "    lost: Overt[int]\n")
    with pytest.raises(AssertionError, match=r"data\.lost"):
        LAW[SECRECY](playtest(shows_loss, seeds=4))
    LAW[SECRECY](playtest(shows_loss, seeds=4, outcomes=["StepTried.lost"]))
    with pytest.raises(AssertionError, match=r"data\.poise"):
        LAW[SECRECY](playtest(shows_loss, SHOWS_POISE, outcomes=["StepTried.lost"]))
    with pytest.raises(ValueError, match=r"“StepTried\.lots” is neither"):
        playtest(outcomes=["StepTried.lots"])
