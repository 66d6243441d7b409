//! `roster` and `stock`: the types of vehicle.

use anyhow::{Context, Result};
use highball_client::{
    Client, Layout,
    protocol::{Command, Stock, document},
};
use serde::Deserialize;

use super::carry_out;
use crate::{
    args::{RosterAction, SetStock},
    find,
    output::{Output, table},
    words::{colour, metres, or_dash, yes_or_no},
};

pub(super) async fn run(action: RosterAction, client: &Client, output: Output) -> Result<()> {
    match action {
        RosterAction::List { layout } => print(&client.layout(layout).roster().await?, output),
        RosterAction::Set(options) => set(&client.layout(&options.layout), options, output).await,
        RosterAction::Remove { layout, stock } => {
            let layout = client.layout(layout);
            let stock = find::one(layout.roster().await?, &stock)?.id;
            let done = format!("Removed {stock} from the roster.");
            carry_out(&layout, Command::RemoveStock { stock }, done, output).await
        }
    }
}

pub(super) fn print(roster: &[Stock], output: Output) -> Result<()> {
    let row = |stock: &Stock| {
        let look = if stock.built_in { "(built in)".into() } else { or_dash(stock.look.as_deref()) };
        let [colour, number] = [&stock.colour, &stock.number].map(|text| or_dash(text.as_deref()));
        let (axles, powered) = (stock.axles.len().to_string(), yes_or_no(stock.powered));
        [stock.id.clone(), metres(stock.length), axles, powered, look, colour, number, stock.description.clone()]
    };
    let header = ["STOCK", "LENGTH", "AXLES", "POWERED", "LOOK", "COLOUR", "NUMBER", "DESCRIPTION"];
    output.result(&roster, || table(header, roster.iter().map(row), "No stock."))
}

async fn set(layout: &Layout, options: SetStock, output: Output) -> Result<()> {
    let known = as_written(layout, &options.stock).await?;
    let done = match known {
        Some(_) => format!("Changed {}.", options.stock),
        None => format!("Added {1}. `highball train place {0} TRAIN {1}` places one.", layout.id(), options.stock),
    };
    let mut stock = known.unwrap_or_else(|| document::Stock::new(options.stock));
    let texts = [
        (&mut stock.look, options.look),
        (&mut stock.name, options.name),
        (&mut stock.number, options.number),
        (&mut stock.colour, options.colour.as_deref().map(colour)),
    ];
    for (field, given) in texts {
        *field = given.or(field.take()).filter(|text| !text.is_empty());
    }
    if let Some((new, old)) = options.length.zip(stock.length) {
        stock.axles.iter_mut().flatten().for_each(|axle| axle.offset *= new / old);
    }
    stock.length = options.length.or(stock.length);
    stock.powered = options.powered.or(stock.powered);
    stock.axles = options.axles.map(|axles| axles.0).or(stock.axles);
    carry_out(layout, Command::SetStock { stock }, done, output).await
}

/// From the document, because the roster does not say whether a description is the type's own name.
async fn as_written(layout: &Layout, id: &str) -> Result<Option<document::Stock>> {
    #[derive(Deserialize)]
    struct Roster {
        #[serde(default)]
        stock: Vec<document::Stock>,
    }
    let roster: Roster = serde_json::from_str(&layout.document().await?).context("cannot read the layout's roster")?;
    Ok(roster.stock.into_iter().find(|stock| stock.id == id))
}
