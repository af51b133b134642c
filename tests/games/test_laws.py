"""Laws that hold for every game, on generated histories."""

import random
import re
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, get_args, get_origin

import orjson
import pytest
from pydantic import BaseModel

from greffier_domain.amendments.timeline import Timeline
from greffier_domain.dice import Dice
from greffier_domain.journal.deciding import decide_again
from greffier_domain.journal.history import stands
from greffier_domain.journal.world import World, fold
from greffier_domain.refusals import Refused
from greffier_domain.state import REGISTER
from greffier_domain.support.merge import merge
from greffier_domain.support.script import Cast
from greffier_projections.audit.campaign_file import CampaignFile
from greffier_projections.audit.scratch_journal import ScratchJournal
from greffier_projections.audit.verification import Audit
from greffier_projections.views.entries import entry_view
from greffier_projections.views.state import state_patch, state_view
from greffier_projections.visibility import audiences
from tests.histories import next_move
from tests.installed import GAMES
from tests.tabletop import GM, Tabletop

SEEDS = range(4)
TRIES = 220
MEMBERS = (GM, "ana", "bob", "eye")
SECRET = "secret-notes-of-the-hidden-character"

every_game = pytest.mark.parametrize("game", GAMES.systems)
every_history = pytest.mark.parametrize(("game", "seed"), [(g, s) for g in GAMES.systems for s in SEEDS])


@dataclass
class Played:
    table: Tabletop
    worlds: dict = field(default_factory=dict)
    surprises: list = field(default_factory=list)

    def entries(self):
        return self.table.journal.entries(1, self.table.world.seq)


@cache
def played(game, seed):
    rng, table = random.Random(seed), Tabletop(game, seed=seed)
    history = Played(table)
    for member, role in zip(MEMBERS[1:], ("player", "player", "spectator"), strict=True):
        table.join(member, role)
    pregens = GAMES.system(game).pregens
    for pregen, owner in zip(pregens, ("ana", "bob"), strict=False):
        table.create(pregen.name, pregen.sheet, by=owner)
    table.create("Ombre", {**pregens[-1].sheet, "notes": SECRET}, hidden=True)
    for _ in range(TRIES):
        by, kind, args, visibility = next_move(rng, table.state(), table.world.seq, table.entry, game)
        history.worlds[table.world.seq] = table.world
        foreseen = None
        try:
            foreseen = table.preview(kind, args, by=by, visibility=visibility)
            if "drop" in foreseen:
                args["drop"] = foreseen["drop"]
            table.play(kind, args, by=by, visibility=visibility)
        except Refused as refused:
            if foreseen is not None or refused.detail("fr") == refused.detail("en"):
                history.surprises.append((kind, args, refused.code))
    return history


def without_register(world):
    return {key: state for key, state in world.states.items() if key != REGISTER}


@every_game
def test_the_histories_reach_every_command_of_the_game(game):
    reached = {entry.rule for seed in SEEDS for entry in played(game, seed).entries()}
    assert {command.type for command in GAMES.system(game).commands} - reached == set()


@every_history
def test_a_refusal_is_translated_and_never_depends_on_a_die(game, seed):
    assert played(game, seed).surprises == []


@every_history
def test_live_state_equals_a_rebuild_from_the_stored_lines(game, seed):
    history = played(game, seed)
    world = World(history.table.id, GAMES)
    for entry in history.entries():
        world = world.after(entry)
        assert world == history.worlds.get(world.seq, world)
    assert World.load(orjson.loads(orjson.dumps(world.dump())), GAMES) == history.table.world


@every_history
def test_the_history_verifies(game, seed):
    table = played(game, seed).table
    assert len(list(Audit(CampaignFile(table.export()), ScratchJournal(table.id, GAMES)).entries())) == table.world.seq


@every_history
def test_undoing_the_last_entry_restores_the_previous_state(game, seed):
    history, copy = played(game, seed), Tabletop(game, seed=seed)
    for entry in list(history.entries())[1:]:
        before = copy.world
        copy.journal.append(entry)
        if GAMES.command(entry.command.type).undoable:
            undoing = copy.forecast("undo", {"entry": entry.seq, "reason": "law"})
            assert undoing.drop == []
            assert without_register(copy.world.after(undoing.entry)) == without_register(before)


