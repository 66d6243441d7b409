//! An XML file as a tree. JMRI's files refer to each other by id, and keep all their data in attributes.

use highball_protocol::{Problem, limits};

use crate::xml::{Token, Xml, too_many};

#[derive(Default)]
pub(super) struct Element {
    pub(super) name: String,
    pub(super) line: usize,
    attributes: Vec<(String, String)>,
    pub(super) children: Vec<Element>,
}

impl Element {
    pub(super) fn parse(text: &str) -> Result<Self, Problem> {
        let (mut xml, mut count) = (Xml::new(text, "operations-config"), 0);
        let (mut open, mut root) = (Vec::<Self>::new(), Self::default());
        while let Some(token) = xml.next()? {
            match token {
                Token::Open(tag) if count == limits::JMRI_FILE_ELEMENTS => {
                    return Err(too_many(tag.line, count, "elements"));
                }
                Token::Open(tag) => {
                    count += 1;
                    let (name, attributes) = (tag.name().to_owned(), tag.attributes()?);
                    open.push(Self { name, line: tag.line, attributes, children: Vec::new() });
                }
                Token::Close => match (open.pop(), open.last_mut()) {
                    (Some(closed), Some(parent)) => parent.children.push(closed),
                    (closed, _) => root = closed.unwrap_or_default(),
                },
            }
        }
        Ok(root)
    }

    /// JMRI writes an empty attribute as often as it leaves one out, so both are empty here.
    pub(super) fn get(&self, name: &str) -> &str {
        self.attributes.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value.trim())
    }

    /// The first of these attributes that is not empty. Their names have changed over the years.
    pub(super) fn either(&self, names: [&str; 2]) -> &str {
        names.into_iter().map(|name| self.get(name)).find(|value| !value.is_empty()).unwrap_or_default()
    }

    pub(super) fn flag(&self, name: &str) -> bool {
        matches!(self.get(name), "true" | "yes")
    }

    pub(super) fn positive(&self, name: &str) -> Option<f64> {
        self.get(name).parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0)
    }

    pub(super) fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub(super) fn nested<'a>(&'a self, list: &'a str, item: &'a str) -> impl Iterator<Item = &'a Self> {
        self.all(list).flat_map(move |list| list.all(item))
    }

    /// The names in a list, which older files write as one attribute joined by `%%`. None if there is no such list.
    pub(super) fn names<'a>(&'a self, list: &'a str, item: &'a str, joined: &str) -> Option<Vec<&'a str>> {
        let old = self.get(joined);
        let names = self.nested(list, item).map(|item| item.get("name")).chain(old.split("%%"));
        (self.all(list).next().is_some() || !old.is_empty()).then(|| names.filter(|name| !name.is_empty()).collect())
    }
}
