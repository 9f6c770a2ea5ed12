//! Sessions driven with made-up time.

use std::path::Path;
use std::time::Duration;

use super::*;
use crate::Game;
use crate::engine::machine::{Button, Key, Phase, Refresh, Retrace, Settings};
use crate::engine::sound::{Command, Music, MusicDevice};
use crate::engine::timeline::{Goal, Input};
use crate::formats::{PIXELS, Palette, Screen};

const CAMPAIGN: &str = "
variable miss_val
variable rank
function main
    still plain wait 30
    call sortie
    if miss_val = 2 goto promote
    menu mastopts
function sortie
    launch 12
    if miss_val = 0 goto sortie
    return
function promote
    set rank += 1
    text wait 500
        caption \"PROMOTED\"
";
const STILLS: &str =
    "function main\nstill plain wait 700\nstill plain wait 700\nstill plain wait 7000";
const BROKEN: &str = "function main\nstill plain wait 300\nreturn";

/// The synthetic game, with the programs `campaign`, `stills` and `broken` added.
pub(crate) fn game() -> Game {
    game_with(CAMPAIGN)
}

/// The same with another `campaign`. The briefing `orders` is longer in German.
pub(crate) fn game_with(campaign: &str) -> Game {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/game");
    let given = ["DID.DAT", "TFX.DAT", "TUNES/NEWS.ADL"]
        .map(|it| (it.into(), std::fs::read(folder.join(it)).unwrap()));
    let made =
        [("campaign", campaign), ("stills", STILLS), ("broken", BROKEN)].map(|(name, text)| {
            (
                format!("{name}.par"),
                crate::formats::script::parse(text).unwrap().to_bytes().unwrap(),
            )
        });
    let plain = Screen { palette: Palette::new([40; 768]), pixels: Box::new([9; PIXELS]) };
    let plain = ("iff/raw/plain.lbm".into(), plain.to_bytes());
    let orders = [("english", "Fly north."), ("german", "Fliegen Sie sofort nach Norden.")]
        .map(|(language, text)| (format!("{language}/orders"), text.into()));
    let files = given.into_iter().chain(made).chain([plain]).chain(orders);
    Game::from_files("game", files.collect()).unwrap()
}

pub(crate) fn session(program: &str) -> Session {
    session_in(&game(), program)
}

pub(crate) fn session_in(game: &Game, program: &str) -> Session {
    let (settings, music) = (Settings::new(program), Music::new(game, MusicDevice::Off, None));
    Session::new(Timeline::new(game, &settings, InputScript::default(), music).unwrap())
}

/// Notes each call that differs from the one before.
#[derive(Default)]
struct Ear {
    calls: Vec<&'static str>,
    latency: Duration,
}

impl Ear {
    fn note(&mut self, call: &'static str) {
        self.calls.extend(Some(call).filter(|call| self.calls.last() != Some(call)));
    }
}

impl SoundSink for Ear {
    fn play(&mut self, _: &[Command], _: u64, _: f64) -> Delivery {
        self.note("play");
        Delivery { latency: self.latency, warnings: Vec::new() }
    }

    fn restore(&mut self, _: &Music) {
        self.note("restore");
    }

    fn pause(&mut self) {
        self.note("pause");
    }
}

/// A host with a display of 100 Hz.
pub(super) struct Sofa {
    pub(super) session: Session,
    ear: Ear,
    now: Duration,
}

impl Sofa {
    fn new(program: &str) -> Self {
        Self::of(session(program))
    }

    pub(super) fn of(session: Session) -> Self {
        Self { session, ear: Ear::default(), now: Duration::ZERO }
    }

    pub(super) fn watch(&mut self, milliseconds: u32) -> View {
        self.session.tick(self.now, &mut self.ear);
        for _ in 0..milliseconds / 10 {
            self.now += Duration::from_millis(10);
            self.session.tick(self.now, &mut self.ear);
        }
        self.session.view()
    }

    pub(super) fn order(&mut self, order: Order) -> View {
        self.session.handle(order);
        while matches!(self.session.state, SessionState::Searching { .. }) {
            self.session.work(Budget(1000));
        }
        self.session.view()
    }

    fn look_ahead(&mut self) {
        while self.session.work(Budget(1000)) == Progress::Busy {}
    }
}

#[test]
fn retraces_come_at_the_vga_rate_and_the_next_is_due_on_time() {
    let mut sofa = Sofa::new("stills");
    let view = sofa.watch(10_000);
    assert_eq!((view.picture.retrace, view.pacing.retraces), (Retrace(700), 701));
    assert_eq!(sofa.session.tick(sofa.now, &mut Silence), Some(Refresh::VGA.duration(701)));
}

#[test]
fn a_short_delay_is_made_up_and_a_stall_counts_as_a_pause() {
    let mut sofa = Sofa::new("stills");
    sofa.watch(0);
    sofa.now += Duration::from_millis(400);
    assert_eq!(sofa.watch(0).picture.retrace, Retrace(28));
    sofa.now += Duration::from_secs(60);
    let view = sofa.watch(0);
    assert_eq!((view.picture.retrace, view.pacing.paused_seconds.round()), (Retrace(29), 60.0));
    assert_eq!(sofa.ear.calls, ["play", "pause", "play"]);
}

