//! Sorts a train's axles by the span that each stands on, which is how the kernel takes them.

use highball_protocol::{End, Transformation};

use super::Train;
use crate::{
    geometry::{Axle, Kernel, Run},
    track::Track,
    units::Micrometres,
};

impl Train {
    /// Overwrites `poses` with each axle's, from the front to the rear. With no kernel it is done one axle at a time, by
    /// the code that everything else about the track uses: tests and benchmarks compare the two.
    pub(crate) fn transform(&self, track: &Track, kernel: Option<Kernel>, poses: &mut Vec<Transformation>) {
        let Some(kernel) = kernel else {
            let axles = self.axle_places().zip(&self.consist.axles);
            poses.clear();
            return poses.extend(axles.map(|(place, axle)| track.sample(place).transformation(!axle.absolut_inverse)));
        };
        poses.resize(self.consist.axles.len(), Transformation([[0.0; 3]; 4]));
        kernel.transform(self.runs(track), poses);
    }

    fn runs<'a>(&'a self, track: &'a Track) -> impl Iterator<Item = Run<'a>> {
        let (mut axles, mut index, mut passed) = (&self.consist.axles[..], 0, Micrometres::ZERO);
        std::iter::from_fn(move || {
            let first = axles.first()?;
            while first.behind_front - passed > self.legs[index].length() {
                passed += self.legs[index].length();
                index += 1;
            }
            let leg = self.legs[index];
            let (front, way) = (leg.grown(End::Front, passed).tip(End::Front).ess, if leg.is_a_to_b { 1 } else { -1 });
            let ess = |axle: &Axle| Micrometres(front.0 - way * axle.behind_front.0).si();
            let ((start, span), [low, high]) = track[leg.edge].curve.reach_at(ess(first));

            let on_leg = axles.iter().take_while(|axle| axle.behind_front - passed <= leg.length()).count();
            let is_on_span = |axle: &Axle| low < ess(axle) && ess(axle) <= high;
            let is_whole = low.is_infinite() && high.is_infinite();
            let run;
            (run, axles) = axles.split_at(if is_whole { on_leg } else { axles[..on_leg].partition_point(is_on_span) });
            Some(Run { span, start: *start, front: front.0 as f64, is_a_to_b: leg.is_a_to_b, axles: run })
        })
    }
}
