//! A save point's document, cut into parts that a layout's save points share.
//!
//! The cuts depend on the text around them and not on its place, so an edit changes only the parts that it touches. A new save
//! point reuses only parts that a stored one names. So a part that none names is never wanted again, and any node may sweep it.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fmt::Write,
    io,
};

use fastcdc::v2020::FastCDC;
use highball_protocol::document::Document;
use sha2::{Digest, Sha256};

use crate::store::{
    database::{Connection, Statement, sql},
    error::Error,
    generations::Generation,
    tables::{DOCUMENT_PARTS, JsonRow, groups},
};

const LEAST_BYTES: usize = 2 << 10;
const USUAL_BYTES: usize = 8 << 10;
const MOST_BYTES: usize = 64 << 10;
/// Of SHA-256.
const HASH_BYTES: usize = 16;
/// The most that a part's line in a list takes.
pub(crate) const LINE_BYTES: u64 = 60;
const READ_AT_ONCE: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Part {
    /// That of the save point which first had it.
    pub(crate) generation: i64,
    pub(crate) id: String,
    pub(crate) bytes: u64,
}

pub(crate) fn bytes<'a>(parts: impl IntoIterator<Item = &'a Part>) -> u64 {
    parts.into_iter().map(|part| part.bytes).sum()
}

/// The same for lists of the same document.
pub(crate) fn digest(list: &[Part]) -> String {
    hash(&String::from_iter(list.iter().map(|part| part.id.as_str())))
}

fn hash(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..HASH_BYTES])
}

/// Hands `store` the statements that write a document's list, and those of its parts that are not `known` by their ids. The JSON
/// is stored as it comes, so it is never whole in memory.
pub(crate) fn write(
    document: &Document,
    generation: Generation,
    known: &mut HashMap<String, Part>,
    store: impl FnMut(Statement) -> Result<(), Error>,
) -> Result<Vec<Part>, Error> {
    let mut cutter = Cutter { generation, known, store, text: Vec::new(), list: Vec::new() };
    serde_json::to_writer(&mut cutter, document).map_err(io::Error::from)?;
    cutter.cut_down_to(0)?;
    let mut lines = String::new();
    for Part { generation, id, bytes } in &cutter.list {
        writeln!(lines, "{generation} {id} {bytes}").expect("a string takes any text");
    }
    (cutter.store)(sql("INSERT INTO part_lists (generation, parts) VALUES ($1, $2)").bind(generation.0).bind(lines))?;
    Ok(cutter.list)
}

struct Cutter<'a, F> {
    generation: Generation,
    known: &'a mut HashMap<String, Part>,
    store: F,
    text: Vec<u8>,
    list: Vec<Part>,
}

impl<F: FnMut(Statement) -> Result<(), Error>> Cutter<'_, F> {
    /// Takes parts off the text until no more than `rest` bytes are left.
    fn cut_down_to(&mut self, rest: usize) -> Result<(), Error> {
        let (cuts, mut start, mut rows) =
            (FastCDC::new(&self.text, LEAST_BYTES, USUAL_BYTES, MOST_BYTES), 0, Vec::new());
        while self.text.len() - start > rest {
            let (_, end) = cuts.cut(start, self.text.len() - start);
            // The start of a character that is cut through stays for the next part.
            let text = self.text[start..end].utf8_chunks().next().map_or("", |chunk| chunk.valid());
            start += text.len();
            let part = self.known.entry(hash(text)).or_insert_with_key(|id| {
                rows.push(JsonRow { id: id.clone(), definition: text.to_owned(), ordinal: None });
                Part { generation: self.generation.0, id: id.clone(), bytes: text.len() as u64 }
            });
            self.list.push(part.clone());
        }
        self.text.drain(..start);
        DOCUMENT_PARTS.put(self.generation, rows.into_iter()).try_for_each(&mut self.store)
    }
}

impl<F: FnMut(Statement) -> Result<(), Error>> io::Write for Cutter<'_, F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.text.len() >= 3 * MOST_BYTES {
            // The longest part always lies ahead of a cut, so that none is made just because the text ends.
            self.cut_down_to(MOST_BYTES).map_err(io::Error::other)?;
        }
        self.text.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A line that makes no sense is left out, so that one damaged save point stops no edit. Its document comes out short.
pub(crate) fn list(lines: Option<&str>) -> Vec<Part> {
    let part = |line: &str| {
        let mut words = line.split(' ');
        let (generation, id, bytes) = (words.next()?.parse().ok()?, words.next()?, words.next()?.parse::<u32>().ok()?);
        Some(Part { generation, id: id.to_owned(), bytes: bytes.into() })
    };
    lines.unwrap_or_default().lines().filter_map(part).collect()
}

/// The caller supplies the snapshot, in which it has read the list.
pub(crate) async fn join(db: &mut Connection, list: &[Part]) -> sqlx::Result<String> {
    let mut document = String::new();
    for neighbours in list.chunk_by(|one, next| one.generation == next.generation) {
        for group in Vec::from_iter(groups(neighbours, READ_AT_ONCE)) {
            let ids = Vec::from_iter(group.iter().map(|part| part.id.clone()));
            let select =
                sql("SELECT id, definition FROM document_parts").push(" WHERE generation = ", group[0].generation);
            let found =
                select.among(" AND id", &ids).all(db, |row| Ok((row.get("id")?, row.get("definition")?))).await?;
            let found = HashMap::<String, String>::from_iter(found);
            document.extend(ids.iter().filter_map(|id| found.get(id).map(String::as_str)));
        }
    }
    Ok(document)
}

/// The parts that a discarded generation holds or lists.
pub(crate) async fn left_by(db: &mut Connection, generation: i64) -> sqlx::Result<Vec<(i64, String)>> {
    let held = sql("SELECT id FROM document_parts WHERE generation = $1").bind(generation);
    let held = held.all(db, |row| Ok((generation, row.get("id")?))).await?;
    let listed = sql("SELECT parts FROM part_lists WHERE generation = $1").bind(generation);
    let listed = listed.optional(db, |row| Ok(list(row.get("parts")?))).await?.unwrap_or_default();
    Ok(listed.into_iter().map(|part| (part.generation, part.id)).chain(held).collect())
}

/// Deletes those of `parts` that are not `wanted`.
pub(crate) fn sweep<'a>(mut parts: HashSet<(i64, String)>, wanted: impl Iterator<Item = &'a Part>) -> Vec<Statement> {
    wanted.for_each(|part| _ = parts.remove(&(part.generation, part.id.clone())));
    let mut by_generation = BTreeMap::<i64, Vec<String>>::new();
    for (generation, id) in parts {
        by_generation.entry(generation).or_default().push(id);
    }
    by_generation.iter().flat_map(|(&generation, ids)| DOCUMENT_PARTS.delete(Generation(generation), ids)).collect()
}
