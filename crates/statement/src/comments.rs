//! What the comments of a draft say. A saved draft is all that is needed to judge by it.

use itertools::Itertools;

/// How a draft begins. A format that still begins so is not taken at its word.
pub const HEADING: &str = "# A draft of the layout";
pub const NO_LIMITS: &str =
    "# No limits were given, so nobody is called wrong until this line is deleted.";
pub const SEVERAL_ANSWERS: &str = "# several answers: ";
pub const GUESS: &str = "# guess: ";
pub const STATED: &str = "# stated: ";
pub const UNSURE: &str = "# unsure: ";
/// Starts a line whose code holds only for the inputs that are legal for certain.
pub const IF_CERTAIN: &str = "#? ";

/// What is left of them in a draft, which its user may have edited.
#[derive(Clone)]
pub struct Comments {
    pub guesses: Vec<String>,
    /// What may make an input of the draft illegal.
    pub doubts: Vec<Doubt>,
    /// The source of a format whose inputs no doubt bears on, if there is one.
    pub certain: Option<String>,
    /// The sentence which allows several answers.
    pub several_answers: Option<String>,
    pub has_limits: bool,
}

#[derive(Clone)]
pub struct Doubt {
    pub sentence: String,
    /// The source of a format whose inputs it does not bear on, if there is one.
    pub cleared_by: Option<String>,
}

impl Comments {
    /// `None` if the format is no draft.
    pub fn of(format: &str) -> Option<Comments> {
        format.starts_with(HEADING).then_some(())?;
        let lines = || format.lines().map(str::trim_start);
        let after = |line: &str, mark| Some(line.split_once(mark)?.1.trim().to_owned());
        let doubt = |line: &str| after(line, UNSURE).filter(|_| line.starts_with('#'));
        let without = |sentences: &[String]| {
            let line = |line| match doubt(line).filter(|own| sentences.contains(own)) {
                Some(_) => line.strip_prefix(IF_CERTAIN),
                None => Some(line),
            };
            Some(lines().map(line).collect::<Option<Vec<_>>>()?.join("\n"))
        };
        let sentences = lines().filter_map(doubt).unique().collect_vec();
        let doubt = |sentence: &String| Doubt {
            sentence: sentence.clone(),
            cleared_by: without(std::slice::from_ref(sentence)),
        };
        Some(Comments {
            guesses: lines()
                .filter(|line| !line.starts_with('#'))
                .filter_map(|line| after(line, GUESS))
                .collect(),
            doubts: sentences.iter().map(doubt).collect(),
            certain: without(&sentences),
            several_answers: lines()
                .find_map(|line| line.strip_prefix(SEVERAL_ANSWERS))
                .map(String::from),
            has_limits: !lines().contains(NO_LIMITS),
        })
    }
}
