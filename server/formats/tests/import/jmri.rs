//! JMRI's operations files with no track plan: what is carried over, and the railway that is drawn.

use std::fmt::Write;

use highball_formats::{load, read};
use highball_protocol::{Code, document::Vehicle, jobs::SpotKind};
use proptest::{collection::vec, prelude::*, sample::Index, test_runner::RngSeed};

use crate::{archive::zipped, jmri_files::*};

#[test]
fn tracks_become_spots_that_take_the_same_cars_and_loads() {
    let (world, _) = world(set_with(&[]));
    let spots = world.spots();
    let kinds = Vec::from_iter(spots.iter().map(|spot| (spot.id.as_str(), spot.kind)));
    let expected = [
        ("hill-smith-sons", SpotKind::Industry),
        ("hill-track-1", SpotKind::Interchange),
        ("port-track-1", SpotKind::Staging),
        ("port-yard", SpotKind::Yard),
    ];
    assert_eq!(kinds, expected);
    assert_eq!(
        [&spots[0].accepts, &spots[0].receives, &spots[0].ships].map(|it| it.join(" ")),
        ["Boxcar", "Grain", "Flour"]
    );
    assert_eq!(spots[1].accepts, ["Boxcar", "Tank Oil"]);
    assert!(world.spot_room()["hill-track-1"] >= 200.0 * 0.3048);
    assert_eq!(world.header().name.as_deref(), Some("Test Valley"));
    assert_eq!(world.backdrop().labels.len(), 2);
}

#[test]
fn cars_stand_on_their_tracks_with_their_marks_loads_and_waybills() {
    let file = set_with(&[]);
    let records = world(&file).0.vehicle_records();
    let cars = records.iter().filter(|it| !it.powered).map(|it| {
        [&it.number, &it.car_type, &it.load, &it.spot, &it.to].map(|it| it.as_deref().unwrap_or("-")).join(" ")
    });
    let mut cars = Vec::from_iter(cars);
    cars.sort();
    let expected = [
        "007 Boxcar Grain port-yard hill-smith-sons",
        "70 Day car - port-track-1 -",
        "8 Tank Oil freight port-yard -",
        "9 Boxcar - hill-smith-sons -",
        "C-1 caboose - port-track-1 -",
    ];
    assert_eq!(cars, expected);

    let vehicles: Vec<Vehicle> = read(&file).unwrap().document.trains.into_iter().flat_map(|it| it.vehicles).collect();
    let find = |id| vehicles.iter().find(|vehicle| vehicle.id == id).unwrap();
    assert_eq!(["ab-8", "ab-70", "ab-1"].map(|id| find(id).look.as_deref().unwrap()), ["tanker", "coach", "steam"]);
    assert_eq!((find("ab-007").length, find("ab-007").colour.as_deref()), (Some(13.41), Some("#b5332b")));
}

#[test]
fn each_train_is_a_service_with_an_engine_that_stands_alone() {
    let (world, warnings) = world(set_with(&[]));
    let [extra, turn] = &world.services()[..] else { panic!() };
    assert_eq!((turn.stops.join(" "), extra.stops.join(" ")), ("port hill port".into(), "port hill".into()));
    assert_eq!(turn.times, [Some("08:30".into()), Some("09:15".into()), None]);
    assert_eq!((turn.max_length, turn.accepts.join(" ")), (Some(152.4), "Boxcar".into()));
    assert_eq!([&turn.engine, &extra.engine], ["ab-1", "extra-engine"]);
    let engines = Vec::from_iter(world.vehicle_records().into_iter().filter(|it| it.powered));
    assert!(engines.len() == 2 && engines.iter().all(|it| it.spot.is_none() && it.train == it.id), "{engines:?}");
    for words in ["given 1 more", "tender", "clones", "on no track", "pools of tracks are left out: the file has 2"] {
        assert_eq!(saying(&warnings, words), 1, "{words}: {warnings:?}");
    }
}

