//! Chooses how a vehicle is drawn. JMRI's types and colours are free words, so this goes by keywords.

use std::sync::LazyLock;

use highball_protocol::Stock;

/// The car type that is never forwarded.
pub(super) const CABOOSE: &str = "caboose";

const CARS: &[(&str, &[&str])] = &[
    (CABOOSE, &["caboose", "cabin", "brake", "guard"]),
    ("coach", &["coach", "passenger", "pullman", "sleeper", "diner", "combine", "baggage", "observation"]),
    ("tanker", &["tank", "kessel"]),
    ("flatcar", &["flat", "coil", "well", "container", "spine", "log", "beam"]),
    ("boxcar", &["box", "reefer", "van", "stock"]),
    ("hopper", &["hop", "gon", "coal", "ore", "open", "ballast"]),
];

const ENGINES: &[(&str, &[&str])] = &[
    ("railcar", &["railcar", "rdc", "dmu", "emu", "doodlebug"]),
    ("steam", &["steam", "shay", "mikado", "-0", "-2-", "-4-", "-6-", "-8-", "-10-"]),
    ("shunter", &["shunter", "switcher", " ton"]),
];

const COLOURS: &[(&str, &[&str])] = &[
    ("#6e2f25", &["tuscan", "oxide", "maroon", "boxcar", "mineral"]),
    ("#b5332b", &["red"]),
    ("#6b4a32", &["brown", "brn"]),
    ("#30343a", &["black", "blk"]),
    ("#2f6fc4", &["blue", "blu"]),
    ("#2f7a4a", &["green", "grn", "olive"]),
    ("#f0c020", &["yellow", "yel", "gold"]),
    ("#ec7d1e", &["orange", "org"]),
    ("#e8ebee", &["white", "wht"]),
    ("#b8bec4", &["silver", "alum"]),
    ("#80868c", &["gray", "grey", "gry"]),
    ("#8450b0", &["purple", "violet"]),
    ("#d8c39a", &["beige", "cream", "tan"]),
];

fn first_match(table: &[(&'static str, &[&str])], text: &str) -> Option<&'static str> {
    let text = text.to_lowercase();
    table.iter().find(|(_, keywords)| keywords.iter().any(|word| text.contains(word))).map(|&(found, _)| found)
}

/// A type with no keyword may be an AAR code, whose first letter gives its class.
pub(super) fn of_car(car_type: &str) -> &'static str {
    let by_code = || match car_type.as_bytes() {
        [class, b'A'..=b'Z' | b'0'..=b'9', rest @ ..] if rest.len() <= 2 => match class {
            b'T' => "tanker",
            b'F' => "flatcar",
            b'G' | b'H' | b'L' => "hopper",
            b'N' => CABOOSE,
            b'P' => "coach",
            _ => "boxcar",
        },
        _ => "boxcar",
    };
    first_match(CARS, car_type).unwrap_or_else(by_code)
}

/// `words` are its type and its model.
pub(super) fn of_engine(words: &str) -> &'static str {
    first_match(ENGINES, words).unwrap_or("diesel")
}

/// Of several, as in `RED/WHT`, the first.
pub(super) fn colour(words: &str) -> Option<&'static str> {
    words.split(['/', '&', ',']).find_map(|part| first_match(COLOURS, part))
}

/// A built-in type's length, and the offset and bogie of each of its axles.
pub(super) fn build(look: &str) -> (f64, Vec<(f64, Option<u8>)>) {
    static BUILT_IN: LazyLock<Vec<Stock>> = LazyLock::new(highball_sim::built_in_stock);
    let stock = BUILT_IN.iter().find(|stock| stock.id == look).unwrap_or(&BUILT_IN[0]);
    (stock.length, stock.axles.iter().map(|axle| (axle.offset, axle.bogie)).collect())
}
