"""Faults for plant_faults.py. Each is wrong only in a corner of the solver."""

from typing import NamedTuple


class Fault(NamedTuple):
    name: str
    problem: str
    """Whose step target must find it."""
    file: str
    """Under solver/src."""
    right: str
    wrong: str


CELLS = "rings/cells.rs"
FLOOD = "blocks/flood.rs"
GROUPS = "blocks/groups.rs"
PLANES = "blocks/planes.rs"
TABLE = "scan/table.rs"

# The step targets' mutator and backgrounds were tuned on these.
TUNED_ON = [
    Fault(
        "seam-past-32-columns",
        "discs",
        CELLS,
        "(self.columns - 1) % LANES",
        "(self.columns - 1) % 32",
    ),
    Fault(
        "seam-of-50-columns",
        "tower",
        CELLS,
        "(self.columns - 1) % LANES",
        "(self.columns - 1).min(48)",
    ),
    Fault(
        "pair-in-columns-32-and-33",
        "discs",
        CELLS,
        "ring.equal(right)).and(ring)",
        "ring.equal(right).and(below(kernel, 31).or(kernel.splat(-1).minus(below(kernel, "
        "32))))).and(ring)",
    ),
    Fault(
        "pair-in-row-50", "discs", CELLS, "self.rows.min(MAX_ROWS)", "self.rows.min(MAX_ROWS - 1)"
    ),
    Fault(
        "pair-in-rows-32-and-33",
        "tower",
        CELLS,
        "(found | found << 1)",
        "(found | (found & !(1 << 31)) << 1)",
    ),
    Fault("mask-carried-over-a-gap", "discs", CELLS, "row + 1, 0)).and(ring);", "row + 1, 0));"),
    Fault(
        "mean-skips-row-50",
        "tower",
        CELLS,
        "self.lanes[1..self.rows + 1]",
        "self.lanes[1..self.rows.min(49) + 1]",
    ),
    Fault(
        "turn-skips-row-50",
        "discs",
        CELLS,
        "while row < self.rows {",
        "while row < self.rows.min(49) {",
    ),
    Fault(
        "turn-of-more-than-a-ring",
        "tower",
        CELLS,
        "turn.places % columns as u8",
        "turn.places % columns.max(1) as u8 % 49",
    ),
    Fault(
        "column-sum-overflows", "discs", CELLS, "kernel.splat(i16::MIN)", "kernel.splat(-16_000)"
    ),
    Fault(
        "last-row-after-a-turn",
        "discs",
        "rings/board.rs",
        "cells.rows.min(row + 2)",
        "cells.rows.min(row + 2).min(49).max(row + 1)",
    ),
    Fault(
        "mean-of-a-large-sum",
        "discs",
        "rings/board.rs",
        "self.sum % self.count != 0",
        "(self.sum & 0xf_ffff) % self.count != 0",
    ),
    Fault(
        "portable-lanes-49-and-50",
        "tower",
        "portable.rs",
        "self.0.into_iter().fold(i16x8::ZERO",
        "self.0.into_iter().take(6).fold(i16x8::ZERO",
    ),
    Fault(
        "avx2-lanes-49-and-50",
        "discs",
        "avx2/lanes.rs",
        "_mm256_or_si256(c, d)",
        "_mm256_or_si256(c, { let _ = d; c })",
    ),
    Fault(
        "avx2-last-word-of-a-block",
        "tower",
        "avx2/mod.rs",
        "_mm_srli_si128::<4>",
        "_mm_srli_si128::<3>",
    ),
    Fault(
        "thousands-digit",
        "discs",
        TABLE,
        "pair(early).wrapping_mul(100)",
        "(pair(early) % 10 + pair(early) / 10 * 9).wrapping_mul(100)",
    ),
    Fault(
        "avx2-turn-of-columns-17-to-20",
        "blocks",
        "avx2/mod.rs",
        "_mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)",
        "_mm256_setr_epi32(0, 4, 1, 5, 3, 6, 2, 7)",
    ),
    Fault(
        "carriage-return-ends-no-row",
        "discs",
        TABLE,
        'starts_with(b"\\r\\n")',
        'starts_with(b"\\r")',
    ),
    Fault(
        "tie-goes-to-the-left",
        "blocks",
        FLOOD,
        "(127 - field - word as u32)",
        "(field + word as u32)",
    ),
    Fault("tie-past-column-16", "blocks", FLOOD, "(127 - field -", "(127 - field.min(FIELD) -"),
    Fault("tie-above-row-16", "blocks", FLOOD, "128 * height +", "128 * height.min(17) +"),
    Fault(
        "rainbow-as-reference-block",
        "blocks",
        FLOOD,
        "first_place(coloured, word)",
        "first_place(if coloured == 0 { 0 } else { run }, word)",
    ),
    Fault(
        "rainbows-carry-into-the-size",
        "blocks",
        FLOOD,
        "RAINBOW_SHIFT: u32 = 12",
        "RAINBOW_SHIFT: u32 = 13",
    ),
    Fault("run-of-more-than-16", "blocks", FLOOD, "[4, 8, 16]", "[4, 8]"),
    Fault(
        "flood-from-column-17-to-16",
        "blocks",
        FLOOD,
        "run >> (FIELD * u32::from(word == 0))",
        "if word == 0 { run >> FIELD & 0xf_ffff } else { run }",
    ),
    Fault("tied-group-two-rows-up", "blocks", GROUPS, "(size / 2 + 1)", "(size.min(3) / 2 + 1)"),
    Fault(
        "tied-group-beside-a-rainbow",
        "blocks",
        GROUPS,
        "Around::of(rainbows).neighbours::<1>()",
        "Around::of(rainbows).neighbours::<2>()",
    ),
    Fault(
        "square-counts-as-five",
        "blocks",
        GROUPS,
        "flood.best_size() >= size",
        "flood.best_size() >= size.min(4)",
    ),
    Fault(
        "cross-of-five", "blocks", "blocks/seeds.rs", "around.neighbours::<4>() | forks", "forks"
    ),
    Fault(
        "neighbours-in-columns-8-and-9",
        "blocks",
        "blocks/squares.rs",
        "set.previous(set << FIELD)",
        "set.previous(set >> FIELD << (2 * FIELD))",
    ),
    Fault(
        "floor-in-row-19",
        "blocks",
        PLANES,
        "black << 1 |",
        "(black & kernel.words(&[0x3_ffff * BOTTOMS; _])) << 1 |",
    ),
    Fault(
        "fall-in-the-last-word",
        "blocks",
        PLANES,
        "falling.nonzero() == 0",
        "falling.nonzero() & 127 == 0",
    ),
    Fault(
        "portable-turn-of-column-20",
        "blocks",
        "portable.rs",
        "for word in 0..20",
        "for word in 0..19",
    ),
]

