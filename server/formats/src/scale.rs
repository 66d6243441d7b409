//! Model scales. A plan gives only a scale's name, so its ratio has to be known here.

use std::ops::RangeInclusive;

use highball_protocol::{Code, Problem};

const METRES_PER_INCH: f64 = 0.0254;

/// What a plan may give in place of a name, as `1:n`.
const WRITTEN_RATIOS: RangeInclusive<f64> = 1.0..=1_000.0;

/// Those of XTrackCAD 5.3, at its ratios. The first name of each is the one that a bare ratio is given.
const XTRACKCAD: &[(f64, &[&str])] = &[
    (450.0, &["T"]),
    (220.0, &["Z"]),
    (160.0, &["N", "Nn3", "Nm", "DEMO"]),
    (152.0, &["2mm(FS)"]),
    (150.0, &["N(JP)"]),
    (148.0, &["N(UK)"]),
    (120.0, &["TT", "TTn3.5", "TTi"]),
    (87.1, &["HO", "HOn3.5", "HOn3", "HOn30", "HOn2", "HOm", "HOe", "HOf"]),
    (76.2, &["OO", "OO9", "EM", "P4"]),
    (64.0, &["S", "Sn3.5", "Sn3", "Sn30", "Sn2"]),
    (55.0, &["O55"]),
    (48.0, &["O", "On3.5", "On3", "On30", "On2", "On18", "P48"]),
    (45.0, &["O(EU)", "On3(EU)", "Oe(EU)"]),
    (43.5, &["O(Fine)", "O(SpecialFine)", "ScaleSeven", "On14mm", "On16.5"]),
    (38.0, &["LEGO"]),
    (32.0, &["1", "1/32"]),
    (29.0, &["A"]),
    (24.0, &["1/2(H)"]),
    (22.5, &["G", "Gn15", "2(II)", "2-1/2\""]),
    (20.32, &["F", "Fn3", "Fn2"]),
    (20.0, &["Gn3"]),
    (19.0, &["16mm", "16mmSM45", "16mmSM32"]),
    (16.0, &["3-1/2\""]),
    (13.7, &["SE(7/8)45", "SE(7/8)32"]),
    (12.0, &["2-1/2\"n30"]),
    (11.3, &["5\""]),
    (10.286, &["3-1/2\"n3"]),
    (10.0, &["RMC"]),
    (8.0, &["7-1/4\"", "7-1/2\""]),
    (4.8, &["7-1/4\"n3", "7-1/2\"n3", "5\"n2"]),
    (3.2, &["7-1/4\"n2", "7-1/2\"n2"]),
];

/// Scales that XTrackCAD lacks. Each has the one of XTrackCAD's that is nearest to it in ratio, and then in gauge.
const OTHERS: &[(&str, f64, &str)] = &[
    ("ZZ", 300.0, "Z"),
    ("Zm", 220.0, "Z"),
    ("Ne", 160.0, "Nm"),
    ("TTm", 120.0, "TTn3.5"),
    ("TTn3", 120.0, "TTn3.5"),
    ("TTe", 120.0, "TTi"),
    ("TT3", 101.6, "HO"),
    ("P87", 87.1, "HO"),
    ("OOn3", 76.2, "OO9"),
    ("Sn42", 64.0, "Sn3.5"),
    ("Sm", 64.0, "Sn3.5"),
    ("O27", 48.0, "O"),
    ("IIm", 22.5, "G"),
];

#[derive(Clone)]
pub(crate) struct Scale {
    /// As the tables spell it, or else `1:n`.
    pub name: String,
    pub ratio: f64,
}

impl Scale {
    /// A name in any case, or a ratio. H0 and 00 are often written with zeros.
    pub(crate) fn find(name: &str) -> Option<Self> {
        let spelt = name.to_ascii_uppercase().replace("H0", "HO").replace("00", "OO");
        let mut all = xtrackcad().chain(OTHERS.iter().map(|&(name, ratio, _)| (name, ratio)));
        if let Some((known, ratio)) = all.find(|(known, _)| known.eq_ignore_ascii_case(&spelt)) {
            return Some(Self { name: known.to_owned(), ratio });
        }
        let ratio = name.strip_prefix("1:")?.parse().ok().filter(|ratio| WRITTEN_RATIOS.contains(ratio))?;
        Some(Self { name: format!("1:{ratio}"), ratio })
    }

    pub(crate) fn for_export(name: &str) -> Result<Self, Problem> {
        Self::find(name).ok_or_else(|| {
            let detail = format!("that scale is not known; give its ratio, as in 1:43.5, or one of {}", Self::names());
            Problem::new(Code::BadField, detail).within("scale")
        })
    }

    /// One name for each ratio, for a message.
    pub(crate) fn names() -> String {
        Vec::from_iter(XTRACKCAD.iter().map(|(_, names)| names[0])).join(", ")
    }

    /// This scale if XTrackCAD has it, or else the nearest that it has.
    pub(crate) fn in_xtrackcad(&self) -> Self {
        let wanted = OTHERS.iter().find(|other| other.0 == self.name).map_or(self.name.as_str(), |other| other.2);
        let known = xtrackcad().find(|(name, _)| *name == wanted);
        known.map_or_else(|| Self::nearest(self.ratio), |(name, ratio)| Self { name: name.to_owned(), ratio })
    }

    /// The one of XTrackCAD's in which a model's size would change by the least factor.
    pub(crate) fn nearest(wanted: f64) -> Self {
        let factor = |ratio: f64| (ratio / wanted).max(wanted / ratio);
        let nearer = |best: (f64, _), next: &(f64, _)| if factor(next.0) < factor(best.0) { *next } else { best };
        let (ratio, names) = XTRACKCAD.iter().fold(XTRACKCAD[0], nearer);
        Self { name: names[0].to_owned(), ratio }
    }

    /// The metres of the prototype to an inch of the model.
    pub(crate) fn metres_per_inch(&self) -> f64 {
        self.ratio * METRES_PER_INCH
    }
}

fn xtrackcad() -> impl Iterator<Item = (&'static str, f64)> {
    XTRACKCAD.iter().flat_map(|&(ratio, names)| names.iter().map(move |&name| (name, ratio)))
}
