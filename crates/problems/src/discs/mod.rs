//! Discs (17822).

use std::sync::LazyLock;

use banrye_format::Format;
use banrye_reference::discs as reference;
use banrye_steps::rings::DISCS as RULES;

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
    min_side: RULES.min_side,
    max_number: RULES.max_number,
    min_multiple: RULES.min_multiple,
    parse: RULES.parse,
    solve: RULES.solve,
    reference_parse: |text| Ok(vec![reference::parse(text)?]),
    reference_step: RULES.reference_step,
    reference_solve: reference::solve,
};
