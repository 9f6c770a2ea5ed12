//! How much a window has room for, which decides where a screen's panels go.

use egui::{Context, Id, SidePanel, TopBottomPanel, Ui, Vec2, vec2};

/// In points.
const LEAST_AMPLE: Vec2 = vec2(700.0, 440.0);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Room {
    Ample,
    /// As on a phone that is held upright.
    Narrow,
    /// As on a phone that lies on its side.
    Low,
}

impl Room {
    pub(crate) fn of(ctx: &Context) -> Self {
        match ctx.content_rect().size() {
            size if size.x >= LEAST_AMPLE.x && size.y >= LEAST_AMPLE.y => Self::Ample,
            size if size.x < size.y => Self::Narrow,
            _ => Self::Low,
        }
    }

    /// A panel that takes a share of what is still free: at the bottom of a narrow window, or else on the right.
    pub(crate) fn panel<R>(
        self,
        ctx: &Context,
        name: &str,
        share: f32,
        contents: impl FnOnce(&mut Ui) -> R,
    ) -> R {
        let (id, size) = (Id::new(name), share * ctx.available_rect().size());
        match self {
            Self::Narrow => TopBottomPanel::bottom(id).exact_height(size.y).show(ctx, contents),
            _ => SidePanel::right(id).resizable(false).exact_width(size.x).show(ctx, contents),
        }
        .inner
    }
}
