//! The first pass over a document, which sets its lists and large objects aside unread.
//!
//! Every other field goes straight to the `Deserialize` of [`Document`], so a new setting needs nothing here.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{DeserializeSeed, Error, IntoDeserializer, MapAccess, SeqAccess, Visitor},
};
use serde_json::value::RawValue;

use super::Document;
use crate::{
    Problem,
    json::{Fields, read, read_strictly},
    limits::{
        CARS, LOCATIONS, ORDERS, PIECES, QUEUED_ROUTES, ROADS, ROUTES, SCENERY, SERVICES, SIGNALS, SPOTS, STOCK, TRAINS,
    },
};

/// In the order in which their faults are reported.
pub(super) const PARTS: [Part; 17] = [
    list("pieces", PIECES, "objId", |to, text| read::<Fields>(text)?.into_tagged().map(|it| to.pieces.push(it))),
    list("trains", TRAINS, "id", |to, text| read(text).map(|it| to.trains.push(it))),
    list("stock", STOCK, "id", |to, text| read(text).map(|it| to.stock.push(it))),
    list("locations", LOCATIONS, "id", |to, text| read_strictly(text).map(|it| to.locations.push(it))),
    list("services", SERVICES, "id", |to, text| read_strictly(text).map(|it| to.services.push(it))),
    list("spots", SPOTS, "id", |to, text| read_strictly(text).map(|it| to.spots.push(it))),
    list("scenery", SCENERY, "id", |to, text| read_strictly(text).map(|it| to.scenery.push(it))),
    list("roads", ROADS, "objId", |to, text| read(text).map(|it| to.roads.push(it))),
    list("cars", CARS, "id", |to, text| read(text).map(|it| to.cars.push(it))),
    list("races", ROADS, "road", |to, text| read_strictly(text).map(|it| to.races.push(it))),
    list("signals", SIGNALS, "id", |to, text| read(text).map(|it| to.signals.push(it))),
    list("routes", ROUTES, "id", |to, text| read_strictly(text).map(|it| to.routes.push(it))),
    list("queuedRoutes", QUEUED_ROUTES, "id", |to, text| read_strictly(text).map(|it| to.queued_routes.push(it))),
    list("orders", ORDERS, "train", |to, text| read_strictly(text).map(|it| to.orders.push(it))),
    object("switchList", "null", |to, text| read_strictly(text).map(|it| to.switch_list = Some(it))),
    object("session", "null", |to, text| read_strictly(text).map(|it| to.session = Some(it))),
    object("backdrop", "{}", |to, text| read_strictly(text).map(|it| to.backdrop = it)),
];

/// Reads one item into the document.
type ReadItem = fn(&mut Document, &str) -> Result<(), Problem>;

/// A field that is set aside.
pub(super) struct Part {
    pub(super) name: &'static str,
    pub(super) form: Form,
    pub(super) read: ReadItem,
}

pub(super) enum Form {
    List {
        most: usize,
        id_field: &'static str,
    },
    /// One item, or null. `empty` is the JSON that stands in for it until it is read.
    Object {
        empty: &'static str,
    },
}

const fn list(name: &'static str, most: usize, id_field: &'static str, read: ReadItem) -> Part {
    Part { name, form: Form::List { most, id_field }, read }
}

const fn object(name: &'static str, empty: &'static str, read: ReadItem) -> Part {
    Part { name, form: Form::Object { empty }, read }
}

/// The items of each of [`PARTS`].
type Unread<'a> = [Vec<&'a RawValue>; PARTS.len()];

pub(super) struct Outline<'a> {
    /// With its parts empty.
    pub(super) document: Document,
    pub(super) unread: Unread<'a>,
}

impl<'de> Deserialize<'de> for Outline<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(OutlineVisitor)
    }
}

struct OutlineVisitor;

impl<'de> Visitor<'de> for OutlineVisitor {
    type Value = Outline<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a layout document")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Outline<'de>, A::Error> {
        let mut filter = Filter { map, known: &[], key: "", unread: Unread::default() };
        Ok(Outline { document: Document::deserialize(&mut filter)?, unread: filter.unread })
    }
}

/// Stands between the text's fields and the document's: it refuses unknown ones, and keeps the parts back.
struct Filter<'de, A> {
    map: A,
    known: &'static [&'static str],
    key: &'static str,
    unread: Unread<'de>,
}

impl<'de, A: MapAccess<'de>> Deserializer<'de> for &mut Filter<'de, A> {
    type Error = A::Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, A::Error> {
        self.known = fields;
        self.deserialize_any(visitor)
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, A::Error> {
        visitor.visit_map(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Filter<'de, A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        let Some(key) = self.map.next_key_seed(KeyAmong(self.known))? else { return Ok(None) };
        self.key = key;
        seed.deserialize(key.into_deserializer()).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        let Some(place) = PARTS.iter().position(|part| part.name == self.key) else {
            return self.map.next_value_seed(seed);
        };
        let empty;
        (self.unread[place], empty) = match PARTS[place].form {
            Form::List { most, .. } => (self.map.next_value_seed(ListOfAtMost(most))?, "[]"),
            Form::Object { empty } => (Vec::from_iter(self.map.next_value::<Option<&RawValue>>()?), empty),
        };
        seed.deserialize(&mut serde_json::Deserializer::from_str(empty)).map_err(Error::custom)
    }
}

/// Refuses a key while it is being read, so that the error's path has it.
struct KeyAmong(&'static [&'static str]);

impl<'de> DeserializeSeed<'de> for KeyAmong {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        let key = String::deserialize(deserializer)?;
        self.0.iter().copied().find(|known| *known == key).ok_or_else(|| Error::unknown_field(&key, self.0))
    }
}

/// Gives up as soon as the list is too long.
struct ListOfAtMost(usize);

impl<'de> DeserializeSeed<'de> for ListOfAtMost {
    type Value = Vec<&'de RawValue>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for ListOfAtMost {
    type Value = Vec<&'de RawValue>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            if items.len() == self.0 {
                return Err(Error::custom(format_args!("this list may have at most {} items", self.0)));
            }
            items.push(item);
        }
        Ok(items)
    }
}
