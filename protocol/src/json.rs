//! Reads JSON so that every error has a place. Internal: not part of the compatibility promise.
//!
//! Serde buffers an internally tagged enum before it reads it, which loses the path of an error inside. So `tagged!`
//! gives each such enum an externally tagged twin, and `Fields::into_tagged` feeds the twin without buffering.

use std::{fmt, iter};

use serde::{
    Deserialize, Deserializer,
    de::{
        self, MapAccess, Visitor,
        value::{MapAccessDeserializer, MapDeserializer},
    },
};
use serde_json::value::RawValue;
use serde_path_to_error::{Path, Segment, Track};

use crate::{Code, Problem, limits};

/// An enum whose variant is named by a `type` field.
pub(crate) trait Tagged: Sized {
    fn from_variant<'de, D: Deserializer<'de>>(variant: D) -> Result<Self, D::Error>;
}

/// Declares an enum that implements [`Tagged`]. Serde needs its name as a string too.
macro_rules! tagged {
    ($(#[$attribute:meta])* pub enum $name:ident as $text:literal $variants:tt) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
        #[serde(tag = "type", rename_all = "camelCase")]
        #[non_exhaustive]
        pub enum $name $variants

        impl $crate::json::Tagged for $name {
            fn from_variant<'de, D: serde::Deserializer<'de>>(variant: D) -> Result<Self, D::Error> {
                #[derive(serde::Deserialize)]
                #[serde(remote = $text, rename_all = "camelCase", deny_unknown_fields)]
                enum Twin $variants
                Twin::deserialize(variant)
            }
        }
    };
}
pub(crate) use tagged;

/// Reads a whole text. An error has its path and its line.
pub fn read<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Problem> {
    let mut json = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut json)
        .map_err(|error| problem(error.inner(), Some(error.path()), 0).on_line(error.inner().line().max(1)))?;
    json.end().map_err(|error| problem(&error, None, 0).on_line(error.line()))?;
    Ok(value)
}

/// For a type that clients read too, and that therefore lets unknown fields pass: here they are an error.
pub(crate) fn read_strictly<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Problem> {
    let mut unknown: Option<String> = None;
    let note = |path: serde_ignored::Path| unknown = unknown.take().or_else(|| Some(path.to_string()));
    let _: Result<T, _> = serde_ignored::deserialize(&mut serde_json::Deserializer::from_str(text), note);
    match unknown {
        Some(field) => Err(Problem::new(Code::BadField, format!("unknown field `{field}`"))),
        None => read(text),
    }
}

/// The first `skipped` steps of the path are not in the text.
fn problem(error: &serde_json::Error, path: Option<&Path>, skipped: usize) -> Problem {
    let text = error.to_string();
    let cause = text.strip_suffix(&format!(" at line {} column {}", error.line(), error.column())).unwrap_or(&text);
    let problem = if error.is_data() {
        Problem::new(Code::BadField, in_plain_words(cause))
    } else if cause == "number out of range" {
        Problem::new(Code::OutOfRange, "this number is too large")
    } else {
        Problem::new(Code::BadJson, format!("this is not valid JSON: {cause} (column {})", error.column()))
    };
    let steps = path.into_iter().flat_map(|path| path.iter().skip(skipped).rev());
    steps.fold(problem, |problem, step| if matches!(step, Segment::Unknown) { problem } else { problem.within(step) })
}

/// Serde speaks of Rust's types, which mean nothing to somebody who is writing JSON.
fn in_plain_words(cause: &str) -> String {
    let cause = cause.replacen("unknown variant", "unknown value", 1);
    let Some((found, expected)) = cause.rsplit_once(", expected ") else { return cause };
    let expected = match expected {
        "f64" => "a number",
        "u8" => "a whole number from 0 to 255",
        "u32" | "u64" => "a whole number, from 0 to a few billion",
        "a sequence" => "a list",
        _ if expected.starts_with("struct ") => "an object",
        _ => expected,
    };
    format!("{found}, expected {expected}")
}

/// An object's fields, not yet read.
pub(crate) struct Fields<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Fields<'a> {
    /// Reads one field and leaves it in place.
    pub(crate) fn peek<T: Deserialize<'a>>(&self, name: &str) -> Result<Option<T>, Problem> {
        let Some((_, value)) = self.0.iter().find(|(key, _)| key == name) else { return Ok(None) };
        serde_json::from_str(value.get()).map_err(|error| problem(&error, None, 0).within(name))
    }

    /// Holds one field, if it is an object, to [`read_strictly`].
    pub(crate) fn check_strictly<T: Deserialize<'a>>(&self, name: &str) -> Result<(), Problem> {
        let object = self.0.iter().find(|(key, value)| key == name && value.get().starts_with('{'));
        let read = object.map(|(_, value)| read_strictly::<T>(value.get())).transpose();
        read.map(drop).map_err(|problem| Problem { line: None, ..problem }.within(name))
    }

    /// Reads one field and removes it.
    pub(crate) fn take<T: Deserialize<'a>>(&mut self, name: &str) -> Result<Option<T>, Problem> {
        let value = self.peek(name)?;
        if let Some(index) = self.0.iter().position(|(key, _)| key == name) {
            self.0.remove(index);
        }
        Ok(value)
    }

    pub(crate) fn into_tagged<T: Tagged>(mut self) -> Result<T, Problem> {
        let tag: String = self.take("type")?.ok_or_else(|| Problem::new(Code::BadField, "missing field `type`"))?;
        let fields = MapDeserializer::<_, serde_json::Error>::new(self.0.into_iter());
        let variant = MapAccessDeserializer::new(MapDeserializer::new(iter::once((tag, fields))));
        let mut track = Track::new();
        T::from_variant(serde_path_to_error::Deserializer::new(variant, &mut track)).map_err(|error| {
            let path = track.path();
            let names_a_variant = matches!(path.iter().next(), Some(Segment::Enum { .. }));
            if names_a_variant { problem(&error, Some(&path), 1) } else { problem(&error, None, 0).within("type") }
        })
    }
}

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Fields(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(field) = map.next_entry()? {
            if self.0.len() == limits::OBJECT_FIELDS {
                return Err(de::Error::custom(format_args!("more than {} fields", limits::OBJECT_FIELDS)));
            }
            self.0.push(field);
        }
        Ok(self)
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(crate) fn yes() -> bool {
    true
}
