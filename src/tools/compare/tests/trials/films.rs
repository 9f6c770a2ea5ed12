//! Short films made from a seed, each with at most one fault.

use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    None,
    Pace,
    Length,
    MissingScene,
    ExtraScene,
    WrongPicture,
    WrongWord,
    WrongFade,
    OtherTick,
}

const VIEWS: [u8; 13] = [1, 2, 3, 4, 5, 6, 7, 14, 9, 10, 11, 12, 13];
const ANIMATIONS: [&str; 5] = ["delta", "fly2", "scope", "cross", "night"];
const WORDS: [&str; 8] = ["NORTH", "SOUTH", "RADAR", "CONVOY", "TARGET", "ESCORT", "WING", "FUEL"];

/// The script of five scenes over the synthetic game's pictures. All but the fault depends on the seed alone.
pub fn script(seed: u64, fault: Fault) -> String {
    let mut random = Rng::with_seed(seed);
    let (mut views, mut words) = (VIEWS, WORDS);
    random.shuffle(&mut views);
    random.shuffle(&mut words);
    let (animation, style) = (ANIMATIONS[random.usize(..ANIMATIONS.len())], random.u8(1..=6));
    let (either, change) = (random.bool(), random.u32(16..30));
    let [opening, running, mut wait] = [15..25, 120..150, 40..50].map(|range| random.u32(range));
    // Any scene may be missing or wrong, and an extra one may come anywhere, also first and last.
    let (scene, place, still) = (random.usize(..5), random.usize(..=5), random.usize(..4));
    let (mut delay, mut reveal, mut fade, mut word) = (1, "reveal", "fade-out 40", words[1]);
    match fault {
        Fault::Pace if either => delay = 2,
        Fault::Pace => reveal = "",
        Fault::Length => wait = if either { wait + change } else { wait - change },
        Fault::WrongPicture => views.swap(still, 5),
        Fault::WrongWord => word = words[2],
        Fault::WrongFade => fade = if either { "fade-out 80" } else { "" },
        _ => {}
    }
    let mut scenes = vec![
        format!("still view{} fade-in 40 wait {opening}", views[0]),
        format!(
            "anim {animation} delay {delay} wait {running}\n        \
             caption y 150 centre style 3 colour 255 shadow {reveal} \"{} AT THE {}\"",
            words[3], words[4]
        ),
        format!(
            "still view{} {fade} wait {wait}\n        \
             caption x 20 y 40 left style {style} colour 255 shadow \"HOLD THE {} {word}\"",
            views[1], words[0]
        ),
        format!("still view{} wait 25", views[2]),
        format!("still view{} wait 25", views[3]),
    ];
    match fault {
        Fault::MissingScene => drop(scenes.remove(scene)),
        Fault::ExtraScene => {
            scenes.insert(place, format!("still view{} wait {change}", views[4]));
        }
        _ => {}
    }
    format!("retrace script 1\n\nfunction main\n    {}\n", scenes.join("\n    "))
}
