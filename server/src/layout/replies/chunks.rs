//! The parts of one layout's replies that are in memory, each once, and the bounds on them.

use std::{
    collections::HashMap,
    io::Write,
    mem,
    sync::{
        Arc, Weak,
        atomic::{AtomicUsize, Ordering},
    },
};

use bytes::Bytes;
use fastcdc::v2020::FastCDC;
use flate2::{Compression, Crc, write::DeflateEncoder};
use highball_protocol::{Code, Problem, limits};
use parking_lot::Mutex;
use sha2::{Digest, Sha256};

use crate::telemetry;

/// Less than this is not worth sharing.
const SHORTEST: usize = 32 << 10;
const USUAL: usize = 64 << 10;
const LONGEST: usize = 512 << 10;

/// With no name and no time.
const GZIP_HEADER: Bytes = Bytes::from_static(&[0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 255]);
const EMPTY_LAST_BLOCK: [u8; 2] = [3, 0];
/// Higher levels take much longer over numbers, and gain little.
const GZIP_LEVEL: u32 = 3;

/// What all of a node's layouts hold.
pub(crate) type NodeBytes = Arc<AtomicUsize>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Encoding {
    Plain,
    Gzip,
}

/// The hash is of the part before it was encoded.
type Key = ([u8; 32], Encoding);

#[derive(Default)]
pub(crate) struct SharedChunks {
    held: Mutex<Held>,
    node: NodeBytes,
}

#[derive(Default)]
struct Held {
    chunks: HashMap<Key, Weak<Chunk>>,
    bytes: usize,
    /// The most that one reply has added, since nothing was held.
    largest: usize,
}

struct Chunk {
    key: Key,
    bytes: Box<[u8]>,
    owner: Arc<SharedChunks>,
}

/// Lets [`Bytes`] own a part.
struct ChunkOwner(Arc<Chunk>);

impl AsRef<[u8]> for ChunkOwner {
    fn as_ref(&self) -> &[u8] {
        &self.0.bytes
    }
}

impl SharedChunks {
    pub(crate) fn new(node: NodeBytes) -> Arc<Self> {
        Arc::new(Self { held: Mutex::default(), node })
    }

    /// The same bytes, in parts that are shared with whoever else is being sent them. What is small is never refused.
    pub(crate) fn share(self: &Arc<Self>, whole: Vec<u8>) -> Result<Vec<Bytes>, Problem> {
        if whole.len() <= SHORTEST {
            return Ok(vec![whole.into()]);
        }
        self.encode(&whole, Encoding::Plain).map(|(chunks, _)| chunks)
    }

    /// Also gives a hash of the content, which is the same in every encoding.
    pub(super) fn encode(self: &Arc<Self>, whole: &[u8], encoding: Encoding) -> Result<(Vec<Bytes>, String), Problem> {
        // Asked once, so that a reply is not refused on account of its own first parts.
        let has_room = self.has_room();
        let (mut chunks, mut content, mut added) = (Vec::new(), Sha256::new(), 0);
        for plain in cut(whole) {
            let key: Key = (Sha256::digest(plain).into(), encoding);
            content.update(key.0);
            let known = self.held.lock().chunks.get(&key).and_then(Weak::upgrade);
            let chunk = match known {
                Some(chunk) => chunk,
                None if has_room || whole.len() <= SHORTEST => {
                    let bytes = if encoding == Encoding::Gzip { deflate(plain) } else { plain.into() };
                    added += bytes.len();
                    self.add(key, bytes, added)
                }
                None => {
                    let detail = "too many of this layout's large replies are still being sent; try again";
                    return Err(Problem::new(Code::Unavailable, detail));
                }
            };
            chunks.push(Bytes::from_owner(ChunkOwner(chunk)));
        }
        if encoding == Encoding::Gzip {
            chunks.insert(0, GZIP_HEADER);
            chunks.push(gzip_trailer(whole));
        }
        Ok((chunks, hex::encode(&content.finalize()[..16])))
    }

    fn has_room(&self) -> bool {
        let most = if self.node.load(Ordering::Relaxed) < limits::REPLY_BYTES_PER_NODE {
            limits::REPLY_BYTES_PER_LAYOUT
        } else {
            limits::ASSURED_REPLY_BYTES
        };
        let held = self.held.lock();
        held.bytes < most + held.largest
    }

    fn add(self: &Arc<Self>, key: Key, bytes: Box<[u8]>, added_by_its_reply: usize) -> Arc<Chunk> {
        let chunk = Arc::new(Chunk { key, bytes, owner: self.clone() });
        self.node.fetch_add(chunk.bytes.len(), Ordering::Relaxed);
        metrics::gauge!(telemetry::REPLY_BYTES).increment(chunk.bytes.len() as f64);
        let mut held = self.held.lock();
        held.chunks.insert(key, Arc::downgrade(&chunk));
        held.bytes += chunk.bytes.len();
        held.largest = held.largest.max(added_by_its_reply);
        chunk
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        self.owner.node.fetch_sub(self.bytes.len(), Ordering::Relaxed);
        metrics::gauge!(telemetry::REPLY_BYTES).decrement(self.bytes.len() as f64);
        let mut held = self.owner.held.lock();
        held.bytes -= self.bytes.len();
        if held.bytes == 0 {
            *held = Held::default();
        } else if held.chunks.get(&self.key).is_some_and(|known| known.strong_count() == 0) {
            // Otherwise another thread has made the same part meanwhile.
            held.chunks.remove(&self.key);
        }
    }
}

