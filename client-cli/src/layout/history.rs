//! The routes about a layout's history, its save points and its recording.

use highball_protocol::{
    history::{History, HistoryQuery, NewSavePoint, SavePoint},
    recording::Recording,
};
use reqwest::Method;

use crate::{
    Error, Layout,
    http::{Repeat, parse},
};

impl Layout {
    /// One page of who did what, newest first.
    pub async fn history(&self, query: &HistoryQuery) -> Result<History, Error> {
        let url = self.url(&["history"])?;
        parse(&self.http.send(Repeat::Always, || self.http.request(Method::GET, &url).query(query)).await?)
    }

    /// The save points, newest first.
    pub async fn save_points(&self) -> Result<Vec<SavePoint>, Error> {
        self.get(&["savepoints"]).await
    }

    /// Keeps a copy of the layout as it is now.
    pub async fn add_save_point(&self, save_point: &NewSavePoint) -> Result<SavePoint, Error> {
        self.http.post(self.url(&["savepoints"])?, save_point).await
    }

    /// Puts the layout back to the save point with this id. Every session gets a new welcome.
    pub async fn restore_save_point(&self, save_point: &str) -> Result<(), Error> {
        self.http.post_nothing(self.url(&["savepoints", save_point, "restore"])?).await.map(drop)
    }

    /// The save point with this id, in the form that [`document`](Self::document) gives.
    pub async fn save_point_document(&self, save_point: &str) -> Result<String, Error> {
        self.get_text(&["savepoints", save_point, "document"]).await
    }

    /// Deletes the save point with this id.
    pub async fn delete_save_point(&self, save_point: &str) -> Result<(), Error> {
        self.remove(&["savepoints", save_point]).await
    }

    /// How far the recording has got, if there is one.
    pub async fn recording(&self) -> Result<Option<Recording>, Error> {
        self.get(&["recording"]).await
    }

    /// Records all that happens from now on, in place of any earlier recording. Every session gets a new welcome.
    pub async fn start_recording(&self) -> Result<(), Error> {
        self.http.post_nothing(self.url(&["recording"])?).await.map(drop)
    }

    /// Ends the recording. The server keeps it until it is deleted or replaced, or the server stops.
    pub async fn stop_recording(&self) -> Result<(), Error> {
        self.http.post_nothing(self.url(&["recording", "stop"])?).await.map(drop)
    }

    /// All that has been recorded so far, as `highball-server replay` takes it.
    pub async fn recording_file(&self) -> Result<String, Error> {
        self.get_text(&["recording", "file"]).await
    }

    /// Throws the recording away, even if it is running.
    pub async fn delete_recording(&self) -> Result<(), Error> {
        self.remove(&["recording"]).await
    }
}