#[test]
fn an_untidy_set_loads_with_warnings() {
    let changes = [
        (r#"locationId="2" sequenceId"#, r#"name="Gone" locationId="9" sequenceId"#),
        (r#"<route id="1"><skips>"#, r#"<route id="7"><skips>"#),
        (r#"length="400""#, r#"length="10""#),
    ];
    let (world, warnings) = world(set_with(&changes));
    assert_eq!(Vec::from_iter(world.services().iter().map(|it| it.stops.len())), [0, 2]);
    for words in ["stops at Gone", "Extra has no route", "Yard at Port is 3 m long"] {
        assert_eq!(saying(&warnings, words), 1, "{words}: {warnings:?}");
    }
}

#[test]
fn old_files_are_read_and_metres_are_recognised() {
    let locations = r#"<locations><location id="1" name="Old" carTypes="Van%%Tank%%">
        <secondary id="1s1" name="Dock" locType="Siding" length="50" carTypes="Van%%Flat%%"/></location></locations>"#;
    let cars = r#"<cars><car roadName="A" roadNumber="1" type="Van" length="9" secLocationId="1s1"/></cars>"#;
    let files = [("OperationsLocationRoster.xml", file(locations)), ("OperationsCarRoster.xml", file(cars))];
    let (world, warnings) = world(zipped(&files.each_ref().map(|(name, text)| (*name, text.as_bytes()))));
    assert_eq!(world.spots()[0].accepts, ["Van"]);
    assert_eq!((world.vehicle_records()[0].length, saying(&warnings, "read as metres")), (10.0, 1));
}

#[test]
fn an_unreadable_file_is_refused_with_its_name_and_line() {
    let refusal = |changes| read(&set_with(changes)).unwrap_err().remove(0);
    let problem = refusal(&[("</cars>", "</car>")]);
    assert_eq!((problem.path.as_deref(), problem.line), (Some("club/operations/OperationsCarRoster.xml"), Some(13)));
    assert!(refusal(&[(".dtd\">", ".dtd\" [<!ENTITY a \"b\">]>")]).detail.contains("entity"));
    assert!(refusal(&[("locations>", "places>")]).detail.contains("no locations"));
    assert_eq!(read(file(ENGINES).as_bytes()).unwrap_err()[0].code, Code::UnknownFormat);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_drawn_track_overlaps_and_every_track_has_its_length(
        towns in vec(vec((any::<bool>(), 0..3000_u32), 0..14), 1..16),
    ) {
        let mut body = String::new();
        for (town, tracks) in towns.iter().enumerate() {
            write!(body, r#"<location id="{town}" name="T{town}">"#).unwrap();
            for (number, (is_yard, feet)) in tracks.iter().enumerate() {
                let kind = if *is_yard { "Yard" } else { "Spur" };
                write!(body, r#"<track name="{number}" trackType="{kind}" length="{feet}"/>"#).unwrap();
            }
            body += "</location>";
        }
        let text = file(&format!("<locations>{body}</locations>"));
        let (world, _) = world(zipped(&[("OperationsLocationRoster.xml", text.as_bytes())]));
        prop_assert_eq!(world.warnings(), []);
        let room = world.spot_room();
        for (town, tracks) in towns.iter().enumerate() {
            for (number, &(_, feet)) in tracks.iter().enumerate() {
                let room = room[&format!("t{town}-{number}")];
                prop_assert!(room >= f64::from(feet) * 0.3048);
            }
        }
    }

    #[test]
    fn odd_values_never_keep_a_set_from_loading(
        attribute in any::<Index>(),
        value in prop::sample::select(vec!["", "-1", "NaN", "1e300", "0.001", "&#9;", "\u{202e}", "Ж", "1s1", "2"]),
    ) {
        let name = attribute.get(&["id", "name", "length", "roadNumber", "type", "load", "maxTrainLength", "departTime"]);
        let file = set_with(&[(&format!(" {name}=\""), &format!(" {name}=\"{value}\" was=\""))]);
        prop_assert!(load(&file, true, None).is_ok(), "{:?}", load(&file, true, None).err());
    }
}
