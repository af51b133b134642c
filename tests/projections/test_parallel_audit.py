"""An audit that real processes share gives what one process gives, wherever the borders fall."""

import io
import json
import lzma
import multiprocessing
from itertools import pairwise
from multiprocessing import forkserver
from pathlib import Path

import orjson
import pytest

from greffier_domain import limits
from greffier_domain.refusals import Refused
from greffier_projections.audit import stretches, verification
from greffier_projections.audit.campaign_file import CampaignFile, Unsound
from greffier_projections.audit.judging import Given, decide_today
from greffier_projections.audit.parallel import ParallelAudit
from greffier_projections.audit.scratch_journal import ScratchJournal
from greffier_projections.audit.stretches import stretch_ends, usable_cores
from greffier_server.installed import installed_games
from tests import forking
from tests.audits import audited, fault, flip, forged
from tests.tabletop import Tabletop

STORED = Path(__file__).parents[1] / "stored"
NOTE, ROLL, UNDONE, LATER_ROLL, UNDO, ERASURE, CORRECTION, LAST = 4, 5, 6, 7, 8, 9, 10, 12


def evening():
    table = Tabletop("ardri")
    hero = table.create("Éa", {"force": 5, "esprit": 5, "intention": 5}, by=table.join("ana"))
    act = {"character": hero, "domain": "foi"}
    table.play("note", {"text": "Bande de navets"}, by="ana")
    table.play("ardri.act", act, by="ana")
    table.play("ardri.act", act, dice=[3, 3, 3])
    table.play("roll", {"notation": "3d6"}, by="ana")
    table.amend("undo", UNDONE)
    table.play("erase", {"entry": NOTE, "reason": "Hors charte"})
    table.amend("correct", ROLL, args={"advantages": 2})
    table.play("note", {"text": "Bienvenue"}, by=table.join("bob"))
    assert table.world.seq == LAST
    return table.export().getvalue()


FILE = evening()
LINES = FILE.splitlines()


@pytest.fixture
def shared(tmp_path):
    """Opens an audit of some content, with a border after each of the given entries."""
    opened = []

    def start(content, borders, receipts=None):
        (path := tmp_path / "campaign.jsonl").write_bytes(content)
        opened.append(path.open("rb"))
        file = CampaignFile(opened[-1])
        return ParallelAudit(file, path, installed_games, [*borders, file.header.entries], receipts)

    earlier = set(multiprocessing.active_children())
    yield start
    for raw in opened:
        raw.close()
    assert set(multiprocessing.active_children()) <= earlier


@pytest.fixture
def forked(monkeypatch):
    """Helpers come from the fork server. A spawned one spends a second on imports, which the other tests cover."""
    forkserver.ensure_running()  # Started by an audit, it would pass its blocked Ctrl+C on to every later fork.
    monkeypatch.setattr(multiprocessing.get_context("spawn"), "Process", forking.CONTEXT.Process)


@pytest.fixture
def judged_here(monkeypatch):
    """Since this process judges whatever a helper does not, a right verdict alone would not show that helpers work."""
    seqs, judge = [], verification.judge
    monkeypatch.setattr(verification, "judge", lambda entry, *rest: seqs.append(entry.seq) or judge(entry, *rest))
    return seqs


def verdict(audit):
    with audit:
        try:
            return audit.verify(lambda count: None)
        except Unsound as unsound:
            return told(unsound)


def told(unsound):
    return unsound.seq, unsound.line, str(unsound)


SOUND = {str(path.relative_to(STORED)): path.read_bytes() for path in sorted(STORED.rglob("*.jsonl"))}
SOUND["respaced"] = "\r\n\n".join(json.dumps(json.loads(line)) for line in LINES).encode()
SPAWNED = ("v1/campaign.jsonl", "respaced")
"""The oldest format and today's, whose helpers start from nothing."""


@pytest.mark.parametrize("name", SOUND)
def test_a_file_of_any_format_gives_the_same_summary_and_the_same_entries(shared, judged_here, name, request):
    if name not in SPAWNED:
        request.getfixturevalue("forked")
    lines, summary = audited(content := SOUND[name])
    third = len(lines) // 3
    judged_here.clear()
    found = verdict(shared(content, [third, 2 * third]))
    assert (found, list(found.counts)) == (summary, list(summary.counts))
    with shared(content, [third]) as audit:
        assert [entry.line for entry in audit.entries()] == lines
    assert judged_here == [*range(1, third + 1)] * 2


def test_an_entry_longer_than_today_s_limit_may_be_on_either_side_of_a_border(shared, judged_here):
    content = lzma.decompress((STORED / "long-entry.jsonl.xz").read_bytes())
    lines, summary = audited(content)
    longest = 1 + lines.index(max(lines, key=len))
    judged_here.clear()
    assert verdict(shared(content, sorted({longest - 1, longest} - {len(lines)}))) == summary
    assert judged_here == [*range(1, longest)]


