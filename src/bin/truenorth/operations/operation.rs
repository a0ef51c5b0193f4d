//! One operation, with its reply's type and without.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use truenorth::Result;

use super::arguments::Parameter;
use super::call::Call;

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    /// At most it keeps a receipt, or logs a reason.
    Reads,
    /// A second such call changes nothing more.
    Sets,
    /// Each call makes something new.
    Adds,
}

pub struct Signature {
    /// Under `/v1/`.
    pub route: &'static str,
    pub description: &'static str,
    pub parameters: &'static [Parameter],
    pub effect: Effect,
}

pub struct Operation<Reply> {
    pub signature: Signature,
    pub run: fn(&Call<'_>) -> Result<Reply>,
}

impl<Reply> Operation<Reply> {
    pub(super) const fn new(
        route: &'static str,
        effect: Effect,
        description: &'static str,
        parameters: &'static [Parameter],
        run: fn(&Call<'_>) -> Result<Reply>,
    ) -> Self {
        Self { signature: Signature { route, description, parameters, effect }, run }
    }
}

/// An operation, whatever its reply.
pub trait Route: Sync {
    fn signature(&self) -> &Signature;

    fn reply_schema(&self, generator: &mut SchemaGenerator) -> Schema;

    /// Runs it, and gives the reply as JSON.
    fn answer(&self, call: &Call<'_>) -> Result<Vec<u8>>;
}

impl<Reply: Serialize + JsonSchema> Route for Operation<Reply> {
    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn reply_schema(&self, generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<Reply>()
    }

    fn answer(&self, call: &Call<'_>) -> Result<Vec<u8>> {
        Ok(serde_json::to_vec(&(self.run)(call)?).map_err(std::io::Error::other)?)
    }
}
