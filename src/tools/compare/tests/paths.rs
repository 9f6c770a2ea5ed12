//! The cheapest path, through pictures that are either equal or unlike.

use crate::tools::compare::align::{BLACK, Column, ExpectedRow, UNLIKE, align};

/// Aligns scenes of numbered pictures, which are either equal or unlike. Gives each column's retrace.
fn retraces(scenes: &[Vec<u32>], capture: &[u32]) -> Vec<Option<usize>> {
    let mut rows =
        vec![ExpectedRow { picture: BLACK, is_gap: true, is_entry: false, is_bright: false }];
    for scene in scenes {
        rows.extend(scene.iter().enumerate().map(|(at, &picture)| ExpectedRow {
            picture,
            is_gap: false,
            is_entry: at == 0,
            is_bright: true,
        }));
        rows.push(ExpectedRow { is_gap: true, ..rows[rows.len() - 1] });
    }
    let mut columns = Vec::new();
    for run in capture.chunk_by(u32::eq) {
        let column = Column { picture: Some(run[0]), seen: true, held_since: columns.len() as u32 };
        columns.extend(vec![column; run.len()]);
    }
    let gaps: Vec<_> = (0..rows.len()).filter(|&row| rows[row].is_gap).collect();
    let path = align(&rows, &columns, |ours, theirs| if ours == theirs { 0 } else { UNLIKE });
    path.into_iter().map(|row| gaps.binary_search(&row).err().map(|gaps| row - gaps)).collect()
}

#[test]
fn a_held_picture_between_scenes_is_a_pause() {
    let found = retraces(&[vec![1, 1], vec![1, 2]], &[0, 1, 1, 1, 1, 1, 2]);
    assert_eq!(found, [None, Some(0), Some(1), None, None, Some(2), Some(3)]);
}

#[test]
fn a_late_start_in_a_loop_is_placed_by_the_loops_end() {
    let looping: Vec<_> = (0..30).map(|at| 1 + at % 3).collect();
    assert_eq!(retraces(&[looping, vec![4; 5]], &[3, 1, 2, 3, 4, 4, 4, 4, 4])[0], Some(26));
}

#[test]
fn a_still_that_is_cut_short_is_not_taken_for_the_pause_after_it() {
    let scenes = [vec![1; 2], vec![2; 40], vec![3; 2]];
    assert_eq!(retraces(&scenes, &[1, 1, 2, 2, 3, 3])[2], Some(2));
    assert_eq!(retraces(&scenes[..2], &[1, 1, 0, 2, 2])[3], Some(2));
    assert_eq!(retraces(&scenes, &[2, 3, 3])[0], Some(41));
}

#[test]
fn a_long_pause_may_hold_any_picture_of_its_scene() {
    for held in 1..=4 {
        let capture = [vec![1, 2, 3, 4], vec![held; 50], vec![5; 2]].concat();
        let found = retraces(&[vec![1, 2, 3, 4], vec![5; 2]], &capture);
        assert_eq!(found[..3], [Some(0), Some(1), Some(2)]);
        assert_eq!(found[6..54], [None; 48], "holding {held}");
    }
}

#[test]
fn a_wrong_scene_keeps_its_place() {
    let found =
        retraces(&[vec![1; 4], vec![2; 4], vec![3; 4]], &[1, 1, 1, 1, 9, 9, 9, 9, 3, 3, 3, 3]);
    assert_eq!(found, (0..12).map(Some).collect::<Vec<_>>());
}

#[test]
fn long_captures_with_pauses_and_skipped_scenes_are_followed_through_the_coarse_tables() {
    let mut random = fastrand::Rng::with_seed(5);
    let (mut scenes, mut capture, mut expected) = (Vec::new(), Vec::new(), Vec::new());
    let mut retrace = 0;
    for _ in 0..60 {
        let first = retrace;
        retrace += random.usize(5..400);
        let scene: Vec<_> =
            (first..retrace).map(|at| (1 + first + (at - first) / 4 % 7) as u32).collect();
        if random.u8(..5) > 0 {
            let pause = random.usize(..300);
            capture.extend(std::iter::repeat_n(BLACK, pause).chain(scene.iter().copied()));
            expected.extend(std::iter::repeat_n(None, pause).chain((first..retrace).map(Some)));
        }
        scenes.push(scene);
    }
    assert!(retraces(&scenes, &capture) == expected);
}

#[test]
fn a_still_does_not_start_on_the_other_pictures_before_it() {
    for length in [1, 3, 20, 60, 2000] {
        let capture = [vec![9; length], vec![1; 40], vec![8; length], vec![2; 40], vec![0; 5]];
        let found = retraces(&[vec![1; 40], vec![2; 40]], &capture.concat());
        assert_eq!([found[length], found[2 * length + 40]], [Some(0), Some(40)], "after {length}");
    }
}

#[test]
fn other_footage_may_cut_into_the_first_scene_and_the_last() {
    let scenes = [1..41, 41..81, 81..121].map(Vec::from_iter);
    for (first, last) in [(10, 100), (50, 70)] {
        let capture = [vec![999; 200], (first..=last).collect(), vec![999; 200]].concat();
        let found: Vec<_> = retraces(&scenes, &capture).into_iter().flatten().collect();
        assert_eq!(found, Vec::from_iter(first as usize - 1..last as usize));
    }
}
