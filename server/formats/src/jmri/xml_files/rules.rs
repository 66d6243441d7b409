//! The rules of JMRI's that have no place here. Each kind that a file uses is reported once.

use crate::{jmri::element::Element, report::Report};

/// What an attribute holds while its rule is not in use.
const UNUSED: [&str; 10] = ["", "0", "0.0", "false", "all", "any", "off", "normal", "none", "auto"];

const TRACK: &[&str] = &["track", "secondary"];
const TRACK_OR_TRAIN: &[&str] = &["track", "secondary", "train"];

/// The elements, the attributes that turn the rule on, one more value that leaves it off, and the rule's name.
type Rule = (&'static [&'static str], &'static [&'static str], &'static str, &'static str);

#[rustfmt::skip]
const RULES: &[Rule] = &[
    (TRACK_OR_TRAIN, &["carRoadOption", "carRoadOperation"], "", "limits on cars' roads"),
    (TRACK, &["carLoadOption"], "Include", "lists of loads that a track refuses"),
    (TRACK, &["carShipLoadOption", "loadOptions"], "", "staging's rules for loads"),
    (TRACK, &["dropOption", "pickupOption"], "", "limits on the trains that serve a track"),
    (TRACK, &["trackDestinationOption", "onlyCarWithFD"], "", "limits on a track's final destinations"),
    (TRACK, &["dir"], "15", "the directions from which tracks are served"),
    (TRACK, &["alternative", "holdCustomLoads"], "", "alternative tracks, and cars held for a spur"),
    (TRACK, &["order", "blockOptions", "blockingOrder"], "", "orders of picking up and blocking"),
    (TRACK, &["pool"], "", "pools of tracks"),
    (TRACK, &["ignoreUsedPercentage"], "", "planned pick-ups"),
    (&["division"], &["name"], "", "divisions"),
    (&["item"], &["sequenceId"], "1", "the order and the car types of a schedule's items"),
    (&["item"], &["count"], "1", "the counts of schedules' items"),
    (&["item"], &["road", "random", "wait"], "", "the roads, chances and waits of schedules' items"),
    (&["item"], &["destinationId"], "", "the destinations of schedules' items"),
    (&["item", "car"], &["trainScheduleId", "pickupTrainScheduleId", "pickupId"], "", "days of the week"),
    (&["schedule"], &["trainIds"], "", "days of the week"),
    (&["carLoad"], &["priority"], "Low", "loads' priorities"),
    (&["car"], &["kernel"], "", "kernels"),
    (&["car"], &["rweDestId", "rwlDestId"], "", "returns when empty or loaded"),
    (&["car"], &["wait"], "", "cars' waits"),
    (&["car"], &["hazardous", "fred", "utility"], "", "the flags for hazards, rear-end devices and utility cars"),
    (&["car", "engine"], &["outOfService", "locUnknown"], "", "the flags for vehicles that are out of service or lost"),
    (&["engine"], &["consist"], "", "consists"),
    (&["location"], &["maxCarMoves"], "", "limits on the moves at a stop"),
    (&["location"], &["pickups", "drops", "localMoves"], "yes", "bans on picking up or setting out at a stop"),
    (&["location"], &["wait", "grade", "randomControl"], "", "stops' waits, gradients and chances"),
    (&["train"], &["carLoadOption", "carOwnerOption", "builtStartYear", "builtEndYear"], "", "trains' limits on loads, owners and age"),
    (&["train"], &["requires"], "", "requirements for a caboose or a rear-end device"),
    (&["train"], &["numberEngines", "engineModel", "engineRoad"], "1", "requirements for engines"),
    (&["train"], &["leg2Options", "leg3Options"], "", "changes of engine or caboose on the way"),
    (&["train"], &["toTerminal", "allowReturn", "serviceAll"], "", "trains' build options"),
    (&["train"], &["built"], "", "the manifests of built trains"),
    (&["build", "afterBuild", "move", "terminate"], &["name"], "", "scripts"),
];

/// The depth of the tree is bounded when it is read.
pub(super) fn report(element: &Element, report: &mut Report) {
    for (_, attributes, usual, what) in RULES.iter().filter(|rule| rule.0.contains(&element.name.as_str())) {
        let is_used = |value: &str| value != *usual && !UNUSED.iter().any(|it| it.eq_ignore_ascii_case(value));
        if attributes.iter().any(|name| is_used(element.get(name))) {
            report.left_out(what, element.line);
        }
    }
    element.children.iter().for_each(|child| self::report(child, report));
}
