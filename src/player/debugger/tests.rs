//! The debugger and the campaign's card, driven as a user would, over a transport with no thread.

use std::path::Path;

use egui::Key;
use egui::accesskit::Role;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::{Debugger, Scope};
use crate::Game;
use crate::machine::{Button, Machine, Phase, Retrace, Settings};
use crate::player::action::{Action, Heading, Order};
use crate::player::engine::Transport;
use crate::player::overlay::card::Card;
use crate::sound::{Music, MusicDevice};
use crate::timeline::{Direction, Goal, InputScript, Timeline};

const CAMPAIGN: &str = "
variable miss_val
variable rank
function main
    still com_enrl wait 30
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

struct Bench {
    transport: Transport,
    debugger: Debugger,
    card: Option<Card>,
}

fn transport(program: &str) -> Transport {
    let sources = tempfile::tempdir().unwrap();
    let base = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/game");
    std::fs::write(sources.path().join("campaign.script"), CAMPAIGN).unwrap();
    let game = Game::open(sources.path(), Some(&base)).unwrap();
    let music = Music::new(&game, MusicDevice::Fm, None);
    let timeline = Timeline::new(&game, &Settings::new(program), InputScript::default(), music);
    let mut transport = Transport::new(timeline.unwrap());
    transport.is_inspected = true;
    transport
}

fn bench(program: &str) -> Harness<'static, Bench> {
    let mut transport = transport(program);
    transport.obey(Order::TogglePause);
    let bench = Bench { transport, debugger: Debugger::default(), card: None };
    Harness::builder().with_size([1280.0, 1400.0]).build_state(
        |ctx, bench: &mut Bench| {
            let (status, mut actions) = (bench.transport.status(), Vec::new());
            let detail = status.detail.as_deref().unwrap();
            let mut scope = Scope {
                status: &status,
                detail,
                pointer: Some((3, 4)),
                differences: None,
                actions: &mut actions,
            };
            bench.debugger.ui(ctx, &mut scope);
            let machine = &detail.machine;
            let card = bench.card.take().or_else(|| Card::new(machine));
            bench.card = card.filter(|_| status.is_asking);
            let space = ctx.available_rect();
            let answer = bench.card.as_mut().and_then(|card| card.ui(ctx, space, machine));
            for action in actions.into_iter().chain(answer.map(Action::Order)) {
                let Action::Order(order) = action else {
                    panic!("{action:?} is not for the transport")
                };
                bench.transport.obey(order);
            }
            finish_search(&mut bench.transport);
        },
        bench,
    )
}

fn finish_search(transport: &mut Transport) {
    while transport.is_searching() {
        transport.work();
    }
}

trait User {
    fn machine(&self) -> &Machine;
    fn place(&self) -> String;
    fn click(&mut self, label: &str);
    fn press(&mut self, key: Key);
    fn enter(&mut self, field: &str, text: &str);
}

impl User for Harness<'_, Bench> {
    fn machine(&self) -> &Machine {
        self.state().transport.machine()
    }

    fn place(&self) -> String {
        self.machine().node().unwrap().to_string()
    }

    fn click(&mut self, label: &str) {
        self.get_by_label(label).click_accesskit();
        self.run_steps(3);
    }

    fn press(&mut self, key: Key) {
        self.key_press(key);
        self.run_steps(3);
    }

    fn enter(&mut self, field: &str, text: &str) {
        self.get_by_role_and_label(Role::TextInput, field).focus();
        self.run_steps(2);
        self.key_press_modifiers(egui::Modifiers::COMMAND, Key::A);
        self.event(egui::Event::Text(text.into()));
        self.press(Key::Enter);
    }
}

#[test]
fn every_step_back_undoes_its_step_forward() {
    let mut user = bench("cdintro");
    for step in ["Retrace", "Frame", "Statement", "Over", "Scene"] {
        user.click(&format!("{step} forward"));
        let first = user.machine().position();
        user.click(&format!("{step} forward"));
        assert!(user.machine().position() > first, "{step}");
        user.click(&format!("{step} back"));
        assert_eq!(user.machine().position(), first, "{step}");
    }
    user.get_by_label_contains("Pixel 3, 4: index");
    user.get_by_label_contains("launcher, ");
}

