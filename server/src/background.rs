//! Heavy work that belongs to no layout's turn: describing, exporting, importing and loading.
//!
//! A job needs a thread of its member's, of its layout's, of its club's and of the node's, in that order. Each of those is
//! a fair queue, and only a few of one member's, layout's or club's jobs get as far as the next. So however many jobs
//! somebody has waiting, they are ahead of another's by only those few. A job that is dropped while it waits never starts.

use std::sync::{Arc, LazyLock, Weak};

use dashmap::DashMap;
use highball_protocol::{Code, Problem, limits};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    task::spawn_blocking,
    time::timeout,
};

use crate::identity::Author;

/// Held for as long as something counts against a limit.
pub(crate) type Permits = Vec<OwnedSemaphorePermit>;

/// One for the process, as its threads are.
pub(crate) static BACKGROUND: LazyLock<Background> = LazyLock::new(Background::default);

#[derive(Clone, PartialEq, Eq, Hash)]
enum QueueKey {
    Waiting { layout: String },
    Member { layout: String, member: String },
    Layout(String),
    Club(String),
    Node,
}

/// A queue lives for as long as a job is in it.
#[derive(Default)]
pub(crate) struct Background(DashMap<QueueKey, Weak<Semaphore>>);

/// On whose account work is done.
#[derive(Clone, Copy)]
pub(crate) struct JobOwner<'a> {
    layout: &'a str,
    /// None for work that all of the layout's members gain by.
    member: Option<&'a str>,
    club: Option<&'a str>,
}

/// A job that is at the front of its layout's queue. What it works on is best fetched now, so that none of that waits in memory.
pub(crate) struct Job {
    permits: Permits,
    /// The queues that it shares with other layouts, which it must not hold up while it fetches.
    shared: Vec<Arc<Semaphore>>,
}

impl<'a> JobOwner<'a> {
    #[cfg(test)]
    pub(crate) fn layout(layout: &'a str) -> Self {
        Self { layout, member: None, club: None }
    }

    pub(crate) fn member(layout: &'a str, author: &'a Author) -> Self {
        Self { layout, member: Some(&author.member), club: author.club_quota.as_ref().map(|quota| &*quota.club) }
    }

    pub(crate) fn for_everybody(self) -> Self {
        Self { member: None, ..self }
    }

    pub(crate) async fn queue(self) -> Result<Job, Problem> {
        BACKGROUND.queue(self).await
    }

    pub(crate) async fn run<T: Send + 'static>(self, work: impl FnOnce() -> T + Send + 'static) -> Result<T, Problem> {
        self.queue().await?.run(work).await
    }
}

impl Background {
    async fn queue(&self, JobOwner { layout, member, club }: JobOwner<'_>) -> Result<Job, Problem> {
        let full = |_| Problem::new(Code::Unavailable, "too many of this layout's requests are waiting; try again");
        let waiting = self.find(QueueKey::Waiting { layout: layout.to_owned() });
        let mut permits = vec![waiting.try_acquire_owned().map_err(full)?];
        let member = member.map(|member| QueueKey::Member { layout: layout.to_owned(), member: member.to_owned() });
        for queue in member.into_iter().chain([QueueKey::Layout(layout.to_owned())]) {
            permits.push(wait_in(self.find(queue)).await);
        }
        let shared = club.map(|club| QueueKey::Club(club.to_owned())).into_iter().chain([QueueKey::Node]);
        Ok(Job { permits, shared: shared.map(|queue| self.find(queue)).collect() })
    }

    fn find(&self, queue: QueueKey) -> Arc<Semaphore> {
        let places = match queue {
            QueueKey::Waiting { .. } => limits::JOBS_WAITING,
            QueueKey::Member { .. } => limits::JOBS_PER_MEMBER,
            QueueKey::Layout(_) => limits::JOBS_PER_LAYOUT,
            QueueKey::Club(_) => limits::JOBS_PER_CLUB,
            QueueKey::Node => limits::JOBS_PER_NODE,
        };
        let mut known = self.0.entry(queue).or_default();
        known.upgrade().unwrap_or_else(|| {
            let new = Arc::new(Semaphore::new(places));
            *known = Arc::downgrade(&new);
            new
        })
    }

    pub(crate) fn forget_empty_queues(&self) {
        self.0.retain(|_, queue| queue.strong_count() > 0);
    }
}

impl Job {
    /// For work that is bounded in another way, and must not wait for a layout's jobs: they may be waiting for it.
    pub(crate) fn of_node() -> Self {
        Self { permits: Permits::new(), shared: vec![BACKGROUND.find(QueueKey::Node)] }
    }

    /// Work that has begun runs to its end, and counts until then, even if its caller has gone.
    pub(crate) async fn run<T: Send + 'static>(self, work: impl FnOnce() -> T + Send + 'static) -> Result<T, Problem> {
        let Self { mut permits, shared } = self;
        for queue in shared {
            permits.push(wait_in(queue).await);
        }
        let done = spawn_blocking(move || {
            let _permits = permits;
            work()
        });
        done.await.map_err(|_| internal())
    }
}

