//! What a vehicle is known by in a session, and what it carries where.

use highball_protocol::{Problem, document, limits, operations::Waybill};

use crate::check::{self, Within, check_id};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Freight {
    pub(crate) mark: Option<String>,
    pub(crate) car_type: Option<String>,
    pub(crate) load: Option<String>,
    /// Its spot may have been removed since.
    pub(crate) waybill: Option<Waybill>,
}

impl Freight {
    pub(super) const NONE: &Self = &Self { mark: None, car_type: None, load: None, waybill: None };

    pub(super) fn of(vehicle: &document::Vehicle) -> Result<Self, Problem> {
        let document::Vehicle { mark, car_type, load, waybill, .. } = vehicle;
        mark.iter().try_for_each(|it| check::text("a reporting mark", it, limits::NUMBER_LENGTH)).within("mark")?;
        car_type.iter().try_for_each(|it| check::word(it)).within("carType")?;
        load.iter().try_for_each(|it| check::word(it)).within("load")?;
        waybill.iter().try_for_each(|it| check_id(&it.to)).within("to").within("waybill")?;
        Ok(Self { mark: mark.clone(), car_type: car_type.clone(), load: load.clone(), waybill: waybill.clone() })
    }
}
