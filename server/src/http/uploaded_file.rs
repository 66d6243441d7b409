//! Receives the file of a layout. A document may be far longer than any other file, so long ones come one at a time.

use std::sync::{Arc, LazyLock};

use axum::body::{Body, BodyDataStream, HttpBody};
use derive_more::Deref;
use futures_util::StreamExt;
use highball_formats::size;
use highball_protocol::{Code, Problem, limits};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{Instant, timeout_at},
};

use super::{body::after_draining, error::ApiResult};
use crate::background::wait_for_permit;

/// One for the process, as its memory is.
static LONG_UPLOADS: LazyLock<Arc<Semaphore>> = LazyLock::new(|| Arc::new(Semaphore::new(1)));

#[derive(Default, Deref)]
pub(super) struct UploadedFile {
    #[deref(forward)]
    bytes: Vec<u8>,
    /// Held by a file of over `DOCUMENT_BYTES`.
    permit: Option<OwnedSemaphorePermit>,
}

impl UploadedFile {
    pub(super) async fn receive(body: Body) -> ApiResult<Self> {
        let announced = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
        let (mut file, mut chunks) = (Self::default(), body.into_data_stream());
        match file.fill(&mut chunks, announced).await {
            Ok(()) => Ok(file),
            Err(problem) => Err(after_draining(Body::from_stream(chunks), problem.into())),
        }
    }

    /// Time is earned by sending, so that a slow client cannot keep the turn by announcing much.
    async fn fill(&mut self, chunks: &mut BodyDataStream, announced: usize) -> Result<(), Problem> {
        let start = Instant::now();
        loop {
            let allowed = limits::UPLOAD_TIMEOUT * (1 + self.bytes.len() / limits::DOCUMENT_BYTES) as u32;
            let next = timeout_at((start + allowed).min(Instant::now() + limits::BODY_TIMEOUT), chunks.next()).await;
            let next = next.map_err(|_| Problem::new(Code::Timeout, "the file took too long to arrive"))?;
            let Some(chunk) = next else { return Ok(()) };
            let chunk = chunk.map_err(|_| Problem::new(Code::BadRequest, "the file broke off"))?;
            let length = self.bytes.len() + chunk.len();
            if self.bytes.len() >= size::OPENING_BYTES {
                size::check_length(&self.bytes, length.max(announced))?;
            }
            if length > limits::DOCUMENT_BYTES && self.permit.is_none() {
                self.permit = Some(wait_for_permit(&LONG_UPLOADS, "another long upload").await?);
            }
            let no_memory = |_| Problem::new(Code::TooLarge, "this server has too little memory for so long a file");
            self.bytes.try_reserve(chunk.len()).map_err(no_memory)?;
            self.bytes.extend_from_slice(&chunk);
        }
    }
}
