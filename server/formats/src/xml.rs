//! XML as a series of tags, each with its line, and within limits. No entity is expanded but XML's own five.

use std::borrow::Cow;

use highball_protocol::{Code, Problem};
use quick_xml::{
    Error, Reader, XmlVersion,
    errors::IllFormedError,
    events::{BytesStart, Event, attributes::Attribute},
};

const DEPTH: usize = 256;
const ELEMENTS: usize = 2_000_000;
const ATTRIBUTES: usize = 64;

pub(crate) enum Token<'a> {
    Open(Tag<'a>),
    Close,
}

/// The start of an element.
pub(crate) struct Tag<'a> {
    start: BytesStart<'a>,
    pub(crate) line: usize,
}

impl Tag<'_> {
    pub(crate) fn name(&self) -> &str {
        self.start.name().0
    }

    pub(crate) fn attribute(&self, name: &str) -> Result<Option<Cow<'_, str>>, Problem> {
        let found = self.start.attributes().flatten().find(|attribute| attribute.key.0 == name);
        let value = found.map(|attribute| attribute.normalized_value(XmlVersion::Implicit1_0)).transpose();
        value.map_err(|error| self.unreadable(name, &error))
    }

    pub(crate) fn attributes(&self) -> Result<Vec<(String, String)>, Problem> {
        let read = |attribute: Attribute| match attribute.normalized_value(XmlVersion::Implicit1_0) {
            Ok(value) => Ok((attribute.key.0.to_owned(), value.into_owned())),
            Err(error) => Err(self.unreadable(attribute.key.0, &error)),
        };
        self.start.attributes().flatten().map(read).collect()
    }

    fn unreadable(&self, name: &str, error: &Error) -> Problem {
        fault(self.line, format!("{name} cannot be read ({error}); write an & as &amp;"))
    }

    fn check(&self) -> Result<(), Problem> {
        for (count, attribute) in self.start.attributes().enumerate() {
            if count == ATTRIBUTES {
                return Err(too_many(self.line, ATTRIBUTES, "attributes on one element"));
            }
            let expected = |error| format!("expected name=\"value\" in <{}>, each name once ({error})", self.name());
            attribute.map_err(|error| fault(self.line, expected(error)))?;
        }
        Ok(())
    }
}

pub(crate) struct Xml<'a> {
    text: &'a str,
    /// The element that a file with none is told to have.
    root: &'static str,
    reader: Reader<&'a [u8]>,
    /// How many bytes have had their line ends counted, and the line that they end on.
    counted: (usize, usize),
    /// The line of each element that has yet to be closed.
    open: Vec<usize>,
    elements: usize,
}

impl<'a> Xml<'a> {
    pub(crate) fn new(text: &'a str, root: &'static str) -> Self {
        let mut reader = Reader::from_str(text);
        let config = reader.config_mut();
        (config.expand_empty_elements, config.allow_dangling_amp) = (true, true);
        Self { text, root, reader, counted: (0, 1), open: Vec::new(), elements: 0 }
    }

    /// Every `Open` has had its `Close` by the time that this gives none.
    pub(crate) fn next(&mut self) -> Result<Option<Token<'a>>, Problem> {
        loop {
            let start = self.reader.buffer_position() as usize;
            let line = self.line_at(start);
            match self.reader.read_event() {
                Ok(Event::Start(start)) => return self.enter(Tag { start, line }).map(Some),
                Ok(Event::End(_)) => return Ok(self.open.pop().map(|_| Token::Close)),
                Ok(Event::DocType(_)) => self.refuse_entities(start)?,
                Ok(Event::Eof) if self.open.is_empty() && self.elements > 0 => return Ok(None),
                Ok(Event::Eof) => {
                    let expected = self.open.last().map(|from| format!("the end of the element on line {from}"));
                    let expected = expected.unwrap_or_else(|| format!("<{}>", self.root));
                    return Err(fault(line, format!("the file is cut short: expected {expected}")));
                }
                Ok(_) => {}
                Err(error) => return Err(fault(line, self.explain(error))),
            }
        }
    }

    fn enter(&mut self, tag: Tag<'a>) -> Result<Token<'a>, Problem> {
        if self.open.is_empty() && self.elements > 0 {
            return Err(fault(tag.line, format!("expected the end of the file, not <{}>", tag.name())));
        } else if self.open.len() == DEPTH {
            return Err(too_many(tag.line, DEPTH, "elements inside one another"));
        } else if self.elements == ELEMENTS {
            return Err(too_many(tag.line, ELEMENTS, "elements"));
        }
        tag.check()?;
        self.elements += 1;
        self.open.push(tag.line);
        Ok(Token::Open(tag))
    }

    fn explain(&self, error: Error) -> String {
        match (error, self.open.last()) {
            (Error::IllFormed(IllFormedError::MismatchedEndTag { expected, found }), Some(from)) => {
                format!("expected </{expected}> for line {from}, not </{found}>")
            }
            (Error::Syntax(error), _) => format!("the file is cut short, or a tag or quote is left open: {error}"),
            (error, _) => format!("this is not well-formed XML: {error}"),
        }
    }

    fn refuse_entities(&mut self, start: usize) -> Result<(), Problem> {
        let doctype = self.text.get(start..self.reader.buffer_position() as usize).unwrap_or_default();
        let Some(offset) = doctype.find("<!ENTITY") else { return Ok(()) };
        let detail = "the file declares an entity, and entities are never expanded; write its text where it is used";
        Err(fault(self.line_at(start + offset), detail))
    }

    /// Offsets only grow, so each byte is counted once.
    fn line_at(&mut self, offset: usize) -> usize {
        let (from, line) = self.counted;
        if let Some(passed) = self.text.as_bytes().get(from..offset) {
            self.counted = (offset, line + passed.iter().filter(|&&byte| byte == b'\n').count());
        }
        self.counted.1
    }
}

/// A user's text for an element or an attribute. What XML cannot hold, and no name has, becomes U+FFFD.
pub(crate) fn escape(text: &str) -> String {
    let text = text.replace(|letter| matches!(letter, '\0'..' ' | '\u{fffe}' | '\u{ffff}'), "\u{fffd}");
    askama_escape::escape(&text, askama_escape::Html).to_string()
}

/// The numbers of a field, between which a comma counts as a space.
pub(crate) fn numbers<const N: usize>(field: &str, value: &str, line: usize) -> Result<[f64; N], Problem> {
    let words = value.split(|letter: char| letter.is_whitespace() || letter == ',').filter(|word| !word.is_empty());
    let number = |word: &str| word.parse().ok().filter(|number: &f64| number.is_finite());
    let numbers: Option<Vec<f64>> = words.take(N + 1).map(number).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| {
        let amount = if N == 1 { "one number".into() } else { format!("{N} numbers") };
        let hint = if value.contains(',') { "; a decimal point is written as a dot" } else { "" };
        fault(line, format!("expected {amount} for {field}, not \"{value}\"{hint}"))
    })
}

pub(crate) fn fault(line: usize, detail: impl AsRef<str>) -> Problem {
    Problem::new(Code::BadPlan, detail).on_line(line)
}

pub(crate) fn too_many(line: usize, limit: usize, what: &str) -> Problem {
    Problem::new(Code::TooMany, format!("a file may have at most {limit} {what}")).on_line(line)
}
