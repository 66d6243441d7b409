//! The REST routes of one layout.

mod history;
mod members;
mod roads;
mod signalling;

use std::sync::Arc;

use highball_protocol::{
    Command, FrameFormat, LayoutSaved, LayoutSummary, Problem, Reply, Request, Stock,
    backdrop::Backdrop,
    building::Preview,
    jobs::{Spot, SwitchList},
    state::{Ahead, State, SwitchStatus, TrainState},
    track::{EdgeGeometry, Pose, Track},
};
use reqwest::{Method, Url};
use serde::de::DeserializeOwned;

use crate::{
    Error, Session, Upload,
    http::{Http, Repeat, parse},
    retry::Expiry,
    session::Subscription,
};

/// One layout on a server, from [`Client::layout`](crate::Client::layout). It holds no state: each method asks the server.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(crate) http: Arc<Http>,
    pub(crate) id: String,
}

impl Layout {
    /// Its id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Opens a live session. If this first connection fails, it is not tried again.
    pub async fn join(&self, frames: FrameFormat) -> Result<Session, Error> {
        self.open_session(frames, None).await
    }

    /// The same, for only the trains and cars in or near `[min x, min z, max x, max z]`. A layout that is too large to
    /// watch whole needs this. Send [`Command::SetArea`] to change the area.
    pub async fn join_area(&self, frames: FrameFormat, area: [f64; 4]) -> Result<Session, Error> {
        self.open_session(frames, Some(area)).await
    }

    /// Its title, its size and whether it is running.
    pub async fn summary(&self) -> Result<LayoutSummary, Error> {
        self.get(&[]).await
    }

    /// Creates or replaces the layout.
    pub async fn upload(&self, upload: Upload) -> Result<LayoutSaved, Error> {
        let url = self.url(&[])?;
        parse(&self.http.send(Repeat::IfIgnored, || upload.fill(self.http.request(Method::PUT, &url))).await?)
    }

    /// Deletes the layout and its members for good.
    pub async fn delete(&self) -> Result<(), Error> {
        self.remove(&[]).await
    }

    /// The layout as it is now, as the JSON text that [`upload`](Self::upload) takes back.
    ///
    /// It is left as text, so that nothing is lost from a server newer than this library.
    pub async fn document(&self) -> Result<String, Error> {
        self.get_text(&["document"]).await
    }

    /// Every switch, train and car, with axles.
    pub async fn state(&self) -> Result<State, Error> {
        self.get(&["state"]).await
    }

    /// The same without axles, which suits a far larger layout.
    pub async fn state_without_axles(&self) -> Result<State, Error> {
        self.get_with_query(&["state"], "axles=false").await
    }

    /// The state with axles, but only the trains and cars in or near `[min x, min z, max x, max z]`.
    pub async fn state_in_area(&self, [min_x, min_z, max_x, max_z]: [f64; 4]) -> Result<State, Error> {
        self.get_with_query(&["state"], &format!("area={min_x},{min_z},{max_x},{max_z}")).await
    }

    /// The nodes, edges and switches, in the order in which they were laid; and the scenery.
    pub async fn track(&self) -> Result<Track, Error> {
        self.get(&["track"]).await
    }

    /// The same with the shape of every edge.
    pub async fn track_with_geometry(&self) -> Result<Track, Error> {
        self.get_with_query(&["track"], "geometry=true").await
    }

    /// The layers, outlines and labels of its plan. They change only with a welcome.
    pub async fn backdrop(&self) -> Result<Backdrop, Error> {
        self.get(&["backdrop"]).await
    }

    /// Where the track has corners, or runs through other track.
    pub async fn warnings(&self) -> Result<Vec<Problem>, Error> {
        self.get(&["warnings"]).await
    }

    /// The shape of one edge.
    pub async fn edge(&self, edge: &str) -> Result<EdgeGeometry, Error> {
        self.get(&["edges", edge]).await
    }

