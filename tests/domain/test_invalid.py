import pytest

NO_FIELD = "there is no such field."


@pytest.mark.parametrize(
    ("fields", "detail"),
    [
        ({"phisique": 1}, f"sheet.phisique: {NO_FIELD} Did you mean “physique”?"),
        ({"skills": [{"name": "A", "bonnus": 1}]}, f"sheet.skills.0.bonnus: {NO_FIELD} Did you mean “bonus”?"),
        ({"equipment": [{"nam": "A"}]}, f"sheet.equipment.0.nam: {NO_FIELD} Did you mean “name”?"),
        ({"armour": [{"name": "A", "weapon": 1}]}, f"sheet.armour.0.weapon: {NO_FIELD} Did you mean “wear”?"),
        ({"skills": [{"name": "A", "cost": 1}]}, f"sheet.skills.0.cost: {NO_FIELD}"),
        ({"bonus": 1}, f"sheet.bonus: {NO_FIELD}"),
        ({"pv_max": None}, "sheet.pv_max: this field is required."),
        ({"social": "50"}, "sheet.social: must be a whole number."),
        ({"social": True}, "sheet.social: must be a whole number."),
        ({"skills": {"Sprint": 10}}, "sheet.skills: must be a list."),
        ({"posture": "x"}, "sheet.posture: “x” is not one of the choices (none, offensive, defensive, focus)."),
        ({"skills": [{"name": "A\nB"}]}, "sheet.skills.0.name: the control character U+000A is not allowed."),
        ({"skills": [{"name": "É"}, {"name": "e"}]}, "sheet.skills: “e” is listed twice."),
    ],
)
def test_a_bad_sheet_is_refused_with_the_field_and_the_cause(table, sheet, fields, detail):
    args = {"name": "X", "system": "aventures", "sheet": sheet | fields}
    assert table.refused("character.create", args).detail("en") == detail


@pytest.mark.parametrize(
    ("type", "args", "detail"),
    [
        ("roll", {"notaton": "d6"}, f"notaton: {NO_FIELD} Did you mean “notation”?"),
        ("rol", {}, "There is no command “rol”. Did you mean “roll”?"),
        ("request", {"command": {"typ": "roll"}}, f"command.typ: {NO_FIELD} Did you mean “type”?"),
        (
            "request",
            {"command": {"type": "roll", "args": {"notation": "d6", "lable": "x"}}},
            f"command.args.lable: {NO_FIELD} Did you mean “label”?",
        ),
        (
            "ardri.compete",
            {"rolls": [{"character": "x", "domaine": "foi"}, {"character": "y"}]},
            f"rolls.0.domaine: {NO_FIELD} Did you mean “domain”?",
        ),
        (
            "campaign.configure",
            {"options": {"ardri": {"tiebreak": "sum"}}},
            f"options.ardri.tiebreak: {NO_FIELD} Did you mean “tie_break”?",
        ),
    ],
)
def test_a_misspelling_names_what_was_probably_meant(table, type, args, detail):
    assert table.refused(type, args).detail("en") == detail


@pytest.mark.parametrize("value", [3, None])
def test_a_patch_cannot_set_or_remove_a_misspelt_field(table, a, value):
    refused = table.refused("character.edit", {"character": a, "patch": {"pvmax": value}})
    assert refused.detail("fr") == "patch.pvmax : ce champ n’existe pas. Vouliez-vous dire « pv_max » ?"
