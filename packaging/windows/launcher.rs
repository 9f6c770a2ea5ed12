//! What a double-click opens on Windows: it runs `bin\retrace.exe` with no console.
//!
//! Windows makes a program choose. One for the console opens a console when clicked, and one for the
//! desktop is not waited for by a shell, and cannot print there. So there is one of each.
#![windows_subsystem = "windows"]

use std::io::{self, BufRead, BufReader};
use std::process::{Command, ExitCode, Output, Stdio};
use std::sync::mpsc;
use std::time::Duration;

fn main() -> ExitCode {
    let Some(complaint) = complaint(run()) else { return ExitCode::SUCCESS };
    let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
    dialog.set_title("retrace").set_description(complaint).show();
    ExitCode::FAILURE
}

/// The arguments are whatever was dropped on the icon.
fn run() -> io::Result<Output> {
    let program = std::env::current_exe()?.with_file_name("bin").join("retrace.exe");
    let mut command = Command::new(program);
    #[cfg(windows)]
    {
        /// It gets a console that nobody sees, which FFmpeg then shares.
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    run_to_its_end(command.args(std::env::args_os().skip(1)))
}

/// `Command::output` would also wait for whatever the program has started, such as a browser.
fn run_to_its_end(command: &mut Command) -> io::Result<Output> {
    const LAST_WORDS: Duration = Duration::from_millis(300);
    let (reader, writer) = io::pipe()?;
    let (sender, lines) = mpsc::channel();
    let mut printed = BufReader::new(reader).split(b'\n').map_while(Result::ok);
    std::thread::spawn(move || printed.try_for_each(|line| sender.send(line)));
    let status = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(writer).status()?;
    let lines = Vec::from_iter(std::iter::from_fn(|| lines.recv_timeout(LAST_WORDS).ok()));
    Ok(Output { status, stdout: Vec::new(), stderr: lines.join(&b'\n') })
}

/// What to show of a run that failed, since nobody can read its console.
fn complaint(run: io::Result<Output>) -> Option<String> {
    match run {
        Ok(output) if output.status.success() => None,
        Ok(output) => Some(error_in(&String::from_utf8_lossy(&output.stderr), output.status)),
        Err(cause) => Some(format!(
            "bin\\retrace.exe cannot be started: {cause}\n\nUnpack the whole archive, and open this from there."
        )),
    }
}

/// The error itself, without the warnings before it, which the window has shown.
fn error_in(printed: &str, status: impl std::fmt::Display) -> String {
    let lines = printed.lines().skip_while(|line| !line.starts_with("error: "));
    match lines.collect::<Vec<_>>() {
        lines if lines.is_empty() => format!("retrace stopped ({status})\n{}", printed.trim()),
        lines => lines.join("\n"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_shows_its_error_or_else_all_that_is_known() {
        let printed = "warning: no sound\r\nerror: x.zip is damaged\r\nhint: copy it again\r\n";
        assert_eq!(error_in(printed, 2), "error: x.zip is damaged\nhint: copy it again");
        assert_eq!(error_in("it panicked\n", 101), "retrace stopped (101)\nit panicked");
        let missing = complaint(Err(io::ErrorKind::NotFound.into())).unwrap();
        assert!(missing.contains("Unpack the whole archive"));
    }
}
