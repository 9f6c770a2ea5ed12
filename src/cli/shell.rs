//! `retrace shell`.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::{Cli, Exit};
use crate::Result;

#[derive(clap::Args)]
pub(super) struct ShellArgs {
    #[command(subcommand)]
    wanted: Wanted,
}

#[derive(clap::Subcommand)]
enum Wanted {
    /// Print a shell's completion script
    Completions { shell: Shell },
    /// Print the man page
    Man,
}

pub(super) fn run(args: ShellArgs) -> Result<Exit> {
    // The completion writer panics on a closed pipe, so it writes to memory.
    let mut text = Vec::new();
    match args.wanted {
        Wanted::Completions { shell } => {
            clap_complete::generate(shell, &mut Cli::command(), "retrace", &mut text)
        }
        Wanted::Man => man_page(&mut text)?,
    }
    std::io::stdout().write_all(&text)?;
    Ok(Exit::Success)
}

/// One page, with a section for each command.
fn man_page(page: &mut Vec<u8>) -> Result<()> {
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    let man = Man::new(program.clone());
    man.render_title(page)?;
    man.render_name_section(page)?;
    man.render_synopsis_section(page)?;
    man.render_options_section(page)?;
    writeln!(page, ".SH COMMANDS")?;
    for command in program.get_subcommands() {
        writeln!(
            page,
            ".SS {}\n{}.\n.PP",
            command.get_name(),
            command.get_about().cloned().unwrap_or_default()
        )?;
        let man = Man::new(command.clone());
        let mut sections = Vec::new();
        man.render_synopsis_section(&mut sections)?;
        man.render_options_section(&mut sections)?;
        for line in
            String::from_utf8_lossy(&sections).lines().filter(|line| !line.starts_with(".SH"))
        {
            writeln!(page, "{line}")?;
        }
    }
    writeln!(
        page,
        ".SH EXIT STATUS\n0 for success, 1 if differences or faults were found, and 2 for an error."
    )?;
    Ok(())
}
