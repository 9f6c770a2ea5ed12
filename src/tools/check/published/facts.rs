//! The kinds of thing that can be known about an archive.

use std::ops::RangeInclusive;

use crate::formats::graph::Place;
use crate::formats::kind::Kind;
use crate::formats::osl::Device;

/// What is known of one edition.
pub(super) struct Facts {
    pub(super) edition: &'static str,
    /// The programs that counts of statements are about. The last is the main one.
    pub(super) programs: Vec<&'static str>,
    /// Measured on the real files, so that a difference is a fault.
    pub(super) firm: Vec<Fact>,
    /// Inferred, or loosely defined, so that a difference is a note.
    pub(super) inferred: Vec<Fact>,
}

/// A statement about a copy, which is either so or not. Hashes are the first digits of the SHA-256.
#[derive(Clone)]
pub(super) enum Fact {
    Count(Count, u64),
    /// There is no such thing.
    Never(Flaw),
    /// A resource's name and hash.
    Hash(&'static str, &'static str),
    /// A resource's name and identifier.
    Identifier(&'static str, u32),
    /// An entry's identifier and hash.
    EntryHash(u32, &'static str),
    Tune(TuneFact),
    /// All those of the main program, in alphabetical order.
    TextVariables(&'static [&'static str]),
    /// This statement of the main program launches this command.
    Launch(Place, &'static str),
    Landmark(Landmark),
    /// Each of these has a script.
    MissionScripts(&'static [RangeInclusive<u32>]),
    /// Playing the campaign through comes to each of these.
    MissionsReached(&'static [RangeInclusive<u32>]),
    Run(MissionRun),
    /// What happens from this statement of the main program on, with `rank` 1.
    Clicks(Place, &'static [Step]),
}

#[derive(Clone, Copy)]
pub(super) enum Count {
    Entries,
    Packed,
    BytesUnpacked,
    OfKind(Kind),
    Tunes(Device),
    /// Surplus ones included.
    AnimationBlocks,
    AnimationsWithSurplus,
    Sprites,
    Programs,
    Functions,
    Statements(Class),
    VisualGroups,
    MenuNames,
    MenuBoxes,
    MainVariables,
    MainFunctions,
    RouteNames,
    /// Branches that call the start of the function `mission`.
    MissionCalls,
    /// Functions that hold such a branch.
    MissionCallers,
}

/// Statements that are counted together.
#[derive(Clone, Copy)]
pub(super) enum Class {
    All,
    Scenes,
    Animated,
    /// Stills, and text alone.
    Unanimated,
    Captioned,
    /// With a caption whose stored text holds a `^`.
    CaptionedFromFile,
    Branches,
    Assignments,
    Planners,
    /// Types 6 and 14.
    Unsupported,
}

#[derive(Clone, Copy)]
pub(super) enum Flaw {
    /// A picture, an animation, or a text in any language, that a scene asks for in vain.
    AbsentResource,
    /// In any language: an unknown variable or alignment, or more text than the original can hold.
    UnfitCaption,
    /// A planner statement of the main program that is no review, or whose route is absent.
    UnfitRoute,
}

#[derive(Clone, Copy)]
pub(super) struct TuneFact {
    pub(super) stem: &'static str,
    pub(super) size: usize,
    pub(super) hash: &'static str,
    pub(super) channels: usize,
    /// Of its first pass.
    pub(super) ticks: u64,
    pub(super) returns_to: u8,
}

/// A statement of the main program that assigns a number to `mission`, or launches it.
#[derive(Clone, Copy)]
pub(super) struct Landmark {
    pub(super) function: &'static str,
    pub(super) mission: u32,
    pub(super) place: Place,
    /// Of its header in the file.
    pub(super) offset: usize,
}

/// The missions that a function flies if each is a success.
#[derive(Clone)]
pub(super) struct MissionRun {
    pub(super) function: &'static str,
    pub(super) rank: u32,
    pub(super) missions: RangeInclusive<u32>,
}

/// Something to do or to expect. A command or a route review that is not expected is passed over.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Click(i32, i32),
    Set(&'static str, u32),
    Holds(&'static str, u32),
    Flight(u32),
    Command(&'static str),
    Route,
    MenuIn(&'static str),
    /// The menu that was last clicked in.
    SameMenu,
}

pub(super) const fn at(function: usize, statement: usize) -> Place {
    Place { function, statement }
}
