//! The layout document, with a line for each piece and each train, so that it can be edited and compared.

use std::io::{self, Write};

use highball_protocol::{Code, Problem, document::Document};

pub(crate) fn write(document: &Document) -> Result<String, Problem> {
    let mut lines = LineBreaker::default();
    serde_json::to_writer(&mut lines, document).map_err(|error| Problem::new(Code::Internal, error.to_string()))?;
    Ok(lines.finish())
}

/// A document's text in the lines that an export has. Only white space changes, so no field of a later release is lost.
pub fn in_lines(document: &str) -> String {
    let mut lines = LineBreaker::default();
    document.bytes().for_each(|byte| lines.push(byte));
    lines.finish()
}

/// Starts a line at each of the document's fields, and at each item of a list that is in no other list.
#[derive(Default)]
struct LineBreaker {
    text: Vec<u8>,
    /// The brackets that are open, the outermost first.
    open: Vec<u8>,
    is_in_string: bool,
    is_escaped: bool,
}

impl LineBreaker {
    fn push(&mut self, byte: u8) {
        if self.is_in_string {
            self.is_in_string = self.is_escaped || byte != b'"';
            self.is_escaped = !self.is_escaped && byte == b'\\';
        } else if byte.is_ascii_whitespace() {
            return;
        } else if matches!(byte, b'}' | b']') {
            self.open.pop();
            self.text.extend(self.open.is_empty().then_some(b'\n'));
        } else {
            if matches!(self.text.last(), Some(b'{' | b'[' | b',')) {
                self.begin_entry();
            }
            self.open.extend(matches!(byte, b'{' | b'[').then_some(byte));
            self.is_in_string = byte == b'"';
        }
        self.text.push(byte);
    }

    fn begin_entry(&mut self) {
        match &self.open[..] {
            [b'{'] => self.text.push(b'\n'),
            [outer @ .., b'['] if !outer.contains(&b'[') => self.text.extend(b"\n "),
            _ => {}
        }
    }

    fn finish(mut self) -> String {
        self.text.push(b'\n');
        String::from_utf8(self.text).expect("white space goes only between the characters of text")
    }
}

impl Write for LineBreaker {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        bytes.iter().for_each(|&byte| self.push(byte));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
