//! A whole statement, in whatever form it was saved or copied, cut into its parts.

mod copied;
mod html;
mod judging;
mod latex;
mod markdown;
mod sections;
mod subtasks;

pub(crate) use self::copied::normalised;
pub use self::judging::Judging;
pub(crate) use self::judging::{SEVERAL_ANSWERS, tolerance};
use self::sections::{Section, Sections};
pub use self::subtasks::Subtask;
use crate::pattern::Pattern;

/// A saved page may hold its scripts and pictures.
pub const MOST_PAGE_BYTES: usize = 8 << 20;
/// Of the text that is left without the markup and the samples.
const MOST_TEXT_BYTES: usize = 256 << 10;
/// Of the sections on the input and its limits.
const MOST_LIMIT_BYTES: usize = 16 << 10;

static MARKDOWN: Pattern =
    Pattern::new(r"(?m)^(?:#{1,6} +[^\s#.]{2}|```|~~~[a-z]*$|\*\*[^*\n]{2,40}\*\*:? *$)");
static HTML: Pattern = Pattern::new(r"(?i)</(?:html|body|h[1-6]|div|p|li|pre|var|su[bp])>");
static HTML_START: Pattern = Pattern::new(r"(?i)^\s*<(?:!doctype|!--|html|\?xml)");
static LATEX: Pattern = Pattern::new(
    r"\\(?:(?:sub)?section|InputFile|problemname|begin\{(?:problem|document|itemize|Input))",
);
static MATH: Pattern = Pattern::new(r"\\(?:leq?|times|cdot)\b");

pub(crate) enum Block {
    Heading(String),
    /// One line. It has code in backticks, and formulas in LaTeX.
    Text(String),
    Verbatim(String),
}

/// What a problem's page says. A list of limits is a page with no other part.
#[derive(Clone, Default)]
pub struct Statement {
    /// Each input, with its answer.
    pub samples: Vec<(String, Option<String>)>,
    pub judging: Judging,
    pub subtasks: Vec<Subtask>,
    /// What the user should hear of its reading.
    pub notes: Vec<String>,
    pub(crate) legend: Vec<String>,
    pub(crate) input: Vec<String>,
    pub(crate) constraints: Vec<String>,
    pub(crate) output: Vec<String>,
    /// What follows the samples.
    pub(crate) afterword: Vec<String>,
    /// Whether it has a section on the input, and is no mere list of limits.
    pub(crate) describes_input: bool,
    /// Whether it shows that its superscripts have come through.
    pub(crate) keeps_superscripts: bool,
}

impl Statement {
    /// # Errors
    /// If it passes a limit on its size, or a sample cannot be told from its answer.
    pub fn read(text: &str) -> Result<Statement, String> {
        if text.len() > MOST_PAGE_BYTES {
            return Err("it passes the limit of 8 MiB".into());
        }
        let (blocks, has_markup) = blocks(text);
        let mut sections = Sections::of(blocks)?;
        if sections.all().map(str::len).sum::<usize>() > MOST_TEXT_BYTES {
            return Err("its text passes the limit of 256 KiB".into());
        }
        let judging = Judging::of(&sections);
        let mut take = |section| copied::mended(&sections.take(section));
        let (mut legend, mut input) = (take(Section::Legend), take(Section::Input));
        let [mut constraints, output, afterword, of_subtasks] = [
            Section::Constraints,
            Section::Output,
            Section::Other,
            Section::Subtasks,
        ]
        .map(take);
        // With no heading to say otherwise, every sentence counts.
        let describes_input = !input.is_empty();
        if !describes_input && constraints.is_empty() {
            input = std::mem::take(&mut legend);
        }
        let tail = |lines: &mut Vec<String>| {
            lines.split_off(subtasks::start_among(lines).unwrap_or(lines.len()))
        };
        let of_subtasks = [tail(&mut input), tail(&mut constraints), of_subtasks].concat();
        let subtasks = subtasks::read(&of_subtasks, &[&input[..], &constraints].concat());
        if subtasks.is_empty()
            && of_subtasks
                .iter()
                .any(|line| line.contains(['≤', '<', '\\']))
        {
            sections
                .notes
                .push("the limits of subtasks were not understood, and were left out".into());
        }
        let of_subtasks = subtasks.iter().flat_map(|subtask| &subtask.limits);
        if input
            .iter()
            .chain(&constraints)
            .chain(of_subtasks)
            .map(|line| line.len() + 1)
            .sum::<usize>()
            > MOST_LIMIT_BYTES
        {
            return Err("the limits pass the limit of 16 KiB".into());
        }
        let parts = [&legend, &input, &constraints, &output];
        let shows_one =
            |line: &String| line.contains(['^', '⁴', '⁵', '⁶', '⁹']) || MATH.is_match(line);
        Ok(Statement {
            keeps_superscripts: has_markup || parts.into_iter().flatten().any(shows_one),
            describes_input,
            samples: sections.samples,
            judging,
            subtasks,
            notes: sections.notes,
            legend,
            input,
            constraints,
            output,
            afterword,
        })
    }

    /// Whether a text has a statement's headings, and so is no sample.
    pub fn is_one(text: &str) -> bool {
        text.len() <= MOST_PAGE_BYTES && sections::has_headings(&blocks(text).0)
    }

    /// With the sentences of another, such as a list of further promises.
    #[must_use]
    pub fn and(mut self, more: Statement) -> Statement {
        self.constraints
            .extend(more.input.into_iter().chain(more.constraints));
        self.subtasks.extend(more.subtasks);
        self
    }
}

/// And whether they come from a markup that has superscripts.
pub(crate) fn blocks(text: &str) -> (Vec<Block>, bool) {
    let text = &text.replace("\r\n", "\n").replace('\r', "\n");
    let is_markdown = !HTML_START.is_match(text) && MARKDOWN.is_match(text);
    match () {
        () if is_markdown => (markdown::blocks(text), HTML.is_match(text)),
        () if HTML.is_match(text) => (html::blocks(text), true),
        () if LATEX.is_match(text) => (latex::blocks(text), true),
        () => (
            text.lines().map(|line| Block::Text(line.into())).collect(),
            false,
        ),
    }
}
