//! Extended regular expressions over bytes.
//!
//! Automata unroll counted repeats, and formats are full of `{1,1000000}`. So only the parser
//! comes from a library, and repeats stay counts.

mod compile;
mod matching;

pub use banrye_choices::pattern::Pattern;
pub use compile::compile;
pub use matching::longest_match;
