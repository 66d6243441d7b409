//! `roster` and `stock`: the types of vehicle.

use anyhow::{Context, Result};
use clap::Subcommand;
use highball_client::{Client, Layout};
use highball_protocol::{
    Command, Stock,
    document::{self, Axle},
};
use serde::Deserialize;

use super::carry_out;
use crate::{
    find,
    output::Output,
    parse,
    words::{colour, metres, or_dash, yes_or_no},
};

#[derive(Subcommand)]
pub(super) enum RosterAction {
    /// List the built-in types and the club's own
    List { layout: String },
    /// Add a type, or change one; what is left out stays, and an empty text is taken away
    Set(SetStock),
    /// Remove a type that no vehicle uses
    Remove {
        layout: String,
        /// Its id or name
        stock: String,
    },
}

#[derive(clap::Args)]
pub(super) struct SetStock {
    layout: String,
    /// An id for the type: letters, digits, _ and -
    stock: String,
    /// The built-in type that it is drawn as, which also gives a new type's length, axles and power
    #[arg(long, value_name = "STOCK")]
    look: Option<String>,
    /// What people call it
    #[arg(long)]
    name: Option<String>,
    /// What is painted on its side
    #[arg(long)]
    number: Option<String>,
    /// Its livery, such as '#b03020'; the # may be left out
    #[arg(long, alias = "color", value_name = "RRGGBB")]
    colour: Option<String>,
    /// Buffer to buffer; without --axles, they keep their places in proportion
    #[arg(long, value_name = "METRES", value_parser = parse::number)]
    length: Option<f64>,
    /// Each axle's metres from the front buffer; + joins those of a bogie, as in 1.4+3.1,8.9+10.6
    #[arg(long, value_name = "OFFSETS", value_parser = axles)]
    axles: Option<Axles>,
    /// Whether it answers the throttle
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    powered: Option<bool>,
}

#[derive(Clone)]
pub(super) struct Axles(Vec<Axle>);

fn axles(text: &str) -> Result<Axles, &'static str> {
    let mut axles = Vec::new();
    for (place, group) in text.split(',').enumerate() {
        let bogie = group.contains('+').then(|| u8::try_from(place)).transpose().map_err(|_| "too many bogies")?;
        for offset in group.split('+') {
            let mut axle = Axle::new(parse::number(offset.trim())?);
            axle.bogie = bogie;
            axles.push(axle);
        }
    }
    Ok(Axles(axles))
}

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
    let header = ["STOCK", "LENGTH", "AXLES", "POWERED", "LOOK", "COLOUR", "NUMBER", "DESCRIPTION"];
    output.list(roster, header, "No stock.", |stock| {
        let look = if stock.built_in { "(built in)".into() } else { or_dash(stock.look.as_deref()) };
        let [colour, number] = [&stock.colour, &stock.number].map(|text| or_dash(text.as_deref()));
        let (axles, powered) = (stock.axles.len().to_string(), yes_or_no(stock.powered));
        [stock.id.clone(), metres(stock.length), axles, powered, look, colour, number, stock.description.clone()]
    })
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
