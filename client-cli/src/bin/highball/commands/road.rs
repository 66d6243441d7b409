//! `road`: laying and lifting roads, and their level crossings.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Subcommand;
use highball_client::{Client, Error, Layout};
use highball_protocol::{
    Code, Command, Vector,
    roads::{Road, RoadGraph},
};

use super::carry_out;
use crate::{
    find,
    output::{Output, fields, line, table},
    parse,
    road_files::{RoadFiles, Source},
    words::{count, free_id, metres, or_dash, point, some_of, speed, yes_or_no},
};

#[derive(Subcommand)]
pub(super) enum RoadAction {
    /// List the roads
    List { layout: String },
    /// Show a road's size, and where it forks
    Show(WhichRoad),
    /// Lay a road from a SuperTuxKart track, or from JSON
    Import(ImportRoad),
    /// Lay a smooth road through some points, and back to the first
    Draw(DrawRoad),
    /// Lift a road, with its cars; `build undo` brings them back
    Remove {
        layout: String,
        /// Its id or name
        road: String,
    },
    /// Say how far along a road a point is, and how far beside it
    Place {
        layout: String,
        /// Its id or name
        road: String,
        /// X,Z on the ground, or X,Y,Z
        #[arg(value_parser = parse::point)]
        point: Vector,
        /// The distance a moment ago, which decides where the road passes more than once
        #[arg(long, value_name = "METRES", value_parser = parse::number)]
        previous: Option<f64>,
    },
    /// List the level crossings, and whether they are closed
    Crossings { layout: String },
}

#[derive(clap::Args)]
pub(super) struct WhichRoad {
    layout: String,
    /// The road's id or name [default: the only one]
    road: Option<String>,
}

impl WhichRoad {
    pub(super) async fn find(&self, client: &Client) -> Result<(Layout, RoadGraph)> {
        let layout = client.layout(&self.layout);
        let found = find::road(&layout, self.road.as_deref()).await?;
        Ok((layout, found))
    }
}

#[derive(clap::Args)]
pub(super) struct ImportRoad {
    layout: String,
    /// A track's folder; its quads.xml and graph.xml, in any order; or a road as JSON. - is standard input
    #[arg(required = true, num_args = 1..=2, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Drive it the other way round
    #[arg(long)]
    reverse: bool,
    /// Move it by X,Z or X,Y,Z, to put it beside the railway
    #[arg(long, value_name = "POINT", value_parser = parse::point)]
    offset: Option<Vector>,
    #[command(flatten)]
    details: RoadOptions,
}

#[derive(clap::Args)]
pub(super) struct DrawRoad {
    layout: String,
    /// Each is X,Z on the ground, or X,Y,Z
    #[arg(required = true, value_name = "POINT", value_parser = parse::point)]
    points: Vec<Vector>,
    /// [default: 8]
    #[arg(long, value_name = "METRES", value_parser = parse::number)]
    width: Option<f64>,
    /// End at the last point, with a lane each way and a turning circle at each end
    #[arg(long)]
    two_way: bool,
    #[command(flatten)]
    details: RoadOptions,
}

#[derive(clap::Args)]
pub(super) struct RoadOptions {
    /// An id for the road: letters, digits, _ and - [default: from its files, or road and a number]
    #[arg(long)]
    id: Option<String>,
    /// Replace the road that has this id
    #[arg(long)]
    replace: bool,
    /// What people call it
    #[arg(long)]
    name: Option<String>,
    /// What traffic keeps to [default: 14]
    #[arg(long, value_name = "M/S", value_parser = parse::number)]
    speed_limit: Option<f64>,
}

pub(super) async fn run(action: RoadAction, client: &Client, output: Output) -> Result<()> {
    match action {
        RoadAction::List { layout } => list(&client.layout(layout), output).await,
        RoadAction::Show(which) => show(&which.find(client).await?.1, output),
        RoadAction::Import(options) => import(&client.layout(&options.layout), options, output).await,
        RoadAction::Draw(options) => {
            let mut road = Road::new("");
            (road.points, road.width, road.two_way) = (options.points, options.width, options.two_way);
            lay(&client.layout(options.layout), road, options.details, output).await
        }
        RoadAction::Remove { layout, road } => {
            let layout = client.layout(layout);
            let road = find::road(&layout, Some(&road)).await?.obj_id;
            carry_out(&layout, Command::RemoveRoad { road: road.clone() }, format!("Lifted {road}."), output).await
        }
        RoadAction::Place { layout, road, point: wanted, previous } => {
            let layout = client.layout(layout);
            let road = find::road(&layout, Some(&road)).await?;
            let place = layout.road_place(&road.obj_id, wanted, previous).await?;
            output.result(&place, || {
                fields([
                    ("Distance", format!("{} of {}", metres(place.distance), metres(road.lap_length))),
                    ("Closest point", point(place.closest_point)),
                    ("Offset", metres(place.offset)),
                    ("On the road", yes_or_no(place.on_road)),
                ])
            })
        }
        RoadAction::Crossings { layout } => crossings(&client.layout(layout), output).await,
    }
}

