//! Running FFmpeg's programs on local files.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

/// `ffmpeg` or `ffprobe`, saying nothing but its errors.
pub(crate) fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.args(["-v", "error"]).stdin(Stdio::null());
    command
}

/// A path in the form that cannot be taken for an option or an address.
pub(crate) fn local(path: &Path) -> OsString {
    [OsStr::new("file:"), path.as_os_str()].into_iter().collect()
}

/// A running program, which is ended if it is dropped.
pub(crate) struct Process {
    child: Child,
    /// Its standard error. A file never fills up and blocks it, as an unread pipe would.
    messages: File,
}

impl Process {
    pub(crate) fn start(command: &mut Command) -> io::Result<Self> {
        let messages = tempfile::tempfile()?;
        let child = command.stdout(Stdio::piped()).stderr(messages.try_clone()?).spawn()?;
        Ok(Self { child, messages })
    }

    pub(crate) fn input(&mut self) -> io::Result<&mut ChildStdin> {
        self.child.stdin.as_mut().ok_or_else(|| io::ErrorKind::BrokenPipe.into())
    }

    pub(crate) fn output(&mut self) -> io::Result<&mut ChildStdout> {
        self.child.stdout.as_mut().ok_or_else(|| io::ErrorKind::BrokenPipe.into())
    }

    /// Closes its input and waits for it. If it failed, the error holds its last words.
    pub(crate) fn finish(mut self) -> io::Result<()> {
        let status = self.child.wait()?;
        if status.success() {
            return Ok(());
        }
        let mut messages = Vec::new();
        self.messages.rewind()?;
        self.messages.read_to_end(&mut messages)?;
        Err(io::Error::other(match String::from_utf8_lossy(&messages).lines().last() {
            Some(line) => format!("FFmpeg says \"{}\"", line.trim()),
            None => format!("FFmpeg stopped ({status})"),
        }))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either fails only if the program has already ended.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
