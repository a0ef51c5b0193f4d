//! The records, on LMDB. The only user of heed.

mod environment;
mod key;
mod lock;
mod pages;
mod rows;
mod table;
mod tables;

pub use environment::{Environment, FORMAT, Txn, WriteTxn};
pub use lock::FileLock;
pub use tables::{Counter, KeySet, Tables};
