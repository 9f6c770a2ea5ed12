//! Everything that a user can ask for. Keys, gamepad buttons and the overlay's buttons all come to these.

use crate::engine::machine::Retrace;
use crate::engine::session::Order;
use crate::engine::timeline::Direction;
use crate::tools::export::ShotSize;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    /// For the presentation that is playing.
    Order(Order),
    /// Works the list or the card that has the focus, as this key does.
    Navigate(egui::Key),
    /// Opens the menu over playback, or closes it.
    Menu,
    /// Closes that menu, and goes to the chapter that starts here.
    Chapter(Retrace),
    /// Goes to the previous or the next item of the playlist.
    Item(Direction),
    VolumeUp,
    VolumeDown,
    Mute,
    Fullscreen,
    NextAspect,
    NextFilter,
    WholePixels,
    NextMotion,
    Screenshot(ShotSize),
    SaveFinding,
    Library,
    Debugger,
    Statistics,
    Help,
    NextComparisonView,
    NextDifference,
    Quit,
}

impl Action {
    /// Whether holding its key does it again. Nothing that reaches the script or makes a choice does.
    pub(super) fn repeats(&self) -> bool {
        use Order::{Point, SeekScene, SeekSeconds, Step};
        match self {
            Self::Order(order) => {
                matches!(order, Point(_) | SeekScene(_) | SeekSeconds(_) | Step(..))
            }
            Self::Navigate(key) => !matches!(key, egui::Key::Enter | egui::Key::Escape),
            action => matches!(action, Self::VolumeUp | Self::VolumeDown),
        }
    }
}

impl From<Order> for Action {
    fn from(order: Order) -> Self {
        Self::Order(order)
    }
}
