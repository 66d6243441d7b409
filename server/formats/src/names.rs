//! Makes ids, and names that the server will take, from the free text of a file; and compares names loosely.

use std::collections::{HashMap, HashSet};

use highball_protocol::limits;
use highball_sim::is_invisible;

/// At most so many characters of printable text, with single spaces. It may be empty.
pub(crate) fn tidy(text: &str, longest: usize) -> String {
    let turns_text = |letter: &char| matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    let letters = words.filter(|word| !word.is_empty()).flat_map(|word| word.chars().chain([' ']));
    let tidied: String = letters.filter(|letter| !turns_text(letter)).take(longest).collect();
    if tidied.chars().all(is_invisible) { String::new() } else { tidied.trim().to_owned() }
}

pub(crate) fn name(text: &str) -> String {
    tidy(text, limits::NAME_LENGTH)
}

/// A car type or a load.
pub(crate) fn word(text: &str) -> String {
    tidy(text, limits::WORD_LENGTH)
}

/// A reporting mark or a number.
pub(crate) fn lettering(text: &str) -> String {
    tidy(text, limits::NUMBER_LENGTH)
}

/// Names that differ only in letter case, spaces and punctuation have the same key.
pub(crate) fn key(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Gives out ids, each once.
#[derive(Default)]
pub(crate) struct Ids {
    taken: HashSet<String>,
    /// The last number that was put after each stem, so that many equal names take linear time.
    suffixes: HashMap<String, usize>,
}

impl Ids {
    pub(crate) fn without<'a>(taken: impl IntoIterator<Item = &'a String>) -> Self {
        Self { taken: taken.into_iter().cloned().collect(), suffixes: HashMap::new() }
    }

    /// `wanted` itself if that is a free id, and otherwise something like it.
    pub(crate) fn claim(&mut self, wanted: &str) -> String {
        let mut id = wanted.to_owned();
        while !self.taken.insert(id.clone()) {
            let suffix = self.suffixes.entry(wanted.to_owned()).or_insert(1);
            *suffix += 1;
            id = format!("{}-{suffix}", &wanted[..wanted.floor_char_boundary(STEM_LENGTH)]);
        }
        id
    }
}

/// Leaves room in an id for a suffix.
const STEM_LENGTH: usize = limits::ID_LENGTH - 16;

/// An id that looks like the name, or `fallback` if the name has no ASCII letter or digit.
pub(crate) fn slug(name: &str, fallback: &str) -> String {
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = Vec::from_iter(words).join("-").to_ascii_lowercase();
    slug.truncate(STEM_LENGTH);
    if slug.is_empty() { fallback.to_owned() } else { slug }
}
