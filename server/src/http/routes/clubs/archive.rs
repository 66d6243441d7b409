//! All that a club has, as a zip archive. It is read from the store, so it wakes no layout, and is sent a file at a time.

use std::{io, mem, sync::Arc};

use axum::body::Body;
use highball_protocol::{Code, Problem, club::Club, limits, traits::Topic};
use highball_sim::World;
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::json;
use tokio::sync::{OwnedSemaphorePermit, mpsc};
use zip::{
    ZipWriter,
    write::{SimpleFileOptions, StreamWriter},
};

use crate::{
    access::Caller,
    app::App,
    background::{JobOwner, internal},
    identity::Author,
    layout::Saved,
    store::{self, Page, Store},
};

/// A failure breaks the reply off, so that no client takes part of an archive for the whole.
pub(super) fn stream(app: Arc<App>, caller: Caller, club: Club, permit: Option<OwnedSemaphorePermit>) -> Body {
    let (client, mut chunks) = mpsc::channel(1);
    tokio::spawn(async move {
        let _permit = permit;
        let archive = Archive::new(client.clone(), &club.id, caller.author.clone());
        if let Err(problem) = write_club(archive, &app, &caller, club).await {
            let _ = client.send(Err(io::Error::other(problem.detail))).await;
        }
    });
    Body::from_stream(futures_util::stream::poll_fn(move |context| chunks.poll_recv(context)))
}

async fn write_club(mut archive: Archive, app: &App, caller: &Caller, club: Club) -> Result<(), Problem> {
    for id in &club.layouts {
        let permit = app.permits_to_build(caller, None).await?;
        let source = Source { store: &app.store, club: &club.id, layout: id };
        let Some(Saved { world, members, .. }) = source.read(app.store.load(id)).await? else { continue };
        let describe = move || {
            let world = world.map_err(|fault| vec![fault]).and_then(World::restore);
            (world.map(|world| world.snapshot().document()), permit)
        };
        archive = match JobOwner::member(id, &caller.author).run(describe).await.map(|(document, _permit)| document)? {
            Ok(document) => archive.add_json(format!("{id}/layout.json"), document).await?,
            Err(faults) => archive.add_json(format!("{id}/faults.json"), faults).await?,
        };
        let bans = Vec::from_iter(members.bans.iter().map(|banned| &banned.ban));
        let people = json!({ "members": members.list(), "bans": bans, "invitations": members.invitations.0, "open": members.is_open });
        archive = archive.add_json(format!("{id}/members.json"), people).await?;
        archive = write_history(archive, &source).await?;
    }
    archive.add_json("club.json".to_owned(), club).await?.finish().await
}

async fn write_history(mut archive: Archive, source: &Source<'_>) -> Result<Archive, Problem> {
    let (store, id) = (source.store, source.layout);
    let points = source.read(store.save_points(id)).await?;
    for point in &points {
        if let Some(document) = source.read(store.saved_document(id, &point.id)).await? {
            let write = move |file: &mut dyn io::Write| file.write_all(document.as_bytes());
            archive = archive.write(Some(format!("{id}/savepoints/{}.json", point.id)), write).await?;
        }
    }
    archive = archive.add_json(format!("{id}/savepoints.json"), points).await?;

    let (mut name, mut before) = (Some(format!("{id}/history.jsonl")), None);
    while name.is_some() || before.is_some() {
        let page =
            Page { before, length: *limits::HISTORY_PAGE.end(), member: None, topics: Topic::Driving..=Topic::Members };
        let history = source.read(store.history(id, page)).await?;
        before = history.next;
        let write = move |file: &mut dyn io::Write| history.entries.iter().try_for_each(|entry| json_line(file, entry));
        archive = archive.write(name.take(), write).await?;
    }
    Ok(archive)
}

struct Source<'a> {
    store: &'a Store,
    club: &'a str,
    layout: &'a str,
}

impl Source<'_> {
    /// During a slow download, a layout may be deleted and its id taken by another club.
    async fn read<T>(&self, read: impl Future<Output = Result<T, store::Error>>) -> Result<T, Problem> {
        let (found, record) = (read.await?, self.store.club_of(self.layout).await?);
        let gone = || Problem::new(Code::UnknownLayout, format!("{} was deleted during the export", self.layout));
        record.filter(|record| record.club == self.club).map(|_| found).ok_or_else(gone)
    }
}

fn json_line(file: &mut dyn io::Write, value: &impl Serialize) -> io::Result<()> {
    file.write_all(&serde_json::to_vec(value)?)?;
    file.write_all(b"\n")
}

struct Archive {
    zip: Box<ZipWriter<StreamWriter<OutputBuffer>>>,
    output: OutputBuffer,
    client: mpsc::Sender<io::Result<Vec<u8>>>,
    /// Its work queues as that of one more layout of the club, under a name that none can have.
    job_owner: Arc<(String, Author)>,
}

/// Takes what the compressor gives, so that no thread waits for a slow client.
#[derive(Clone, Default)]
struct OutputBuffer(Arc<Mutex<Vec<u8>>>);

impl io::Write for OutputBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl OutputBuffer {
    async fn send_to(&self, client: &mpsc::Sender<io::Result<Vec<u8>>>) -> Result<(), Problem> {
        let chunk = mem::take(&mut *self.0.lock());
        client.send(Ok(chunk)).await.map_err(|_| internal())
    }
}

impl Archive {
    fn new(client: mpsc::Sender<io::Result<Vec<u8>>>, club: &str, author: Author) -> Self {
        let (output, job_owner) = (OutputBuffer::default(), Arc::new((format!("club/{club}"), author)));
        Self { zip: Box::new(ZipWriter::new_stream(output.clone())), output, client, job_owner }
    }

    async fn add_json(self, name: String, value: impl Serialize + Send + 'static) -> Result<Self, Problem> {
        self.write(Some(name), move |file| json_line(file, &value)).await
    }

    /// With no name, it adds to the last file.
    async fn write(
        mut self,
        name: Option<String>,
        write: impl FnOnce(&mut dyn io::Write) -> io::Result<()> + Send + 'static,
    ) -> Result<Self, Problem> {
        let job_owner = self.job_owner.clone();
        let compress = move || {
            name.map(|name| self.zip.start_file(name, SimpleFileOptions::default())).transpose()?;
            write(&mut self.zip).map(|()| self)
        };
        let archive = JobOwner::member(&job_owner.0, &job_owner.1).run(compress).await?.map_err(|_| internal())?;
        archive.output.send_to(&archive.client).await.map(|()| archive)
    }

    async fn finish(self) -> Result<(), Problem> {
        self.zip.finish().map_err(|_| internal())?;
        self.output.send_to(&self.client).await
    }
}
