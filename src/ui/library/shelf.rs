//! The two pages of an open game: what there is to watch as cards, and its visual groups as a list.

use std::path::Path;
use std::rc::Rc;

use egui::{Context, Ui};

use super::LibraryRequest;
use super::contents::Contents;
use super::games::short_name;
use super::header::Tab;
use super::previews::{Preview, Previews};
use super::search::ShelfQuery;
use super::tiles::{ROW_HEIGHT, ShelfTile, card_grid};
use crate::engine::machine::Refresh;
use crate::tools::counted;
use crate::tools::listing::Length;
use crate::ui::kit::{self, CellGrid, Moves, RowFocus, dotted};
use crate::ui::overlay::clock_time;
use crate::ui::playlist::{Playlist, PlaylistItem};
use crate::ui::preferences::Preferences;
use crate::ui::resume::{Bookmark, WatchState};
use crate::ui::task::Task;
use crate::{Game, Result};

pub(super) struct GameShelf {
    game: Game,
    reading: Task<Contents>,
    contents: Option<Result<Contents>>,
    state: Rc<WatchState>,
    pub(super) search: ShelfQuery,
    previews: Previews,
    cards: RowFocus,
    rows: RowFocus,
}

/// What a card or a row stands for.
enum ShelfOffer {
    Continue(Playlist, Bookmark),
    PlayAll,
    /// By its place in the contents.
    Item(usize),
}

/// All that a page is drawn from.
struct ShelfPage<'a> {
    game: &'a Game,
    contents: &'a Contents,
    state: &'a WatchState,
    preferences: &'a Preferences,
    previews: &'a mut Previews,
}

impl GameShelf {
    pub(super) fn new(game: Game) -> Self {
        let reader = game.clone();
        let reading = Task::start(move || Ok(Contents::of(&reader)));
        let (state, search, previews, cards, rows) = Default::default();
        Self { game, reading, contents: None, state, search, previews, cards, rows }
    }

    pub(super) fn game(&self) -> &Game {
        &self.game
    }

    /// A new place puts the keys on Continue.
    pub(super) fn show_state(&mut self, state: Rc<WatchState>) {
        if state.places.first() != self.state.places.first() && self.search.query().is_empty() {
            self.cards = RowFocus::default();
        }
        self.state = state;
    }

    pub(super) fn take_search_input(&mut self, ctx: &Context) {
        if self.search.take_input(ctx) {
            (self.cards, self.rows) = Default::default();
        }
    }

    pub(super) fn is_at_top(&self, page: Tab) -> bool {
        if page == Tab::Groups { &self.rows } else { &self.cards }.is_at_top()
    }

    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        tab: Tab,
        moves: Moves,
        preferences: &Preferences,
    ) -> Option<LibraryRequest> {
        self.contents = self.reading.poll(ui.ctx()).or(self.contents.take());
        let Self { game, contents, state, search, previews, cards, rows, .. } = self;
        let name = if game.is_demo() {
            "The built-in demo".into()
        } else {
            short_name(Path::new(game.source().label()))
        };
        let contents = match contents {
            Some(Ok(contents)) => &*contents,
            other => {
                kit::heading(ui, &name, "Looking for its presentations…");
                if let Some(Err(error)) = other {
                    kit::trouble(ui, error.message());
                }
                return None;
            }
        };
        let mut page = ShelfPage { game, contents, state, preferences, previews };
        let offers = page.offers(tab, search.query());
        match search.shown() {
            Some(query) => {
                let found = format!("{} found by title, resource or caption", offers.len());
                kit::heading(ui, &format!("Search: {query}"), &dotted([name, found]));
            }
            None => kit::heading(ui, &name, &contents.summary),
        }
        super::makeup::ui(ui, &contents.makeup);
        if let Some(warning) = game.warnings().first() {
            kit::trouble(ui, warning);
        }
        let chosen = if tab == Tab::Groups {
            if moves.right != 0 {
                rows.index = page.program_start(&offers, rows.index, moves.right);
            }
            let grid = CellGrid::list(ui, offers.len(), ROW_HEIGHT, f32::INFINITY);
            grid.show(ui, "groups", rows, moves, |ui, it| page.tile(&offers[it.index]).row(ui, it))
        } else {
            let grid = card_grid(ui, offers.len());
            grid.show(ui, "cards", cards, moves, |ui, it| page.tile(&offers[it.index]).card(ui, it))
        };
        let request = chosen.and_then(|index| page.request(&offers[index]));
        previews.work(ui.ctx(), game);
        request
    }
}

