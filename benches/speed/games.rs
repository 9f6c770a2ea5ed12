//! Games to measure, put together from the demo's resources in the proportions of the real game.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use retrace::Game;
use retrace::formats::archive::ResourceId;
use retrace::formats::graph::{Alignment, Assignment, Audio, Backdrop, Caption, Fade};
use retrace::formats::graph::{Function, Op, Scene, Variable};
use retrace::formats::{Archive, ArchiveWriter, Graph, ra};
use tempfile::TempDir;

const DEMO: &[u8] = include_bytes!("../../assets/demo-game/DID.DAT");
const DEMO_ANIMATIONS: [&str; 9] =
    ["dawn", "title", "map", "takeoff", "patrol", "canyon", "cockpit", "strike", "homeward"];
const DEMO_STILLS: [&str; 3] = ["choices", "hangar", "night"];

#[derive(Clone, Copy)]
pub struct Size {
    /// In the archive. 3,500 of them come to 23.5 MB, stored.
    pub entries: usize,
    /// In the graph `tfx`. One in three is a scene.
    pub statements: usize,
    /// In the animation that the graph `reel` plays.
    pub frames: usize,
    /// In a long run: ten minutes at the real size.
    pub retraces: u64,
    /// Of a disc image.
    pub megabytes: usize,
}

impl Size {
    pub const REAL: Self =
        Self { entries: 3500, statements: 1173, frames: 200, retraces: 42_052, megabytes: 600 };
    pub const SMALL: Self =
        Self { entries: 30, statements: 12, frames: 5, retraces: 300, megabytes: 2 };
}

/// A file or folder under `tests/data`.
pub fn test_data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(path)
}

/// A resource of the demo, unpacked.
pub fn demo_resource(name: &str) -> Vec<u8> {
    let entry = Archive::parse(DEMO).unwrap().find(name).unwrap();
    ra::unpack_if_packed(DEMO[entry.range()].to_vec()).unwrap()
}

/// A game folder that is removed when this is dropped.
pub struct Folder(TempDir);

impl Folder {
    /// The demo, and the graph `long`, which plays its film over and over with music for an hour.
    pub fn long_film() -> Self {
        let mut game = Builder::on_demo();
        game.graph("long", vec![Op::Run("film".into()); 70]);
        game.save()
    }

    /// An archive of `size.entries`, whose graph `tfx` shows its screens and animations in turn.
    pub fn campaign(size: Size) -> Self {
        let mut game = Builder::on_demo();
        let animations = DEMO_ANIMATIONS.map(|name| demo_resource(&format!("anim\\{name}.256")));
        let stills = DEMO_STILLS.map(|name| demo_resource(&format!("iff\\raw\\{name}.lbm")));
        // The real archive has 40 animations and 116 screens among 3,488 entries.
        let mut backdrops = Vec::new();
        for number in 0..size.entries.div_ceil(87) {
            backdrops.push(game.add(animation, &animations[number % animations.len()]));
            for still in &stills {
                backdrops.push(game.add(|name| Backdrop::Still { name }, still));
            }
        }
        let others: Vec<_> = stills[0][24_000..].chunks_exact(8000).map(ra::pack).collect();
        for (id, stored) in (0..).zip(others.iter().cycle()) {
            if game.taken.len() >= size.entries {
                break;
            }
            game.insert(ResourceId(id), stored);
        }
        game.graph("tfx", campaign(size.statements, &backdrops));
        game.save()
    }

    /// The demo, and a campaign of the real one's shape and size.
    pub fn career() -> Self {
        let folder = Builder::on_demo().save();
        fs::write(folder.path().join("DID.DAT"), crate::career::archive(DEMO)).unwrap();
        folder
    }

    /// The graph `reel`, which plays one busy animation of `frames` to its end.
    pub fn reel(frames: usize) -> Self {
        let mut game = Builder::on_demo();
        let until_end = |name| Backdrop::Animation { name, delay: 1, until_end: true };
        let backdrop = game.add(until_end, &lengthened(&demo_resource("anim\\canyon.256"), frames));
        game.graph("reel", vec![scene(backdrop)]);
        game.save()
    }

    /// The graph `tfx`, which sets a variable of its own before each of its `scenes`.
    pub fn variables(scenes: usize) -> Self {
        let mut game = Builder::on_demo();
        let declarations = (0..scenes).map(|number| format!("variable v{number}\n"));
        let body = (0..scenes).map(|number| format!("set v{number} = 1\nstill night wait 1\n"));
        let lines = declarations.chain(["function main\n".into()]).chain(body);
        game.script("tfx", &lines.collect::<String>());
        game.save()
    }

