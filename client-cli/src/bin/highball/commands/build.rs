//! `build`: laying, joining and lifting track.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Subcommand, value_parser};
use highball_client::{Client, Layout, Upload};
use highball_protocol::{
    Command,
    building::{Connection, Insertion, Shape, Side},
    document::Document,
    json,
};

use super::{
    editor::{Trial, edit, edit_with},
    lay::{self, Lay, LayOptions, Start},
    track::has_overlap,
};
use crate::{
    building::{SIZES, newest_end},
    input,
    output::{Output, line, table},
    parse,
    words::{point, some_of},
};

const OVAL: &str = "An oval with a siding:
  highball build new home
  highball build lay home straight left --length 60 --angle 180 --repeat 2
  highball build turnout home p1 right
  highball build lay home left straight straight";

#[derive(Subcommand)]
#[command(after_help = OVAL)]
pub(super) enum BuildAction {
    /// Make a layout with no track
    New {
        /// An id for the layout: letters, digits, _ and -
        layout: String,
        /// A title for people
        #[arg(long)]
        name: Option<String>,
    },
    /// List the shapes, with their usual sizes
    Shapes,
    /// Lay shapes in a row, such as: left left straight
    Lay(Box<Lay>),
    /// List the open ends
    Ends { layout: String },
    /// Join two open ends with fitted track, which closes a loop
    Connect {
        layout: String,
        /// One of them [default: the open end of the last piece]
        node: Option<String>,
        /// The other [default: the far end of the same line, or else the nearest]
        to: Option<String>,
        /// The tightest curve allowed [default: 15]
        #[arg(long, value_name = "METRES", value_parser = parse::number)]
        radius: Option<f64>,
        #[command(flatten)]
        laying: LayOptions,
    },
    /// Put a turnout into plain track
    Turnout(Turnout),
    /// Raise or lower a joint; the track on both sides slopes to it
    #[command(allow_negative_numbers = true)]
    Height {
        layout: String,
        /// Either node of the joint, such as p3.B; `highball track` lists them
        node: String,
        /// Its new height
        #[arg(value_parser = parse::number)]
        metres: f64,
        #[command(flatten)]
        trial: Trial,
    },
    /// Lift one track over the other wherever two cross with no crossing, as one edit
    Bridge { layout: String },
    /// Lay a path from a JSON file: a list of points, or an object with "points" and "sections"
    ///
    /// In the points, x is ahead, y is up and z is to the right of where the path starts.
    Path {
        layout: String,
        /// The file, or - for standard input
        file: PathBuf,
        #[command(flatten)]
        start: Start,
        #[command(flatten)]
        laying: LayOptions,
    },
    /// Lay one piece of a layout document from a JSON file, where its coordinates say
    Add {
        layout: String,
        /// The file, or - for standard input
        file: PathBuf,
        #[command(flatten)]
        trial: Trial,
    },
    /// Lift the piece that you laid last
    Back(Steps),
    /// Lift any piece
    Remove {
        layout: String,
        /// Its id, such as p3
        piece: String,
        #[command(flatten)]
        trial: Trial,
    },
    /// Lift all track and scenery, and the roads with their cars; `undo` brings them back
    Clear {
        layout: String,
        /// Lift the trains too
        #[arg(long)]
        trains: bool,
    },
    /// Take back your own last edit
    Undo(Steps),
    /// Make again the edit that you last took back
    Redo(Steps),
}

#[derive(clap::Args)]
pub(super) struct Turnout {
    layout: String,
    /// A straight or a curve of 12 m or more; `highball track` lists the edges
    edge: String,
    /// To which side the branch leaves
    #[arg(value_parser = parse::one_of::<Side>(&["left", "right"]))]
    side: Side,
    /// The distance of its toe from the edge's node A [default: where trains that face it come onto the edge]
    #[arg(long, value_name = "METRES", value_parser = parse::number)]
    ess: Option<f64>,
    /// Face trains that run towards node A, not node B
    #[arg(long)]
    reversed: bool,
    /// Of the branch [default: 40]
    #[arg(long, value_name = "METRES", value_parser = parse::number)]
    radius: Option<f64>,
    /// How far the branch turns away [default: 30, or less if other track is in the way]
    #[arg(long, value_name = "DEGREES", value_parser = parse::number)]
    angle: Option<f64>,
    /// An id for the turnout [default: the server chooses]
    #[arg(long)]
    id: Option<String>,
    #[command(flatten)]
    trial: Trial,
}

#[derive(clap::Args)]
pub(super) struct Steps {
    layout: String,
    /// How many times
    #[arg(default_value_t = 1, value_parser = value_parser!(u16).range(1..=1000))]
    times: u16,
}

