//! Other people's plans, which cannot be part of the repository. They are read if a folder of them lies beside it.

use std::{fs, path::Path};

use highball_formats::{load, read};
use highball_protocol::Code;

use crate::layout::Layout;

#[test]
fn real_plans_are_imported_and_glide() {
    let Ok(folder) = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/plans")) else { return };
    let paths = folder.map(|entry| entry.unwrap().path());
    let mut imported = 0;
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "xtc")) {
        println!("{}", path.display());
        let file = fs::read(&path).unwrap();
        let layout = Layout::checked(read(&file).unwrap());
        assert!(layout.sharpest_joint() < 0.02, "a corner of {}", layout.sharpest_joint());
        let is_lost_joint = |detail: &str| detail.contains("unjoined") && !detail.contains("the plan does not connect");
        let mut open = layout.warnings.iter().filter(|warning| is_lost_joint(&warning.detail));
        assert!(open.all(|it| it.detail.contains("to itself") || it.detail.contains("none of its routes")));
        let (_, warnings) = load(&file, true, None).unwrap();
        assert!(
            warnings.iter().all(|it| it.code != Code::SharpJoint && !it.detail.contains("cannot be read")),
            "{warnings:?}"
        );
        imported += 1;
    }
    assert!(imported > 0);
}
