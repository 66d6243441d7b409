//! Other people's plans, which cannot be part of the repository. They are read if a folder of them lies beside it.

use std::{fs, path::Path};

use highball_formats::read;
use highball_protocol::Code;

use crate::layout::Layout;

#[test]
fn real_plans_are_imported_or_have_unsupported_track() {
    let Ok(folder) = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/plans")) else { return };
    let paths = folder.map(|entry| entry.unwrap().path());
    let mut imported = 0;
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "xtc")) {
        println!("{}", path.display());
        match read(&fs::read(&path).unwrap()) {
            Ok(import) => {
                let layout = Layout::checked(import);
                assert!(layout.sharpest_joint() < 0.05, "a corner of {}", layout.sharpest_joint());
                let mut open = layout.warnings.iter().filter(|warning| warning.detail.contains("unjoined"));
                assert!(open.all(|warning| warning.detail.contains("to itself")), "{:?}", layout.warnings);
                imported += 1;
            }
            Err(problems) => {
                assert!(problems.iter().all(|problem| problem.code == Code::UnsupportedTrack), "{problems:?}")
            }
        }
    }
    assert!(imported > 0);
}
