//! Starting and stopping the program: its flags, its subcommands, and putting a server together.

mod backup_commands;
mod config;
pub(crate) mod examples;
mod first_run;
mod logs;

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use config::Tool;
use highball_protocol::limits;
use tokio::{sync::Semaphore, time::timeout};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    access::{Authenticator, Origins, Proxies, Throttles},
    app::App,
    background,
    cluster::{Cluster, Layouts},
    http, identity,
    store::{Database, Store},
    telemetry, withrottle,
};

pub use config::Config;

/// How long clients get to take their goodbye, once everything is saved.
const GOODBYE_TIMEOUT: Duration = Duration::from_secs(2);
const CLEAN_UP_INTERVAL: Duration = Duration::from_secs(15);

/// Serves until SIGTERM or Ctrl-C, or carries out a subcommand.
pub fn run(config: Config) -> anyhow::Result<()> {
    logs::start(&config)?;
    let database = Database::parse(&config.database, "--database")?;
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    let runtime = runtime.enable_all().max_blocking_threads(limits::LAYOUT_THREADS + limits::JOBS_PER_NODE).build()?;
    let served = match &config.tool {
        Some(Tool::BackupCommand(command)) => runtime.block_on(command.run(&database)),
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
    let listener = http::bind(config.listen(), "--listen").await?;
    let for_throttles = match config.withrottle() {
        Some(address) => Some(http::bind(address, "--withrottle").await?),
        None => None,
    };
    let listening = listener.local_addr()?;
    let origins = Origins::new(config.public_url.as_ref(), &config.allow_origin, config.share.is_some(), listening)?;
    let metrics = telemetry::start_metrics()?;
    let store = Store::open(&database).await?;
    let layouts = Layouts::start(store.clone(), stopping.clone(), config.sleep_after()).await;
    let layouts = layouts.context("cannot list the layouts")?;
    let connections = TaskTracker::new();
    let advertised = config.advertise.as_deref();
    let cluster = match store.is_shared() {
        true => Some(Cluster::join(advertised, listening, &store, &layouts, &connections, &stopping).await?),
        false => None,
    };
    let admin = store.exclusively(first_run::prepare(&config, &store, &layouts, &origins, listening)).await??;

    let secret = cluster.as_ref().map_or_else(identity::new_secret, |cluster| cluster.secret.clone());
    let throttles = Throttles::new(for_throttles.as_ref(), config.club_room, listening, secret)?;
    let app = Arc::new(App {
        cluster,
        authenticator: Authenticator::new(admin, store.clone()),
        layouts,
        store,
        origins,
        proxies: Proxies(config.trusted_proxy),
        throttles,
        admin_uploads: Arc::new(Semaphore::new(limits::CONCURRENT_UPLOADS)),
        owner_uploads: Arc::new(Semaphore::new(limits::CONCURRENT_UPLOADS)),
        backups: Arc::new(Semaphore::new(limits::CONCURRENT_BACKUPS)),
        metrics,
        connections,
        stopping,
    });
    tokio::spawn(clean_up_regularly(app.clone()));
    tokio::spawn(follow_admin_token(app.clone()));
    if let Some(listener) = for_throttles {
        withrottle::start(listener, &app).await?;
    }
    tracing::info!(address = %listening, "listening");
    http::serve(listener, http::router(app.clone()), &app).await;

    tracing::info!("stopping");
    let saved = timeout(limits::SHUTDOWN_TIMEOUT, app.layouts.stopped()).await;
    app.connections.close();
    let leave = async {
        if let Some(cluster) = &app.cluster {
            cluster.leave().await;
        }
        app.store.close().await;
    };
    let _ = timeout(GOODBYE_TIMEOUT, async { tokio::join!(app.connections.wait(), leave) }).await;
    anyhow::ensure!(saved == Ok(true), "stopped without saving the last moments; what was acknowledged is safe");
    Ok(())
}

/// Another node may replace it, and its sockets here must close too.
async fn follow_admin_token(app: Arc<App>) {
    while app.authenticator.refresh_admin().await {
        tokio::time::sleep(limits::ADMIN_TOKEN_INTERVAL).await;
    }
}

async fn clean_up_regularly(app: Arc<App>) {
    loop {
        tokio::time::sleep(CLEAN_UP_INTERVAL).await;
        app.metrics.run_upkeep();
        app.authenticator.forget_idle_callers();
        background::BACKGROUND.forget_empty_queues();
        app.authenticator.review_clubs().await;
        app.authenticator.devices.review(&app.store).await;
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
