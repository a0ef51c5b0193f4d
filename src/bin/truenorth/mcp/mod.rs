//! The MCP server. It holds nothing between calls, and its transport says who is calling.

mod server;
pub mod stdio;
mod tools;

pub use server::{Server, TEXT_BYTES, Transport};
pub use tools::{Answer, Tool};
