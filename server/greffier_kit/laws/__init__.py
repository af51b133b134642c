"""What every game must obey. Each law takes a `Playtest`, and raises `AssertionError` to say what broke and where."""

from collections.abc import Callable

from greffier_kit.histories import Playtest
from greffier_kit.laws import amending, lasting, moving, playing, reading, rebuilding, secrecy, undoing, wording

LAWS: tuple[Callable[[Playtest], None], ...] = (
    playing.the_moves_reach_every_command,
    playing.a_refusal_comes_before_the_first_die,
    playing.the_ready_characters_play_the_demo,
    rebuilding.the_stored_events_rebuild_the_state,
    rebuilding.the_state_survives_a_snapshot,
    rebuilding.the_patches_add_up_to_the_state,
    rebuilding.the_campaign_file_verifies,
    undoing.undoing_the_last_entry_restores_the_state,
    undoing.the_rules_still_give_every_standing_entry,
    undoing.no_event_holds_a_running_total,
    amending.an_amendment_leaves_the_state_of_a_fresh_campaign,
    amending.an_amendment_strikes_out_only_what_cannot_stand,
    amending.a_standing_roll_can_be_rerolled_at_any_later_time,
    reading.every_standing_entry_reads_as_in_a_fresh_campaign,
    reading.an_amendment_does_what_its_preview_said,
    moving.every_choice_on_offer_is_accepted,
    moving.whoever_is_waited_for_has_a_move,
    lasting.earlier_versions_lead_to_the_same_states,
    lasting.erasing_members_leaves_no_word_and_a_sound_file,
    lasting.erasing_an_entry_or_a_member_takes_every_label,
    secrecy.a_secret_changes_nothing_that_players_receive,
    secrecy.no_command_betrays_a_roll_that_its_player_did_not_see,
    secrecy.masked_words_reach_no_player_and_start_no_ruling,
    wording.every_field_and_choice_has_a_label,
    wording.every_entry_reads_as_one_whole_line,
    wording.every_refusal_is_translated,
)