#[test]
fn a_card_is_answered_by_keys_and_steps_go_over_and_out_of_calls() {
    let mut user = bench("campaign");
    user.click("Statement forward");
    user.click("Over forward");
    user.get_by_label("Mission 12");
    // The first outcome asks for another attempt. The second is tested only after the return.
    user.press(Key::Enter);
    user.click("Out forward");
    user.get_by_label("miss_val = 2, which leads to promote");
    user.press(Key::ArrowDown);
    user.press(Key::Enter);
    user.click("Out forward");
    assert_eq!(user.place(), "campaign:0:2");
    user.click("Over back");
    assert_eq!(user.place(), "campaign:0:1");
    user.click("Scene forward");
    user.get_by_label("PROMOTED");
}

#[test]
fn a_condition_stops_play_and_is_found_again_going_back() {
    let mut user = bench("campaign");
    user.enter("Break on", "Rank >= 2");
    user.click("Breakpoint forward");
    user.click("miss_val = 2, which leads to promote");
    user.state_mut().transport.obey(Order::Continue(Direction::Forward));
    assert!(!user.state_mut().transport.play_retrace());
    assert_eq!(user.place(), "campaign:2:1");
    let stop = user.machine().position();
    user.state_mut().transport.obey(Order::SeekTo(Retrace(400)));
    user.click("Breakpoint back");
    assert_eq!(user.machine().position(), stop);
    user.enter("Break on", "luck");
    user.get_by_label("There is no variable \"luck\"");
}

#[test]
fn an_edit_and_a_start_from_any_statement_change_the_future() {
    let mut user = bench("campaign");
    user.enter("rank", "41");
    user.click("set rank += 1");
    user.click("Start here");
    user.click("Statement forward");
    assert_eq!(user.machine().variable("rank").unwrap().to_string(), "42");
}

#[test]
fn a_click_on_the_timeline_seeks() {
    let mut user = bench("cdintro");
    user.state_mut().transport.obey(Order::SeekTo(Retrace(1000)));
    user.run_steps(2);
    user.get_by_label("Timeline").click();
    user.run_steps(3);
    assert!((450..500).contains(&user.machine().retrace().0), "{}", user.machine().retrace());
}

#[test]
fn a_tap_within_one_retrace_ends_one_scene() {
    let mut transport = transport("cdintro");
    transport.obey(Order::Step(Goal::Scene, Direction::Forward));
    transport.obey(Order::TogglePause);
    while transport.machine().phase() != Phase::Content {
        transport.play_retrace();
    }
    transport.obey(Order::Press(Button::Left));
    transport.obey(Order::Release(Button::Left));
    (0..90).for_each(|_| assert!(transport.play_retrace()));
    assert_eq!(transport.machine().scenes_started(), 2);
    assert!(!transport.machine().controls().left);
}

#[test]
fn a_menu_is_worked_without_a_mouse() {
    let mut transport = transport("tfx");
    transport.obey(Order::Step(Goal::Breakpoints(Vec::new()), Direction::Forward));
    finish_search(&mut transport);
    transport.obey(Order::TogglePause);
    for order in [Order::Point(Heading::Down), Order::Point(Heading::Down), Order::Confirm] {
        transport.obey(order);
        transport.play_retrace();
    }
    transport.play_retrace();
    let (machine, pointer) = (transport.machine(), transport.machine().controls().pointer.unwrap());
    assert!(machine.menu().unwrap().box_at(pointer.0, pointer.1) > Some(0));
    assert_eq!(machine.phase(), Phase::FadeOut);
}

#[test]
fn a_new_order_cancels_a_search_and_leaves_the_place_as_it_was() {
    let mut transport = transport("cdintro");
    transport.obey(Order::Step(Goal::Breakpoints(Vec::new()), Direction::Forward));
    assert!(transport.is_searching());
    transport.obey(Order::TogglePause);
    assert!(!transport.is_searching());
    assert_eq!(transport.machine().retrace(), Retrace(0));
}

#[test]
fn a_card_comes_again_after_a_seek_back_though_a_release_was_logged_at_it() {
    let mut transport = transport("campaign");
    transport.obey(Order::Press(Button::Right));
    while transport.play_retrace() {}
    let card = transport.machine().position();
    transport.obey(Order::SeekTo(Retrace(0)));
    (0..200).for_each(|_| _ = transport.play_retrace());
    assert!(transport.status().is_asking);
    assert_eq!(transport.machine().position(), card);
}