#[test]
fn a_pause_stops_time_and_sound_and_a_speed_scales_time() {
    let mut sofa = Sofa::new("stills");
    sofa.watch(1000);
    assert_eq!(sofa.order(Order::TogglePause).notices, [Notice::Paused]);
    assert_eq!(sofa.watch(5000).picture.retrace, Retrace(70));
    assert_eq!(sofa.ear.calls, ["play", "pause"]);
    sofa.order(Order::TogglePause);
    let notices = [(); 7].map(|()| sofa.order(Order::Faster).notices);
    assert_eq!(notices[6], [Notice::Speed(4.0)]);
    assert_eq!(sofa.watch(1000).picture.retrace, Retrace(70 + 281));
    sofa.order(Order::NormalSpeed);
    assert_eq!(sofa.watch(1000).picture.retrace, Retrace(70 + 281 + 70));
}

#[test]
fn pictures_wait_for_their_sound_to_the_very_last() {
    let mut sofa = Sofa::new("stills");
    (sofa.session, sofa.ear.latency) =
        (sofa.session.with_limit(Some(71)), Refresh::VGA.duration(7));
    let view = sofa.watch(1000);
    assert_eq!((view.machine.retrace(), view.picture.retrace), (Retrace(70), Retrace(63)));
    assert_eq!(sofa.watch(50).activity, Activity::Playing);
    let view = sofa.watch(100);
    assert_eq!((view.activity, view.picture.retrace), (Activity::Ended, Retrace(70)));
}

#[test]
fn a_still_needs_no_drawing() {
    let mut sofa = Sofa::new("stills");
    let first = sofa.watch(100);
    assert!(!sofa.watch(1000).needs_drawing(&first));
    assert!(sofa.watch(10_000).needs_drawing(&first));
}

#[test]
fn seeks_go_by_seconds_and_scenes_and_take_the_sound_along() {
    let mut sofa = Sofa::new("stills");
    sofa.watch(1000);
    let stops = [
        (Order::SeekSeconds(Direction::Forward), 420),
        (Order::SeekScene(Direction::Forward), 700),
        (Order::SeekTo(Retrace(1600)), 1600),
        (Order::SeekScene(Direction::Back), 1400),
        (Order::SeekScene(Direction::Back), 700),
        (Order::SeekSeconds(Direction::Back), 350),
    ];
    for (order, retrace) in stops {
        let view = sofa.order(order);
        assert_eq!((view.picture.retrace, view.activity), (Retrace(retrace), Activity::Playing));
        assert_eq!(view.notices, [Notice::Arrived(Arrival::Sought(Retrace(retrace)))]);
    }
    assert_eq!(sofa.watch(1000).picture.retrace, Retrace(350 + 71));
    assert_eq!(sofa.ear.calls, ["play", "restore", "play"]);
}

#[test]
fn a_new_order_cancels_a_search_and_a_moving_mouse_does_not() {
    let mut session = session("stills");
    session.handle(Order::Step(Goal::Breakpoints(Vec::new()), Direction::Forward));
    session.work(Budget(1000));
    session.handle(Order::Pointer(1, 1));
    assert_eq!(
        (session.tick(Duration::ZERO, &mut Silence), session.view().activity),
        (None, Activity::Searching)
    );
    session.handle(Order::NormalSpeed);
    let view = session.view();
    assert_eq!((view.activity, view.machine.retrace()), (Activity::Paused, Retrace(0)));
    assert_eq!(view.notices[0], Notice::SearchCancelled);
}

#[test]
fn looking_ahead_finds_the_length_and_makes_a_far_seek_immediate() {
    let mut sofa = Sofa::new("stills");
    sofa.look_ahead();
    let view = sofa.session.view();
    assert_eq!((view.last, view.lanes.chapters.marks().len()), (Retrace(8400), 3));
    sofa.session.handle(Order::SeekTo(Retrace(8000)));
    assert_eq!(sofa.session.view().picture.retrace, Retrace(8000));
}

#[test]
fn a_lent_lookahead_is_ignored_once_the_future_has_changed() {
    let mut sofa = Sofa::new("stills");
    sofa.watch(0);
    let mut lent = sofa.session.lend_lookahead().unwrap();
    assert_eq!(sofa.session.work(Budget(1)), Progress::Idle);
    lent.work(Budget(10_000));
    sofa.order(Order::Key(Key::Space));
    sofa.session.return_lookahead(lent);
    assert_eq!(sofa.session.view().last, Retrace(0));
    sofa.look_ahead();
    assert_eq!(sofa.session.view().last, Retrace(7701));
}

#[test]
fn a_card_holds_playback_until_it_is_answered_and_is_not_asked_twice() {
    let mut sofa = Sofa::new("campaign");
    assert_eq!(sofa.watch(2000).activity, Activity::AtCard);
    sofa.order(Order::Answer(vec![Input::Set("miss_val".into(), "2".into()), Input::Answer]));
    assert_eq!(sofa.watch(100).machine.node().unwrap().to_string(), "campaign:2:1");
    sofa.order(Order::SeekTo(Retrace(0)));
    assert_eq!(sofa.watch(1000).machine.node().unwrap().to_string(), "campaign:2:1");
}

