//! `retrace trace` against the golden traces, which an independent implementation made.

use std::process::Stdio;

use serde_json::Value;

use crate::support::{Run, cases, command, data, manifest, named, unzipped};

/// The synthetic game's traces are of a bare PC with nobody enrolled.
const AS_MADE: [&str; 4] = ["--tick", "nominal", "--pilot", "none"];

fn trace_of<'a>(game: &str, args: impl IntoIterator<Item = &'a str>) -> Run {
    Run::of(command().current_dir(data(game)).args(["trace", "."]).args(args))
}

fn trace<'a>(args: impl IntoIterator<Item = &'a str>) -> Run {
    trace_of("game", args.into_iter().chain(AS_MADE))
}

fn traces_of(game: &str) -> Vec<(String, Value)> {
    named(&manifest(&data(game).join("cases")), "name")
}

fn assert_reproduced(game: &str, case: &Value, options: &[&str]) {
    let args = case["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap());
    let run = trace_of(game, args.chain(options.iter().copied()));
    assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
    let expected = unzipped(&data(game).join(case["trace"].as_str().unwrap()));
    let first = run.stdout.lines().zip(expected.lines()).find(|(ours, theirs)| ours != theirs);
    assert!(run.stdout == expected, "(ours, theirs) = {first:?}");
}

fn assert_reproduced_as_made(case: &Value) {
    assert_reproduced("game", case, &AS_MADE);
}

fn assert_reproduced_with_no_added_option(case: &Value) {
    assert_reproduced("campaign", case, &[]);
}

cases! {
    mod golden: assert_reproduced_as_made for traces_of("game");
    still_cut_cut still_cut_fade still_cut_slow still_fade_cut still_fade_fade still_fade_slow
    still_slow_cut still_slow_fade still_slow_slow still_other_fade_bytes still_wait_0 still_wait_1
    still_wait_2 still_wait_negative still_wait_long still_sequence anim_delay_0 anim_delay_1
    anim_delay_3 anim_delay_long anim_delta_first anim_delta_first_clears anim_surplus
    anim_surplus_repeat anim_until_end anim_wait_repeats anim_wait_short anim_wait_least
    anim_two_frames anim_fades anim_fade_counts_as_delay anim_delay_wide anim_clock_phase
    anim_caption text_standard_palette text_built_in_palette text_selector text_after_picture
    text_wait_0 text_wait_1 text_wait_negative text_wait_endless text_empty caption_style_0
    caption_style_1 caption_style_2 caption_style_3 caption_style_4 caption_style_5 caption_style_6
    caption_style_7 caption_style_8 caption_style_9 caption_clip_left caption_clip_right
    caption_clip_top caption_clip_bottom caption_clip_wide caption_off_screen caption_colours
    caption_shadow_order caption_lower_case caption_lower_case_variable caption_accents
    caption_accents_absent caption_high_bytes caption_unmapped caption_short_tables caption_narrow_i
    caption_fixed_stop caption_lines_lf caption_lines_crlf caption_lines_cr caption_lines_blank
    caption_lines_nul caption_full caption_numbers caption_placeholders caption_set_option
    caption_set_later caption_file caption_file_language caption_file_name caption_file_chain
    caption_file_nul reveal_still reveal_still_fades reveal_still_no_wait reveal_anim
    reveal_anim_cut reveal_text reveal_text_cut reveal_lines space_still space_text space_anim
    space_reveal_still space_reveal_text space_reveal_anim space_reveal_then_wait space_after_reveal
    space_last_character space_fade_in space_fade_in_reveal space_fade_out space_at_start key_other
    key_overwrites escape escape_reset_skip escape_fade_in escape_reveal escape_too_late
    escape_keeps_logic escape_from_nested escape_into_nested escape_nested_reset
    escape_until_mission escape_until_command escape_until_planner mouse_left mouse_left_held
    mouse_right mouse_right_held mouse_both mouse_and_space mouse_not_latched mouse_reveal shift_q
    shift_q_no_fade shift_q_fade_in shift_q_fade_out shift_q_nested flow_jump flow_branch flow_loop
    flow_long_loop flow_calls flow_call_byte flow_deep_calls flow_run_off flow_return_at_end
    flow_far_target flow_wrapping flow_other_operation flow_no_scenes flow_first_function
    flow_named_function flow_par_suffix flow_set_event nested_graph nested_variables nested_names
    nested_call_stacks nested_deep host_audio host_launch host_results host_planner host_quit
    host_quit_nested host_type_6 host_type_14 menu_still menu_animated menu_animated_repeat
    menu_nobox menu_pointer_style menu_no_pointer menu_bounds menu_pointer_edges
    menu_pointer_right_edge menu_overlap menu_box_clipped menu_held_before menu_drag menu_ignores
    menu_screen_kept menu_while_skipping menu_syntax menu_anim_after_backdrop cdintro
    cdintro_impatient cddeath1 cddeath1_input cdbusted cdbusted_input cdcolint cdcolint_input
    cdsomint cdsomint_input cdfwsint cdfwsint_input cdyugmid cdyugmid_input cdyugint cdyugint_input
    tfx_school tfx_campaigns tfx_waits_at_menu tfx_random_input
}

cases! {
    mod campaign: assert_reproduced_with_no_added_option for traces_of("campaign");
    tick tick_nominal enrol locked school tour arcade outcome_success outcome_failure outcome_killed
    outcome_busted outcome_rescued outcome_dismissed outcome_missing outcome_defeat save_new
    save_midway save_elsewhere random_input
}

#[test]
fn a_trace_from_a_retrace_is_the_rest_of_the_whole() {
    let whole = unzipped(&data("game/cases/tfx-school.csv.gz"));
    let rows: Vec<_> = whole.split_inclusive('\n').collect();
    for from in [0, 1, 128, 777, rows.len() - 2, rows.len() - 1, 1 << 40] {
        let run = trace(["tfx", "--input", "cases/tfx-school.input", "--from", &from.to_string()]);
        let expected: String =
            rows[..1].iter().chain(rows.iter().skip(1 + from)).copied().collect();
        assert!(run.succeeds() == expected, "from {from}");
    }
}

#[test]
fn mistakes_say_what_there_is() {
    trace(["outro"]).fails_with(&["outro.par", "its programs are", "cdintro"]);
    trace(["tfx:nowhere"]).fails_with(&["no function \"nowhere\"", "its functions are"]);
    trace(["tfx", "--set", "luck=1"]).fails_with(&["no variable \"luck\"", "miss_val"]);
    trace(["tfx", "--set", "miss_val=x"]).fails_with(&["holds a 32-bit number"]);
    trace(["tfx", "--language", "latin"]).fails_with(&["english, french"]);
    trace(["tfx", "--input", "none.input"]).fails_with(&["none.input"]);
    trace(["tfx"]).fails_with(&["tfx:", "menu waits for a choice", "--max-retraces"]);
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut command = command();
    command.arg("trace").arg(data("game")).arg("cdintro");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}