@every_history
def test_the_state_is_a_fold_of_the_standing_entries_and_the_rules_still_give_each(game, seed):
    table = played(game, seed).table
    timeline, states = Timeline(table.journal, 1), {}
    for entry in timeline:
        standing = timeline.standing(entry.seq)
        assert stands(entry.seq, table.journal.marks(entry.seq)) == (standing.shown == entry.seq)
        if timeline.is_permanent(entry.seq):
            fold(states, entry.loaded_events)
        elif step := timeline.step(entry.seq, standing):
            again, outcome = decide_again(step, table.id, states, table.journal, Dice(step.dice))
            assert again.events == step.events
            fold(states, outcome.events)
    live = {key: state for key, state in states.items() if state.live and key != REGISTER}
    assert live == without_register(table.world)


@every_history
def test_the_first_state_plus_the_patches_equals_the_state_for_every_role(game, seed):
    history = played(game, seed)
    viewers = [history.table.viewer(member) for member in MEMBERS]
    world = history.table.journal.world(1)
    states = [state_view(world, viewer) for viewer in viewers]
    for entry in list(history.entries())[1:]:
        before, world = world, world.after(entry)
        patches = [state_patch(before, world, entry, viewer) for viewer in viewers]
        states = [merge(state, patch) for state, patch in zip(states, patches, strict=True)]
        assert states == [state_view(world, viewer) for viewer in viewers]
        assert b"null" not in orjson.dumps(states)
        if shared := audiences(entry, before, world):
            sent = [(patch, entry_view(entry, viewer, "en")) for patch, viewer in zip(patches, viewers, strict=True)]
            assert all(message == sent[-1] for message in sent[shared - 1 :])


@every_history
def test_no_role_receives_what_it_may_not_see(game, seed):
    history = played(game, seed)
    table = history.table
    hidden_entries = [
        entry
        for entry in history.entries()
        if entry.visibility != "public" and not any(mark.kind == "reveal" for mark in table.journal.marks(entry.seq))
    ]
    assert hidden_entries
    for member in MEMBERS[1:]:
        views = [table.entry(seq, member) for seq in range(1, table.world.seq + 1)]
        received = orjson.dumps([views, [state_view(w, table.viewer(member)) for w in history.worlds.values()]])
        assert SECRET.encode() not in received
        for entry in hidden_entries:
            if entry.visibility == "blind" or entry.audience != member:
                assert set(views[entry.seq - 1]) <= {"seq", "hash", "hidden", "next_commitment", "changed"}
                assert not entry.proof or entry.proof.seed.encode() not in received
        for entry, view in zip(history.entries(), views, strict=True):
            assert [r for r in view.get("rolls", ()) if r.get("character") in entry.hidden and r["threshold"]] == []


@every_history
def test_every_entry_reads_as_one_whole_line_in_both_languages(game, seed):
    table = played(game, seed).table
    for seq in range(1, table.world.seq + 1):
        for member in (GM, "eye"):
            for language in ("fr", "en"):
                text = table.entry(seq, member, language).get("text", "hidden")
                assert not re.search(r"^$|[?{}\[\]_\n]|  |None|True|False|\b[0-9a-f]{16}\b", text), text


@every_game
def test_every_field_and_choice_has_a_label(game):
    def names(annotation):
        if get_origin(annotation) is Literal:
            yield from (choice for choice in get_args(annotation) if isinstance(choice, str))
        elif isinstance(annotation, type) and issubclass(annotation, BaseModel):
            for name, described in annotation.model_fields.items():
                yield name
                yield from names(described.annotation)
        else:
            for argument in get_args(annotation):
                yield from names(argument)

    system = GAMES.system(game)
    needed = {name for kind in (system.sheet, system.options, *system.commands) for name in names(kind)}
    assert needed - set(GAMES.words(game)) == set()


@every_game
@pytest.mark.parametrize("seed", range(20))
def test_the_ready_characters_are_within_budget_and_play_the_demo_whatever_the_dice(game, seed):
    system, table, cast = GAMES.system(game), Tabletop(game, seed=seed), Cast()
    for pregen in system.pregens:
        args = {"name": pregen.name, "system": game, "sheet": pregen.sheet}
        result = table.play("character.create", args)["result"]
        assert result["warnings"] == []
        cast.learn(args, result)
    assert system.demo
    for move in system.demo:
        args = cast.resolve(move.args)
        cast.learn(args, table.play(move.type, args, dice=move.dice)["result"])
