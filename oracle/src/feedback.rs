//! What a traced build reports of one run. `support/trace.c` and `support/tracing.py` write it.

/// For each block of a program, the lines of its main file that the block stands on.
pub type BlockLines = Vec<Vec<u32>>;

#[derive(Clone, Debug, Default)]
pub struct Feedback {
    /// Whether the run was stopped after a second of processor time.
    pub is_cut_off: bool,
    /// Each block that ran, and how often.
    pub counts: Vec<(u32, u64)>,
    pub comparisons: Vec<Comparison>,
    /// Strings that were compared and differed.
    pub words: Vec<Vec<u8>>,
}

/// All that was compared at one place in the program.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    pub site: u32,
    /// One bit each for less, equal and greater.
    pub outcomes: u8,
    /// The unequal operands that were closest.
    pub nearest: [i64; 2],
    /// The unequal operands whose lesser magnitude, zero aside, was greatest.
    pub highest: [i64; 2],
}

impl Feedback {
    /// The blocks that ran, added up. Unlike time, it is the same in every run.
    pub fn work(&self) -> u64 {
        self.counts
            .iter()
            .fold(0, |sum, &(_, count)| sum.saturating_add(count))
    }

    /// Native 64-bit words: a header of three, two for each block and six for each comparison. The
    /// strings follow, each ended by a zero byte.
    pub(crate) fn decode(bytes: &[u8]) -> Option<Feedback> {
        let ([is_cut_off, blocks, comparisons], rest) =
            rows::<3>(bytes, 1).map(|(header, rest)| (header[0], rest))?;
        let (counts, rest) = rows(rest, blocks)?;
        let (comparisons, rest) = rows(rest, comparisons)?;
        let comparison = |[site, outcomes, a, b, c, d]: [i64; 6]| Comparison {
            site: site as u32,
            outcomes: outcomes as u8,
            nearest: [a, b],
            highest: [c, d],
        };
        Some(Feedback {
            is_cut_off: is_cut_off != 0,
            counts: counts
                .into_iter()
                .map(|[block, count]| (block as u32, count as u64))
                .collect(),
            comparisons: comparisons.into_iter().map(comparison).collect(),
            words: rest
                .split(|&byte| byte == 0)
                .filter(|word| !word.is_empty())
                .map(Vec::from)
                .collect(),
        })
    }
}

fn rows<const WIDTH: usize>(bytes: &[u8], count: i64) -> Option<(Vec<[i64; WIDTH]>, &[u8])> {
    let (own, rest) =
        bytes.split_at_checked(usize::try_from(count).ok()?.checked_mul(8 * WIDTH)?)?;
    let rows = own.as_chunks::<8>().0.as_chunks::<WIDTH>().0.iter();
    Some((rows.map(|row| row.map(i64::from_ne_bytes)).collect(), rest))
}

/// A row of line numbers for each block.
pub(crate) fn blocks_as_text(blocks: &BlockLines) -> String {
    let row = |lines: &Vec<u32>| Vec::from_iter(lines.iter().map(u32::to_string)).join(" ") + "\n";
    blocks.iter().map(row).collect()
}

pub(crate) fn blocks_of_text(text: &str) -> BlockLines {
    text.lines()
        .map(|row| {
            row.split(' ')
                .filter_map(|line| line.parse().ok())
                .collect()
        })
        .collect()
}
