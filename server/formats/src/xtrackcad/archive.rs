//! Takes the plan out of an XTrackCAD archive (.xtce): a zip of a manifest, the plan and its pictures.
//!
//! Only the manifest and the plan are unpacked, in memory. A problem's path is the entry, or else the archive's directory.

use std::io::{Cursor, Read};

use highball_protocol::{Code, Problem, limits};
use infer::archive::is_zip;
use serde_json::Value;
use zip::{ZipArchive, result::ZipError};

use super::read;
use crate::{Import, text, wrong_file};

const ENTRIES: usize = 1_000;
const MANIFEST: &str = "manifest.json";
const MANIFEST_BYTES: usize = 1 << 20;
const DIRECTORY: &str = "zip directory";

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(crate) fn import_archive(bytes: &[u8]) -> Result<Import, Vec<Problem>> {
    let (mut archive, files) = open(bytes).map_err(|problem| vec![problem.within(DIRECTORY)])?;
    let plan = choose(&mut archive, &files).map_err(|problem| vec![problem])?;
    let contents = plan.unpack(&mut archive, limits::DOCUMENT_BYTES).map_err(|problem| vec![problem])?;
    let text = text::decode(&contents);
    let unknown = |detail: &str| Err(vec![Problem::new(Code::UnknownFormat, detail)]);
    let imported = if is_zip(&contents) {
        unknown("this is an archive inside an archive; unpack it and send the plan")
    } else if read::is_plan(&text) {
        read::import(&text)
    } else {
        unknown("expected an XTrackCAD plan, which starts with a VERSION line")
    };
    let in_plan = |problems: Vec<Problem>| Vec::from_iter(problems.into_iter().map(|it| it.within(&plan.name)));
    let mut import = imported.map_err(in_plan)?;
    let others: Vec<_> = files.iter().filter(|file| file.index != plan.index && !file.is_manifest()).collect();
    if !others.is_empty() {
        let detail = format!("pictures and other files are left out: the archive has {}", list(&others));
        import.warnings.push(Problem::new(Code::LeftOut, detail));
    }
    Ok(import)
}

struct Entry {
    index: usize,
    name: String,
}

impl Entry {
    fn base_name(&self) -> &str {
        self.name.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    fn is_manifest(&self) -> bool {
        self.base_name() == MANIFEST
    }

    fn has_extension(&self, extension: &str) -> bool {
        self.name.rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
    }

    /// The size that an entry declares may be false, so what comes out is counted.
    fn unpack(&self, archive: &mut Archive, limit: usize) -> Result<Vec<u8>, Problem> {
        let mut contents = Vec::new();
        let copy = |entry: zip::read::ZipFile<_>| Ok(entry.take(limit as u64 + 1).read_to_end(&mut contents)?);
        let (code, detail) = match archive.by_index(self.index).and_then(copy) {
            Ok(size) if size <= limit => return Ok(contents),
            Ok(_) => (Code::TooMany, format!("this entry unpacks to more than {} MiB", limit >> 20)),
            Err(error @ (ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_))) => {
                (Code::UnknownFormat, format!("this entry cannot be unpacked ({error}); send the .xtc itself"))
            }
            Err(error) => (Code::BadPlan, format!("this entry is damaged ({error}); save the archive again")),
        };
        Err(Problem::new(code, detail).within(&self.name))
    }
}

fn open(bytes: &[u8]) -> Result<(Archive<'_>, Vec<Entry>), Problem> {
    let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| {
        let expected = format!("expected its directory to end at byte {} ({error})", bytes.len());
        let detail = format!("this zip archive (.xtce) is cut short or damaged: {expected}; copy it again");
        Problem::new(Code::BadPlan, detail)
    })?;
    if archive.len() > ENTRIES {
        return Err(Problem::new(Code::TooMany, format!("an archive may have at most {ENTRIES} entries")));
    }
    let names = archive.file_names_raw().map(|name| text::decode(name).into_owned());
    let files = names.enumerate().map(|(index, name)| Entry { index, name });
    // Folders hold nothing, and macOS adds a ._ file beside each that it zips.
    let files = files.filter(|file| !file.base_name().is_empty() && !file.base_name().starts_with("._")).collect();
    Ok((archive, files))
}

/// The only plan, or else the one that the manifest names.
fn choose<'a>(archive: &mut Archive, files: &'a [Entry]) -> Result<&'a Entry, Problem> {
    let plans: Vec<_> = files.iter().filter(|file| file.has_extension("xtc")).collect();
    match plans[..] {
        [] => return Err(without_plan(files).within(DIRECTORY)),
        [only] => return Ok(only),
        _ => {}
    }
    let manifest = files.iter().find(|file| file.is_manifest()).map(|file| file.unpack(archive, MANIFEST_BYTES));
    let manifest: Value =
        serde_json::from_str(&text::decode(&manifest.transpose()?.unwrap_or_default())).unwrap_or_default();
    let wanted = manifest["layout"]["name"].as_str().unwrap_or_default();
    let named = [wanted.to_owned(), format!("{wanted}.xtc")];
    let by = |name: fn(&Entry) -> &str| plans.iter().copied().find(|plan| named.iter().any(|it| it == name(plan)));
    by(|plan| &plan.name).or_else(|| by(Entry::base_name)).ok_or_else(|| {
        let detail =
            format!("no {MANIFEST} says which plan is meant; unpack the archive and send one of {}", list(&plans));
        Problem::new(Code::BadPlan, detail).within(DIRECTORY)
    })
}

fn without_plan(files: &[Entry]) -> Problem {
    if let Some(problem) = files.iter().find_map(|file| wrong_file::other_planner(file.name.as_bytes())) {
        return problem;
    }
    let detail = match files.iter().find(|file| file.has_extension("xtce") || file.has_extension("zip")) {
        Some(inner) => format!("{} is an archive inside an archive; unpack it and send that", inner.name),
        None if files.is_empty() => "expected an XTrackCAD plan (.xtc), but this zip archive is empty".into(),
        None => format!(
            "expected an XTrackCAD plan (.xtc) in this zip archive; unpack any other layout first. It has {}",
            list(&Vec::from_iter(files))
        ),
    };
    Problem::new(Code::UnknownFormat, detail)
}

fn list(files: &[&Entry]) -> String {
    const LISTED: usize = 3;
    let names = Vec::from_iter(files.iter().take(LISTED).map(|file| file.name.as_str())).join(", ");
    if files.len() > LISTED { format!("{names} and {} more", files.len() - LISTED) } else { names }
}
