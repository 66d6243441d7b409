//! The Highball server. Internal: what is promised is its flags, routes and messages, not this library.
//!
//! A request arrives in `api` or `ws`, and goes to its layout's task in `layouts`. That task drives a `room`, which
//! holds the rules, and hands the room's commits to the `store` and its events and frames to the sockets. `withrottle`
//! turns each throttle into one more socket.

mod address;
mod api;
mod auth;
mod background;
mod cluster;
mod config;
mod examples;
mod first_run;
mod layouts;
mod links;
mod listener;
mod origins;
mod recording;
mod replies;
mod room;
#[cfg(test)]
mod simulator;
mod store;
mod telemetry;
mod upkeep;
mod withrottle;
mod ws;

use std::{sync::Arc, time::Duration};

use anyhow::Context;
pub use config::Config;
use highball_protocol::limits;
use metrics_exporter_prometheus::PrometheusHandle;
use tokio::{sync::Semaphore, time::timeout};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    address::Proxies,
    auth::Gate,
    cluster::Cluster,
    config::Tool,
    layouts::Layouts,
    origins::Origins,
    store::{Database, Store},
    withrottle::Throttles,
};

/// How long clients get to take their goodbye, once everything is saved.
const FAREWELL: Duration = Duration::from_secs(2);
const HOUSEKEEPING_INTERVAL: Duration = Duration::from_secs(15);

/// What every request can reach.
pub(crate) struct App {
    /// None on SQLite.
    cluster: Option<Arc<Cluster>>,
    gate: Gate,
    layouts: Layouts,
    store: Store,
    origins: Origins,
    proxies: Proxies,
    throttles: Throttles,
    admin_uploads: Arc<Semaphore>,
    owner_uploads: Arc<Semaphore>,
    backups: Arc<Semaphore>,
    metrics: PrometheusHandle,
    connections: TaskTracker,
    stopping: CancellationToken,
}

/// Serves until SIGTERM or Ctrl-C, or carries out a subcommand.
pub fn run(config: Config) -> anyhow::Result<()> {
    telemetry::start_logs(&config)?;
    let database = Database::parse(&config.database, "--database")?;
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    let runtime = runtime.enable_all().max_blocking_threads(limits::LAYOUT_THREADS + limits::JOBS_PER_NODE).build()?;
    let served = match &config.tool {
        Some(Tool::Upkeep(upkeep)) => runtime.block_on(upkeep.run(&database)),
        Some(Tool::Replay(replay)) => replay.run(),
        None => runtime.block_on(serve(config, database)),
    };
    runtime.shutdown_background();
    served
}

async fn serve(config: Config, database: Database) -> anyhow::Result<()> {
    let stopping = CancellationToken::new();
    cancel_on_signal(stopping.clone()).context("cannot listen for signals")?;
    // The port comes first: a start that fails must not use up the one showing of the administrator's token.
    let listener = listener::bind(config.listen(), "--listen").await?;
    let for_throttles = match config.withrottle() {
        Some(address) => Some(listener::bind(address, "--withrottle").await?),
        None => None,
    };
    let origins = Origins::new(&config, listener.local_addr()?)?;
    let metrics = telemetry::start_metrics()?;
    let store = Store::open(&database).await?;
    let layouts = Layouts::start(store.clone(), stopping.clone(), config.sleep_after())
        .await
        .context("cannot list the layouts")?;
    let (advertised, listening) = (config.advertise.as_deref(), listener.local_addr()?);
    let cluster = match store.is_shared() {
        true => Some(Cluster::join(advertised, listening, &store, &layouts, &stopping).await?),
        false => None,
    };
    let admin = store.in_turn(first_run::prepare(&config, &store, &layouts, &origins, listening)).await??;

    let throttles = Throttles::new(for_throttles.as_ref(), config.club_room, listening, cluster.as_deref())?;
    let app = Arc::new(App {
        cluster,
        gate: Gate::new(admin, store.clone()),
        layouts,
        store,
        origins,
        proxies: Proxies(config.trusted_proxy),
        throttles,
        admin_uploads: Arc::new(Semaphore::new(limits::CONCURRENT_UPLOADS)),
        owner_uploads: Arc::new(Semaphore::new(limits::CONCURRENT_UPLOADS)),
        backups: Arc::new(Semaphore::new(limits::CONCURRENT_BACKUPS)),
        metrics,
        connections: TaskTracker::new(),
        stopping,
    });
    tokio::spawn(keep_house(app.clone()));
    tokio::spawn(follow_admin_token(app.clone()));
    if let Some(listener) = for_throttles {
        withrottle::start(listener, &app).await?;
    }
    tracing::info!(address = %listener.local_addr()?, "listening");
    listener::serve(listener, api::router(app.clone()), &app).await;

    tracing::info!("stopping");
    let saved = timeout(limits::SHUTDOWN_TIMEOUT, app.layouts.stopped()).await;
    app.connections.close();
    let leave = async {
        if let Some(cluster) = &app.cluster {
            cluster.leave().await;
        }
        app.store.close().await;
    };
    let _ = timeout(FAREWELL, async { tokio::join!(app.connections.wait(), leave) }).await;
    anyhow::ensure!(saved == Ok(true), "stopped without saving the last moments; what was acknowledged is safe");
    Ok(())
}

/// Another node may replace it, and its sockets here must close too.
async fn follow_admin_token(app: Arc<App>) {
    while app.gate.refresh_admin().await {
        tokio::time::sleep(limits::ADMIN_TOKEN_INTERVAL).await;
    }
}

async fn keep_house(app: Arc<App>) {
    loop {
        tokio::time::sleep(HOUSEKEEPING_INTERVAL).await;
        app.metrics.run_upkeep();
        app.gate.forget_idle_callers();
        background::BACKGROUND.forget_empty_queues();
        app.gate.review_clubs().await;
    }
}

fn cancel_on_signal(stopping: CancellationToken) -> std::io::Result<()> {
    // A write past `ulimit -f` then fails, as on a full disk, and does not end the process.
    #[cfg(target_os = "linux")]
    drop(tokio::signal::unix::signal(libc::SIGXFSZ.into())?);
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut terminate = tokio::signal::windows::ctrl_close()?;
    tokio::spawn(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            Ok(()) = tokio::signal::ctrl_c() => {}
        }
        stopping.cancel();
    });
    Ok(())
}
