//! A small set of JMRI's files, made for these tests, and ways to change and load it.

use highball_formats::{Existing, OperationsFile, load};
use highball_protocol::{Command, Member, Problem, Role, operations::Proposal};
use highball_sim::{Actor, World};

use crate::archive::zipped;

const SETTINGS: &str = r#"<railRoad name="Test Valley"/><operations><settings lengthUnit="Feet"/></operations>"#;

const LOCATIONS: &str = r#"<locations>
<location id="1" name="Port">
  <track id="1s1" name="Yard" trackType="Yard" length="400"/>
  <track id="1s2" name="Track 1" locType="Staging" length="600"/>
</location>
<location id="2" name="Hill"><types><carType name="Boxcar"/><carType name="Tank Oil"/></types>
  <track id="2s1" name="Smith &amp; Sons" trackType="Spur" length="100" scheduleId="1" pool="Wharf">
    <types><carType name="Boxcar"/><carType name="HopCoal"/></types>
  </track>
  <track id="2s2" name="Track 1" trackType="Interchange" length="200" pool="Wharf"/>
</location>
</locations>
<schedules><schedule id="1" name="Mill">
  <item id="1c1" type="Boxcar" load="Grain" ship="MT"/><item id="1c2" type="Boxcar" load="MT" ship="Flour"/>
</schedule></schedules>"#;

const CARS: &str = r#"<loads><defaults empty="E" load="L"/>
<load type="Boxcar"><carLoad name="MT" loadType="empty"/></load></loads>
<cars>
<car roadName="AB" roadNumber="007" type="Boxcar" length="40" color="RED/WHT" load="Grain" secLocationId="1s1" nextDestTrackId="2s1"/>
<car roadName="AB" roadNumber="8" type="Tank Oil" length="36" load="L" secLocationId="1s1"/>
<car roadName="AB" roadNumber="9" type="Boxcar" length="40" load="MT" secLocationId="2s1"/>
<car roadName="AB" roadNumber="C-1" type="NE" length="30" caboose="true" secLocationId="1s2"/>
<car roadName="AB" roadNumber="70" type="Day car" length="60" passenger="true" secLocationId="1s2"/>
<car roadName="AB" roadNumber="9-(Clone)0001" type="Boxcar" length="40" secLocationId="2s2"/>
<car roadName="AB" roadNumber="10" type="Boxcar" length="40"/>
</cars>"#;

pub(crate) const ENGINES: &str = r#"<engines>
<engine id="AB1" roadName="AB" roadNumber="1" type="Steam" model="Mogul" length="40" secLocationId="1s1"/>
<engine id="AB1T" roadName="AB" roadNumber="1T" type="Tender" length="25" secLocationId="1s1"/>
</engines>"#;

const ROUTES: &str = r#"<routes><route id="1" name="Turn">
<location id="1r3" locationId="1" sequenceId="10" maxTrainLength="100"/>
<location id="1r1" locationId="1" sequenceId="1" maxTrainLength="1000"/>
<location id="1r2" locationId="2" sequenceId="2" maxTrainLength="500" departTime="09:15"/>
</route></routes>"#;

const TRAINS: &str = r#"<trains>
<train id="1" name="Hill Turn" departHour="8" departMinute="30"><route id="1"/><types><carType name="Boxcar"/></types></train>
<train id="2" name="Extra"><route id="1"><skips><location id="1r3"/></skips></route></train>
</trains>"#;

/// Its body starts on line 3.
pub(crate) fn file(body: &str) -> String {
    let doctype = r#"<!DOCTYPE operations-config SYSTEM "/xml/DTD/operations-cars.dtd">"#;
    format!("<?xml version=\"1.0\"?>\n{doctype}\n<operations-config>{body}</operations-config>")
}

/// The set as a zip, after each text has been replaced by the other of its pair.
pub(crate) fn set_with(changes: &[(&str, &str)]) -> Vec<u8> {
    let bodies = [
        ("", SETTINGS),
        ("LocationRoster", LOCATIONS),
        ("CarRoster", CARS),
        ("EngineRoster", ENGINES),
        ("RouteRoster", ROUTES),
        ("TrainRoster", TRAINS),
    ];
    let change = |body| changes.iter().fold(file(body), |text, (old, new)| text.replace(old, new));
    let files = bodies.map(|(name, body)| (format!("club/operations/Operations{name}.xml"), change(body)));
    let strays =
        ["autoBackups/OperationsLocationRoster.xml", "__MACOSX/OperationsLocationRoster.xml", "Operations.xml.bak"];
    let entries = files.iter().map(|(name, text)| (name.as_str(), text.as_bytes()));
    zipped(&Vec::from_iter(strays.into_iter().map(|name| (name, &b"<"[..])).chain(entries)))
}

pub(crate) fn world(file: impl AsRef<[u8]>) -> (World, Vec<Problem>) {
    load(file.as_ref(), true, None).unwrap()
}

pub(crate) fn propose(world: &World, file: impl AsRef<[u8]>) -> Proposal {
    OperationsFile::read(file.as_ref()).unwrap().propose(&Existing::of(world))
}

pub(crate) fn accept(world: &mut World, proposal: &Proposal) {
    let actor = Actor { member: Member::new("dispatcher".into(), "Dispatcher".into(), Role::Dispatcher), socket: None };
    world.apply(&actor, &Command::SetUp { setup: Box::new(proposal.setup.clone()) }).unwrap();
}

pub(crate) fn saying(warnings: &[Problem], words: &str) -> usize {
    warnings.iter().filter(|warning| warning.detail.contains(words)).count()
}
