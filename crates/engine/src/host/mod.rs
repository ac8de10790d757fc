//! The machine that banrye runs on: its files, its terminal and its threads.

pub mod changes;
pub mod files;
pub mod jobs;
pub mod looks;

pub mod shard;
pub mod terminal;
