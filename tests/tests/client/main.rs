//! The client library against a real server, which is killed, and over a line that fails.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod areas;
mod bots;
mod building;
mod club;
mod descriptions;
mod reducer;
mod roads;
mod signalling;

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64, Ordering},
};

use futures_util::future::join_all;
use highball_client::{
    Client, Error, Layout, Mirror, Session, Update, Upload,
    protocol::{Code, Command, FrameFormat, NewMember, Role, document},
};
use highball_tests::{
    ADMIN, PATIENCE, Server, assert_near, eventually,
    track::{Plan, train},
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    sync::Notify,
    time::timeout,
};

/// A running layout with the train `a` on this edge, as the administrator.
async fn railway(server: &Server, plan: Plan, edge: &str) -> Layout {
    let layout = Client::new(&server.url, ADMIN).unwrap().layout("club");
    layout.upload(Upload::new(plan.document(&[train("a", edge, 30.0, 2)]).to_string())).await.unwrap();
    layout
}

fn throttle(speed: f64) -> Command {
    Command::Throttle { train: "a".into(), speed }
}

fn toggle() -> Command {
    Command::Toggle { switch: "t1.Switch".into() }
}

/// A session, and what it has heard so far.
struct Viewer {
    session: Session,
    mirror: Mirror,
}

impl Viewer {
    async fn join(layout: &Layout, frames: FrameFormat) -> Self {
        let mut viewer = Self { session: layout.join(frames).await.unwrap(), mirror: Mirror::default() };
        assert!(matches!(viewer.next().await, Ok(Update::Welcome(_))));
        viewer
    }

    async fn next(&mut self) -> Result<Update, Error> {
        timeout(PATIENCE, self.session.next()).await.unwrap().inspect(|update| self.mirror.apply(update))
    }

    async fn until(&mut self, is_so: impl Fn(&Mirror) -> bool) {
        let reading = async {
            while !is_so(&self.mirror) {
                self.next().await.unwrap();
            }
        };
        timeout(PATIENCE, reading).await.unwrap();
    }

    async fn ending(&mut self) -> Error {
        loop {
            match self.next().await {
                Ok(update) => assert!(!matches!(update, Update::Disconnected(_)), "{update:?}"),
                Err(error) => return error,
            }
        }
    }
}

/// A TCP relay to the server that can lose its answers.
#[derive(Default)]
struct Line {
    is_deaf: AtomicBool,
    cuts: Notify,
}

impl Line {
    /// The line, and the layout as seen over it.
    async fn to(server: &Server) -> (Arc<Self>, Layout) {
        let (line, listener) = (Arc::new(Self::default()), TcpListener::bind("127.0.0.1:0").await.unwrap());
        let layout = Client::new(&listener.local_addr().unwrap().to_string(), ADMIN).unwrap().layout("club");
        let (relay, address) = (line.clone(), server.address().to_owned());
        tokio::spawn(async move {
            while let Ok((near, _)) = listener.accept().await {
                if let Ok(far) = TcpStream::connect(&address).await {
                    tokio::spawn(relay.clone().carry(near, far));
                }
            }
        });
        (line, layout)
    }

    async fn carry(self: Arc<Self>, mut near: TcpStream, mut far: TcpStream) {
        let ((mut from_client, mut to_client), (mut from_server, mut to_server)) = (near.split(), far.split());
        let answers = async {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = from_server.read(&mut buffer).await {
                if !self.is_deaf.load(Ordering::SeqCst) && to_client.write_all(&buffer[..length]).await.is_err() {
                    break;
                }
            }
        };
        tokio::select! {
            _ = tokio::io::copy(&mut from_client, &mut to_server) => {}
            () = answers => {}
            () = self.cuts.notified() => {}
        }
    }

    fn lose_answers(&self, is_deaf: bool) {
        self.is_deaf.store(is_deaf, Ordering::SeqCst);
    }

    fn cut(&self) {
        self.cuts.notify_waiters();
    }
}

async fn switch_state(layout: &Layout) -> u32 {
    layout.switch("t1.Switch").await.unwrap().actual_state
}

