//! The debugger and the campaign's card, driven as a user would, over a session.

use egui::accesskit::Role;
use egui::{Key, Pos2, Rect, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::{DebugScope, Debugger};
use crate::Session;
use crate::engine::machine::{Machine, Retrace};
use crate::engine::session::tests::{game_with, session, session_in};
use crate::engine::session::{Activity, Budget, Order, Silence};
use crate::engine::timeline::Direction;
use crate::ui::action::Action;
use crate::ui::overlay::card::QuestionCard;

struct DebuggerRig {
    session: Session,
    debugger: Debugger,
    card: Option<QuestionCard>,
    left_free: Rect,
}

fn bench(program: &str) -> Harness<'static, DebuggerRig> {
    rig(session(program))
}

fn rig(mut session: Session) -> Harness<'static, DebuggerRig> {
    session.handle(Order::Inspect(true));
    session.handle(Order::TogglePause);
    let bench = DebuggerRig {
        session,
        debugger: Debugger::default(),
        card: None,
        left_free: Rect::NOTHING,
    };
    Harness::builder().with_size([1280.0, 1400.0]).build_state(
        |ctx, bench: &mut DebuggerRig| {
            while bench.session.view().activity == Activity::Searching {
                bench.session.work(Budget(1000));
            }
            let (view, mut actions) = (&bench.session.view(), Vec::new());
            let mut scope = DebugScope {
                view,
                pointer: Some((3, 4)),
                differences: None,
                actions: &mut actions,
            };
            bench.debugger.ui(ctx, &mut scope);
            bench.left_free = ctx.available_rect();
            let card = bench.card.take().or_else(|| QuestionCard::new(&view.machine));
            bench.card = card.filter(|_| view.activity == Activity::AtCard);
            let answer = bench
                .card
                .as_mut()
                .and_then(|card| card.ui(ctx, ctx.available_rect(), &view.machine));
            for action in actions.into_iter().chain(answer.map(Action::Order)) {
                let Action::Order(order) = action else {
                    panic!("{action:?} is not for the session")
                };
                bench.session.handle(order);
            }
        },
        bench,
    )
}

trait User {
    fn machine(&self) -> &Machine;
    fn place(&self) -> String;
    fn click(&mut self, label: &str);
    fn press(&mut self, key: Key);
    fn enter(&mut self, field: &str, text: &str);
}

impl User for Harness<'_, DebuggerRig> {
    fn machine(&self) -> &Machine {
        self.state().session.timeline().machine()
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
    user.state_mut().session.handle(Order::Continue(Direction::Forward));
    assert_eq!(user.state_mut().session.tick(Default::default(), &mut Silence), None);
    assert_eq!(user.place(), "campaign:2:1");
    let stop = user.machine().position();
    user.state_mut().session.handle(Order::SeekTo(Retrace(400)));
    user.click("Breakpoint back");
    assert_eq!(user.machine().position(), stop);
    user.enter("Break on", "luck");
    user.get_by_label("nothing in the game is called \"luck\"");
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
fn search_finds_a_briefing_in_another_graph_or_says_that_there_is_none() {
    let game = game_with("function main\nlaunch 4711\ntext wait 5\ncaption \"^orders\"");
    let mut user = rig(session_in(&game, "stills"));
    user.enter("Search", "no such words");
    user.state().debugger.graph.search.reading.wait();
    user.run_steps(2);
    user.get_by_label("Not in any graph, caption or briefing");
    user.enter("Search", "sofort  NACH");
    user.get_by_label_contains("1 of 1: campaign:0:1, german briefing");
    user.get_by_label("launch 4711");
}

#[test]
fn a_click_on_the_map_and_take_me_there_go_by_a_route() {
    let game = crate::Game::open(&crate::testing::data("campaign"), None).unwrap();
    let mut user = rig(session_in(&game, "cdintro"));
    let go = |user: &mut Harness<DebuggerRig>, label| {
        user.click(label);
        user.state().debugger.journey.finding.wait();
        user.run_steps(4);
        user.state_mut().session.view().activity
    };
    user.click("Map");
    user.state().debugger.map.drawing.wait();
    user.run_steps(2);
    assert_eq!(
        (go(&mut user, "A court martial"), user.place()),
        (Activity::Paused, "tfx:12:0".into())
    );
    user.click("Map");
    user.click("run cdbusted");
    assert_eq!(
        (go(&mut user, "Take me there"), user.place()),
        (Activity::Paused, "tfx:12:2".into())
    );
    assert_eq!(user.machine().variable("outcome").unwrap().to_string(), "2");
}

#[test]
fn variables_keep_their_places_from_step_to_step() {
    let mut user = bench("campaign");
    let place =
        |user: &Harness<DebuggerRig>| user.get_by_role_and_label(Role::TextInput, "rank").rect();
    let first = place(&user);
    user.enter("Break on", "launch");
    user.click("Scene forward");
    assert_eq!(place(&user), first);
}

#[test]
fn a_click_on_the_timeline_seeks() {
    let mut user = bench("cdintro");
    user.state_mut().session.handle(Order::SeekTo(Retrace(1000)));
    user.run_steps(2);
    user.get_by_label("Timeline").click();
    user.run_steps(3);
    assert!((450..500).contains(&user.machine().retrace().0), "{}", user.machine().retrace());
}

#[test]
fn a_phone_shows_one_pane_at_a_time_and_leaves_room_for_the_picture() {
    for size in [vec2(450.0, 640.0), vec2(900.0, 380.0)] {
        let mut user = bench("cdintro");
        user.set_size(size);
        user.click("Scene forward");
        let screen = Rect::from_min_size(Pos2::ZERO, size);
        let widgets = ["Take me there", "Break on", "Save finding"];
        for (tab, own) in ["Graph", "State", "Colours"].into_iter().zip(widgets) {
            user.click(tab);
            for label in widgets {
                let shown = user.query_all_by_label(label).next().map(|it| it.rect());
                assert_eq!(
                    shown.is_some_and(|it| screen.contains_rect(it)),
                    label == own,
                    "{label}"
                );
            }
            let picture = user.state().left_free.size();
            assert!(picture.x >= 280.0 && picture.y >= 200.0, "{picture} of {size}");
        }
        user.click("Timeline");
        user.get_by_role_and_label(Role::Slider, "Timeline");
    }
}
