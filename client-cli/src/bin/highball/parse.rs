//! Values on the command line that several commands take.

use std::{error::Error, str::FromStr};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use highball_protocol::Vector;

pub(crate) const AREA: &str = "MINX,MINZ,MAXX,MAXZ";

/// A value of the protocol's, by one of these names.
pub(crate) fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err: Error + Send + Sync + 'static> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

/// Rust would also read `inf` and `NaN`, which JSON cannot carry.
pub(crate) fn number(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("not a number")
}

pub(crate) fn area(text: &str) -> Result<[f64; 4], &'static str> {
    match text.split(',').map(|part| number(part.trim())).collect::<Result<Vec<_>, _>>().as_deref() {
        Ok(&[min_x, min_z, max_x, max_z]) if min_x <= max_x && min_z <= max_z => Ok([min_x, min_z, max_x, max_z]),
        _ => Err("an area is the least X and Z, then the greatest, in metres, such as -500,-500,500,500"),
    }
}

pub(crate) fn point(text: &str) -> Result<Vector, &'static str> {
    match text.split(',').map(|part| number(part.trim())).collect::<Result<Vec<_>, _>>().as_deref() {
        Ok(&[x, z]) => Ok([x, 0.0, z]),
        Ok(&[x, y, z]) => Ok([x, y, z]),
        _ => Err("a point is X,Z or X,Y,Z in metres, such as 40,-15"),
    }
}

/// Settings are taken from the end, since a name may have commas of its own.
pub(crate) fn place_and_settings(mut text: &str) -> (String, Vec<(&str, &str)>) {
    let mut settings = Vec::new();
    while let Some((rest, last)) = text.rsplit_once(',')
        && let Some((name, value)) = last.split_once('=')
    {
        settings.insert(0, (name.trim(), value.trim()));
        text = rest;
    }
    (text.into(), settings)
}
