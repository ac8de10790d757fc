//! Three problems, each with a solver that has a bug on request.

pub mod matches;
pub mod paths;
pub mod ranges;

#[derive(Clone, Copy)]
pub struct Example {
    pub name: &'static str,
    pub format: &'static str,
    /// For an input and the name of a bug. Any other name plants none.
    pub solve: fn(&str, &str) -> String,
    pub naive: fn(&str) -> String,
    pub bugs: &'static [&'static str],
}

pub const ALL: [Example; 3] = [ranges::EXAMPLE, paths::EXAMPLE, matches::EXAMPLE];

impl Example {
    pub fn problem(self, bug: &'static str) -> banrye::Problem {
        banrye::Problem::new(self.name, self.format)
            .solver(move |input| (self.solve)(input, bug))
            .reference(self.naive)
    }
}

fn numbers(input: &str) -> impl FnMut() -> i64 {
    let mut words = input.split_ascii_whitespace();
    move || words.next().unwrap().parse().unwrap()
}