/// `others` names what holds the permits, for the refusal.
pub(crate) async fn wait_for_permit(semaphore: &Arc<Semaphore>, others: &str) -> Result<OwnedSemaphorePermit, Problem> {
    let permit = timeout(limits::QUEUE_TIMEOUT, semaphore.clone().acquire_owned()).await.ok().and_then(Result::ok);
    permit.ok_or_else(|| Problem::new(Code::Unavailable, format!("the server is busy with {others}; try again")))
}

async fn wait_in(queue: Arc<Semaphore>) -> OwnedSemaphorePermit {
    queue.acquire_owned().await.expect("no queue is ever closed")
}

pub(crate) fn internal() -> Problem {
    Problem::new(Code::Internal, "the server hit a fault, which is in its log")
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use futures_util::FutureExt;
    use tokio::{sync::mpsc::UnboundedReceiver, task::JoinHandle};

    use super::*;

    /// Jobs that say when they start, and run until they are let go.
    struct Fixture {
        background: Arc<Background>,
        start: tokio::sync::mpsc::UnboundedSender<(JobOwner<'static>, mpsc::Sender<()>)>,
        started: UnboundedReceiver<(JobOwner<'static>, mpsc::Sender<()>)>,
    }

    impl Fixture {
        fn new() -> Self {
            let (start, started) = tokio::sync::mpsc::unbounded_channel();
            Self { background: Arc::default(), start, started }
        }

        /// Returns when the job has got as far as it can.
        async fn ask(&self, club: Option<&'static str>, layout: &'static str, member: &'static str) -> JoinHandle<()> {
            let (background, start) = (self.background.clone(), self.start.clone());
            let job_owner = JobOwner { layout, member: Some(member), club };
            let work = move || {
                let (release, released) = mpsc::channel();
                drop(start.send((job_owner, release)));
                let _ = released.recv();
            };
            let job = tokio::spawn(async move { background.queue(job_owner).await.unwrap().run(work).await.unwrap() });
            tokio::task::yield_now().await;
            job
        }

        /// The layout and member of the next job to start, which ends when the last of these is dropped.
        async fn next(&mut self) -> ((&'static str, &'static str), mpsc::Sender<()>) {
            let (job_owner, release) = self.started.recv().await.unwrap();
            ((job_owner.layout, job_owner.member.unwrap()), release)
        }
    }

    #[tokio::test]
    async fn one_members_jobs_hold_up_neither_their_layout_nor_another() {
        let mut fixture = Fixture::new();
        for _ in 0..2 * limits::JOBS_PER_NODE {
            fixture.ask(None, "busy", "greedy").await;
        }
        let mut running = vec![fixture.next().await];
        for (layout, member) in [("busy", "other"), ("quiet", "greedy")] {
            fixture.ask(None, layout, member).await;
            running.push(fixture.next().await);
        }
        let started = Vec::from_iter(running.iter().map(|job| job.0));
        assert_eq!(started, [("busy", "greedy"), ("busy", "other"), ("quiet", "greedy")]);
    }

    #[tokio::test]
    async fn a_clubs_many_layouts_leave_room_for_another_club() {
        let mut fixture = Fixture::new();
        for layout in 0..2 * limits::JOBS_PER_NODE {
            fixture.ask(Some("large"), layout.to_string().leak(), "keeper").await;
        }
        let mut running = Vec::new();
        for _ in 0..limits::JOBS_PER_CLUB {
            running.push(fixture.next().await);
        }
        fixture.ask(Some("small"), "quiet", "keeper").await;
        assert_eq!(fixture.next().await.0, ("quiet", "keeper"));
    }

    #[tokio::test]
    async fn on_a_full_node_layouts_take_turns() {
        let mut fixture = Fixture::new();
        let mut running = Vec::new();
        for layout in 0..limits::JOBS_PER_NODE {
            for _ in 0..5 {
                fixture.ask(None, layout.to_string().leak(), "greedy").await;
            }
            running.push(fixture.next().await);
        }
        fixture.ask(None, "late", "modest").await;
        running.pop();
        assert_eq!(fixture.next().await.0, ("late", "modest"));
    }

    #[tokio::test]
    async fn a_job_whose_caller_has_gone_is_not_started() {
        let mut fixture = Fixture::new();
        let mut running = Vec::new();
        for member in ["one", "two"] {
            fixture.ask(None, "club", member).await;
            running.push(fixture.next().await);
        }
        let gone = fixture.ask(None, "club", "gone").await;
        fixture.ask(None, "club", "patient").await;
        gone.abort();
        assert!(gone.await.unwrap_err().is_cancelled());
        running.pop();
        assert_eq!(fixture.next().await.0, ("club", "patient"));
    }

    #[tokio::test]
    async fn a_full_queue_refuses_only_its_own_layout_and_an_empty_one_is_forgotten() {
        let background = Background::default();
        let queue = |layout| Box::pin(tokio::task::coop::unconstrained(background.queue(JobOwner::layout(layout))));
        let mut waiting = Vec::from_iter((0..limits::JOBS_WAITING).map(|_| queue("busy")));
        let running = Vec::from_iter(waiting.iter_mut().filter_map(|job| job.now_or_never()));
        assert_eq!(running.len(), limits::JOBS_PER_LAYOUT);
        assert_eq!(queue("busy").await.err().unwrap().code, Code::Unavailable);
        assert!(queue("quiet").await.is_ok());

        drop((waiting, running));
        background.forget_empty_queues();
        assert!(background.0.is_empty());
    }
}
