//! What Ctrl-C, and a request to terminate, do.

use std::sync::{Mutex, Once, PoisonError};

/// Ctrl-C.
const SIGINT: i32 = 2;

/// What to do at the signal, and whether the program then goes on after a Ctrl-C.
type Reaction = Box<dyn FnOnce() -> bool + Send>;

static REACTION: Mutex<Option<Reaction>> = Mutex::new(None);

/// While this lives, the next signal runs its reaction. A second signal always ends the program.
#[must_use]
pub struct Guard;

/// Runs `tidy` before the program ends.
pub fn before_exit(tidy: impl FnOnce() + Send + 'static) -> Guard {
    react(Box::new(|| {
        tidy();
        false
    }))
}

/// Makes Ctrl-C run `stop` in place of ending the program. A request to terminate still ends it.
pub fn instead_of_exit(stop: impl FnOnce() + Send + 'static) -> Guard {
    react(Box::new(|| {
        stop();
        true
    }))
}

fn react(reaction: Reaction) -> Guard {
    static HANDLER: Once = Once::new();
    replace(Some(reaction));
    // Without a handler a signal still ends the program, which is safe.
    HANDLER.call_once(|| _ = listen());
    Guard
}

/// A hang-up is left alone, so that `nohup` still protects a long search.
#[cfg(unix)]
fn listen() -> std::io::Result<()> {
    use signal_hook::consts::SIGTERM;
    let (started, ready) = std::sync::mpsc::channel();
    // The thread comes first: signals that are caught with nobody to read them would be lost.
    std::thread::Builder::new().stack_size(128 << 10).spawn(move || {
        let signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]);
        _ = started.send(());
        signals.into_iter().for_each(|mut signals| signals.forever().for_each(respond));
    })?;
    _ = ready.recv();
    Ok(())
}

#[cfg(not(unix))]
fn listen() -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(|| respond(SIGINT))
}

fn respond(signal: i32) {
    let goes_on = replace(None).is_some_and(|reaction| reaction()) && signal == SIGINT;
    if !goes_on {
        // The status that a shell gives a program which that signal has ended.
        std::process::exit(128 + signal);
    }
}

fn replace(reaction: Option<Reaction>) -> Option<Reaction> {
    std::mem::replace(&mut REACTION.lock().unwrap_or_else(PoisonError::into_inner), reaction)
}

impl Drop for Guard {
    fn drop(&mut self) {
        replace(None);
    }
}
