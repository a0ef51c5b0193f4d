//! What a server can be asked. One entry gives an operation's route, its arguments and its reply's type, and so serves
//! the HTTP API, its OpenAPI description and the MCP tools alike.

pub mod arguments;
mod call;
pub mod documents;
mod excerpt;
pub mod memory;
mod operation;
mod projects;
pub mod retrieval;
pub mod review;

pub use call::{Call, NO_PROJECT};
pub use operation::{Effect, Operation, Route, Signature};

/// Every operation, under the heading by which the API's description groups it.
pub static GROUPS: [(&str, &[&dyn Route]); 5] = [
    ("Retrieval", retrieval::ALL),
    ("Documents", documents::ALL),
    ("Projects", projects::ALL),
    ("Memory", memory::ALL),
    ("Review", review::ALL),
];
