//! Takes JMRI's operations files out of a zip, in memory. Nothing else in it is unpacked.

use std::io::{Cursor, Read};

use highball_protocol::{Code, Problem, limits};
use zip::ZipArchive;

use crate::text;

const LOCATIONS: &str = "operationslocationroster.xml";
const OTHERS: [&str; 5] = [
    "operations.xml",
    "operationscarroster.xml",
    "operationsengineroster.xml",
    "operationsrouteroster.xml",
    "operationstrainroster.xml",
];
const IGNORED_FOLDERS: [&str; 2] = ["autobackups", "__macosx"];

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(super) struct File {
    /// Its path in the zip.
    pub(super) name: String,
    pub(super) text: String,
}

struct Entry {
    index: usize,
    name: String,
    /// These two are in lower case.
    folders: Vec<String>,
    base_name: String,
}

/// A zip that has a track plan as well is read as that plan.
pub(crate) fn is_set(bytes: &[u8]) -> bool {
    let has_plan = |archive: &Archive| archive.file_names_raw().any(|it| it.to_ascii_lowercase().ends_with(b".xtc"));
    ZipArchive::new(Cursor::new(bytes)).is_ok_and(|archive| !has_plan(&archive) && entries(&archive).next().is_some())
}

/// The files of the set that lies least deep. Any deeper one is a backup.
pub(super) fn unpack(bytes: &[u8]) -> Result<Vec<File>, Problem> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| {
        Problem::new(Code::BadPlan, format!("this zip archive is cut short or damaged ({error}); copy it again"))
    })?;
    if archive.len() > limits::JMRI_ZIP_ENTRIES {
        let detail = format!("a zip of JMRI's files may have at most {} entries", limits::JMRI_ZIP_ENTRIES);
        return Err(Problem::new(Code::TooMany, detail));
    }
    let entries = Vec::from_iter(entries(&archive));
    let rosters = entries.iter().filter(|entry| entry.base_name == LOCATIONS);
    let Some(roster) = rosters.min_by_key(|entry| entry.folders.len()) else {
        let detail = "this zip has no OperationsLocationRoster.xml, and so no locations; \
            zip the whole of JMRI's operations folder, or save a spreadsheet as CSV";
        return Err(Problem::new(if entries.is_empty() { Code::UnknownFormat } else { Code::BadPlan }, detail));
    };
    let beside = |name| entries.iter().find(|entry| entry.base_name == name && entry.folders == roster.folders);
    [roster].into_iter().chain(OTHERS.into_iter().filter_map(beside)).map(|entry| read(&mut archive, entry)).collect()
}

fn entries(archive: &Archive) -> impl Iterator<Item = Entry> {
    archive.file_names_raw().enumerate().filter_map(|(index, name)| {
        let lower = String::from_utf8_lossy(name).to_lowercase();
        let mut parts = lower.rsplit(['/', '\\']);
        let base_name = parts.next().filter(|name| *name == LOCATIONS || OTHERS.contains(name))?.to_owned();
        let folders = Vec::from_iter(parts.take(DEPTH).map(str::to_owned));
        let is_ignored = folders.iter().any(|folder| IGNORED_FOLDERS.contains(&folder.as_str()));
        (!is_ignored).then(|| Entry { index, name: text::decode(name).into_owned(), folders, base_name })
    })
}

/// How many of the folders round a file tell its set from another.
const DEPTH: usize = 32;

/// The size that an entry declares may be false, so what comes out is counted.
fn read(archive: &mut Archive, entry: &Entry) -> Result<File, Problem> {
    let (mut contents, limit) = (Vec::new(), limits::JMRI_FILE_BYTES);
    let copy = |file: zip::read::ZipFile<_>| Ok(file.take(limit as u64 + 1).read_to_end(&mut contents)?);
    let (code, detail) = match archive.by_index(entry.index).and_then(copy) {
        Ok(size) if size <= limit => {
            return Ok(File { name: entry.name.clone(), text: text::decode(&contents).into_owned() });
        }
        Ok(_) => (Code::TooMany, format!("this entry unpacks to more than {} MiB", limit >> 20)),
        Err(error) => (Code::BadPlan, format!("this entry cannot be unpacked ({error}); zip the folder again")),
    };
    Err(Problem::new(code, detail).within(&entry.name))
}