    /// How an axle would lie `ess` metres from an edge's node A.
    pub async fn pose(&self, edge: &str, ess: f64, is_a_to_b: bool, inverse: bool) -> Result<Pose, Error> {
        let query = format!("ess={ess}&isAtoB={is_a_to_b}&inverse={inverse}");
        self.get_with_query(&["edges", edge, "transformation"], &query).await
    }

    /// Every train, without axles.
    pub async fn trains(&self) -> Result<Vec<TrainState>, Error> {
        self.get(&["trains"]).await
    }

    /// One train, with axles.
    pub async fn train(&self, train: &str) -> Result<TrainState, Error> {
        self.get(&["trains", train]).await
    }

    /// The switches that each end of a train would come to, and the trains that touch it.
    pub async fn ahead(&self, train: &str) -> Result<Ahead, Error> {
        self.get(&["trains", train, "ahead"]).await
    }

    /// Every switch.
    pub async fn switches(&self) -> Result<Vec<SwitchStatus>, Error> {
        self.get(&["switches"]).await
    }

    /// One switch, by its objId.
    pub async fn switch(&self, switch: &str) -> Result<SwitchStatus, Error> {
        self.get(&["switches", switch]).await
    }

    /// Has a command carried out and stored. A refusal is an [`Error::Refused`].
    ///
    /// The command gets an id, so however often it has to be sent, it acts at most once. One that sets anything moving
    /// is repeated for only 5 s. A throttle set this way stays set.
    pub async fn command(&self, command: Command) -> Result<Reply, Error> {
        self.command_with_id(&self.http.new_command_id(), command).await
    }

    /// The same with an id of your own, so that a later run of your program can repeat the command safely.
    pub async fn command_with_id(&self, id: &str, command: Command) -> Result<Reply, Error> {
        let (url, repeat) = (self.url(&["commands"])?, Repeat::Until(Expiry::of(&command)));
        let request = Request::new(Some(id.to_owned()), command);
        self.http.send_json(repeat, Method::POST, url, &request).await
    }

    /// What an edit of the track would do. It changes nothing, and a refusal is the preview's `problem`, not an error.
    pub async fn preview(&self, edit: &Command) -> Result<Preview, Error> {
        self.http.send_json(Repeat::Always, Method::POST, self.url(&["preview"])?, edit).await
    }

    /// The types of vehicle: the built-in ones, then the club's own.
    pub async fn roster(&self) -> Result<Vec<Stock>, Error> {
        self.get(&["stock"]).await
    }

    /// The named tracks.
    pub async fn spots(&self) -> Result<Vec<Spot>, Error> {
        self.get(&["spots"]).await
    }

    /// The jobs, if any have been dealt.
    pub async fn switch_list(&self) -> Result<Option<SwitchList>, Error> {
        self.get(&["jobs"]).await
    }

    async fn open_session(&self, frames: FrameFormat, area: Option<[f64; 4]>) -> Result<Session, Error> {
        Session::open(Subscription { http: self.http.clone(), url: self.url(&["ws"])?, frames, area }).await
    }

    fn url(&self, route: &[&str]) -> Result<Url, Error> {
        self.http.url(["layouts", &self.id].iter().chain(route).copied())
    }

    async fn get<T: DeserializeOwned>(&self, route: &[&str]) -> Result<T, Error> {
        self.http.get(self.url(route)?).await
    }

    async fn get_with_query<T: DeserializeOwned>(&self, route: &[&str], query: &str) -> Result<T, Error> {
        let mut url = self.url(route)?;
        url.set_query(Some(query));
        self.http.get(url).await
    }

    async fn get_text(&self, route: &[&str]) -> Result<String, Error> {
        String::from_utf8(self.http.get_bytes(self.url(route)?).await?).map_err(Error::unreadable)
    }

    async fn remove(&self, route: &[&str]) -> Result<(), Error> {
        self.http.delete(self.url(route)?).await
    }
}