#[tokio::test]
async fn a_mirror_agrees_with_the_server() {
    let server = Server::start().await;
    let layout = railway(&server, Plan::fork(), "s1").await;
    let mut viewers = [
        Viewer::join(&layout, FrameFormat::Json).await,
        Viewer::join(&layout, FrameFormat::Bincode).await,
        Viewer::join(&layout, FrameFormat::Packed).await,
    ];

    let [b, gone] = [("b", "main"), ("gone", "branch")].map(|(id, edge)| train(id, edge, 60.0, 1));
    let [b, gone] = [b, gone].map(|train| serde_json::from_value::<document::Train>(train).unwrap());
    let removal = Command::RemoveTrain { train: "gone".into() };
    for command in [Command::PlaceTrain { train: b }, Command::PlaceTrain { train: gone }, removal, toggle()] {
        layout.command(command).await.unwrap();
    }
    layout.command(throttle(-20.0)).await.unwrap();
    eventually("a stands at the buffer stop", async || {
        layout.train("a").await.is_ok_and(|train| train.blocked.is_some() && train.speed == 0.0)
    })
    .await;
    layout.command(Command::Pause {}).await.unwrap();

    let state = layout.state().await.unwrap();
    for viewer in &mut viewers {
        viewer.until(|mirror| mirror.is_paused() && mirror.trains().all(|train| train.speed == 0.0)).await;
        assert_eq!(viewer.mirror.switches(), &state.switches);
        assert_eq!(viewer.mirror.trains().count(), 2);
        for (got, train) in viewer.mirror.trains().zip(&state.trains) {
            assert_eq!((&got.id, got.throttle), (&train.id, train.throttle));
            assert_eq!((&got.driver, &got.blocked), (&train.driver, &train.blocked));
            let axles = train.vehicles.iter().flat_map(|vehicle| &vehicle.axles).map(|axle| axle.transformation);
            assert_near(viewer.mirror.axles(&train.id), axles.collect::<Vec<_>>(), 2e-3);
        }
    }
}

#[tokio::test]
async fn an_upload_reports_its_progress_or_every_problem() {
    let server = Server::start().await;
    let layout = Client::new(&server.url, ADMIN).unwrap().layout("club");
    let mut plan = Plan::fork();
    let file = plan.document(&[]).to_string() + &" ".repeat(300_000);
    let sent = Arc::new(AtomicU64::new(0));
    let report = sent.clone();
    let upload = Upload::new(file.clone()).paused(true).on_progress(move |bytes| report.store(bytes, Ordering::SeqCst));
    layout.upload(upload.clone()).await.unwrap();
    assert_eq!(sent.load(Ordering::SeqCst), file.len() as u64);
    assert!(layout.summary().await.unwrap().paused);
    assert_eq!(layout.upload(upload).await.unwrap_err().code(), Some(&Code::LayoutExists));

    plan.piece("main")["neighbourB"] = "nowhere.A".into();
    plan.piece("branch")["neighbourB"] = "nowhere.B".into();
    let error = layout.upload(Upload::new(plan.document(&[]).to_string()).replace(true)).await.unwrap_err();
    let Error::Refused { problems, .. } = error else { panic!("{error:?}") };
    assert_eq!(problems.iter().map(|problem| &problem.code).collect::<Vec<_>>(), [&Code::UnknownNode; 2]);
}

#[tokio::test]
async fn no_command_is_lost_or_doubled_when_the_server_is_killed() {
    let mut server = Server::start().await;
    let layout = railway(&server, Plan::line(2000.0), "s1").await;
    let mut viewer = Viewer::join(&layout, FrameFormat::None).await;
    layout.command(Command::Pause {}).await.unwrap();
    layout.command(Command::DeltaEss { train: "a".into(), delta_ess: 1000.0 }).await.unwrap();

    // Each step moves the train by exactly 1 m, so its place counts the steps that were carried out.
    let step = || Command::Step { ticks: 1 };
    for _ in 0..3 {
        let mut outcomes: Vec<_> = (0..20).map(|_| viewer.session.send(step())).collect();
        let later = outcomes.split_off(5);
        assert!(join_all(outcomes).await.iter().all(Result::is_ok));
        server.kill();
        let (over_rest, ()) = tokio::join!(layout.command(step()), server.start_again());
        over_rest.unwrap();
        join_all(later).await.into_iter().for_each(|outcome| drop(outcome.unwrap()));

        viewer.until(|mirror| !mirror.is_connected()).await;
        viewer.until(Mirror::is_connected).await;
    }
    assert_near(server.at("club").ess("a").await, 28.0 + 63.0, 1e-5);
}

#[tokio::test]
async fn a_command_whose_answer_is_lost_acts_once() {
    let mut server = Server::start().await;
    let direct = railway(&server, Plan::fork(), "s1").await;
    let (line, layout) = Line::to(&server).await;
    let session = layout.join(FrameFormat::None).await.unwrap();

    line.lose_answers(true);
    let outcome = session.send(toggle());
    eventually("the switch has moved", async || switch_state(&direct).await == 1).await;
    // Once a later command is stored, so is the toggle.
    direct.command(Command::Pause {}).await.unwrap();
    server.restart().await;
    line.lose_answers(false);
    outcome.await.unwrap();
    assert_eq!(switch_state(&direct).await, 1);

    line.lose_answers(true);
    let mend = async {
        eventually("the switch has moved back", async || switch_state(&direct).await == 0).await;
        line.cut();
        line.lose_answers(false);
    };
    tokio::join!(layout.command(toggle()), mend).0.unwrap();
    assert_eq!(switch_state(&direct).await, 0);
}

