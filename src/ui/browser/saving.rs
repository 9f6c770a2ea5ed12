//! Saves what `retrace extract` would, each time into a new folder so that nothing is replaced.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{ProgressBar, Ui};

use super::view::{ItemView, ViewOptions};
use crate::Result;
use crate::error::printable;
use crate::tools::export::extract::{
    ExtractOptions, PictureForm, VideoKind, extract, unused_folder,
};
use crate::tools::media::Collection;
use crate::tools::progress::ProgressMeter;
use crate::ui::kit::{self, RowForm};
use crate::ui::platform::{HAS_DESKTOP, PathKind, Platform};
use crate::ui::task::Task;

const FORMS: &[(&str, PictureForm)] = &[
    ("PNG atlas", PictureForm::Atlas),
    ("PNG frames", PictureForm::Frames),
    #[cfg(not(target_family = "wasm"))]
    ("GIF", PictureForm::Video(VideoKind::Gif)),
    #[cfg(not(target_family = "wasm"))]
    ("AVI", PictureForm::Video(VideoKind::Avi)),
    #[cfg(not(target_family = "wasm"))]
    ("MP4", PictureForm::Video(VideoKind::Mp4)),
    ("Unpacked bytes", PictureForm::Raw),
];

pub(super) struct Saver {
    pub(super) parent: PathBuf,
    /// A place in [`FORMS`].
    form: usize,
    choosing: Task<Option<PathBuf>>,
    pub(super) saving: Task<String>,
    progress: Arc<ProgressMeter>,
    outcome: Option<Result<String>>,
}

impl Saver {
    pub(super) fn new() -> Self {
        let (choosing, saving, progress) = Default::default();
        let parent = etcetera::home_dir().unwrap_or_default().join("retrace");
        Self { parent, form: 0, choosing, saving, progress, outcome: None }
    }

    fn is_saving(&self) -> bool {
        self.saving.is_running()
    }

    /// `listed` holds the positions of the items that pass the filter.
    pub(super) fn controls(
        &mut self,
        ui: &mut Ui,
        controls: &mut RowForm,
        view: &ItemView,
        listed: &[usize],
        shown_as: &ViewOptions,
        platform: &dyn Platform,
    ) {
        self.poll(ui.ctx());
        if controls.button(ui, "Save") {
            self.save(view, view.item().file_name(), vec![view.position], shown_as);
        }
        if listed.len() > 1 && controls.button(ui, &format!("Save all {} listed", listed.len())) {
            let name = Path::new(&view.collection.label)
                .file_stem()
                .map_or("media".into(), |stem| stem.to_string_lossy());
            self.save(view, &name, listed.to_vec(), shown_as);
        }
        controls.choice(ui, "Pictures", &mut self.form, FORMS.len(), |place| FORMS[place].0.into());
        if HAS_DESKTOP
            && controls.button(ui, &format!("In {}", self.parent.display()))
            && !self.choosing.is_running()
        {
            self.choosing = platform.pick(PathKind::Folder, "Save media in");
        }
        if self.is_saving() {
            ui.add(ProgressBar::new(self.progress.read().1).text("Saving…"));
        }
        match &self.outcome {
            Some(Ok(message)) => drop(ui.label(printable(message))),
            Some(Err(error)) => kit::trouble(ui, &error.to_string()),
            None => {}
        }
    }

    fn poll(&mut self, ctx: &egui::Context) {
        if let Some(Ok(Some(folder))) = self.choosing.poll(ctx) {
            self.parent = folder;
        }
        if let Some(outcome) = self.saving.poll(ctx) {
            self.outcome = Some(outcome);
        }
    }

    fn save(&mut self, view: &ItemView, name: &str, positions: Vec<usize>, shown_as: &ViewOptions) {
        if self.is_saving() {
            return;
        }
        let options = ExtractOptions {
            form: FORMS[self.form].1,
            colouring: shown_as.colouring(&view.collection),
        };
        (self.progress, self.outcome) = (Arc::default(), None);
        let (collection, progress) = (view.collection.clone(), self.progress.clone());
        let folder = unused_folder(&self.parent, name);
        self.saving =
            Task::start(move || write(&collection, &positions, &folder, &options, &progress));
    }
}

fn write(
    collection: &Collection,
    positions: &[usize],
    folder: &Path,
    options: &ExtractOptions,
    progress: &ProgressMeter,
) -> Result<String> {
    let items: Vec<_> = positions.iter().map(|&position| &collection.items[position]).collect();
    let report = extract(collection, &items, folder, options, progress)?;
    let faults = if report.warnings.is_empty() {
        ""
    } else {
        ". The manifest lists what could not be decoded"
    };
    let place = if HAS_DESKTOP { folder.display().to_string() } else { "a zip".into() };
    Ok(format!("Saved {} files in {place}{faults}.", report.files))
}
