//! What a step target does with its bytes.

use std::panic;
use std::sync::Once;

use arbitrary::Unstructured;

use crate::mutate::{Mutator, keep_affordable, vary};
use crate::outline::Outline;
use crate::{blocks, rings};

/// A problem that has a solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    Tower,
    Discs,
    Blocks,
}

impl Problem {
    /// Each of them.
    pub const ALL: [Problem; 3] = [Problem::Tower, Problem::Discs, Problem::Blocks];

    /// As the command spells it.
    pub fn name(self) -> &'static str {
        match self {
            Problem::Tower => "tower",
            Problem::Discs => "discs",
            Problem::Blocks => "blocks",
        }
    }

    fn rings(self) -> Option<&'static rings::Rules> {
        match self {
            Problem::Tower => Some(&rings::TOWER),
            Problem::Discs => Some(&rings::DISCS),
            Problem::Blocks => None,
        }
    }

    /// The legal input that any bytes stand for.
    pub fn text(self, data: &[u8]) -> String {
        let bytes = &mut Unstructured::new(data);
        match self.rings() {
            Some(rules) => rings::Game::new(rules, bytes).text(),
            None => blocks::Game::new(bytes).text(),
        }
    }

    /// Plays that input for as many steps as the bytes say, and names the first fault.
    pub fn check(self, data: &[u8]) -> Result<(), String> {
        let bytes = &mut Unstructured::new(data);
        match self.rings() {
            Some(rules) => rings::Game::new(rules, bytes).check(),
            None => blocks::Game::new(bytes).check(),
        }
    }

    /// A step target.
    ///
    /// # Panics
    /// On a fault, with the case as judge text.
    pub fn fuzz(self, data: &[u8]) {
        // libFuzzer's hook aborts at once, which would lose the case on which the solver panics.
        static UNHOOK: Once = Once::new();
        UNHOOK.call_once(|| drop(panic::take_hook()));
        let checked = panic::catch_unwind(|| self.check(data));
        if let Err(fault) = checked.unwrap_or_else(|_| Err("the panic above".into())) {
            let (name, case) = (self.name(), self.text(data));
            panic!(
                "{fault}\n{name} input:\n{case}\nTo shrink and save it: banrye replay --target step_{name} ARTIFACT"
            );
        }
    }

    /// A step target's mutator, with libFuzzer's arguments. Returns the new length.
    pub fn mutate(
        self,
        data: &mut [u8],
        size: usize,
        max_size: usize,
        seed: u32,
        own: Mutator,
    ) -> usize {
        let size = vary(data, size, max_size, seed, own);
        keep_affordable(&mut data[..size], seed, |outline| self.cost(outline))
    }

    /// Roughly the work of a check, in cells times steps.
    pub(crate) fn cost(self, outline: Outline) -> usize {
        match self.rings() {
            Some(rules) => rings::cost(rules, outline),
            None => blocks::cost(outline),
        }
    }
}
