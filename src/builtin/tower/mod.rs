//! Tower.

use std::sync::LazyLock;

use banrye_format::Format;
use banrye_reference::tower as reference;
use banrye_solver::tower as solver;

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
    min_side: 3,
    max_number: 100,
    min_multiple: 1,
    parse: solver::parse,
    solve: solver::solve,
    reference_parse: reference::parse,
    reference_step: reference::step,
    reference_solve: reference::solve,
};
