import orjson
import pytest

SECRETS = {
    "habilete": 73,
    "vigueur": 67,
    "pv_max": 7919,
    "weapons": [{"name": "Sabre", "damage": "1d4+1234-1230"}, {"name": "Venin", "damage": 3}],
}


@pytest.mark.parametrize("own_gauges", [False, True])
def test_fighting_a_hidden_character_shows_outcomes_and_damage_but_none_of_its_sheet(arena, own_gauges):
    arena.play("campaign.configure", {"options": {"aube": {"own_gauges": own_gauges}}})
    shade = arena.fighter("Ombre", SECRETS, hidden=True)
    arena.start(arena.a, shade)
    assert arena.preview("aube.attack", arena.args(arena.a, weapon="Sabre"), by="ana")["odds"]["threshold"] == 60
    arena.play("aube.standing_defence", arena.args(shade, against_weapons="encaisser"))
    attack = arena.attack(arena.a, 45, 30, by="ana")
    assert attack["result"] == {"outcome": "success", "damage": 5}
    assert attack["text"] == (
        "A — Attack, Sabre (Habileté): 45 against 60 → success; Ombre must defend; "
        "Ombre — Encaisser (Vigueur): 30 → success; 5 damage to Ombre; Ombre’s turn (1 action die) "
        "(dice entered by hand)"
    )

    landed = arena.attack(shade, 50)
    assert arena.entry(landed["seq"], "ana")["rolls"][0]["test"] == "Attack (Habileté)"
    duel = arena.state("ana")["duels"][arena.duel]
    assert duel["fighters"][shade] == {"extra_dice": 0, "off_balance": False, "offers_to_stop": False}
    assert set(duel["blow"]) == {"attack", "defences", "attacker"}
    assert arena.defend(arena.a, "encaisser", 70, 2, by="ana")["result"]["damage"] == 6

    seen = orjson.dumps([arena.entry(seq, "ana") for seq in range(1, arena.world.seq + 1)]).decode()
    assert [secret for secret in (":7919", ":7914", "1d4+", "Venin", ":73,", ":67,") if secret in seen] == []


def test_a_player_out_of_turn_against_a_hidden_character_is_told_so(arena):
    arena.start(arena.fighter("Ombre", hidden=True), arena.a)
    refused = arena.refused("aube.attack", arena.args(arena.a, weapon="Sabre"), by="ana")
    assert refused.detail("fr") == "C’est à Ombre d’attaquer. Le MJ peut donner la main à qui il veut."
