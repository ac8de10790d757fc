//! Discs (17822).

use std::sync::LazyLock;

use banrye_format::Format;
use banrye_reference::discs as reference;
use banrye_solver::discs as solver;

use super::Facts;
use super::rings::{Kind, Rings};

static FORMAT: LazyLock<Format> = LazyLock::new(|| super::format(include_str!("input.ctd")));

pub static DISCS: Rings = Rings {
    name: "discs",
    kind: Kind::Discs,
    facts: Facts {
        aliases: &["17822", "원판 돌리기", "원판"],
        post_sha256: "80858f24160d674fd5209f95222ea20c13590cc683d47d9bbb18a725ae65c5bf",
        bundled_python: include_str!("solution.py"),
    },
    format: &FORMAT,
    min_side: 2,
    max_number: 1000,
    min_multiple: 2,
    parse: |text| Ok(vec![solver::parse(text)?]),
    solve: solver::solve,
    reference_parse: |text| Ok(vec![reference::parse(text)?]),
    reference_step: reference::step,
    reference_solve: reference::solve,
};