    /// The graphs `old` and `new`, of one function in which every third of the `statements` differs.
    pub fn edited(statements: usize) -> Self {
        let mut game = Builder::on_demo();
        for (name, change) in [("old", 0), ("new", statements)] {
            let value = |number: usize| number + if number.is_multiple_of(3) { change } else { 0 };
            let body = (0..statements).map(|number| format!("set v = {}\n", value(number)));
            game.script(name, &format!("variable v\nfunction main\n{}", body.collect::<String>()));
        }
        game.save()
    }

    /// The graph `tfx`, which counts to 1,000 between stills and never repeats itself.
    pub fn counter() -> Self {
        let mut game = Builder::on_demo();
        let script = "variable i\nvariable n\nfunction main\nstill night wait 1\nset i = 0\n\
                      on: set i += 1\nif i = 1000 goto out\ngoto on\nout: set n += 1\ngoto main";
        game.script("tfx", script);
        game.save()
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn open(&self) -> Game {
        Game::open(self.path(), None).unwrap()
    }

    pub fn archive_bytes(&self) -> u64 {
        fs::metadata(self.path().join("DID.DAT")).unwrap().len()
    }
}

/// The packed blocks of an animation's file, each with its size in front.
pub fn blocks(animation: &[u8]) -> Vec<&[u8]> {
    let mut rest = &animation[774..];
    let next = || {
        let size = u32::from_le_bytes(*rest.first_chunk()?);
        rest.split_off(..4 + size as usize)
    };
    std::iter::from_fn(next).collect()
}

/// A looping animation with its deltas repeated up to `frames`.
fn lengthened(animation: &[u8], frames: usize) -> Vec<u8> {
    let blocks = blocks(animation);
    let mut file = [&animation[..774], blocks[0]].concat();
    file[2..4].copy_from_slice(&(frames as u16).to_le_bytes());
    file.extend(blocks[1..].iter().cycle().take(frames - 1).copied().flatten());
    file
}

fn animation(name: String) -> Backdrop {
    Backdrop::Animation { name, delay: 1, until_end: false }
}

fn scene(backdrop: Backdrop) -> Op {
    let caption = Caption {
        x: 0,
        y: 150,
        alignment: Alignment::Centred,
        shadow: true,
        reveal: true,
        style: 6,
        colour: 15,
        text: b"^briefing.txt".into(),
    };
    let (fade_in, fade_out) = (Fade::Short, Fade::Short);
    Op::Scene(Scene { backdrop, fade_in, fade_out, wait: 70, caption: Some(caption) })
}

fn campaign(statements: usize, backdrops: &[Backdrop]) -> Vec<Op> {
    let statement = |number: usize| match number % 3 {
        _ if number == 0 => Op::Audio(Audio { device: 0, operation: 0, index: 0 }),
        1 => scene(backdrops[number / 3 % backdrops.len()].clone()),
        _ => Op::Assign(Assignment { variable: 0, operation: 1, value: 1 }),
    };
    (0..statements).map(statement).collect()
}

struct Builder {
    demo: Archive,
    archive: ArchiveWriter,
    taken: HashSet<ResourceId>,
}

impl Builder {
    fn on_demo() -> Self {
        let demo = Archive::parse(DEMO).unwrap();
        let mut archive = ArchiveWriter::new(demo.tables().clone());
        for entry in demo.entries() {
            archive.insert_stored(entry.id, DEMO[entry.range()].to_vec());
        }
        Self { taken: demo.entries().iter().map(|entry| entry.id).collect(), demo, archive }
    }

    /// Adds an entry, unless its identifier is taken.
    fn insert(&mut self, id: ResourceId, stored: &[u8]) -> bool {
        let is_free = self.taken.insert(id);
        if is_free {
            self.archive.insert_stored(id, stored.to_vec());
        }
        is_free
    }

    /// Adds a screen (RA-packed) or an animation under the next name whose hash is free.
    fn add(&mut self, named: impl Fn(String) -> Backdrop, content: &[u8]) -> Backdrop {
        let stored = if content.starts_with(b"war ") { &ra::pack(content) } else { content };
        let mut backdrops = (self.taken.len()..).map(|number| named(format!("r{number}")));
        backdrops
            .find(|it| self.insert(self.demo.tables().id(&it.resource().unwrap()), stored))
            .unwrap()
    }

    fn graph(&mut self, name: &str, ops: Vec<Op>) {
        let statements = ops.into_iter().map(Into::into).collect();
        let graph = Graph {
            variables: vec![Variable { name: "count".into(), is_text: false }],
            functions: vec![Function { name: "main".into(), statements }],
        };
        self.archive.insert(&format!("{name}.par"), &graph.to_bytes().unwrap());
    }

    fn script(&mut self, name: &str, text: &str) {
        let graph = retrace::script::parse(text).unwrap();
        self.archive.insert(&format!("{name}.par"), &graph.to_bytes().unwrap());
    }

    fn save(self) -> Folder {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        fs::write(folder.path().join("DID.DAT"), self.archive.finish().unwrap()).unwrap();
        Folder(folder)
    }
}
