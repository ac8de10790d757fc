//! Tower.

use std::sync::LazyLock;

use banrye_format::Format;
use banrye_reference::tower as reference;
use banrye_steps::rings::TOWER as RULES;

use super::Facts;
use super::rings::{Kind, Rings};

static FORMAT: LazyLock<Format> = LazyLock::new(|| super::format(include_str!("input.ctd")));

pub static TOWER: Rings = Rings {
    name: "tower",
    kind: Kind::Tower,
    facts: Facts {
        aliases: &["회전탑"],
        post_sha256: "c52b415843c3963fa92873cd88eed8974870d1ecb163aa22e706a0efead7f0ac",
        bundled_python: include_str!("solution.py"),
    },
    format: &FORMAT,
    min_side: RULES.min_side,
    max_number: RULES.max_number,
    min_multiple: RULES.min_multiple,
    parse: RULES.parse,
    solve: RULES.solve,
    reference_parse: reference::parse,
    reference_step: RULES.reference_step,
    reference_solve: reference::solve,
};
