//! Ending tidily on Ctrl+C, a hang-up or a request to stop.

/// Without the handler an interruption still ends the process, only less tidily.
pub(super) fn handle() {
    #[cfg(unix)]
    if hang_ups_are_ignored() {
        return handle_all_but_hang_ups();
    }
    let _ = ctrlc::set_handler(interrupt());
}

/// Whether we run under `nohup`. A handler would undo that, for FFmpeg too.
#[cfg(unix)]
fn hang_ups_are_ignored() -> bool {
    use std::io::IsTerminal;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => mask & 1 << (signal_hook::consts::SIGHUP - 1) != 0,
        // Other systems tell only unsafe code, but `nohup` never leaves the output on a terminal.
        None => !std::io::stdout().is_terminal(),
    }
}

#[cfg(unix)]
fn handle_all_but_hang_ups() {
    use signal_hook::consts::{SIGINT, SIGTERM};

    if let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) {
        let mut interrupt = interrupt();
        crate::tools::parallel::spawn(move || signals.forever().for_each(|_| interrupt()));
    }
}

/// What Ctrl+C does. A window is first asked to close, so that its recording is saved.
fn interrupt() -> impl FnMut() {
    const INTERRUPTED: i32 = 130;
    #[cfg(feature = "player")]
    let mut has_asked = false;
    move || {
        #[cfg(feature = "player")]
        {
            if !std::mem::replace(&mut has_asked, true) && crate::host::desktop::ask_to_close() {
                return;
            }
            crate::host::desktop::close_ports();
        }
        crate::tools::ledger::discard_unfinished();
        std::process::exit(INTERRUPTED);
    }
}
