//! Lets a layout's task leave the runtime's workers for a while.
//!
//! A worker that is busy holds up every task in its queue, and may be the one that should be watching the timers and the
//! sockets. On a thread of its own, a slow turn only shares the cores, as the system sees fit. `block_in_place` would do
//! that too, but it starts another thread whenever calls come faster than the last one wakes. Here a task has one at most.

use std::{
    future::poll_fn,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    task::{Context, Poll},
};

use futures_util::future::BoxFuture;
use tokio::task::spawn_blocking;

#[derive(Default)]
pub(super) struct OwnThread {
    is_wanted: AtomicBool,
    is_held: AtomicBool,
}

impl OwnThread {
    /// What follows runs on a thread of its own, until the task next has to wait.
    pub(super) async fn take(&self) {
        poll_fn(|_| {
            if self.is_held.load(Relaxed) {
                return Poll::Ready(());
            }
            self.is_wanted.store(true, Relaxed);
            Poll::Pending
        })
        .await
    }

    /// Runs a task that may call [`Self::take`].
    pub(super) async fn host(self: Arc<Self>, mut task: BoxFuture<'static, ()>) {
        loop {
            // This also makes up for any wake that came while the task was away.
            let wanted = poll_fn(|context| match task.as_mut().poll(context) {
                Poll::Ready(()) => Poll::Ready(None),
                Poll::Pending if self.is_wanted.load(Relaxed) => Poll::Ready(Some(context.waker().clone())),
                Poll::Pending => Poll::Pending,
            });
            let Some(waker) = wanted.await else { return };
            self.is_wanted.store(false, Relaxed);
            self.is_held.store(true, Relaxed);
            let poll = move || task.as_mut().poll(&mut Context::from_waker(&waker)).is_pending().then_some(task);
            let Ok(Some(unfinished)) = spawn_blocking(poll).await else { return };
            task = unfinished;
            self.is_held.store(false, Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{sync::mpsc, thread};

    use tokio::sync::oneshot;

    use super::*;

    /// This test's runtime has one thread, so it would hang if the first task kept that.
    #[tokio::test]
    async fn a_task_that_blocks_on_its_own_thread_holds_up_no_other_and_comes_back() {
        let (own, worker) = (Arc::<OwnThread>::default(), thread::current().id());
        let ((begin, begun), (release, released)) = (oneshot::channel(), mpsc::channel());
        let ((wake, woken), (report, reported)) = (oneshot::channel(), oneshot::channel());
        tokio::spawn(own.clone().host(Box::pin(async move {
            own.take().await;
            begin.send(thread::current().id()).unwrap();
            released.recv().unwrap();
            woken.await.unwrap();
            while thread::current().id() != worker {
                tokio::task::yield_now().await;
            }
            report.send(()).unwrap();
        })));
        assert_ne!(begun.await.unwrap(), worker);
        release.send(()).unwrap();
        wake.send(()).unwrap();
        reported.await.unwrap();
    }
}
