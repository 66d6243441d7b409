//! `build`: laying, joining and lifting track.

use std::path::Path;

use anyhow::{Context, Result};
use highball_client::{
    Client, Layout, Upload,
    protocol::{
        Command,
        building::{Connection, Insertion, Shape},
        document::{Document, Piece},
        json,
    },
};

use super::{
    editor::{edit, edit_with},
    lay,
    track::has_overlap,
};
use crate::{
    args::{BuildAction, Steps, Trial, Turnout},
    building::{SIZES, newest_end},
    input,
    output::{Output, line, table},
    words::{point, some_of},
};

pub(super) async fn run(action: BuildAction, client: &Client, output: Output) -> Result<()> {
    match action {
        BuildAction::New { layout, name } => create(&client.layout(layout), name, output).await,
        BuildAction::Shapes => shapes(&client.shapes().await?, output),
        BuildAction::Ends { layout } => ends(&client.layout(layout), output).await,
        BuildAction::Lay(options) => lay::shapes(client, *options, output).await,
        BuildAction::Path { layout, file, start, making } => {
            lay::path(&client.layout(layout), &file, start, making, output).await
        }
        BuildAction::Connect { layout, node, to, radius, making } => {
            let layout = client.layout(layout);
            let mut connection = Connection::new(match node {
                Some(node) => node,
                None => newest_end(&layout.track().await?).context("there is no open end to connect")?.to_owned(),
            });
            (connection.to, connection.radius) = (to, radius);
            (connection.meeting, connection.obj_id) = (making.meeting(), making.id);
            edit(&layout, Command::Connect(connection), making.trial, output).await
        }
        BuildAction::Turnout(options) => turnout(&client.layout(&options.layout), options, output).await,
        BuildAction::Height { layout, node, metres, trial } => {
            edit(&client.layout(layout), Command::SetHeight { node, height: metres }, trial, output).await
        }
        BuildAction::Bridge { layout } => bridge(&client.layout(layout), output).await,
        BuildAction::Add { layout, file, trial } => {
            let piece = read_piece(&file).with_context(|| format!("cannot read {}", file.display()))?;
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
    let row = |shape: &Shape| {
        let sizes: Vec<_> = SIZES.iter().filter_map(|size| Some(size.words(*shape.sizes.get(size.name)?))).collect();
        [shape.id.clone(), sizes.join(", "), some_of(&shape.ends), shape.description.clone()]
    };
    output.result(&shapes, || table(["SHAPE", "USUAL SIZES", "NODES", "DESCRIPTION"], shapes.iter().map(row), ""))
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
        editor.shows_way_on = false;
        editor.make(Command::BridgeCrossings {}).await.map(drop)
    })
    .await?;
    if output.is_json() {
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

fn read_piece(file: &Path) -> Result<Piece> {
    Ok(json::read(&input::text(file)?)?)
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
