//! The step targets' mutator, which wraps libFuzzer's own.
//!
//! The solver has few branches, so coverage does not lead to its corners. Some mutations therefore
//! draw the header afresh, in part or in whole.
//!
//! A largest game costs as much as thousands of small ones, and coverage favours it, since it sets
//! every counter. So a mutated game survives whole only with a chance of `BUDGET` over its cost.
//! Otherwise it loses its later steps, then rows or columns. Nothing is out of reach.

use arbitrary::Unstructured;

use crate::outline::{HEADER_BYTES, Outline, noise, scaled};

/// In cells times steps.
const BUDGET: usize = 250;

/// So many bytes of edits cost as much as one cell for one step.
const BYTES_A_CELL: usize = 2;

/// libFuzzer's own: changes so many bytes in place, within a greatest length, and returns the new one.
pub type Mutator = fn(&mut [u8], usize, usize) -> usize;

/// Four random numbers for each use of a mutation's seed.
fn draws(seed: u32, purpose: u8) -> [u16; 4] {
    noise(seed, 0, purpose.into())
}

/// `data` has room for `max_size` bytes. Returns the new length.
pub fn vary(data: &mut [u8], size: usize, max_size: usize, seed: u32, own: Mutator) -> usize {
    let [kind, first, second, _] = draws(seed, 0);
    let random = |at: usize| draws(seed, 2 + at as u8)[0] as u8;
    match scaled(kind, 4) {
        0 if max_size >= HEADER_BYTES => {
            (0..HEADER_BYTES).for_each(|at| data[at] = random(at));
            HEADER_BYTES
        }
        1 if size >= HEADER_BYTES => {
            for at in [first, second].map(|place| scaled(place, HEADER_BYTES)) {
                data[at] = random(at);
            }
            size.min(max_size)
        }
        _ => own(data, size, max_size),
    }
}

/// Returns the new length.
pub fn keep_affordable(data: &mut [u8], seed: u32, cost: impl Fn(Outline) -> usize) -> usize {
    let [luck, steps, side, _] = draws(seed, 1);
    let allowed = (BUDGET << 16) / (usize::from(luck) + 1);
    let mut outline = Outline::read(&mut Unstructured::new(data));
    if cost(outline) > allowed {
        outline.steps = outline.steps.min(scaled(steps, 3) as u8);
        outline.whole &= cost(outline) <= allowed;
        // One size goes first, so that the other keeps its lanes or its last row.
        for size in [scaled(side, 2), 1 - scaled(side, 2)] {
            while cost(outline) > allowed && outline.sizes[size] > 0 {
                outline.sizes[size] /= 2;
            }
        }
        for (byte, new) in data.iter_mut().zip(outline.to_bytes()) {
            *byte = new;
        }
    }
    data.len().min(BYTES_A_CELL * allowed)
}
