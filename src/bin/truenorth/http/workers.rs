//! The threads on which the store is used.

use std::num::NonZero;
use std::sync::Arc;

use tokio::sync::Semaphore;
use truenorth::{Caller, Error, ErrorKind, Result};

use super::admission::Admitted;
use crate::operations::arguments::Arguments;
use crate::operations::{Call, Effect};

/// More than one, so that a few slow reads do not hold up the quick ones.
const READS_PER_CORE: usize = 4;
/// The store takes one write at a time, but a draft is checked before its turn.
const WRITES: usize = 4;

/// Writes have threads of their own, so that reads go on while they wait for the store's lock.
#[derive(Clone)]
pub struct Workers {
    reads: Arc<Semaphore>,
    writes: Arc<Semaphore>,
}

impl Workers {
    pub fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self { reads: Semaphore::new(READS_PER_CORE * cores).into(), writes: Semaphore::new(WRITES).into() }
    }

    /// Runs `work` when its turn comes. If this is dropped before then, it never runs.
    pub async fn run<T: Send + 'static>(
        &self,
        effect: Effect,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let failed = || Error::new(ErrorKind::Io, "the server failed in this request; its standard error says how");
        let queue = if effect == Effect::Reads { &self.reads } else { &self.writes };
        let (turn, span) = (queue.clone().acquire_owned().await.map_err(|_| failed())?, tracing::Span::current());
        let work = move || {
            let _turn = turn;
            span.in_scope(work)
        };
        tokio::task::spawn_blocking(work).await.map_err(|_| failed())?
    }
}

/// Gives `answer` the call that a token's holder makes with `arguments`.
pub fn call_as<T>(
    admitted: &Admitted,
    arguments: Arguments,
    text_bytes: usize,
    answer: impl FnOnce(&Call<'_>) -> T,
) -> T {
    let default_project = &|caller: &Caller| admitted.served.default_project(caller);
    answer(&Call { who: admitted.caller.clone(), arguments, default_project, text_bytes })
}
