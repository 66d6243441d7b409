//! From what people type to the thing that they mean: an id, or else a name that only one thing has.

use anyhow::{Result, bail};
use highball_client::{Error, Layout};
use highball_protocol::{
    Ban, Code, Member, Stock,
    building::Shape,
    history::SavePoint,
    jobs::Spot,
    obj_id,
    roads::{CarState, RoadGraph},
    state::{State, SwitchStatus, TrainState, VehicleState},
};

use crate::words;

pub(crate) trait Named {
    /// What one is called.
    const NOUN: &str;
    /// The command that shows them all.
    const LISTED_BY: &str;

    fn id(&self) -> &str;
    fn names(&self) -> Vec<String>;
}

/// A member, past or present, with every name that they have gone by.
pub(crate) struct Aliases {
    pub(crate) member: String,
    pub(crate) names: Vec<String>,
}

/// A piece of track.
pub(crate) struct Piece {
    pub(crate) id: String,
    pub(crate) name: Option<String>,
}

macro_rules! named {
    ($($type:ty, $noun:literal, $listed_by:literal, |$it:ident| $id:expr, $names:expr;)*) => {$(
        impl Named for $type {
            const NOUN: &str = $noun;
            const LISTED_BY: &str = $listed_by;

            fn id(&self) -> &str {
                let $it = self;
                $id
            }

            fn names(&self) -> Vec<String> {
                let $it = self;
                $names.into_iter().collect()
            }
        }
    )*};
}

named! {
    Member, "member", "member list LAYOUT", |it| &it.id, [it.name.clone()];
    Aliases, "member", "history LAYOUT", |it| &it.member, it.names.clone();
    Shape, "shape", "build shapes", |it| &it.id, [it.id.clone()];
    Ban, "banned member", "ban list LAYOUT", |it| &it.member, [it.name.clone()];
    Piece, "piece", "track LAYOUT", |it| &it.id, it.name.clone();
    Spot, "spot", "spot list LAYOUT", |it| &it.id, [it.name.clone()];
    Stock, "type", "roster list LAYOUT", |it| &it.id, [it.description.clone()];
    SavePoint, "save point", "savepoint list LAYOUT", |it| &it.id, [it.name.clone()];
    TrainState, "train", "train list LAYOUT", |it| &it.id, it.name.clone();
    RoadGraph, "road", "road list LAYOUT", |it| &it.obj_id, it.name.clone();
    CarState, "car", "car list LAYOUT", |it| &it.id, it.name.clone();
    SwitchStatus, "switch", "switch list LAYOUT", |it| words::switch_name(&it.obj_id), it.name.clone();
    VehicleState, "vehicle", "train show LAYOUT TRAIN", |it| &it.id,
        [it.name.clone(), it.number.clone(), Some(words::vehicle(it))].into_iter().flatten();
}

/// Names match in any case. It is an error if several do.
pub(crate) fn any<T: Named>(mut all: Vec<T>, wanted: &str) -> Result<Option<T>> {
    if let Some(place) = all.iter().position(|it| it.id() == wanted) {
        return Ok(Some(all.swap_remove(place)));
    }
    all.retain(|it| it.names().iter().any(|name| name.to_lowercase() == wanted.to_lowercase()));
    if all.len() > 1 {
        let ids: Vec<_> = all.iter().map(T::id).collect();
        bail!("several {} are called {wanted}: give one of the ids {}", words::plural(T::NOUN), ids.join(", "));
    }
    Ok(all.pop())
}

pub(crate) fn one<T: Named>(all: Vec<T>, wanted: &str) -> Result<T> {
    match any(all, wanted)? {
        Some(found) => Ok(found),
        None => bail!("there is no {} {wanted} (`highball {}` shows them)", T::NOUN, T::LISTED_BY),
    }
}

/// A state for its names, spots, limits and rule. Its area has no size, so that a vast layout does not refuse it.
pub(crate) async fn settings(layout: &Layout) -> Result<State, Error> {
    layout.state_in_area([0.0; 4]).await
}

/// With its axles. The list of trains can be long, so it is fetched only for a name.
pub(crate) async fn train(layout: &Layout, wanted: &str) -> Result<TrainState> {
    match layout.train(wanted).await {
        Err(error) if error.code() == Some(&Code::UnknownTrain) => {
            Ok(layout.train(&any(layout.trains().await?, wanted)?.ok_or(error)?.id).await?)
        }
        found => Ok(found?),
    }
}

pub(crate) async fn switch(layout: &Layout, wanted: &str) -> Result<SwitchStatus> {
    match layout.switch(&obj_id::switch_of(words::switch_name(wanted))).await {
        Err(error) if error.code() == Some(&Code::UnknownSwitch) => {
            Ok(any(layout.switches().await?, wanted)?.ok_or(error)?)
        }
        found => Ok(found?),
    }
}

/// With none wanted, the layout's only road. Roads are large, so they are all fetched only if they must be.
pub(crate) async fn road(layout: &Layout, wanted: Option<&str>) -> Result<RoadGraph> {
    let Some(wanted) = wanted else {
        return match &layout.state_without_axles().await?.roads[..] {
            [] => bail!("{} has no roads (`highball road draw` and `highball road import` lay them)", layout.id()),
            [only] => Ok(layout.road(only).await?),
            several => bail!("say which road: {} has {}", layout.id(), words::some_of(several)),
        };
    };
    match layout.road(wanted).await {
        Err(error) if error.code() == Some(&Code::UnknownRoad) => Ok(any(layout.roads().await?, wanted)?.ok_or(error)?),
        found => Ok(found?),
    }
}

/// The members whom the caller can know of. Only owners may list them all; the others see who is here.
pub(crate) async fn known_members(layout: &Layout) -> Result<Vec<Member>, Error> {
    let mut members = match layout.members().await {
        Err(error) if matches!(error.code(), Some(Code::Forbidden | Code::Unauthorized)) => Vec::new(),
        members => members?,
    };
    members.extend(layout.present().await?);
    members.sort_by(|one, other| one.id.cmp(&other.id));
    members.dedup_by(|one, other| one.id == other.id);
    Ok(members)
}
