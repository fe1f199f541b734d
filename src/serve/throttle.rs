//! Bounds on how often somebody may do a thing, and on how much of the server they may hold at once.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use tokio::sync::Semaphore;

use super::http::Refusal;
use crate::base::{lock, say};

const PERIOD: Duration = Duration::from_secs(60);
/// One person's further requests wait their turn, so that those of others do not.
const REQUESTS_AT_ONCE: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Who {
    Person(i64),
    Stranger(IpAddr),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Act {
    /// A wrong code, and the person whose code starts like it. A whole lab may share one address, so
    /// guesses that are aimed at nobody keep nobody out.
    Guess(IpAddr, Option<i64>),
    Join(IpAddr),
    /// An attempt, or a trial on one's own input.
    Send(i64),
    /// Any request with a body.
    Post(i64),
}

impl Act {
    fn most_in_a_minute(&self) -> u32 {
        match self {
            Self::Guess(..) => 10,
            Self::Send(_) => 30,
            Self::Post(_) => 120,
            Self::Join(_) => 300,
        }
    }
}

#[derive(Default)]
pub struct Throttle {
    /// When each count started, and the count.
    counts: Mutex<HashMap<Act, (Instant, u32)>>,
    turns: Mutex<HashMap<Who, Arc<Semaphore>>>,
}

impl Throttle {
    /// Fails if the act has been done as often as it may.
    pub fn check(&self, act: &Act) -> Result<(), Refusal> {
        let mut counts = lock(&self.counts);
        counts.retain(|_, (start, _)| start.elapsed() < PERIOD);
        match counts.get(act) {
            Some((_, count)) if *count >= act.most_in_a_minute() => Err(Refusal::new(
                StatusCode::TOO_MANY_REQUESTS,
                say::too_often(count),
            )),
            _ => Ok(()),
        }
    }

    pub fn count(&self, act: Act) -> Result<(), Refusal> {
        self.check(&act)?;
        lock(&self.counts)
            .entry(act)
            .or_insert((Instant::now(), 0))
            .1 += 1;
        Ok(())
    }

    pub fn turns(&self, who: Who) -> Arc<Semaphore> {
        let mut turns = lock(&self.turns);
        turns.retain(|_, turns| Arc::strong_count(turns) > 1);
        turns
            .entry(who)
            .or_insert_with(|| Semaphore::new(REQUESTS_AT_ONCE).into())
            .clone()
    }
}
