//! Replies as text for a person. Whatever a user wrote passes through [`style`], so it cannot drive the terminal.

pub mod documents;
pub mod folder;
pub mod health;
pub mod projects;
pub mod review;
pub mod search;
pub mod style;
pub mod tokens;

use serde::ser::{Serialize, SerializeMap, Serializer};

/// A list as the one field of a JSON object.
pub struct Named<'a, T>(pub &'static str, pub &'a T);

impl<T: Serialize> Serialize for Named<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(1))?;
        map.serialize_entry(self.0, self.1)?;
        map.end()
    }
}
