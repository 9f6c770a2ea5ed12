//! Steps a graph, prints each scene as it starts, and saves one frame as a PNG.
//!
//! `cargo run --example save_frame -- demo film 2447 frame.png`

use std::error::Error;
use std::path::Path;

use retrace::Game;
use retrace::formats::{HEIGHT, WIDTH, png};
use retrace::machine::{Machine, Retrace, Settings};

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [game, program, retrace, output] = &args[..] else {
        return Err("usage: save_frame GAME PROGRAM RETRACE OUT.png".into());
    };
    let wanted = Retrace(retrace.parse()?);

    let game = Game::open(Path::new(game), None)?;
    let mut machine = Machine::new(&game, &Settings::new(program))?;
    let mut last_node = None;
    while machine.position().retrace <= wanted && !machine.has_ended() {
        machine.step()?;
        if let Some(node) = machine.node().filter(|node| Some(node) != last_node.as_ref()) {
            println!("retrace {}: {node}", machine.retrace());
            last_node = Some(node);
        }
    }

    let frame = machine.frame();
    std::fs::write(output, png::write(WIDTH, HEIGHT, frame.pixels(), &frame.dac().rgb8(), None)?)?;
    Ok(())
}
