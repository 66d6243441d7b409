//! Arguments about trains, and the roster that they are made from.

use clap::Subcommand;
use highball_client::protocol::{End, document::Axle};

use super::{number, one_of};

#[derive(Subcommand)]
pub(crate) enum TrainAction {
    /// List the trains
    List { layout: String },
    /// Show a train's vehicles and where they are
    Show(WhichTrain),
    /// Put a train on the track: of the stock that you name, or else one that suits the layout
    Place(Place),
    /// Take a train off the track
    Remove(WhichTrain),
    /// Set a speed to reach and hold; it stays set when this command ends
    Throttle {
        #[command(flatten)]
        which: WhichTrain,
        /// In m/s; negative is backwards
        #[arg(allow_negative_numbers = true, value_parser = number)]
        speed: f64,
    },
    /// Move a train by an exact distance, as if by hand
    Nudge {
        #[command(flatten)]
        which: WhichTrain,
        /// Negative is backwards
        #[arg(allow_negative_numbers = true, value_parser = number)]
        metres: f64,
    },
    /// Stop a train at once, whoever drives it
    Stop(WhichTrain),
    /// Give a train up, still running, so that somebody else can drive it
    Release(WhichTrain),
    /// Give a train to another driver, still running
    HandOver {
        #[command(flatten)]
        which: WhichTrain,
        /// The new driver's id or name
        member: String,
    },
    /// Become a train's driver, whoever has it (dispatchers)
    Take(WhichTrain),
    /// Couple a train to the one that touches it
    Couple {
        #[command(flatten)]
        which: WhichTrain,
        /// Where to couple [default: the end that touches]
        #[arg(long, value_parser = one_of::<End>(&["front", "rear"]))]
        end: Option<End>,
    },
    /// Part a train behind one of its vehicles
    Uncouple(Uncouple),
    /// List the switches and the signal that each end of a train would come to, and the trains that touch it
    Ahead(WhichTrain),
    /// Switch a train's headlights on
    Lights {
        #[command(flatten)]
        which: WhichTrain,
        /// Switch them off instead
        #[arg(long)]
        off: bool,
    },
    /// Sound a train's horn in every browser
    Horn(WhichTrain),
    /// Make a train jump in every browser
    Jump(WhichTrain),
}

#[derive(clap::Args)]
pub(crate) struct WhichTrain {
    pub(crate) layout: String,
    /// Its id or name
    pub(crate) train: String,
}

#[derive(clap::Args)]
pub(crate) struct Uncouple {
    #[command(flatten)]
    pub(crate) which: WhichTrain,
    /// The vehicle in front of the coupling, by id, name or number; `highball train show` lists them
    pub(crate) after: String,
    /// The part that becomes a new train [default: the one without the first engine]
    #[arg(long, value_parser = one_of::<End>(&["front", "rear"]))]
    pub(crate) leave: Option<End>,
    /// An id for that part [default: the server's choice]
    #[arg(long = "as", value_name = "ID")]
    pub(crate) new_train: Option<String>,
}

#[derive(clap::Args)]
pub(crate) struct Place {
    pub(crate) layout: String,
    /// An id for the train: letters, digits, _ and - [default: goods and a number]
    pub(crate) train: Option<String>,
    /// Its vehicles, front first; `highball roster list` lists them [default: a train that suits the layout]
    pub(crate) stock: Vec<String>,
    #[command(flatten)]
    pub(crate) particulars: Particulars,
}

#[derive(clap::Args)]
#[group(requires = "stock")]
pub(crate) struct Particulars {
    /// What people call it [default: its id]
    #[arg(long)]
    pub(crate) name: Option<String>,
    /// The edge, spot or named piece that it goes on [default: wherever there is room]
    #[arg(long, visible_alias = "spot", value_name = "PLACE")]
    pub(crate) edge: Option<String>,
    /// The front buffer's distance from that edge's node A
    #[arg(long, value_name = "METRES", value_parser = number, requires = "edge")]
    pub(crate) ess: Option<f64>,
    /// Put its middle as near to this distance from node A as there is room
    #[arg(long, value_name = "METRES", value_parser = number, requires = "edge", conflicts_with = "ess")]
    pub(crate) around: Option<f64>,
    /// Face node A, not node B
    #[arg(long)]
    pub(crate) reversed: bool,
    /// Start and stop like a real train, not like a model
    #[arg(long)]
    pub(crate) momentum: bool,
    /// Its top speed
    #[arg(long, value_name = "M/S", value_parser = number)]
    pub(crate) max_speed: Option<f64>,
    /// How fast it gains speed
    #[arg(long, value_name = "M/S²", value_parser = number)]
    pub(crate) acceleration: Option<f64>,
    /// How fast it loses speed
    #[arg(long, value_name = "M/S²", value_parser = number)]
    pub(crate) braking: Option<f64>,
}

#[derive(Subcommand)]
pub(crate) enum RosterAction {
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
pub(crate) struct SetStock {
    pub(crate) layout: String,
    /// An id for the type: letters, digits, _ and -
    pub(crate) stock: String,
    /// The built-in type that it is drawn as, which also gives a new type's length, axles and power
    #[arg(long, value_name = "STOCK")]
    pub(crate) look: Option<String>,
    /// What people call it
    #[arg(long)]
    pub(crate) name: Option<String>,
    /// What is painted on its side
    #[arg(long)]
    pub(crate) number: Option<String>,
    /// Its livery, such as '#b03020'; the # may be left out
    #[arg(long, alias = "color", value_name = "RRGGBB")]
    pub(crate) colour: Option<String>,
    /// Buffer to buffer; without --axles, they keep their places in proportion
    #[arg(long, value_name = "METRES", value_parser = number)]
    pub(crate) length: Option<f64>,
    /// Each axle's metres from the front buffer; + joins those of a bogie, as in 1.4+3.1,8.9+10.6
    #[arg(long, value_name = "OFFSETS", value_parser = axles)]
    pub(crate) axles: Option<Axles>,
    /// Whether it answers the throttle
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub(crate) powered: Option<bool>,
}

#[derive(Clone)]
pub(crate) struct Axles(pub(crate) Vec<Axle>);

fn axles(text: &str) -> Result<Axles, &'static str> {
    let mut axles = Vec::new();
    for (place, group) in text.split(',').enumerate() {
        let bogie = group.contains('+').then(|| u8::try_from(place)).transpose().map_err(|_| "too many bogies")?;
        for offset in group.split('+') {
            let mut axle = Axle::new(number(offset.trim())?);
            axle.bogie = bogie;
            axles.push(axle);
        }
    }
    Ok(Axles(axles))
}
