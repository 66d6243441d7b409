//! Model scales. A plan gives only a scale's name, so its ratio has to be known here.

use std::ops::RangeInclusive;

const METRES_PER_INCH: f64 = 0.0254;

/// What a plan may give in place of a name, as `1:n`.
const WRITTEN_RATIOS: RangeInclusive<f64> = 1.0..=1_000.0;

/// Each ratio, with the names of its standard and narrow gauges.
const SCALES: &[(f64, &[&str])] = &[
    (450.0, &["T"]),
    (300.0, &["ZZ"]),
    (220.0, &["Z", "Zm"]),
    (160.0, &["N", "Nn3", "Nm", "Ne"]),
    (150.0, &["N(JP)"]),
    (148.0, &["N(UK)"]),
    (120.0, &["TT", "TTm", "TTe", "TTn3"]),
    (101.6, &["TT3"]),
    (87.1, &["HO", "HOn3", "HOn30", "HOn2", "HOm", "HOe", "HOf", "H0", "H0m", "H0e", "H0f", "P87"]),
    (76.2, &["OO", "OO9", "OOn3", "00", "009", "EM", "P4"]),
    (64.0, &["S", "Sn3", "Sn2", "Sn42", "Sm"]),
    (55.0, &["O55"]),
    (48.0, &["O", "On3", "On30", "On2", "O27", "P48"]),
    (38.0, &["LEGO"]),
    (32.0, &["1"]),
    (29.0, &["A"]),
    (22.5, &["G", "Gn3", "Gn15", "IIm"]),
    (20.32, &["F", "Fn3"]),
    (8.0, &["7-1/4\"", "7-1/2\""]),
];

pub(crate) struct Scale {
    /// As XTrackCAD spells it, or else `1:n`.
    pub name: String,
    pub ratio: f64,
}

impl Scale {
    /// A name in any case, or a ratio.
    pub(crate) fn find(name: &str) -> Option<Self> {
        let mut all = SCALES.iter().flat_map(|&(ratio, names)| names.iter().map(move |&known| (known, ratio)));
        if let Some((known, ratio)) = all.find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            return Some(Self { name: known.replace("H0", "HO").replace("00", "OO"), ratio });
        }
        let ratio = name.strip_prefix("1:")?.parse().ok().filter(|ratio| WRITTEN_RATIOS.contains(ratio))?;
        Some(Self { name: format!("1:{ratio}"), ratio })
    }

    /// One name for each ratio, for a message.
    pub(crate) fn names() -> String {
        Vec::from_iter(SCALES.iter().filter_map(|(_, names)| names.first().copied())).join(", ")
    }

    /// The metres of the prototype to an inch of the model.
    pub(crate) fn metres_per_inch(&self) -> f64 {
        self.ratio * METRES_PER_INCH
    }
}
