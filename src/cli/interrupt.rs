//! What Ctrl-C, and a request to terminate, do.

use std::sync::{Mutex, Once, PoisonError};

/// The status that a shell gives a program ended by Ctrl-C.
const INTERRUPTED: i32 = 130;

/// What to do at the signal, and whether the program then goes on.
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

/// Runs `stop` in place of ending the program.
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
    HANDLER.call_once(|| {
        _ = ctrlc::set_handler(|| {
            if !replace(None).is_some_and(|reaction| reaction()) {
                std::process::exit(INTERRUPTED);
            }
        });
    });
    Guard
}

fn replace(reaction: Option<Reaction>) -> Option<Reaction> {
    std::mem::replace(&mut REACTION.lock().unwrap_or_else(PoisonError::into_inner), reaction)
}

impl Drop for Guard {
    fn drop(&mut self) {
        replace(None);
    }
}
