//! The fragment of the page's address, which names one retrace of one run:
//! `program=tfx:main&at=700&game=own&input=…`.

use std::fmt::{self, Display};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::{deflate, inflate};

use super::player::LiveSession;
use crate::engine::machine::{Position, Retrace, Settings};
use crate::engine::session::Outset;
use crate::engine::timeline::InputScript;
use crate::ui::platform::PlayRequest;
use crate::{Error, Game, Result};

const LARGEST_INPUT: usize = 4 << 20;

pub(super) struct RunLink {
    pub(super) program: String,
    pub(super) at: Retrace,
    /// Otherwise it is into the demo.
    pub(super) needs_game: bool,
    /// The recording, unless the run has had no input and no settings.
    script: InputScript,
}

impl RunLink {
    pub(super) fn to(live: &LiveSession) -> Option<Self> {
        let (timeline, Settings { program, function, .. }) =
            (live.session.timeline(), &live.settings);
        let program = function.as_ref().map_or(program.clone(), |it| format!("{program}:{it}"));
        let is_plain =
            live.settings == Settings::new(&program) && timeline.script().inputs().next().is_none();
        Some(Self {
            // A recording has its own jump to the start.
            program: if is_plain { program } else { live.settings.program.clone() },
            at: live.view()?.picture.retrace,
            needs_game: !timeline.machine().game().is_demo(),
            script: if is_plain { InputScript::default() } else { timeline.recording() },
        })
    }

    /// `None` if it names no program.
    pub(super) fn parse(fragment: &str) -> Result<Option<Self>> {
        let damaged = |part| Error::damaged("the link", format!("its `{part}` cannot be read"));
        let field = |name: &str| {
            fragment.split('&').find_map(|it| it.strip_prefix(name)?.strip_prefix('='))
        };
        let Some(program) = field("program") else { return Ok(None) };
        let script = field("input").map(|packed| {
            let bytes = URL_SAFE_NO_PAD.decode(packed).ok();
            let bytes =
                bytes.and_then(|it| inflate::decompress_to_vec_with_limit(&it, LARGEST_INPUT).ok());
            let text = bytes.and_then(|it| String::from_utf8(it).ok());
            InputScript::parse("the link's input", &text.ok_or_else(|| damaged("input"))?)
        });
        Ok(Some(Self {
            program: super::page::unescape(program).map_err(|_| damaged("program"))?,
            at: Retrace(
                field("at").unwrap_or("0").parse::<u32>().map_err(|_| damaged("at"))?.into(),
            ),
            needs_game: field("game").is_some(),
            script: script.transpose()?.unwrap_or_default(),
        }))
    }

    /// The reader's own settings have no say, or the picture could differ.
    pub(super) fn request(&self, game: &Game) -> Result<PlayRequest> {
        let mut settings = Settings::new(&self.program);
        game.graph(&settings.program)?;
        self.script.configure(&mut settings);
        let from = Position::start_of(self.at + 1);
        let outset = Outset { from, is_paused: true, ..Outset::default() };
        Ok(PlayRequest {
            script: self.script.clone(),
            outset,
            ..PlayRequest::new(game.clone(), settings)
        })
    }
}

impl Display for RunLink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "program={}&at={}", super::page::escape(&self.program), self.at)?;
        if self.needs_game {
            f.write_str("&game=own")?;
        }
        if self.script != InputScript::default() {
            let packed = deflate::compress_to_vec(self.script.to_string().as_bytes(), 6);
            write!(f, "&input={}", URL_SAFE_NO_PAD.encode(packed))?;
        }
        Ok(())
    }
}
