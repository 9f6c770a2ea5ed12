use std::path::Path;

use super::*;
use crate::Game;
use crate::engine::machine::{Pilot, Settings};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/campaign");
/// Where `status` lies in a save of that game.
const STATUS_OFFSET: usize = 135;

fn campaign() -> Game {
    Game::open(Path::new(DATA), None).unwrap()
}

/// Skims on to a question or a menu, and gives the requests that were passed on the way.
fn skim(machine: &mut Machine) -> Vec<Request> {
    let mut passed = Vec::new();
    loop {
        machine.skim().unwrap();
        if Question::arises(machine) || machine.menu().is_some() || machine.has_ended() {
            return passed;
        }
        passed.extend(machine.request().cloned());
    }
}

fn first_question(game: &Game, settings: &Settings) -> Machine {
    let mut machine = Machine::new(game, settings).unwrap();
    skim(&mut machine);
    machine
}

fn answer(machine: &mut Machine, number: usize) -> Vec<Request> {
    let inputs = Question::of(machine).unwrap().answers[number].given_with(&[]).unwrap();
    inputs.iter().for_each(|input| input.apply(machine).unwrap());
    skim(machine)
}

fn rows(question: &Question) -> Vec<String> {
    question.answers.iter().map(|it| format!("{} | {}", it.label, it.note)).collect()
}

#[test]
fn each_outcome_says_where_it_leads() {
    let mut machine = first_question(&campaign(), &Settings::new("tfx:soapyug2"));
    let question = Question::of(&machine).unwrap();
    assert_eq!((&*question.title, question.suggested, question.unfolded), ("Mission 961", 0, 0));
    assert_eq!(
        rows(&question),
        [
            "Mission accomplished | Next: mission 962",
            "Mission failed | Next: this mission again",
            "Shot down | Next: the pilot's death (death1), then the roster",
            "Broke orders | Next: a court martial (busted1), then the roster",
            "Ejected and rescued | Next: a rescue (eject_ok), then this mission again",
            "Ejected from an undamaged aircraft | Next: dismissal (bust_ejc), then the roster",
            "Ejected and never found | Next: missing in action (mia), then the roster",
            "Suffered a critical loss | Next: the war lost (un-defeat), then the roster",
        ]
    );
    answer(&mut machine, 0);
    let mut question = Question::of(&machine).unwrap();
    assert_eq!(question.answers[0].note, "Next: cdyugmid, then mission 963");
    question.forecast(&machine, &[Input::Set("ejtbust".into(), "2".into())]);
    assert!(question.answers[4].note.contains("dismissal"), "a third ejection is one too many");
}

#[test]
fn the_same_outcome_leads_elsewhere_in_arcade() {
    let machine = first_question(&campaign(), &Settings::new("tfx:arcade"));
    assert_eq!(rows(&Question::of(&machine).unwrap())[2], "Shot down | Next: this mission again");
}

#[test]
fn route_reviews_and_saving_ask_nothing() {
    let mut machine = first_question(&campaign(), &Settings::new("tfx:todefa"));
    let passed = answer(&mut machine, 0);
    assert_eq!(passed, [Request::Command("spos".into()), Request::Route("miss802".into())]);
    assert_eq!(Question::of(&machine).unwrap().title, "Mission 802");
}

#[test]
fn the_roster_gives_new_pilots_their_rank_and_resumes_a_save() {
    let at_roster = first_question(&campaign(), &Settings::new("tfx"));
    for (number, rank) in [(0, 1), (1, 0), (3, 3)] {
        let mut machine = at_roster.clone();
        answer(&mut machine, number);
        assert_eq!(machine.variable("rank"), Some(&Value::Number(rank)));
    }
    let question = Question::of(&at_roster).unwrap();
    assert_eq!(question.suggested, 0);
    assert_eq!(
        rows(&question)[3],
        "HOTEL RUNWAY, rank 3, score 3632 (TFXSAV.3) | Next: mission 962"
    );
}

#[test]
fn the_roster_follows_the_settings() {
    let mut settings = Settings::new("tfx");
    settings.variables.push(("rank".into(), "0".into()));
    let mut machine = first_question(&campaign(), &settings);
    assert_eq!(Question::of(&machine).unwrap().suggested, 1);
    answer(&mut machine, 0);
    assert_eq!(machine.variable("rank"), Some(&Value::Number(1)));

    settings.pilot = Pilot::None;
    assert!(first_question(&campaign(), &settings).menu().is_some());
}

#[test]
fn a_damaged_save_or_a_dead_pilot_is_named_and_spoils_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let save = std::fs::read(Path::new(DATA).join("tfxsav.3")).unwrap();
    let mut dead = save.clone();
    dead[STATUS_OFFSET] = 4;
    for (name, bytes) in [("TFXSAV.1", &save[..100]), ("tfxsav.2", &dead), ("TfxSav.9", &save)] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    std::fs::copy(Path::new(DATA).join("DID.DAT"), folder.path().join("DID.DAT")).unwrap();
    let game = Game::open(folder.path(), None).unwrap();
    let question = Question::of(&first_question(&game, &Settings::new("tfx"))).unwrap();
    let [_, _, damaged, dead, sound] = &question.answers[..] else { panic!("{question:?}") };
    assert_eq!((&*damaged.label, &damaged.inputs), ("TFXSAV.1 cannot be read", &None));
    assert!(damaged.note.contains("not a pilot of this game"), "{}", damaged.note);
    assert_eq!((&*dead.note, &dead.inputs), ("Killed, and cannot fly again", &None));
    assert_eq!(sound.note, "Next: mission 962");
}
