//! JMRI's files and tables of vehicles, dropped on a layout that exists.

use highball_formats::{OperationsFile, vehicles_csv};
use highball_protocol::{Code, jobs::SpotKind, operations::Setup};
use highball_sim::World;
use serde_json::json;

use crate::jmri_files::*;

/// A straight of 100 m for each spot. Their ids are `s0`, `s1` and so on.
fn sidings(names: &[&str]) -> World {
    let straight = |index: usize| json!({ "objId": format!("s{index}"), "type": "section", "vectorA": [0, 0, index * 9], "vectorB": [100, 0, index * 9] });
    let spot = |(index, name)| json!({ "id": format!("s{index}"), "name": name, "edges": [format!("s{index}")] });
    let (pieces, spots) = ((0..names.len()).map(straight), names.iter().enumerate().map(spot));
    world(json!({ "version": 1, "pieces": Vec::from_iter(pieces), "spots": Vec::from_iter(spots) }).to_string()).0
}

fn table(world: &World) -> String {
    String::from_utf8(vehicles_csv(&world.vehicle_records(), &world.spots(), &world.locations()).unwrap()).unwrap()
}

#[test]
fn tracks_are_matched_by_name_and_a_second_drop_adds_nothing() {
    let (mut world, file) = (sidings(&["YARD", "smith, sons", "Port: track 1", "Track 1"]), set_with(&[]));
    let proposal = propose(&world, &file);
    let spots =
        Vec::from_iter(proposal.setup.spots.iter().map(|it| (&*it.id, it.location.as_deref().unwrap(), it.kind)));
    assert_eq!(
        spots,
        [("s0", "port", SpotKind::Yard), ("s2", "port", SpotKind::Staging), ("s1", "hill", SpotKind::Industry)]
    );
    let [unmatched] = &proposal.unmatched[..] else { panic!("{:?}", proposal.unmatched) };
    assert_eq!((unmatched.location.as_str(), unmatched.name.as_str()), ("Hill", "Track 1"));
    assert_eq!(propose(&sidings(&[&unmatched.spot_name]), &file).setup.spots[0].kind, SpotKind::Interchange);

    accept(&mut world, &proposal);
    assert_eq!((world.vehicle_records().len(), world.services().len()), (7, 2));
    assert_eq!(propose(&world, &file).setup, Setup::default());
    let changes = propose(&world, set_with(&[(r#"load="L" sec"#, r#"load="Oil" sec"#)])).setup.vehicles;
    assert_eq!(json!(changes), json!([{ "id": "ab-8", "load": "Oil" }]));
}

#[test]
fn cars_are_trimmed_to_the_room_on_their_spot() {
    let mut world = sidings(&["Dock"]);
    let file = String::from_iter((1..=9).map(|number| format!("{number},AB,Boxcar,40,3,Red,,,Port,-,Dock,E\n")));
    let proposal = propose(&world, file);
    assert_eq!(saying(&proposal.warnings, "no room are left out: AB 8, AB 9"), 1, "{:?}", proposal.warnings);
    accept(&mut world, &proposal);
    let cars = world.vehicle_records();
    assert!(cars.len() == 7 && cars.iter().all(|car| car.length == 13.41 && car.load.is_none()), "{cars:?}");
    assert_eq!(world.spots()[0].location.as_deref(), Some("port"));
}

#[test]
fn engines_with_no_track_go_into_the_roster() {
    let decoder_pro = r#"<roster-config><roster><locomotive id="AB 1 Mogul" roadName="AB" roadNumber="1" model="2-6-0"/>
        </roster></roster-config>"#;
    for file in [decoder_pro.to_owned(), file(ENGINES)] {
        let mut world = sidings(&["Dock"]);
        let proposal = propose(&world, &file);
        let stock = Vec::from_iter(proposal.setup.stock.iter().map(|it| (it.id.as_str(), it.look.as_deref())));
        assert_eq!(stock, [("engine-ab-1-mogul", Some("steam"))]);
        accept(&mut world, &proposal);
        assert_eq!(propose(&world, &file).setup, Setup::default());
    }
}

#[test]
fn an_exported_table_keeps_text_as_text_and_reads_back_unchanged() {
    let mut world = sidings(&["Dock", "dock", "=Mill"]);
    let file = "id,mark,number,type,load,spot,destination\n\
        a,=1+1,007,@van,\"-5, \"\"wet\"\"\",Dock [s0],dock [s1]\nb,''t,3-4,Dec 1,TRUE,=Mill,\n";
    let proposal = propose(&world, file);
    accept(&mut world, &proposal);
    let text = table(&world);
    let rows = Vec::from_iter(text.lines().skip(1));
    assert_eq!(rows[0], r#"a,'=1+1,'007,,'@van,12,no,"'-5, ""wet""",,Dock [s0],,dock [s1],a"#);
    assert_eq!(rows[1], "b,''t,'3-4,,'Dec 1,12,no,'TRUE,,'=Mill,,,b");
    let again = propose(&world, &text);
    assert_eq!((again.setup, again.unmatched, again.warnings), (Setup::default(), vec![], vec![]));

    let emptied = propose(&world, "id,load,destination\na,,\n").setup.vehicles;
    assert_eq!(json!(emptied), json!([{ "id": "a", "load": "", "to": "" }]));
}

#[test]
fn a_drawn_railway_takes_its_own_files_back_unchanged() {
    let (world, _) = world(set_with(&[]));
    assert_eq!(propose(&world, table(&world)).setup, Setup::default());
    assert_eq!(propose(&world, set_with(&[])).setup, Setup::default());
}

#[test]
fn a_table_as_people_save_it_reads_like_a_clean_one() {
    let world = sidings(&["Dock"]);
    let clean = propose(&world, "mark,number,type,length,spot\nAB,1,van,9.5,Dock\nAB,2,van,9.5,Dock\n");
    assert_eq!(clean.setup.trains[0].vehicles.len(), 2);
    for file in [
        "\u{feff}Our cars;;;;\r\n\r\nMark;NUMBER;Type;Length;Spot\r\nAB;1;van;9,5;dock\r\n;;;;\r\nAB;2.0;van;9,5;DOCK",
        "\tspot\tnotes\tnumber\tmark\tlength\ttype\n\tDock\tnew\t1\tAB\t9.5\tvan\n\n\t Dock \t\t2\tAB\t9.5\tvan\n",
    ] {
        assert_eq!(propose(&world, file), clean, "{file}");
    }
}

#[test]
fn a_faulty_table_is_refused_with_its_line() {
    for (file, code, line) in [
        ("id,length\n\na,long\n", Code::BadField, 3),
        ("id,mark\na b,AB\n", Code::BadId, 2),
        ("id,mark,number,load\na,\"AB,1,\nb,AB,2,\n", Code::BadField, 2),
        ("id,load,Load\na,b,c\n", Code::BadField, 1),
        ("Dear all,\n", Code::UnknownFormat, 1),
    ] {
        let problem = OperationsFile::read(file.as_bytes()).err().unwrap();
        assert_eq!((problem.code, problem.line), (code, Some(line)), "{file}");
    }
}
