//! The rules, as pure functions. Time is an argument.

pub mod access;
pub mod authority;
pub mod fusion;
pub mod lift;
pub mod packing;
pub mod review;
pub mod roles;
pub mod trust;
