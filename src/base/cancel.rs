//! Asking the judge to stop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::{Result, say};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on Ctrl-C winds the work down, and a second one ends the process at once.
pub fn catch_interrupts() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        // Where a handler cannot be set the signal kills the judge, and the keepers clean up.
        let _ = signal_hook::flag::register_conditional_shutdown(SIGINT, 130, INTERRUPTED.clone());
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            let _ = signal_hook::flag::register(signal, INTERRUPTED.clone());
        }
    });
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Set by an interrupt, or by whoever no longer needs the work.
#[derive(Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed) || interrupted()
    }

    pub fn check(&self) -> Result<()> {
        if self.is_set() {
            Err(say::interrupted())
        } else {
            Ok(())
        }
    }
}
