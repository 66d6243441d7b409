//! The routes about a layout's roads, and what is on them.

use highball_protocol::{
    Vector,
    roads::{CarState, KartTrack, LevelCrossing, Road, RoadGraph, RoadPlace, Standing},
};
use reqwest::Method;
use serde::Serialize;

use crate::{Error, Layout, http::Repeat};

impl Layout {
    /// Every road, with its quads and nodes.
    pub async fn roads(&self) -> Result<Vec<RoadGraph>, Error> {
        self.get(&["roads"]).await
    }

    /// One road, by its objId.
    pub async fn road(&self, road: &str) -> Result<RoadGraph, Error> {
        self.get(&["roads", road]).await
    }

    /// Lays a road, or replaces the one with its objId. It may be far larger than a command.
    pub async fn set_road(&self, road: &Road) -> Result<RoadGraph, Error> {
        self.put_road(&road.obj_id, road).await
    }

    /// The same from SuperTuxKart's files.
    pub async fn import_road(&self, road: &str, track: &KartTrack) -> Result<RoadGraph, Error> {
        self.put_road(road, track).await
    }

    /// Where a point is along a road. Where the road passes more than once, an earlier place's `distance` decides.
    pub async fn road_place(&self, road: &str, [x, y, z]: Vector, previous: Option<f64>) -> Result<RoadPlace, Error> {
        let previous = previous.map(|distance| format!("&previous={distance}")).unwrap_or_default();
        self.get_with_query(&["roads", road, "place"], &format!("x={x}&y={y}&z={z}{previous}")).await
    }

    /// The cars of a road's race, or with no race all its cars. The leader is first.
    pub async fn standings(&self, road: &str) -> Result<Vec<Standing>, Error> {
        self.get(&["roads", road, "standings"]).await
    }

    /// Every car.
    pub async fn cars(&self) -> Result<Vec<CarState>, Error> {
        self.get(&["cars"]).await
    }

    /// One car.
    pub async fn car(&self, car: &str) -> Result<CarState, Error> {
        self.get(&["cars", car]).await
    }

    /// Where roads cross track on the level.
    pub async fn crossings(&self) -> Result<Vec<LevelCrossing>, Error> {
        self.get(&["crossings"]).await
    }

    async fn put_road(&self, road: &str, body: &(impl Serialize + Sync)) -> Result<RoadGraph, Error> {
        self.http.send_json(Repeat::IfIgnored, Method::PUT, self.url(&["roads", road])?, body).await
    }
}