# These were written by a model that had not seen the step targets.
BLIND = [
    Fault(
        "odd-last-ring-not-swept",
        "discs",
        "rings/board.rs",
        "cells.erase_across(kernel, 0..cells.rows, &mut erased)",
        "cells.erase_across(kernel, 0..cells.rows & !1, &mut erased)",
    ),
    Fault(
        "mask-carried-over-row-gap",
        "tower",
        "rings/cells.rs",
        "ring.equal(self.load(kernel, row + 1, 0)).and(ring);",
        "ring.equal(self.load(kernel, row + 1, 0));",
    ),
    Fault(
        "avx2-any-skips-last-vector",
        "tower",
        "avx2/lanes.rs",
        "_mm256_or_si256(_mm256_or_si256(a, b), _mm256_or_si256(c, d));",
        "_mm256_or_si256(_mm256_or_si256(a, b), _mm256_or_si256(c, c));",
    ),
    Fault(
        "avx512-total-adds-halves-narrow",
        "discs",
        "avx512/lanes.rs",
        "let (low, high) = (_mm512_madd_epi16(low, ones), _mm512_madd_epi16(high, "
        "ones));\n            _mm512_reduce_add_epi32(_mm512_add_epi32(low, high))",
        "_mm512_reduce_add_epi32(_mm512_madd_epi16(_mm512_add_epi16(low, high), ones))",
    ),
    Fault(
        "mean-by-float-reciprocal",
        "tower",
        "rings/board.rs",
        "(self.sum / self.count) as i16",
        "(self.sum as f32 * (self.count as f32).recip()) as i16",
    ),
    Fault(
        "mean-fraction-in-fixed-point",
        "discs",
        "rings/board.rs",
        "self.sum % self.count != 0",
        "((self.sum << 8) / self.count) & 0xff != 0",
    ),
    Fault(
        "avx512-carry-stops-at-half-word",
        "blocks",
        "avx512/words.rs",
        "_mm512_add_epi64(a, b)",
        "_mm512_add_epi32(a, b)",
    ),
    Fault(
        "portable-next-drops-field-seam",
        "blocks",
        "portable.rs",
        "Portable.words(&[b, c, d, e, f, g, h, i])",
        "Portable.words(&[b, c, d, e, f, g, h, 0])",
    ),
    Fault(
        "run-fill-stops-at-sixteen",
        "blocks",
        "blocks/flood.rs",
        "for distance in [4, 8, 16] {",
        "for distance in [4, 8] {",
    ),
    Fault(
        "tie-columns-collide-at-field-seam",
        "blocks",
        "blocks/flood.rs",
        "(127 - field - word as u32)",
        "(127 - field / 3 - word as u32)",
    ),
    Fault(
        "tie-window-short-for-fours",
        "blocks",
        "blocks/groups.rs",
        "(lowest << (size / 2 + 1))",
        "(lowest << 2)",
    ),
    Fault(
        "plus-shape-not-seeded-as-five",
        "blocks",
        "blocks/seeds.rs",
        "around.neighbours::<4>() | forks & beside.neighbours::<1>()",
        "forks & beside.neighbours::<1>()",
    ),
]

DESIGNED = TUNED_ON + BLIND
