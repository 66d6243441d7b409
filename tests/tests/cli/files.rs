//! Plans and modules: checked and converted with no server, imported, and exported.

use std::{f64::consts::FRAC_PI_2, fs};

use highball_tests::{
    Server,
    track::{End, Plan},
};
use serde_json::{Value, json};

use crate::{User, club, has};

/// A straight on line 3, and a house on line 8.
const MODULE: &str = "<X3D>
<Scene>
<ProtoInstance name='SrrTrackSectionA'>
  <fieldValue name='objId' value='Main'/>
  <fieldValue name='vectorA' value='0 0 0'/>
  <fieldValue name='vectorB' value='400 0 0'/>
</ProtoInstance>
<ProtoInstance name='House'/>
</Scene>
</X3D>
";

impl User {
    fn save(&self, name: &str, text: &str) {
        fs::write(self.home.path().join(name), text).unwrap();
    }

    fn load(&self, name: &str) -> String {
        fs::read_to_string(self.home.path().join(name)).unwrap()
    }

    /// The exit code, standard output and standard error.
    async fn outcome(&self, line: &str, input: &str) -> (i32, String, String) {
        let output = self.run(line, input).await;
        let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        (output.status.code().unwrap(), out, errors)
    }
}

#[tokio::test]
async fn check_points_at_each_line_and_goes_on_to_the_next_file() {
    let user = User::new();
    user.save("good.x3d", MODULE);
    user.save("bad.x3d", &MODULE.replace("400 0 0", "400 0"));
    has(user.says("check good.x3d").await, "good.x3d:8: left out: instances of House");
    assert_eq!(user.outcome("check --strict good.x3d", "").await.0, 1);

    let (code, told, errors) = user.outcome("check bad.x3d missing.xtc - good.x3d", "{\n\"version\": 1,\n]").await;
    assert_eq!((code, errors.as_str()), (1, "error: 3 of 4 files failed the check\n"));
    for words in
        ["bad.x3d:6: error: expected 3", "missing.xtc: error:", "<stdin>:3: error:", "good.x3d: can be imported"]
    {
        has(told.clone(), words);
    }
    let (code, told, _) = user.outcome("--json check good.x3d bad.x3d", "").await;
    let reports: Value = serde_json::from_str(&told).unwrap();
    assert_eq!((code, &reports[0]["ok"], &reports[1]["problems"][0]["line"]), (1, &json!(true), &json!(6)));
}

#[tokio::test]
async fn other_planners_are_named_by_extension_unless_the_content_is_a_layout() {
    let user = User::new();
    for (name, planner) in [("club.any", "AnyRail"), ("CLUB.SCARM", "SCARM")] {
        user.save(name, "\x01\x02\0\0");
        has(user.fails(&format!("convert {name} out.json")).await, planner);
        user.save(name, MODULE);
        user.says(&format!("convert {name} out.json")).await;
    }
}

#[tokio::test]
async fn convert_writes_what_the_extension_or_the_flag_says() {
    let user = User::new();
    user.save("in.x3d", MODULE);
    for (options, name, words) in [
        ("", "a.json", "\"Main\""),
        ("", "a.SVG", "<svg"),
        ("", "a.x3d", "<X3D"),
        (" --format xtc --scale N", "a.txt", "SCALE N"),
    ] {
        has(user.says(&format!("convert in.x3d {name}{options}")).await, "Wrote a.");
        has(user.load(name), words);
    }
    let (_, document, errors) = user.outcome("convert - -", &user.load("a.txt")).await;
    assert_eq!(serde_json::from_str::<Value>(&document).unwrap()["pieces"].as_array().unwrap().len(), 1);
    has(errors, "<stdin>: imported: pieces of track: 1");

    has(user.fails("convert in.x3d a.png").await, "--format");
    has(user.fails("convert in.x3d a.json --scale HO").await, "prototype size");
    has(user.fails("convert in.x3d b.xtc --scale huge").await, "1:43.5");
    has(user.fails("convert in.x3d ./in.x3d").await, "overwrite");
    user.save("cut.x3d", &MODULE[..100]);
    has(user.fails("convert cut.x3d b.xtc").await, "cut.x3d:5: error: the file is cut short");
    assert!(!user.home.path().join("b.xtc").exists());
}

#[tokio::test]
async fn a_layout_is_exported_in_every_format() {
    let (_server, user) = club().await;
    for (name, words) in [("club.x3d", "TriangleStripSet"), ("club.svg", "<svg"), ("club.xtc --scale O", "SCALE O")] {
        user.says(&format!("export club {name}")).await;
        has(user.load(name.split(' ').next().unwrap()), words);
    }
    has(user.says("check club.xtc").await, "4 pieces");
    has(user.says("export club --format svg").await, "<svg");
    has(user.outcome("export club tt.xtc --scale TT3", "").await.2, "so the plan is in HO, at 1:87.1");
}

#[tokio::test]
async fn an_exported_document_has_a_line_for_each_piece() {
    let (_server, user) = club().await;
    user.says("savepoint add club start").await;
    user.says("export club club.json").await;
    for text in [user.load("club.json"), user.says("export club").await, user.says("savepoint export club start").await]
    {
        assert_eq!(
            text.lines().filter(|line| line.starts_with(" {") && line.contains("\"objId\"")).count(),
            4,
            "{text}"
        );
    }
    assert_eq!(user.says("--json export club").await.lines().count(), 1);
}

#[tokio::test]
async fn an_import_says_what_came_in_and_a_revision_keeps_the_train_unless_afresh() {
    let server = Server::start().await;
    let user = User::admin_of(&server).await;
    let (_, told, errors) = user.outcome("import club -", MODULE).await;
    has(told.clone(), "pieces of track: 1");
    has(told, "Next: highball train place club,");
    has(errors, "<stdin>:8: left out:");

    has(user.says("train place club").await, "Placed goods1");
    assert_eq!(user.outcome("train place club other --edge Main", "").await.0, 2);
    user.save("club.x3d", MODULE);
    has(user.says("import club club.x3d --replace").await, "1 piece, 1 train.");
    has(user.says("import club club.x3d --replace --afresh").await, "1 piece, 0 trains.");
}

#[tokio::test]
async fn crossing_tracks_are_listed_bridged_and_put_back() {
    let server = Server::start().await;
    let user = User::admin_of(&server).await;
    let mut plan = Plan::line(1000.0);
    plan.straight("across", &End::at(500.0, 500.0, FRAC_PI_2), 1000.0);
    user.write("cross.json", &plan.document(&[]));
    has(user.says("import club cross.json").await, "Next: highball build bridge club");
    has(user.says("warnings club").await, "[track_overlap]");
    let told = user.says("build bridge club").await;
    assert!(told.contains("No track runs through other track now.") && !told.contains("build lay"), "{told}");
    has(user.says("warnings club").await, "No warnings.");
    user.says("build undo club").await;
    assert_eq!(user.json("warnings club").await[0]["code"], "track_overlap");
}
