//! Long work that is done a slice at a time, between ticks.
//!
//! It is written as an `async` function that says how much it has done. Slices are measured by that and not by a clock, so
//! the same work always ends in the same slice.

use std::{
    future::poll_fn,
    pin::Pin,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    task::{Context, Poll, Waker},
};

/// About a millisecond of a release build.
const SLICE: u64 = 10_000;

/// Counts work, in units of about a tenth of a microsecond.
#[derive(Clone, Default)]
pub(crate) struct Meter(Arc<AtomicU64>);

impl Meter {
    pub(crate) fn spent(&self) -> u64 {
        self.0.load(Relaxed)
    }

    /// Ends the slice if this uses it up.
    pub(crate) async fn spend(&self, work: usize) {
        let before = self.0.fetch_add(work as u64, Relaxed);
        let mut is_over = before / SLICE != self.spent() / SLICE;
        poll_fn(|_| if std::mem::take(&mut is_over) { Poll::Pending } else { Poll::Ready(()) }).await;
    }
}

/// The lock only makes it `Sync`, and is never taken.
pub(crate) struct Sliced<T>(Mutex<Pin<Box<dyn Future<Output = T> + Send>>>);

impl<T> Sliced<T> {
    pub(crate) fn new<F: Future<Output = T> + Send + 'static>(work: impl FnOnce(Meter) -> F) -> Self {
        Self(Mutex::new(Box::pin(work(Meter::default()))))
    }

    /// Does one slice. Call it no more once it has given its result.
    pub(crate) fn advance(&mut self) -> Option<T> {
        let future = self.0.get_mut().expect("a lock that is never taken is never poisoned");
        match future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(result) => Some(result),
            Poll::Pending => None,
        }
    }

    pub(crate) fn finish(mut self) -> T {
        std::iter::repeat_with(|| self.advance()).flatten().next().expect("it is advanced until it ends")
    }
}