pub(super) async fn run(action: BuildAction, client: &Client, output: Output) -> Result<()> {
    match action {
        BuildAction::New { layout, name } => create(&client.layout(layout), name, output).await,
        BuildAction::Shapes => shapes(&client.shapes().await?, output),
        BuildAction::Ends { layout } => ends(&client.layout(layout), output).await,
        BuildAction::Lay(options) => lay::shapes(client, *options, output).await,
        BuildAction::Path { layout, file, start, laying } => {
            lay::path(&client.layout(layout), &file, start, laying, output).await
        }
        BuildAction::Connect { layout, node, to, radius, laying } => {
            let layout = client.layout(layout);
            let mut connection = Connection::new(match node {
                Some(node) => node,
                None => newest_end(&layout.track().await?).context("there is no open end to connect")?.to_owned(),
            });
            (connection.to, connection.radius) = (to, radius);
            (connection.meeting, connection.obj_id) = (laying.meeting(), laying.id);
            edit(&layout, Command::Connect(connection), laying.trial, output).await
        }
        BuildAction::Turnout(options) => turnout(&client.layout(&options.layout), options, output).await,
        BuildAction::Height { layout, node, metres, trial } => {
            edit(&client.layout(layout), Command::SetHeight { node, height: metres }, trial, output).await
        }
        BuildAction::Bridge { layout } => bridge(&client.layout(layout), output).await,
        BuildAction::Add { layout, file, trial } => {
            let piece = input::parsed(&file, |text| json::read(text))?;
            edit(&client.layout(layout), Command::AddPiece { piece }, trial, output).await
        }
        BuildAction::Remove { layout, piece, trial } => {
            edit(&client.layout(layout), Command::RemovePiece { piece }, trial, output).await
        }
        BuildAction::Clear { layout, trains } => {
            edit(&client.layout(layout), Command::Clear { trains: Some(trains) }, Trial::default(), output).await
        }
        BuildAction::Back(steps) => repeat(client, steps, Command::Back { piece: None }, output).await,
        BuildAction::Undo(steps) => repeat(client, steps, Command::Undo {}, output).await,
        BuildAction::Redo(steps) => repeat(client, steps, Command::Redo {}, output).await,
    }
}

async fn create(layout: &Layout, name: Option<String>, output: Output) -> Result<()> {
    let mut document = Document::new(Vec::new());
    document.name = name;
    let (saved, id) = (layout.upload(Upload::new(serde_json::to_vec(&document)?)).await?, layout.id());
    output.result(&saved, || {
        line(format_args!("Made {id}, with no track."))?;
        line(format_args!("Next: highball build lay {id} straight left left, or highball drive {id} to build on a map"))
    })
}

fn shapes(shapes: &[Shape], output: Output) -> Result<()> {
    output.list(shapes, ["SHAPE", "USUAL SIZES", "NODES", "DESCRIPTION"], "", |shape| {
        let sizes: Vec<_> = SIZES.iter().filter_map(|size| Some(size.words(*shape.sizes.get(size.name)?))).collect();
        [shape.id.clone(), sizes.join(", "), some_of(&shape.ends), shape.description.clone()]
    })
}

async fn ends(layout: &Layout, output: Output) -> Result<()> {
    let track = layout.track().await?;
    let open: Vec<_> = track.nodes.iter().filter(|node| node.neighbour.is_none()).collect();
    output.result(&open, || {
        let rows = open.iter().map(|node| [node.obj_id.clone(), point(node.position)]);
        table(["NODE", "POSITION"], rows, "No open ends.")?;
        newest_end(&track).map_or(Ok(()), |end| line(format_args!("Without --at, track goes on from {end}.")))
    })
}

async fn turnout(layout: &Layout, options: Turnout, output: Output) -> Result<()> {
    let ess = match options.ess {
        Some(ess) => ess,
        None if options.reversed => layout.edge(&options.edge).await?.length,
        None => 0.0,
    };
    let mut insertion = Insertion::new(options.edge, ess, options.side);
    (insertion.is_a_to_b, insertion.radius, insertion.obj_id) = (Some(!options.reversed), options.radius, options.id);
    insertion.angle = options.angle.map(f64::to_radians);
    edit(layout, Command::InsertTurnout(insertion), options.trial, output).await
}

/// Some crossings may have no room for ramps, so it ends by saying whether any are left.
async fn bridge(layout: &Layout, output: Output) -> Result<()> {
    edit_with(layout, Trial::default(), output, async |editor| {
        editor.shows_next_step = false;
        editor.make(Command::BridgeCrossings {}).await.map(drop)
    })
    .await?;
    if output.is_json {
        return Ok(());
    }
    let id = layout.id();
    let rest = if has_overlap(&layout.warnings().await?) {
        format!("Some track still runs through other track; `highball warnings {id}` says where.")
    } else {
        "No track runs through other track now.".into()
    };
    line(format_args!("{rest} `highball build undo {id}` takes the bridges back."))
}

async fn repeat(client: &Client, steps: Steps, edit: Command, output: Output) -> Result<()> {
    let layout = client.layout(steps.layout);
    edit_with(&layout, Trial::default(), output, async |editor| {
        for _ in 0..steps.times {
            editor.make(edit.clone()).await?;
        }
        Ok(())
    })
    .await
}