pub(super) async fn list(layout: &Layout, output: Output) -> Result<()> {
    let if_empty = format!("No roads. `highball road draw {} 0,0 100,0 100,60 0,60` lays one.", layout.id());
    output.list(&layout.roads().await?, ["ROAD", "NAME", "LAP", "LIMIT", "QUADS", "FORKS"], &if_empty, |road| {
        let [quads, forks] = [road.quads.len(), forks(road).count()].map(|count| count.to_string());
        let name = or_dash(road.name.as_ref());
        [road.obj_id.clone(), name, metres(road.lap_length), speed(road.speed_limit), quads, forks]
    })
}

fn forks(road: &RoadGraph) -> impl Iterator<Item = usize> {
    (0..road.nodes.len()).filter(|&node| road.nodes[node].successors.len() > 1)
}

fn show(road: &RoadGraph, output: Output) -> Result<()> {
    let centre = |node: usize| {
        let corners = road.quads.get(road.nodes.get(node)?.quad as usize)?;
        Some(point([0, 1, 2].map(|axis| corners.iter().map(|corner| corner[axis] / 4.0).sum())))
    };
    let row = |node: usize| {
        let successors = Vec::from_iter(road.nodes[node].successors.iter().map(u32::to_string));
        [node.to_string(), metres(road.nodes[node].distance), centre(node).unwrap_or_default(), successors.join(", ")]
    };
    output.result(road, || {
        fields([
            ("Road", road.obj_id.clone()),
            ("Name", or_dash(road.name.as_deref())),
            ("Lap", metres(road.lap_length)),
            ("Limit", speed(road.speed_limit)),
            ("Size", format!("{}, {}", count(road.quads.len(), "quad"), count(road.nodes.len(), "node"))),
            ("Start", centre(0).unwrap_or_default()),
        ])?;
        line("")?;
        table(["FORK AT NODE", "DISTANCE", "POSITION", "LEADS TO"], forks(road).map(row), "It has no forks.")
    })
}

async fn crossings(layout: &Layout, output: Output) -> Result<()> {
    let header = ["CROSSING", "POSITION", "EDGES", "ROAD IS"];
    output.list(&layout.crossings().await?, header, "No road crosses track on the level.", |it| {
        [it.id.clone(), point(it.position), some_of(&it.edges), if it.closed { "closed" } else { "open" }.into()]
    })
}

async fn import(layout: &Layout, options: ImportRoad, output: Output) -> Result<()> {
    let mut sources = options.files.iter().map(|path| Source::read(path));
    let Some(first) = sources.next() else { bail!("give a file") };
    let files = RoadFiles::new(first?, sources.next().transpose()?)?;
    let road = files.road(options.reverse, options.offset)?;
    lay(layout, road, options.details, output).await.map_err(|error| match error.downcast_ref() {
        Some(Error::Refused { problem, .. }) if problem.code == Code::BadGraph => {
            files.refused((**problem).clone()).into()
        }
        _ => error,
    })
}

async fn lay(layout: &Layout, mut road: Road, details: RoadOptions, output: Output) -> Result<()> {
    let RoadOptions { id, replace, name, speed_limit } = details;
    let before = layout.state_without_axles().await?;
    let id = id.or(Some(road.obj_id).filter(|id| !id.is_empty()));
    road.obj_id = id.unwrap_or_else(|| free_id("road", before.roads.iter()));
    (road.name, road.speed_limit) = (name.or(road.name), speed_limit.or(road.speed_limit));
    let exists = before.roads.contains(&road.obj_id);
    if exists && !replace {
        bail!("there is a road {} already (--replace replaces it, and --id gives this one another id)", road.obj_id);
    }
    let laid = layout.set_road(&road).await?;
    let crossings = layout.crossings().await?.len();
    output.result(&laid, || {
        let (id, deed) = (&laid.obj_id, if exists { "Replaced" } else { "Laid" });
        let (quads, forks) = (count(laid.quads.len(), "quad"), count(forks(&laid).count(), "fork"));
        line(format_args!("{deed} {id}: a lap of {:.0} m, {quads}, {forks}.", laid.lap_length))?;
        if crossings != before.crossings.len() {
            line(format_args!("The layout now has {}.", count(crossings, "level crossing")))?;
        }
        line(format_args!("Next: highball car place {} --road {id}", layout.id()))
    })
}
