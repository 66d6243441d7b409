//! The layout document, with a line for each piece and each train, so that it can be edited and compared.

use std::io::{self, Write};

use highball_protocol::{Code, Problem, document::Document};
use serde::Serialize;
use serde_json::{Serializer, ser::Formatter};

pub(super) fn write(document: &Document) -> Result<String, Problem> {
    let failed = |error: &dyn std::error::Error| Problem::new(Code::Internal, error.to_string());
    let mut bytes = Vec::new();
    document
        .serialize(&mut Serializer::with_formatter(&mut bytes, Lines::default()))
        .map_err(|error| failed(&error))?;
    bytes.push(b'\n');
    String::from_utf8(bytes).map_err(|error| failed(&error))
}

/// Starts a line at each of the document's fields, and at each item of a list that is in no other list.
#[derive(Default)]
struct Lines {
    objects: usize,
    lists: usize,
}

fn separate<W: Write + ?Sized>(writer: &mut W, is_first: bool, space: &str) -> io::Result<()> {
    write!(writer, "{}{space}", if is_first { "" } else { "," })
}

impl Formatter for Lines {
    fn begin_object<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.objects += 1;
        writer.write_all(b"{")
    }

    fn end_object<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.objects -= 1;
        writer.write_all(if self.objects == 0 { b"\n}" } else { b"}" })
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, writer: &mut W, is_first: bool) -> io::Result<()> {
        separate(writer, is_first, if self.objects == 1 { "\n" } else { "" })
    }

    fn begin_array<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.lists += 1;
        writer.write_all(b"[")
    }

    fn end_array<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.lists -= 1;
        writer.write_all(b"]")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, writer: &mut W, is_first: bool) -> io::Result<()> {
        separate(writer, is_first, if self.lists == 1 { "\n " } else { "" })
    }
}
