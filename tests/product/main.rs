//! The product as its users meet it, through the public API and the binary. One binary, so that it links once.

mod common;

mod folder;

mod cli;
mod hidden;
mod model;
mod oracle;
mod relevance;
mod teams;
mod writes;
