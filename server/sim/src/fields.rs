//! Stored values that are each written whole, under a name. A store knows nothing else of them, so a subsystem can add one
//! by itself. A name, once released, is kept.

use std::collections::{BTreeMap, BTreeSet};

use highball_protocol::{Code, Problem};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// It is serialised only when a store asks, which is not on the layout's own task.
pub struct Field {
    pub name: &'static str,
    json: Box<dyn Fn() -> String + Send + Sync>,
}

impl Field {
    pub fn json(&self) -> String {
        (self.json)()
    }
}

/// Each subsystem offers it all its fields, and it takes those that are wanted.
pub(crate) struct FieldWriter {
    /// Nothing if all are.
    wanted: Option<BTreeSet<&'static str>>,
    pub(crate) fields: Vec<Field>,
}

impl FieldWriter {
    pub(crate) fn all() -> Self {
        Self { wanted: None, fields: Vec::new() }
    }

    pub(crate) fn only(wanted: BTreeSet<&'static str>) -> Self {
        Self { wanted: Some(wanted), fields: Vec::new() }
    }

    pub(crate) fn want(&mut self, name: &'static str) {
        self.wanted.iter_mut().for_each(|wanted| _ = wanted.insert(name));
    }

    pub(crate) fn put<T: Serialize + Send + Sync + 'static>(&mut self, name: &'static str, value: impl FnOnce() -> T) {
        if self.wanted.as_ref().is_none_or(|wanted| wanted.contains(name)) {
            let value = value();
            let json = move || serde_json::to_string(&value).expect("what is stored can be written as JSON");
            self.fields.push(Field { name, json: Box::new(json) });
        }
    }
}

/// As a store gives them back: the JSON of each, by its name.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SavedFields(pub BTreeMap<String, String>);

impl SavedFields {
    pub fn store(&mut self, fields: &[Field]) {
        self.0.extend(fields.iter().map(|field| (field.name.to_owned(), field.json())));
    }

    /// One that an earlier release did not have is its default.
    pub(crate) fn get<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T, Vec<Problem>> {
        let damaged = |error| vec![Problem::new(Code::BadField, format!("{name}: {error}"))];
        self.0.get(name).map_or_else(|| Ok(T::default()), |json| serde_json::from_str(json).map_err(damaged))
    }
}
