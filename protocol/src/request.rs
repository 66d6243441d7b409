//! A command with its id, and how the server reads one.

use derive_new::new;
use serde::Serialize;

use crate::{
    Code, Command, Problem,
    jobs::Spot,
    json::{self, Fields},
    limits,
    operations::{Location, Service, Setup},
    scenery::Scenery,
};

/// A command as it is sent.
#[derive(Clone, Debug, PartialEq, Serialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Request {
    /// Up to 64 printable ASCII characters. A repeat with the same id gets the first reply and does nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// What to do.
    #[serde(flatten)]
    pub command: Command,
}

impl Request {
    /// Reads a request strictly: an unknown field is an error.
    pub fn from_json(text: &str) -> Result<Self, Problem> {
        let mut fields: Fields = json::read(text)?;
        let id: Option<String> = fields.take("id")?;
        if id.as_deref().is_some_and(|id| !is_command_id(id)) {
            let detail = format!("a command's id is 1 to {} printable ASCII characters", limits::COMMAND_ID_LENGTH);
            return Err(Problem::new(Code::BadId, detail).within("id"));
        }
        fields.check_strictly::<Spot>("spot")?;
        fields.check_strictly::<Location>("location")?;
        fields.check_strictly::<Service>("service")?;
        fields.check_strictly::<Setup>("setup")?;
        fields.check_strictly::<Scenery>("scenery")?;
        Ok(Self { id, command: fields.into_tagged()? })
    }

    /// The id in a text that may be no valid request, so that even its refusal can be matched to it.
    pub fn id_in(text: &str) -> Option<String> {
        json::read::<Fields>(text).ok()?.peek("id").ok()?
    }
}

fn is_command_id(id: &str) -> bool {
    (1..=limits::COMMAND_ID_LENGTH).contains(&id.len()) && id.bytes().all(|byte| (b' '..=b'~').contains(&byte))
}
