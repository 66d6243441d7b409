//! Tells the owner of a file that is in none of Highball's formats what it is, and what to send.

use highball_protocol::{Code, Problem};

pub(crate) const SEND_A_LAYOUT: &str =
    "send a layout document (JSON), an XTrackCAD plan (.xtc or .xtce) or an SrrTrains module (.x3d)";
const UNPACK: &str = "unpack it and send the .xtc, .x3d or .json file that is inside";

/// Programs whose formats are not published. No signature of theirs is known, so only their names can give them away.
const OTHER_PLANNERS: [&str; 2] = ["AnyRail", "SCARM"];
/// How much of a file is searched for signs of its kind.
const OPENING_BYTES: usize = 2_000;

/// Refuses a file whose opening has another planner's name as a word. Without its zeros, UTF-16 reads as ASCII.
pub(crate) fn other_planner(bytes: &[u8]) -> Option<Problem> {
    let opening: Vec<u8> = bytes.iter().copied().take(OPENING_BYTES).filter(|&byte| byte != 0).collect();
    let mut words = opening.split(|byte| !byte.is_ascii_alphabetic());
    let planner =
        words.find_map(|word| OTHER_PLANNERS.iter().find(|name| word.eq_ignore_ascii_case(name.as_bytes())))?;
    let detail = format!("this file mentions {planner}, whose plans are not supported; {SEND_A_LAYOUT}");
    Some(Problem::new(Code::UnknownFormat, detail))
}

/// Refuses a file of a well-known type that is no text, by its signature.
pub(crate) fn known_binary(bytes: &[u8]) -> Option<Problem> {
    let kind = infer::get(bytes).filter(|kind| kind.matcher_type() != infer::MatcherType::Text)?;
    let advice = match kind.extension() {
        "gz" | "bz2" | "xz" | "zst" | "7z" | "rar" | "tar" => UNPACK,
        _ => SEND_A_LAYOUT,
    };
    let name = kind.mime_type().rsplit(['/', '.']).next()?.trim_start_matches("x-").to_uppercase();
    Some(unknown(&format!("{name} data ({})", kind.mime_type()), advice))
}

pub(crate) fn opening(text: &str) -> &str {
    &text[..text.floor_char_boundary(OPENING_BYTES)]
}

pub(crate) fn unknown(kind: &str, advice: &str) -> Problem {
    Problem::new(Code::UnknownFormat, format!("this looks like {kind}, which cannot be imported; {advice}"))
}