impl ShelfPage<'_> {
    /// A search of the cards finds groups too.
    fn offers(&self, tab: Tab, query: &str) -> Vec<ShelfOffer> {
        let Contents { items, stories, programs, groups, .. } = self.contents;
        let (mut offers, mut range) = (Vec::new(), 0..items.len());
        if tab == Tab::Groups {
            range = groups.clone();
        } else if query.is_empty() {
            offers.extend(self.state.places.iter().find_map(|place| {
                Some(ShelfOffer::Continue(place.playlist(self.game, items)?, place.clone()))
            }));
            offers.extend((!stories.is_empty()).then_some(ShelfOffer::PlayAll));
            range = 0..programs.end;
        }
        offers.extend(self.contents.matching(range, query).into_iter().map(ShelfOffer::Item));
        offers
    }

    /// The first group of the next or the previous program.
    fn program_start(&self, offers: &[ShelfOffer], from: usize, direction: isize) -> usize {
        let program = |at: usize| match offers[at] {
            ShelfOffer::Item(index) => Some(&self.contents.items[index].settings.program),
            _ => None,
        };
        let mut starts = (0..offers.len()).filter(|&at| at == 0 || program(at - 1) != program(at));
        if direction > 0 { starts.find(|&at| at > from) } else { starts.rfind(|&at| at < from) }
            .unwrap_or(from)
    }

    /// With the chosen language and pilot.
    fn personal(&self, item: &PlaylistItem) -> PlaylistItem {
        let mut item = item.clone();
        self.preferences.apply(self.game, &mut item.settings);
        item
    }

    fn preview(&mut self, item: &PlaylistItem) -> Option<&Preview> {
        self.previews.get(self.personal(item).settings)
    }

    fn retraces(&mut self, item: &PlaylistItem) -> Option<u64> {
        self.preview(item)?.retraces()
    }

    /// Once every item has been timed. One that fails is left out, and makes this a lower bound.
    fn total(&mut self, items: &[PlaylistItem]) -> Option<Length> {
        // All are asked for, even if the first is not ready.
        let ready: Vec<_> =
            items.iter().map(|it| self.preview(it).map(Preview::retraces)).collect();
        let lengths: Vec<_> = ready.into_iter().collect::<Option<_>>()?;
        let length = if lengths.contains(&None) { Length::Over } else { Length::Retraces };
        Some(length(lengths.into_iter().flatten().sum()))
    }

    fn progress(&mut self, item: &PlaylistItem) -> Option<f32> {
        let seen = self.state.place_in(&item.key)?.position().retrace.0;
        Some(seen as f32 / self.retraces(item)?.max(1) as f32)
    }

    fn tile(&mut self, offer: &ShelfOffer) -> ShelfTile {
        let Contents { items, blurbs, stories, .. } = self.contents;
        match offer {
            ShelfOffer::Continue(playlist, place) => {
                let (item, time) =
                    (playlist.current(), clock_time(Refresh::VGA, place.position().shown()));
                let mut tile = ShelfTile::new(
                    "Continue",
                    &item.title,
                    &format!("From {time}"),
                    self.preview(item),
                );
                tile.progress = self.progress(item);
                tile
            }
            ShelfOffer::PlayAll => {
                let (all, count) = (&items[stories.clone()], counted(stories.len(), "part"));
                let mut tile = ShelfTile::new(
                    "Play all",
                    "The intro, stories and fates",
                    &count,
                    self.preview(&all[0]),
                );
                tile.length = self.total(all).map_or("…".into(), |it| it.to_string());
                tile.is_watched = all.iter().all(|item| self.state.watched.contains(&item.key));
                tile
            }
            &ShelfOffer::Item(index) => {
                let (item, blurb) = (&items[index], &blurbs[index]);
                let mut tile =
                    ShelfTile::new(&item.title, &blurb.facts, &blurb.detail, self.preview(item));
                tile.is_watched = self.state.watched.contains(&item.key);
                tile.progress = self.progress(item);
                tile
            }
        }
    }

    fn request(&self, offer: &ShelfOffer) -> Option<LibraryRequest> {
        let (playlist, place) = match offer {
            ShelfOffer::Continue(playlist, place) => (playlist.clone(), Some(place)),
            ShelfOffer::PlayAll => (self.contents.playlist(0)?, None),
            // A group is a few scenes, which one who chooses it wants to see whole.
            &ShelfOffer::Item(index) => {
                let place = self.state.place_in(&self.contents.items[index].key);
                let place = place.filter(|_| !self.contents.groups.contains(&index));
                (self.contents.playlist(index)?, place)
            }
        };
        let playlist = playlist.map(|item| self.personal(item));
        Some(LibraryRequest::Play(self.game.clone(), playlist, place.cloned()))
    }
}
