//! A file on its way to becoming a layout.

use std::{convert::Infallible, fmt, sync::Arc, time::Duration};

use bytes::Bytes;
use highball_protocol::limits;
use reqwest::{Body, RequestBuilder, header::CONTENT_LENGTH};

const CHUNK_BYTES: usize = 64 << 10;
/// Longer than the server waits for each `DOCUMENT_BYTES` of an upload, so that its explanation arrives first.
const TIMEOUT: Duration = Duration::from_secs(600);

/// A file for [`Layout::upload`](crate::Layout::upload), and what to do with it.
#[derive(Clone)]
#[must_use]
pub struct Upload {
    file: Bytes,
    replace: bool,
    afresh: bool,
    paused: bool,
    progress: Arc<dyn Fn(u64) + Send + Sync>,
}

impl Upload {
    /// A layout document, an XTrackCAD plan or an X3D module. The server recognises which by its content.
    pub fn new(file: impl Into<Vec<u8>>) -> Self {
        Self { file: file.into().into(), replace: false, afresh: false, paused: false, progress: Arc::new(|_| ()) }
    }

    /// Whether to replace a layout that has the same id. Its members stay.
    pub fn replace(self, replace: bool) -> Self {
        Self { replace, ..self }
    }

    /// Whether a plan or a module drops the trains, stock, names, spots and scenery of the layout that it replaces.
    pub fn afresh(self, afresh: bool) -> Self {
        Self { afresh, ..self }
    }

    /// Whether the layout starts with its clock stopped.
    pub fn paused(self, paused: bool) -> Self {
        Self { paused, ..self }
    }

    /// Calls `report` now and then with the number of bytes handed to the network so far.
    pub fn on_progress(self, report: impl Fn(u64) + Send + Sync + 'static) -> Self {
        Self { progress: Arc::new(report), ..self }
    }

    pub(crate) fn fill(&self, request: RequestBuilder) -> RequestBuilder {
        let (file, progress) = (self.file.clone(), self.progress.clone());
        let chunks = (0..file.len()).step_by(CHUNK_BYTES).map(move |start| {
            let end = file.len().min(start + CHUNK_BYTES);
            progress(end as u64);
            Ok::<_, Infallible>(file.slice(start..end))
        });
        request
            .query(&[("replace", self.replace), ("paused", self.paused), ("afresh", self.afresh)])
            .header(CONTENT_LENGTH, self.file.len())
            .timeout(TIMEOUT * (1 + self.file.len() / limits::DOCUMENT_BYTES) as u32)
            .body(Body::wrap_stream(futures_util::stream::iter(chunks)))
    }
}

impl fmt::Debug for Upload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Upload")
            .field("bytes", &self.file.len())
            .field("replace", &self.replace)
            .field("afresh", &self.afresh)
            .field("paused", &self.paused)
            .finish_non_exhaustive()
    }
}