/// At places that depend only on what comes just before, so that a change moves only the cuts near it.
fn cut(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    FastCDC::new(bytes, SHORTEST, USUAL, LONGEST).map(|chunk| &bytes[chunk.offset..][..chunk.length])
}

/// Whole blocks that refer to nothing before them and do not end the stream, so they can follow any others.
fn deflate(plain: &[u8]) -> Box<[u8]> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(GZIP_LEVEL));
    encoder.write_all(plain).and_then(|()| encoder.flush()).expect("memory can be written to");
    mem::take(encoder.get_mut()).into()
}

fn gzip_trailer(whole: &[u8]) -> Bytes {
    let mut crc = Crc::new();
    crc.update(whole);
    [&EMPTY_LAST_BLOCK[..], &crc.sum().to_le_bytes(), &crc.amount().to_le_bytes()].concat().into()
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    /// About 3 MB, much like a list of edges.
    fn list(without: Option<usize>) -> Vec<u8> {
        let edges = (0..70_000).filter(|&index| Some(index) != without);
        edges
            .flat_map(|index| format!(r#"{{"objId":"s{index}","length":{}.25,"b":0}},"#, index % 97).into_bytes())
            .collect()
    }

    /// Shares nothing with that of another number.
    fn other(number: u8, length: usize) -> Vec<u8> {
        let mut rng = oorandom::Rand64::new(number.into());
        (0..length / 8).flat_map(|_| rng.rand_u64().to_le_bytes()).collect()
    }

    fn held(node: &NodeBytes) -> usize {
        node.load(Ordering::Relaxed)
    }

    #[test]
    fn readers_share_one_copy_which_goes_with_the_last_of_them() {
        let (node, whole) = (NodeBytes::default(), list(None));
        let chunks = SharedChunks::new(node.clone());
        let mut readers = Vec::from_iter((0..3).map(|_| chunks.share(whole.clone()).unwrap()));
        assert!(readers.iter().all(|reply| reply.concat() == whole));
        assert_eq!(held(&node), whole.len());
        readers.truncate(1);
        assert_eq!(held(&node), whole.len());
        readers.clear();
        assert_eq!((held(&node), chunks.held.lock().chunks.len()), (0, 0));
    }

    #[test]
    fn versions_of_a_reply_share_all_but_what_is_near_the_change() {
        let node = NodeBytes::default();
        let chunks = SharedChunks::new(node.clone());
        let versions = [None, Some(0), Some(35_000), Some(69_999)].map(list);
        let replies = versions.clone().map(|version| chunks.share(version).unwrap());
        assert!(replies.iter().zip(&versions).all(|(reply, version)| reply.concat() == *version));
        assert!(held(&node) < versions[0].len() * 5 / 4, "{} for {}", held(&node), versions[0].len());
    }

    #[test]
    fn compressed_parts_make_one_gzip_file_with_the_hash_of_the_plain_one() {
        let chunks = SharedChunks::new(NodeBytes::default());
        let mut hashes = Vec::new();
        for whole in [Vec::new(), b"{}".to_vec(), list(None), list(Some(9))] {
            let (zipped, hash) = chunks.encode(&whole, Encoding::Gzip).unwrap();
            let mut unzipped = Vec::new();
            flate2::read::GzDecoder::new(&zipped.concat()[..]).read_to_end(&mut unzipped).unwrap();
            assert!(unzipped == whole && zipped.concat().len() < 32 + whole.len() / 4);
            assert_eq!(chunks.encode(&whole, Encoding::Plain).unwrap().1, hash);
            assert!(!hashes.contains(&hash));
            hashes.push(hash);
        }
    }

    #[test]
    fn a_layout_at_its_bound_is_refused_only_what_is_large_and_new() {
        let (node, length) = (NodeBytes::default(), 4 * SHORTEST);
        let chunks = SharedChunks::new(node.clone());
        let first = chunks.share(other(0, length)).unwrap();
        let rest = chunks.add(([0; 32], Encoding::Plain), vec![0; limits::REPLY_BYTES_PER_LAYOUT].into(), 0);
        assert_eq!(chunks.share(other(1, length)).unwrap_err().code, Code::Unavailable);
        assert_eq!(chunks.share(other(0, length)).unwrap(), first);
        assert!(chunks.share(other(1, SHORTEST)).is_ok() && chunks.encode(b"{}", Encoding::Gzip).is_ok());
        assert!(SharedChunks::new(node).share(other(1, length)).is_ok());
        drop(rest);
        assert!(chunks.share(other(1, length)).is_ok());
    }

    #[test]
    fn on_a_full_node_each_layout_still_has_its_largest_reply_and_a_little_more() {
        let chunks = SharedChunks::new(Arc::new(limits::REPLY_BYTES_PER_NODE.into()));
        let _largest = chunks.share(other(0, limits::ASSURED_REPLY_BYTES + SHORTEST)).unwrap();
        let _more = chunks.share(other(1, limits::ASSURED_REPLY_BYTES)).unwrap();
        assert_eq!(chunks.share(other(2, 2 * SHORTEST)).unwrap_err().code, Code::Unavailable);
    }
}
