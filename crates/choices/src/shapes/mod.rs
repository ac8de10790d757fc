//! The shapes that are hard for programs: paths, stars, snakes, and equal or sorted data. A shape
//! means the same at every size.

mod grids;
mod killers;
mod shaper;

use self::grids::Grid;
pub use self::killers::Killer;
use crate::Draw;
use crate::graphs::Tree;

/// What each kind of site is made into.
#[derive(Clone, Copy)]
pub struct Shape {
    pairs: Pairs,
    /// That of edges and of a list of parents.
    tree: Tree,
    numbers: Numbers,
    letters: Letters,
    grid: Option<Grid>,
    /// Whether the lowest number and the first letter change places with their opposites, and
    /// edges run the other way.
    is_reversed: bool,
}

/// For two columns of vertices or positions.
#[derive(Clone, Copy, PartialEq)]
enum Pairs {
    /// The first list is the tree, and any later one is like `Widest`.
    Edges,
    /// The same with other names for the vertices, and in any order.
    ShuffledEdges,
    /// Near the two ends of the range.
    Widest,
    /// Any graph at all.
    Drawn,
}

#[derive(Clone, Copy)]
enum Numbers {
    Highest,
    Middle,
    Ascending,
    Consecutive,
    /// Up to the middle, and down again.
    Peak,
    Alternating,
    Halves,
    /// Of a number that a program names.
    Multiples,
    Uniform,
    Killing(Killer),
}

#[derive(Clone, Copy)]
enum Letters {
    Equal,
    LastDiffers,
    FirstDiffers,
    Alternating,
    Halves,
    /// Thue and Morse's word, which defeats polynomial hashes modulo a power of two.
    ThueMorse,
    Uniform,
}

impl Shape {
    /// Every search tries each of these at the largest size.
    pub const HARD: [Shape; 7] = {
        use {Grid::*, Pairs::*, Tree::*};
        use {Letters as L, Numbers as N};
        [
            Shape::of(Edges, Path, N::Highest, L::Equal, Some(Snake), false),
            Shape::of(Widest, Random, N::Uniform, L::Uniform, None, false),
            Shape::of(Edges, Path, N::Ascending, L::LastDiffers, Some(Snake), true),
            Shape::of(
                Edges,
                Star,
                N::Ascending,
                L::Alternating,
                Some(Spiral),
                false,
            ),
            Shape::of(Edges, Caterpillar, N::Highest, L::Equal, None, true),
            Shape::of(
                ShuffledEdges,
                Path,
                N::Peak,
                L::ThueMorse,
                Some(Spiral),
                true,
            ),
            Shape::of(ShuffledEdges, Random, N::Uniform, L::Equal, None, false),
        ]
    };

    const fn of(
        pairs: Pairs,
        tree: Tree,
        numbers: Numbers,
        letters: Letters,
        grid: Option<Grid>,
        is_reversed: bool,
    ) -> Shape {
        Shape {
            pairs,
            tree,
            numbers,
            letters,
            grid,
            is_reversed,
        }
    }

    pub fn killing(killer: Killer) -> Shape {
        Shape {
            numbers: Numbers::Killing(killer),
            ..Shape::HARD[1]
        }
    }

    /// For where values must differ, and edges must lead upwards.
    pub fn milder(self) -> Shape {
        Shape {
            pairs: Pairs::Edges,
            numbers: Numbers::Ascending,
            is_reversed: false,
            ..self
        }
    }

    pub fn drawn(draw: &mut Draw) -> Shape {
        use {Letters as L, Numbers as N, Pairs::*};
        Shape {
            pairs: draw.pick(&[Edges, ShuffledEdges, Widest, Drawn, Drawn]),
            tree: Tree::drawn(draw),
            numbers: draw.pick(&[
                N::Highest,
                N::Highest,
                N::Middle,
                N::Ascending,
                N::Consecutive,
                N::Peak,
                N::Alternating,
                N::Halves,
                N::Multiples,
                N::Uniform,
            ]),
            letters: draw.pick(&[
                L::Equal,
                L::Equal,
                L::LastDiffers,
                L::FirstDiffers,
                L::Alternating,
                L::Halves,
                L::ThueMorse,
            ]),
            grid: draw.pick(&[Some(Grid::Snake), Some(Grid::Spiral), None, None, None]),
            is_reversed: draw.chance(40),
        }
    }
}
