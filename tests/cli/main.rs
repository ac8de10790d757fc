//! The binary, end to end.

#[cfg(feature = "python")]
mod audit;
mod browser;
#[cfg(feature = "python")]
mod builds;
#[cfg(feature = "python")]
mod check;
#[cfg(feature = "python")]
mod class;
#[cfg(feature = "python")]
mod commands;
#[cfg(feature = "python")]
mod config;
#[cfg(feature = "python")]
mod confinement;
#[cfg(feature = "python")]
mod diagnosis;
#[cfg(feature = "python")]
mod diff;
#[cfg(feature = "python")]
mod drafts;
#[cfg(feature = "python")]
mod encodings;
#[cfg(feature = "python")]
mod evidence;
#[cfg(feature = "python")]
mod expectations;
#[cfg(feature = "python")]
mod external;
#[cfg(feature = "python")]
mod filters;
#[cfg(feature = "python")]
mod folders;
#[cfg(feature = "python")]
mod functions;
#[cfg(feature = "python")]
mod guided;
#[cfg(feature = "python")]
mod headers;
#[cfg(feature = "python")]
mod hints;
mod input;
#[cfg(feature = "python")]
mod interactive;
#[cfg(feature = "python")]
mod invisible;
#[cfg(feature = "python")]
mod kattis;
mod languages;
#[cfg(feature = "python")]
mod limits;
#[cfg(feature = "python")]
mod matrix;
mod new;
mod nightly;
#[cfg(feature = "python")]
mod outputs;
#[cfg(feature = "python")]
mod own_files;
#[cfg(feature = "python")]
mod ports;
#[cfg(feature = "python")]
mod pythons;
#[cfg(feature = "python")]
mod reach;
#[cfg(feature = "python")]
mod released;
#[cfg(feature = "python")]
mod samples;
#[cfg(feature = "python")]
mod saving;
#[cfg(feature = "python")]
mod scores;
#[cfg(feature = "python")]
mod shared;
#[cfg(feature = "python")]
mod sources;
mod statements;
#[cfg(feature = "python")]
mod subtasks;
mod support;
#[cfg(feature = "python")]
mod suspicion;
#[cfg(feature = "python")]
mod toolchains;
mod trace;
#[cfg(feature = "python")]
mod validators;
#[cfg(feature = "python")]
mod writing;