#[test]
fn a_card_comes_again_after_a_seek_back_though_a_release_was_logged_at_it() {
    let mut sofa = Sofa::new("campaign");
    sofa.order(Order::Press(Button::Right));
    let card = sofa.watch(1000).machine.position();
    sofa.order(Order::SeekTo(Retrace(0)));
    let view = sofa.watch(2000);
    assert_eq!((view.activity, view.machine.position()), (Activity::AtCard, card));
}

#[test]
fn an_error_stops_play_where_it_is_and_one_can_go_back() {
    let mut sofa = Sofa::new("broken");
    sofa.look_ahead();
    assert_eq!(sofa.watch(1000).activity, Activity::Playing);
    let Activity::Failed(error) = sofa.watch(5000).activity else { panic!("it played on") };
    assert!(error.message().contains("a return with no caller"));
    assert_eq!(sofa.order(Order::SeekTo(Retrace(9))).activity, Activity::Paused);
}

#[test]
fn a_breakpoint_stops_play_only_in_the_debugger() {
    let mut sofa = Sofa::new("stills");
    let breakpoints = [10, 100].map(|retrace| Breakpoint::Retrace(Retrace(retrace)));
    breakpoints.iter().for_each(|it| _ = sofa.order(Order::ToggleBreakpoint(it.clone())));
    sofa.watch(1000);
    sofa.order(Order::Inspect(true));
    let view = sofa.watch(1000);
    assert_eq!((view.activity, view.picture.retrace), (Activity::Paused, Retrace(100)));
    assert_eq!(view.notices, [Notice::Breakpoint(breakpoints[1].clone())]);
}

#[test]
fn a_tap_within_one_retrace_ends_one_scene() {
    let mut sofa = Sofa::new("stills");
    sofa.watch(100);
    sofa.order(Order::Press(Button::Left));
    sofa.order(Order::Release(Button::Left));
    let machine = sofa.watch(1000).machine;
    assert_eq!((machine.scenes_started(), machine.controls().left), (2, false));
}

#[test]
fn a_menu_is_worked_without_a_mouse() {
    let mut sofa = Sofa::new("campaign");
    sofa.watch(1000);
    sofa.order(Order::Answer(vec![Input::Set("miss_val".into(), "1".into()), Input::Answer]));
    sofa.watch(1000);
    for order in [Order::Point(Heading::Down), Order::Point(Heading::Down), Order::Confirm] {
        sofa.order(order);
        sofa.watch(30);
    }
    let machine = sofa.watch(30).machine;
    let (x, y) = machine.controls().pointer.unwrap();
    assert!(machine.menu().unwrap().box_at(x, y) > Some(0));
    assert_eq!(machine.phase(), Phase::FadeOut);
}

#[test]
fn a_sound_delay_holds_back_the_sound_or_else_the_picture_and_loses_neither() {
    #[derive(Default)]
    struct Counter(u64);
    impl SoundSink for Counter {
        fn play(&mut self, _: &[Command], _: u64, _: f64) -> Delivery {
            self.0 += 1;
            Delivery::default()
        }
        fn restore(&mut self, _: &Music) {}
        fn pause(&mut self) {}
    }
    for (delay, heard_and_seen) in [(0, (51, 51)), (100, (44, 51)), (-100, (51, 44))] {
        let (mut session, mut ear) = (session("stills").with_limit(Some(99)), Counter::default());
        session.handle(Order::SoundDelay(delay));
        let mut play = |retraces: std::ops::Range<u64>| {
            retraces.for_each(|it| _ = session.tick(Refresh::VGA.duration(it), &mut ear));
            (ear.0, session.view().picture.played)
        };
        assert_eq!([play(0..51), play(51..120)], [heard_and_seen, (99, 99)], "{delay}");
    }
}

#[test]
fn a_glimpse_is_the_frame_that_a_seek_would_show_and_moves_nothing() {
    let mut sofa = Sofa::of(session_in(&Game::demo().unwrap(), "film"));
    sofa.look_ahead();
    let before = sofa.watch(100).machine.position();
    let view = sofa.order(Order::Glimpse(Retrace(1000)));
    assert_eq!((view.machine.position(), view.activity), (before, Activity::Playing));
    let sought = sofa.order(Order::SeekTo(Retrace(1000))).picture.frame.to_rgb8();
    assert!(view.glimpse.unwrap().1.to_rgb8() == sought && view.picture.frame.to_rgb8() != sought);
}

#[test]
fn outside_a_story_the_scene_after_a_flight_keeps_its_own_title() {
    let script = InputScript::parse("a script", "result miss_val=2").unwrap();
    let (game, settings) = (game(), Settings::new("campaign"));
    let music = Music::new(&game, MusicDevice::Off, None);
    let mut sofa = Sofa::of(Session::new(Timeline::new(&game, &settings, script, music).unwrap()));
    let view = sofa.watch(2000);
    assert_eq!(view.title_at(view.picture.retrace), "PROMOTED");
}
