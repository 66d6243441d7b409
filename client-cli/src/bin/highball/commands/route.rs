//! `route`: track that is set and locked for the next train that comes.

use anyhow::Result;
use clap::Subcommand;
use highball_client::{Client, Layout};
use highball_protocol::{
    Command,
    signalling::{Route, TrackPoint},
};

use super::carry_out_and;
use crate::{
    find,
    output::{Output, line},
    parse,
    places::Places,
    words::{metres, or_dash, route_ends},
};

#[derive(Subcommand)]
pub(super) enum RouteAction {
    /// List the routes that are set
    List { layout: String },
    /// Find a way, and set and lock its switches for the next train that comes
    Set(SetRoute),
    /// Free a route, but for what a moving train could not stop short of
    Cancel { layout: String, route: String },
}

#[derive(clap::Args)]
pub(super) struct SetRoute {
    layout: String,
    /// Where it ends: an edge, a spot or a piece's name, then any of ,ess=METRES and ,towards=A|B
    #[arg(value_parser = track_point)]
    to: TypedPoint,
    /// The train at one of whose ends it starts
    #[arg(long, required_unless_present = "from", conflicts_with = "from")]
    train: Option<String>,
    /// Where it starts, written as TO is
    #[arg(long, value_parser = track_point)]
    from: Option<TypedPoint>,
    /// An id for it [default: the server's choice]
    #[arg(long)]
    id: Option<String>,
}

/// An end of a route whose place has yet to be looked up.
#[derive(Clone, Default)]
pub(super) struct TypedPoint {
    place: String,
    ess: Option<f64>,
    is_a_to_b: Option<bool>,
}

fn track_point(text: &str) -> Result<TypedPoint, &'static str> {
    let (place, settings) = parse::place_and_settings(text);
    let mut point = TypedPoint { place, ..TypedPoint::default() };
    for setting in settings {
        match setting {
            ("ess", metres) => point.ess = Some(parse::number(metres)?),
            ("towards", "A" | "a") => point.is_a_to_b = Some(false),
            ("towards", "B" | "b") => point.is_a_to_b = Some(true),
            _ => return Err("a place takes ess, and towards A or B, as in main,ess=80,towards=B"),
        }
    }
    Ok(point)
}

pub(super) async fn run(action: RouteAction, client: &Client, output: Output) -> Result<()> {
    match action {
        RouteAction::List { layout } => list(&client.layout(layout), output).await,
        RouteAction::Set(options) => set(&client.layout(&options.layout), &options, output).await,
        RouteAction::Cancel { layout, route } => {
            let layout = client.layout(layout);
            let tell = async || {
                let is_held = layout.routes().await?.iter().any(|it| it.id == route);
                let rest = if is_held { " Some of it is held until a moving train has stopped or passed." } else { "" };
                line(format_args!("Cancelled {route}.{rest}"))
            };
            carry_out_and(&layout, Command::CancelRoute { route: route.clone() }, tell, output).await
        }
    }
}

pub(super) async fn list(layout: &Layout, output: Output) -> Result<()> {
    let if_empty = format!("No routes. `highball route set {} TO --train TRAIN` sets one.", layout.id());
    output.list(&layout.routes().await?, ["ROUTE", "STATUS", "TRAIN", "LENGTH", "WAY"], &if_empty, |route| {
        let status = if route.cancelled { "cancelled" } else { "set" };
        [route.id.clone(), status.into(), or_dash(route.train.as_ref()), length(route), route_ends(route)]
    })
}

async fn set(layout: &Layout, options: &SetRoute, output: Output) -> Result<()> {
    let (places, before) = (Places::of(layout).await?, layout.routes().await?);
    let point = |typed: &TypedPoint| -> Result<_> {
        if let Some(spot) = places.spot(&typed.place)?.filter(|_| typed.ess.is_none() && typed.is_a_to_b.is_none()) {
            return Ok(TrackPoint::at_spot(spot));
        }
        let mut point = TrackPoint::new(places.edge(&typed.place)?);
        (point.ess, point.is_a_to_b) = (typed.ess, typed.is_a_to_b);
        Ok(point)
    };
    let train = match &options.train {
        Some(train) => Some(find::train(layout, train).await?.id),
        None => None,
    };
    let (from, to) = (options.from.as_ref().map(point).transpose()?, point(&options.to)?);
    let tell = async || {
        // A reply does not say which id the server chose.
        match layout.routes().await?.iter().find(|route| before.iter().all(|old| old.id != route.id)) {
            Some(route) => line(format_args!("Set {}, {}: {}.", route.id, route_ends(route), length(route))),
            None => line("Set the route."),
        }
    };
    carry_out_and(layout, Command::SetRoute { route: options.id.clone(), train, from, to }, tell, output).await
}

fn length(route: &Route) -> String {
    metres(route.parts.iter().map(|part| (part.to - part.from).abs()).sum())
}