@pytest.mark.usefixtures("forked")
def test_an_undo_an_erasure_and_a_correction_reach_back_across_borders(shared, judged_here):
    _, summary = audited(FILE)
    judged_here.clear()
    assert verdict(shared(FILE, [NOTE - 1, NOTE, UNDO - 1, UNDO, ERASURE])) == summary
    assert (summary.erased_by, judged_here) == ({NOTE: ERASURE}, [1, 2, 3])


def reuse_seed(entries):
    entries[ROLL]["next_commitment"] = entries[ROLL]["proof"]["commitment"]
    entries[LATER_ROLL]["proof"] = entries[ROLL]["proof"]
    decided_again(entries, LATER_ROLL)


def reuse_id(entries):
    entries[LATER_ROLL]["command"]["id"] = entries[ROLL]["command"]["id"]
    decided_again(entries, LATER_ROLL)


def go_back(entries):
    entries[LAST - 1]["versions"] = {"greffier": 1}
    decided_again(entries, LAST - 1)
    decided_again(entries, LAST)


def decided_again(entries, seq):
    """It then agrees with the rules, and only what is remembered of earlier entries can show the fault."""
    before = forged(FILE, lambda fresh: [fresh[each].update(entries[each]) for each in range(1, seq)])
    file = CampaignFile(io.BytesIO(before))
    with ScratchJournal(file.header.campaign, installed_games()) as journal:
        list(verification.Audit(file, journal).trusted_entries(seq - 1))
        entries[seq].update(orjson.loads(decide_today(Given.parse(entries[seq]), journal).line))


def replaced(seq, line):
    return b"\n".join([*LINES[:seq], line, *LINES[seq + 1 :]])


def wrong_verdict(entries):
    flip(entries[ROLL]["result"], "success")


def wrong_die(entries):
    entries[LATER_ROLL]["dice"][0]["face"] = entries[LATER_ROLL]["dice"][0]["face"] % 6 + 1


FAULTS = {
    "verdict": (forged(FILE, wrong_verdict), ROLL, "another result"),
    "die": (forged(FILE, wrong_die), LATER_ROLL, "dice do not follow"),
    "a seed used twice": (forged(FILE, reuse_seed), LATER_ROLL, "seed had already been used"),
    "an id used twice": (forged(FILE, reuse_id), LATER_ROLL, "already used this command id"),
    "a version that goes back": (forged(FILE, go_back), LAST - 1, "had already reached"),
    "what an undo restores": (
        forged(FILE, lambda e: e[UNDO]["events"][1]["data"]["state"]["sheet"].update(xp=9)),
        UNDO,
        "other events",
    ),
    "an unknown event": (forged(FILE, lambda e: e[ROLL]["events"][0].update(type="Nope")), ROLL, "is unknown"),
    "an edit": (replaced(ROLL, LINES[ROLL].replace(b'"foi"', b'"epee"')), ROLL, "hash does not match"),
    "not JSON": (replaced(ROLL, LINES[ROLL][:-9]), ROLL, "not valid JSON"),
    "a missing entry": (replaced(ROLL, b""), ROLL, "missing or reordered"),
    "a cut": (b"\n".join(LINES[:UNDO]), UNDO, "truncated"),
}
BORDERS = {"before": lambda seq: [seq + 1], "on": lambda seq: [seq - 2, seq], "after": lambda seq: [seq - 1]}


@pytest.mark.usefixtures("forked")
@pytest.mark.parametrize("borders", BORDERS.values(), ids=BORDERS)
@pytest.mark.parametrize(("content", "seq", "cause"), FAULTS.values(), ids=FAULTS)
def test_a_fault_beside_a_border_is_told_as_on_one_core(shared, content, seq, cause, borders):
    alone = fault(content)
    assert (alone.seq, cause in str(alone)) == (seq, True), alone
    assert verdict(shared(content, borders(seq))) == told(alone)


def unlisted(entries):
    entries[NOTE]["erased_by"] = LAST


LATE_FAULTS = {
    "an erased entry that was edited": (replaced(NOTE, LINES[NOTE].replace(b'"at":"2', b'"at":"1')), None, NOTE),
    "an erased entry that nothing lists": (forged(FILE, unlisted), None, NOTE),
    "an entry too many": (FILE + LINES[-1], None, LAST + 1),
    "another head": (replaced(0, orjson.dumps(orjson.loads(LINES[0]) | {"head": "0" * 64})), None, LAST),
    "a receipt that differs": (FILE, {LAST - 1: "0" * 64}, LAST - 1),
    "a receipt past the end": (FILE, {99: "0" * 64}, 99),
}


