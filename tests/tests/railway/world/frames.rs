//! The kernel beside the plain code, and packed frames beside the truth.

use std::{fmt::Write, fs};

use highball_protocol::{Frame, FrameFormat, Handle, Mover, Packer, Records, Unpacker};
use highball_sim::Kernel;
use highball_tests::{
    assert_near,
    track::{End, Plan, facing_a, train, with},
};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{Railway, distance, seeded};

fn example(file: &str) -> Railway {
    let text = fs::read_to_string(format!("{}/../server/layouts/{file}.json", env!("CARGO_MANIFEST_DIR"))).unwrap();
    Railway::load(&serde_json::from_str(&text).unwrap()).unwrap()
}

/// A row of catalogue shapes that climb and bank, with a train of mixed vehicles running each way.
fn winding(shapes: &[usize], x: f64) -> Railway {
    let mut plan = Plan::default();
    let end = plan.straight("s1", &End::at(x, 0.0, 0.3), 200.0);
    let mut mixed = train("a", "s1", 190.0, 5);
    mixed["vehicles"][1]["inverse"] = json!(true);
    mixed["vehicles"][2]["axles"][0]["inverse"] = json!(true);
    let mut railway = Railway::new(&plan, &[mixed, facing_a(train("b", "s1", 20.0, 3))]);
    let catalogue = [
        json!({ "shape": "straight", "length": 0.3 }),
        json!({ "shape": "left", "radius": 30, "rise": 1 }),
        json!({ "shape": "right", "radius": 90_000, "angle": 0.001 }),
        json!({ "shape": "right", "radius": 60, "bank": 0.2 }),
        json!({ "shape": "straight", "length": 40, "rise": 2 }),
    ];
    railway.lay(&end.node.unwrap(), "p", &Vec::from_iter(shapes.iter().map(|&shape| catalogue[shape].clone())));
    railway.throttle("a", 17.0);
    railway.throttle("b", -11.0);
    railway
}

impl Railway {
    #[track_caller]
    fn assert_kernels_agree(&self, metres: f64) {
        for id in self.world.movers() {
            let [plain, portable, best] =
                [None, Some(Kernel::portable()), Some(Kernel::best())].map(|it| self.mover(id, it));
            assert_eq!(portable, best);
            assert_eq!(plain.axles.len(), best.axles.len());
            for (plain, best) in plain.axles.iter().zip(&best.axles) {
                let errors = [0, 1, 2, 3].map(|vector| distance(plain.0[vector], best.0[vector]));
                assert!(errors[0] < metres && errors[1..].iter().all(|&error| error < 1e-12), "{plain:?}, {best:?}");
            }
        }
    }
}

/// A server's packers, with a client that has had everything and one that joins afresh at every frame.
#[derive(Default)]
struct Wire {
    packers: Vec<(Handle, Packer)>,
    unpacker: Unpacker,
    messages: Vec<(Vec<u8>, Frame)>,
    axles: usize,
}

impl Wire {
    #[track_caller]
    fn send(&mut self, movers: &[Mover]) {
        let [mut changes, mut wholes] = [(); 2].map(|()| Records::default());
        for mover in movers {
            match self.packers.iter_mut().find(|(handle, _)| *handle == mover.handle) {
                Some((_, packer)) => packer.step(mover),
                None => self.packers.push((mover.handle, Packer::new(mover))),
            }
            let packer = &self.packers.iter().find(|(handle, _)| *handle == mover.handle).unwrap().1;
            changes.push_packed(packer, false);
            wholes.push_packed(packer, true);
        }
        let tick = self.messages.len() as u64;
        let message =
            |records, keyframe| Records::frame(&[records], FrameFormat::Packed, (tick, keyframe), Vec::with_capacity);
        let bytes = message(&changes, tick == 0);
        let frame = self.unpacker.read(&bytes).unwrap();
        assert_eq!(Unpacker::default().read(&message(&wholes, true)).unwrap().movers, frame.movers);

        assert_eq!(frame.movers.len(), movers.len());
        for (found, truth) in frame.movers.iter().zip(movers) {
            assert_eq!((found.handle, found.axles.len()), (truth.handle, truth.axles.len()));
            assert_near((found.speed, &found.turns), (truth.speed, &truth.turns), 5e-4);
            let mut vectors =
                found.axles.iter().flat_map(|axle| axle.0).zip(truth.axles.iter().flat_map(|axle| axle.0));
            assert!(vectors.all(|(found, truth)| distance(found, truth) <= 0.002), "{found:?}, {truth:?}");
            self.axles += truth.axles.len();
        }
        self.messages.push((bytes, frame));
    }

    #[track_caller]
    fn follow(&mut self, railway: &mut Railway, frames: usize, ticks: u64) {
        for _ in 0..frames {
            railway.step(ticks);
            self.send(&railway.frame());
        }
    }

    fn bytes_an_axle(&self) -> f64 {
        self.messages.iter().map(|(bytes, _)| bytes.len()).sum::<usize>() as f64 / self.axles as f64
    }
}

#[test]
fn kernels_agree_and_packing_holds_on_the_examples() {
    for (file, of_cars, most_bytes) in [("demo", false, 1.2), ("demo", true, 8.0), ("coaster", false, 12.0)] {
        let (mut railway, mut wire) = (example(file), Wire::default());
        let cars = Vec::from_iter(railway.world.snapshot().cars().into_iter().map(|car| car.handle));
        for _ in 0..3_000 {
            railway.step(1);
            wire.send(&Vec::from_iter(railway.frame().into_iter().filter(|it| cars.contains(&it.handle) == of_cars)));
            railway.assert_kernels_agree(1e-11);
        }
        assert!(wire.bytes_an_axle() < most_bytes, "{file}: {}", wire.bytes_an_axle());
    }
}

