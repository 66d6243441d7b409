//! Names from a plan's labels. A place's name stands out, or is repeated in other labels or in the names of layers.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, Vec3Swizzles};
use highball_protocol::{backdrop::Backdrop, jobs::SpotKind};

use super::sidings::Siding;

/// How far from a town's sidings its name may be, and an industry's from its siding's middle.
const PLACE_REACH: f64 = 150.0;
const INDUSTRY_REACH: f64 = 40.0;
const LENGTHS: std::ops::RangeInclusive<usize> = 3..=48;
/// No more are looked at.
const LABELS: usize = 2_000;
/// Words of the notes that are on plans, and name no place or business.
const NOTES: [&str; 24] = [
    "access",
    "actual",
    "aisle",
    "ave",
    "backdrop",
    "bridge",
    "crossing",
    "door",
    "doorway",
    "elev",
    "grade",
    "lead",
    "line",
    "main",
    "mirror",
    "operator",
    "radius",
    "rd",
    "road",
    "rt",
    "street",
    "track",
    "tracks",
    "turntable",
];

pub(super) struct Labels {
    labels: Vec<Label>,
    /// In lower case.
    used: BTreeSet<String>,
}

struct Label {
    text: String,
    lower: String,
    position: DVec2,
    /// How many other labels and layers have the same words.
    mentions: usize,
    is_capitals: bool,
    /// Larger than most, or as large as any.
    is_large: bool,
}

impl Labels {
    pub(super) fn of(backdrop: &Backdrop) -> Self {
        let is_hidden = |name: &String| backdrop.layers.iter().any(|layer| layer.hidden && layer.name == *name);
        let shown =
            Vec::from_iter(backdrop.labels.iter().filter(|it| !it.layer.as_ref().is_some_and(is_hidden)).take(LABELS));
        let mut counts = BTreeMap::<String, usize>::new();
        shown.iter().for_each(|label| *counts.entry(label.text.trim().to_lowercase()).or_default() += 1);
        let layers = Vec::from_iter(backdrop.layers.iter().take(LABELS).map(|layer| layer.name.to_lowercase()));
        let mut sizes = Vec::from_iter(shown.iter().map(|label| label.size));
        sizes.sort_by(f64::total_cmp);
        let labels = shown.into_iter().filter(|label| is_a_name(label.text.trim())).map(|label| {
            let (text, lower) = (label.text.trim(), label.text.trim().to_lowercase());
            let mentions = counts[&lower] - 1 + layers.iter().filter(|layer| layer.contains(&lower)).count();
            let is_capitals = !text.chars().any(char::is_lowercase);
            let text = if is_capitals { with_capital_initials(&lower) } else { text.to_owned() };
            Label {
                text,
                lower,
                position: label.position.into(),
                mentions,
                is_capitals,
                is_large: label.size > sizes[sizes.len() / 2] || sizes.last() == Some(&label.size),
            }
        });
        Self { labels: labels.collect(), used: BTreeSet::new() }
    }

    /// On a plan with decks, a name that the track's own layer has is worth more than one that is merely near.
    pub(super) fn take_place_name(&mut self, sidings: &[Siding]) -> Option<String> {
        let (first, is_staging) = (sidings.first()?, sidings.first()?.kind == SpotKind::Staging);
        let layer = first.layer.as_deref().unwrap_or_default();
        let own = layer.split([':', '/', '(']).next().and_then(|it| it.split(" - ").next()).map(str::trim);
        if let Some(own) =
            own.filter(|own| is_staging && LENGTHS.contains(&own.len()) && self.used.insert(own.to_lowercase()))
        {
            return Some(own.to_owned());
        }
        let layer = layer.to_lowercase();
        let distance = |label: &Label| {
            sidings.iter().map(|it| it.middle.xz().distance(label.position)).fold(f64::INFINITY, f64::min)
        };
        let score = |label: &Label| {
            let doubts = [label.mentions == 0, label.mentions < 3, !label.is_capitals, !layer.contains(&label.lower)];
            distance(label) + 60.0 * doubts.iter().filter(|&&doubt| doubt).count() as f64
        };
        self.take(|label| {
            (distance(label) < PLACE_REACH && (label.mentions > 0 || label.is_capitals || label.is_large))
                .then(|| score(label))
        })
    }

    pub(super) fn take_name_near(&mut self, siding: &Siding) -> Option<String> {
        let reach = INDUSTRY_REACH + siding.room.length().si() / 4.0;
        self.take(|label| {
            Some(siding.middle.xz().distance(label.position))
                .filter(|&it| it < reach && !(label.is_capitals && label.mentions > 0))
        })
    }

    /// The one with the least score.
    fn take(&mut self, score: impl Fn(&Label) -> Option<f64>) -> Option<String> {
        let scored = self
            .labels
            .iter()
            .filter(|label| !self.used.contains(&label.lower))
            .filter_map(|label| Some((score(label)?, label)));
        let (_, label) = scored.min_by(|one, other| one.0.total_cmp(&other.0))?;
        self.used.insert(label.lower.clone());
        Some(label.text.clone())
    }
}

fn is_a_name(text: &str) -> bool {
    let is_note = |word: &str| NOTES.iter().any(|note| note.eq_ignore_ascii_case(word));
    LENGTHS.contains(&text.len())
        && text.starts_with(char::is_uppercase)
        && !text.contains(|it: char| it.is_ascii_digit() || "\"%°=#".contains(it))
        && !text.split(|it: char| !it.is_alphabetic()).any(is_note)
}

fn with_capital_initials(text: &str) -> String {
    let word =
        |word: &str| String::from_iter(word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)));
    Vec::from_iter(text.split(' ').map(word)).join(" ")
}
