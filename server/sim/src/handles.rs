//! The numbers by which frames name trains and cars.

use highball_protocol::Handle;

#[derive(Default)]
pub(crate) struct Handles(u32);

impl Handles {
    pub(crate) fn next(&mut self) -> Handle {
        self.0 = self.0.wrapping_add(1);
        Handle(self.0)
    }
}