#[test]
fn a_train_on_a_ring_takes_a_fraction_of_a_byte_an_axle() {
    let running = with(train("a", "r0", 30.0, 20), json!({ "throttle": 20 }));
    let (mut railway, mut wire) = (Railway::new(&Plan::circle(150.0), &[running]), Wire::default());
    wire.follow(&mut railway, 1_000, 1);
    assert!(wire.bytes_an_axle() < 0.5, "{}", wire.bytes_an_axle());
}

/// Curves, a stop, a jump, a reversal, a car and turning bodies.
fn golden() -> Wire {
    let path = json!({ "objId": "p", "type": "path", "points": [[0, 9, 300], [40, 12, 300], [70, 9, 320]],
        "sections": [{ "start": 0, "options": { "turnTwists": 1, "lean": 0.3 } }, { "start": 2 }] });
    let mut plan = Plan::default();
    let bend = plan.straight("s1", &End::at(-5e6, 0.0, 0.0), 30.0);
    plan.curve("c1", &bend, 40.0, 1.5);
    plan.pieces.push(path);
    let mut railway = Railway::new(&plan, &[train("a", "s1", 29.0, 2), train("b", "p", 20.0, 1)]);
    railway.command(json!({ "type": "placeCar", "car": { "id": "car", "position": [3, 0, 90] } }));
    railway.command(json!({ "type": "steer", "car": "car", "theta": 0.3, "speed": 4 }));
    railway.throttle("a", 9.0);
    railway.throttle("b", 2.0);
    let mut wire = Wire::default();
    wire.follow(&mut railway, 8, 6);
    railway.command(json!({ "type": "stop", "train": "b" }));
    railway.throttle("a", -9.0);
    wire.follow(&mut railway, 1, 50);
    wire.follow(&mut railway, 4, 1);
    wire
}

fn golden_file() -> String {
    format!("{}/vectors/packed.json", env!("CARGO_MANIFEST_DIR"))
}

/// The file is a promise to every client: add to it, and never change it.
#[test]
fn the_golden_bytes_still_decode() {
    if std::env::var_os("WRITE_GOLDEN").is_some() {
        let line = |(bytes, frame): &(Vec<u8>, Frame)| {
            json!({ "hex": bytes.iter().fold(String::new(), |mut hex, byte| { write!(hex, "{byte:02x}").unwrap(); hex }), "frame": frame }).to_string()
        };
        fs::write(golden_file(), format!("[\n{}\n]\n", Vec::from_iter(golden().messages.iter().map(line)).join(",\n")))
            .unwrap();
    }
    let (cases, mut unpacker): (Vec<Value>, _) =
        (serde_json::from_slice(&fs::read(golden_file()).unwrap()).unwrap(), Unpacker::default());
    for case in cases {
        let hex = case["hex"].as_str().unwrap();
        let bytes =
            Vec::from_iter((0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()));
        let (frame, expected): (_, Frame) =
            (unpacker.read(&bytes).unwrap(), serde_json::from_value(case["frame"].clone()).unwrap());
        assert_eq!((frame.tick, frame.keyframe), (expected.tick, expected.keyframe));
        let numbers =
            |frame: Frame| Vec::from_iter(frame.movers.into_iter().map(|it| (it.handle, it.speed, it.axles, it.turns)));
        assert_near(numbers(frame), numbers(expected), 1e-9);
    }
}

#[test]
fn a_few_bytes_cannot_ask_for_much_memory() {
    let mut whole = vec![1, 0, 1, 2, 0, 0, 0xff, 0xff, 0xff, 0xff, 0x7f];
    assert!(Unpacker::default().read(&whole).unwrap_err().detail.contains("too many axles"));
    // A mover of 16,384 axles, and then a hundred steps of it in one frame.
    whole.splice(6.., [0x80, 0x80, 1, 0x88, 0, 2, 2].into_iter().chain([0; 2 * 16_383]).chain([1, 0, 0].repeat(100)));
    assert!(Unpacker::default().read(&whole).unwrap_err().detail.contains("too many axles"));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn kernels_agree_and_packing_holds_on_any_track(
        shapes in prop::collection::vec(0..5_usize, 1..8),
        x in prop_oneof![Just(0.0), Just(9.9e6)],
        ticks in prop::collection::vec(prop_oneof![8 => Just(1), 1 => 1..60_u64], 200),
    ) {
        let (mut railway, mut wire) = (winding(&shapes, x), Wire::default());
        for (frame, ticks) in ticks.into_iter().enumerate() {
            if frame == 150 {
                railway.throttle("a", -25.0);
            }
            wire.follow(&mut railway, 1, ticks);
            railway.assert_kernels_agree(1e-8);
        }
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn no_bytes_make_a_decoder_panic(damage in prop::collection::vec(any::<(usize, usize, u8, u8)>(), 400), noise in any::<Vec<u8>>()) {
        let (messages, mut unpacker) = (golden().messages, Unpacker::default());
        drop((unpacker.read(&noise), Frame::from_bincode(&noise)));
        for (message, place, byte, repeats) in damage {
            let mut bytes = messages[message % messages.len()].0.clone();
            let place = place % bytes.len();
            bytes.splice(place..=place, vec![byte; usize::from(repeats % 12)]);
            drop(unpacker.read(&messages[0].0));
            for axle in unpacker.read(&bytes).iter().flat_map(|frame| &frame.movers).flat_map(|mover| &mover.axles) {
                prop_assert!(axle.0.as_flattened().iter().all(|number| number.is_finite()));
            }
        }
    }
}
