//! What Ctrl-C, and a request to terminate, do: they delete the temporary files and end the program.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError, RwLock};

/// Ctrl-C.
const SIGINT: i32 = 2;

static TEMPORARY_PATHS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Shared while a temporary file is made or renamed. A signal takes it for good, so it finds every
/// file in [`TEMPORARY_PATHS`], and no thread reports a file that the signal has deleted.
static RUNNING: RwLock<()> = RwLock::new(());

/// What the next Ctrl-C does in place of ending the program.
static INSTEAD_OF_EXIT: Mutex<Option<Box<dyn FnOnce() + Send>>> = Mutex::new(None);

/// The path of a file that is deleted when this is dropped, or when a signal ends the program.
pub struct TemporaryPath(PathBuf);

impl TemporaryPath {
    /// Opens a file with a new name in `folder`. The `options` must include `create_new`.
    pub fn create(folder: &Path, options: &OpenOptions) -> io::Result<(File, Self)> {
        listen_once();
        let _running = RUNNING.read();
        let mut builder = tempfile::Builder::new();
        builder.prefix(".unriddle-").disable_cleanup(true);
        let (file, path) = builder.make_in(folder, |path| options.open(path))?.into_parts();
        lock(&TEMPORARY_PATHS).insert(path.to_path_buf());
        Ok((file, Self(path.to_path_buf())))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn rename(self, target: &Path) -> io::Result<()> {
        let _running = RUNNING.read();
        fs::rename(&self.0, target)?;
        lock(&TEMPORARY_PATHS).remove(&self.0);
        Ok(())
    }
}

impl Drop for TemporaryPath {
    fn drop(&mut self) {
        let mut paths = lock(&TEMPORARY_PATHS);
        if paths.remove(&self.0) {
            _ = fs::remove_file(&self.0);
        }
    }
}

/// While this lives, the next Ctrl-C does not end the program. A second one does.
#[must_use]
pub struct Guard;

/// Makes Ctrl-C run `stop` in place of ending the program. A request to terminate still ends it.
pub fn instead_of_exit(stop: impl FnOnce() + Send + 'static) -> Guard {
    *lock(&INSTEAD_OF_EXIT) = Some(Box::new(stop));
    listen_once();
    Guard
}

impl Drop for Guard {
    fn drop(&mut self) {
        *lock(&INSTEAD_OF_EXIT) = None;
    }
}

fn listen_once() {
    static HANDLER: Once = Once::new();
    // Without a handler a signal still ends the program, which is safe.
    HANDLER.call_once(|| _ = listen());
}

/// A hang-up is left alone, so that `nohup` still protects a long search.
#[cfg(unix)]
fn listen() -> io::Result<()> {
    let wanted = [SIGINT, libc::SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
    let (started, ready) = std::sync::mpsc::channel();
    // The thread comes first: signals that are caught with nobody to read them would be lost.
    std::thread::Builder::new().stack_size(128 << 10).spawn(move || {
        let signals = signal_hook::iterator::Signals::new(wanted);
        _ = started.send(());
        signals.into_iter().for_each(|mut signals| signals.forever().for_each(respond));
    })?;
    _ = ready.recv();
    Ok(())
}

/// A shell starts a background job with Ctrl-C ignored, so that it reaches only the foreground.
#[cfg(unix)]
#[expect(unsafe_code, reason = "neither std nor signal-hook can ask how a signal is handled")]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and without a new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn listen() -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(|| respond(SIGINT))
}

fn respond(signal: i32) {
    let instead = lock(&INSTEAD_OF_EXIT).take();
    if let Some(stop) = instead.filter(|_| signal == SIGINT) {
        return stop();
    }
    let _stopped = RUNNING.write();
    lock(&TEMPORARY_PATHS).iter().for_each(|path| _ = fs::remove_file(path));
    // A shell stops its loop or script only if the signal itself has ended the program.
    #[cfg(unix)]
    let _ = signal_hook::low_level::emulate_default_handler(signal);
    std::process::exit(128 + signal);
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