#[tokio::test]
async fn a_stale_throttle_is_given_up_and_the_queue_is_bounded() {
    let mut server = Server::start().await;
    let layout = railway(&server, Plan::fork(), "s1").await;
    let mut viewer = Viewer::join(&layout, FrameFormat::None).await;
    server.kill();

    let outcomes = join_all((0..300).map(|_| viewer.session.send(throttle(10.0)))).await;
    assert!(outcomes[..256].iter().all(|outcome| *outcome == Err(Error::Unanswered)));
    assert!(outcomes[256..].iter().all(|outcome| *outcome == Err(Error::Backlog)));

    server.start_again().await;
    viewer.session.send(toggle()).await.unwrap();
    viewer.until(|mirror| mirror.switches()["t1.Switch"] == 1).await;
    assert_eq!(layout.train("a").await.unwrap().throttle, 0.0);
}

#[tokio::test]
async fn a_silent_line_counts_as_lost() {
    let server = Server::start().await;
    railway(&server, Plan::fork(), "s1").await;
    let (line, layout) = Line::to(&server).await;
    let mut viewer = Viewer::join(&layout, FrameFormat::None).await;

    line.lose_answers(true);
    let silence = Error::Connection("the server has gone silent".into());
    assert_eq!(viewer.next().await, Ok(Update::Disconnected(silence)));
    line.lose_answers(false);
    viewer.until(Mirror::is_connected).await;
}

#[tokio::test]
async fn a_slow_reader_keeps_its_train_and_closing_stops_it() {
    let server = Server::start().await;
    let layout = railway(&server, Plan::circle(200.0), "r0").await;
    let mut viewer = Viewer::join(&layout, FrameFormat::Bincode).await;
    viewer.session.send(throttle(8.0)).await.unwrap();

    // A bare socket that is not read answers no pings, so its train tells when silence has lasted too long.
    let other = server.layout("other", &Plan::circle(200.0).document(&[train("a", "r0", 30.0, 2)])).await;
    let (mut silent, _) = other.join("none").await;
    assert_eq!(silent.command(serde_json::json!(throttle(8.0))).await["ok"], true);
    eventually("the silent driver's train brakes", async || other.train("a").await["throttle"] == 0.0).await;

    let (train, tick) = (layout.train("a").await.unwrap(), layout.state().await.unwrap().tick);
    assert_eq!((train.throttle, train.driver.as_deref()), (8.0, Some("admin")));
    let mut frames = 0;
    while viewer.mirror.tick() < tick {
        frames += usize::from(matches!(viewer.next().await.unwrap(), Update::Frame(_)));
    }
    assert!(frames < 100, "{frames} frames were kept");

    viewer.session.close().await;
    eventually("the train stops", async || layout.train("a").await.unwrap().speed == 0.0).await;
}

#[tokio::test]
async fn closing_sends_what_is_still_queued() {
    let server = Server::start().await;
    let layout = railway(&server, Plan::circle(200.0), "r0").await;
    let session = layout.join(FrameFormat::None).await.unwrap();
    session.send(throttle(8.0)).await.unwrap();
    drop(session.send(Command::Release { train: "a".into() }));
    session.close().await;

    eventually("the socket is closed", async || layout.summary().await.unwrap().clients == 0).await;
    let train = layout.train("a").await.unwrap();
    assert_eq!((train.throttle, train.driver), (8.0, None));
}

#[tokio::test]
async fn a_session_outlives_a_replaced_layout_and_a_clean_restart() {
    let mut server = Server::start().await;
    let layout = railway(&server, Plan::fork(), "s1").await;
    let mut viewer = Viewer::join(&layout, FrameFormat::Bincode).await;

    let other = Plan::circle(200.0).document(&[train("b", "r0", 30.0, 1)]);
    layout.upload(Upload::new(other.to_string()).replace(true)).await.unwrap();
    viewer.until(|mirror| mirror.train("b").is_some()).await;
    assert!(viewer.mirror.train("a").is_none() && viewer.mirror.switches().is_empty());

    server.terminate().await;
    viewer.until(|mirror| !mirror.is_connected()).await;
    server.start_again().await;
    viewer.until(Mirror::is_connected).await;
}

#[tokio::test]
async fn a_refusal_of_the_token_or_the_layout_is_final() {
    let server = Server::start().await;
    let layout = railway(&server, Plan::fork(), "s1").await;
    let with_token = |token: &str| Client::new(&server.url, token).unwrap().layout("club");
    assert_eq!(with_token("wrong").join(FrameFormat::None).await.unwrap_err().code(), Some(&Code::Unauthorized));

    let ann = layout.add_member(&NewMember::new("Ann", Role::Viewer)).await.unwrap();
    let mut guest = Viewer::join(&with_token(&ann.token), FrameFormat::None).await;
    assert_eq!(guest.session.send(toggle()).await.unwrap_err().code(), Some(&Code::Forbidden));
    layout.remove_member(&ann.id).await.unwrap();
    let ending = guest.ending().await;
    assert_eq!(ending.code(), Some(&Code::Unauthorized));
    assert_eq!(guest.session.send(toggle()).await, Err(ending));

    let mut owner = Viewer::join(&layout, FrameFormat::None).await;
    layout.delete().await.unwrap();
    assert_eq!(owner.ending().await.code(), Some(&Code::UnknownLayout));
}
