//! What the player asks of the page, which `web/site/page.js` does.

use std::io;
use std::path::{Path, PathBuf};

use wasm_bindgen::prelude::*;

use crate::Result;
use crate::game::source::Store;
use crate::tools::output::cannot_write;
use crate::ui::preferences::KeptText;

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    pub(in crate::host) fn canvas() -> JsValue;
    pub(in crate::host) fn copy(text: &str);
    pub(in crate::host) fn visit(address: &str);
    #[wasm_bindgen(js_name = stayAwake)]
    pub(in crate::host) fn stay_awake(is_wanted: bool);
    #[wasm_bindgen(js_name = uncountedRatio)]
    pub(super) fn uncounted_ratio(counted_width: u32) -> f64;
    /// Shows a dialog, and later calls `hand`.
    pub(super) fn pick(folder: bool);
    pub(super) fn download(name: &str, bytes: &[u8]);
    /// For a screen reader, which cannot see the canvas.
    pub(super) fn announce(text: &str);
    /// Shows a text over the picture, or with an empty one takes it away.
    pub(super) fn notify(text: &str);
    /// The player has stopped for good.
    pub(super) fn fail(text: &str);
    #[wasm_bindgen(js_name = setAddress)]
    pub(super) fn set_address(fragment: &str);
    #[wasm_bindgen(js_name = readFile, catch)]
    fn read_file(file: u32, offset: f64, buffer: &mut [u8]) -> Result<(), JsValue>;
    #[wasm_bindgen(catch)]
    fn recall(name: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(catch)]
    fn keep(name: &str, text: &str) -> Result<(), JsValue>;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = encodeURIComponent)]
    pub(super) fn escape(text: &str) -> String;
    #[wasm_bindgen(js_name = decodeURIComponent, catch)]
    pub(super) fn unescape(text: &str) -> Result<String, JsValue>;
}

/// A file that the page holds, by its number.
pub(super) struct PageFile(pub(super) u32);

impl Store for PageFile {
    fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        read_file(self.0, offset as f64, buffer).map_err(|_| {
            io::Error::other("the browser can no longer read it: it has changed or moved")
        })
    }
}

/// A text in the site's storage.
#[derive(Debug)]
pub(super) struct StoredText {
    name: String,
    place: PathBuf,
}

impl StoredText {
    pub(super) fn named(name: &str) -> Box<dyn KeptText> {
        Box::new(Self { name: name.into(), place: format!("this browser's {name}").into() })
    }
}

impl KeptText for StoredText {
    fn place(&self) -> &Path {
        &self.place
    }

    /// A browser that blocks the site's storage has nothing in it.
    fn read(&self) -> Result<Option<String>> {
        Ok(recall(&self.name).unwrap_or_default())
    }

    fn write(&self, text: &str) -> Result<()> {
        keep(&self.name, text)
            .map_err(|_| cannot_write(&self.place, "the site's storage is full or blocked"))
    }
}