@pytest.mark.usefixtures("forked")
@pytest.mark.parametrize(("content", "receipts", "seq"), LATE_FAULTS.values(), ids=LATE_FAULTS)
def test_a_fault_that_shows_only_in_the_last_stretch_is_told_as_on_one_core(shared, content, receipts, seq):
    alone = fault(content, receipts)
    assert alone.seq == seq, alone
    assert verdict(shared(content, [ROLL], receipts)) == told(alone)
    with shared(content, [ROLL], receipts) as audit, pytest.raises(Unsound) as raised:
        list(audit.entries())
    assert told(raised.value) == told(alone)


@pytest.mark.usefixtures("forked")
@pytest.mark.parametrize("borders", [[ROLL], [NOTE, UNDONE]], ids=["here and in a helper", "in two helpers"])
def test_of_two_faults_the_earlier_is_told_and_no_entry_from_it_on_is_given(shared, borders):
    content, given = forged(FILE, lambda entries: (wrong_verdict(entries), wrong_die(entries))), []
    with shared(content, borders) as audit, pytest.raises(Unsound) as raised:
        given.extend(entry.seq for entry in audit.entries())
    assert (told(raised.value), given) == (told(fault(content)), [*range(1, ROLL)])


def test_a_game_that_only_a_helper_finds_missing_is_refused_as_on_one_core(shared):
    content = forged(FILE, lambda entries: entries[ROLL]["events"][0].update(system="rope"))
    with pytest.raises(Refused) as alone:
        audited(content)
    with pytest.raises(Refused) as together:
        verdict(shared(content, [NOTE]))
    assert (together.value.refusal, str(together.value)) == (alone.value.refusal, str(alone.value))


@pytest.mark.parametrize("content", [FILE, forged(FILE, wrong_die)], ids=["sound", "forged"])
def test_the_stretch_of_a_helper_that_dies_is_judged_here(shared, judged_here, content):
    alone = verdict(shared(content, []))
    by_one, earlier = judged_here.copy(), set(multiprocessing.active_children())
    judged_here.clear()
    audit = shared(content, [NOTE])
    (helper,) = set(multiprocessing.active_children()) - earlier
    helper.kill()
    assert (verdict(audit), judged_here) == (alone, by_one)


def test_helpers_that_cannot_start_cost_only_time(shared, monkeypatch):
    def refuse(process):
        raise BlockingIOError("too many processes")

    monkeypatch.setattr(multiprocessing.get_context("spawn").Process, "start", refuse)
    assert verdict(shared(FILE, [NOTE, UNDO])) == audited(FILE)[1]


def test_a_sound_file_that_takes_the_place_of_a_forged_one_does_not_vouch_for_it(tmp_path):
    (first := tmp_path / "first.jsonl").write_bytes(content := forged(FILE, wrong_die))
    (second := tmp_path / "second.jsonl").write_bytes(FILE)
    with first.open("rb") as raw:
        assert verdict(ParallelAudit(CampaignFile(raw), second, installed_games, [NOTE, LAST])) == told(fault(content))


def test_a_stream_is_shared_too_and_its_lines_keep_their_numbers(judged_here, tmp_path, monkeypatch):
    def of_stream(content):
        return verdict(ParallelAudit(CampaignFile(io.BytesIO(content)), None, installed_games, [NOTE, LAST]))

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    found = of_stream(FILE)
    assert (judged_here.copy(), found) == ([1, 2, 3, 4], audited(FILE)[1])
    content = b"\n\n" + forged(FILE, wrong_die)
    assert of_stream(content) == told(fault(content))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("storing", [False, True])
def test_the_number_of_processes_follows_the_cores_and_the_length_up_to_the_limit(storing):
    least = limits.ENTRIES_PER_AUDIT_PROCESS
    counts = {(1, 64): 1, (2 * least - 1, 64): 1, (2 * least, 64): 2, (100_000, 1): 1, (100_000, 3): 3}
    counts |= {(8 * least, 64): 8, (2**40, 64): limits.AUDIT_PROCESSES}
    for (entries, cores), count in counts.items():
        ends = stretch_ends(entries, cores, storing=storing)
        assert (len(ends), ends[-1]) == (count, entries)
        assert all(before < after for before, after in pairwise([0, *ends])), ends


@pytest.mark.parametrize(("quota", "cores"), [("max 100000", 6), ("150000 100000", 2), ("900000 100000", 6), (None, 6)])
def test_a_container_s_quota_bounds_the_cores(monkeypatch, tmp_path, quota, cores):
    monkeypatch.setattr(stretches, "_CPU_QUOTA", path := tmp_path / "cpu.max")
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr("os.sched_getaffinity", lambda pid: set(range(6)), raising=False)
    if quota:
        path.write_text(f"{quota}\n")
    assert usable_cores() == cores
