//! A game as a row of pictures, one for each phase.

use serde::Serialize;

use crate::fault::Stop;

/// A tower file can hold millions of boards. Pictures stop after this many cells.
const MOST_CELLS: usize = 4_000_000;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    Rings,
    Tiles,
}

/// What happened to a cell. The character shows it in the terminal and stands for it in a page.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Mark {
    Plain = b' ',
    Turned = b'~',
    Matched = b'*',
    Rose = b'+',
    Dropped = b'-',
    Fell = b'v',
    Reference = b'@',
    Rival = b'?',
}

#[derive(Clone, Serialize)]
pub struct Frame {
    pub title: String,
    /// What the phase did, and why.
    pub note: String,
    /// The sum or the score so far.
    pub tally: String,
    pub cells: Vec<Vec<Option<i32>>>,
    /// A character a cell.
    pub marks: Vec<String>,
}

impl Frame {
    pub fn new(
        title: String,
        note: String,
        tally: String,
        cells: Vec<Vec<Option<i32>>>,
        mark: impl Fn(usize, usize) -> Mark,
    ) -> Frame {
        let row_marks = |(row, cells): (usize, &Vec<_>)| {
            (0..cells.len())
                .map(|column| char::from(mark(row, column) as u8))
                .collect()
        };
        Frame {
            title,
            note,
            tally,
            marks: cells.iter().enumerate().map(row_marks).collect(),
            cells,
        }
    }
}

#[derive(Serialize)]
pub struct Trace {
    pub layout: Layout,
    pub frames: Vec<Frame>,
    /// What the game printed, or how it failed to.
    pub ending: String,
    #[serde(skip)]
    cells: usize,
}

impl Trace {
    pub fn new(layout: Layout) -> Trace {
        Trace {
            layout,
            frames: Vec::new(),
            ending: String::new(),
            cells: 0,
        }
    }

    pub fn add(&mut self, frame: impl FnOnce() -> Frame) {
        if self.cells <= MOST_CELLS {
            let frame = frame();
            self.cells += frame.cells.iter().map(Vec::len).sum::<usize>();
            self.frames.push(frame);
        }
    }

    pub fn ended(mut self, result: Result<String, Stop>) -> Trace {
        self.ending = match result {
            Ok(output) => format!(
                "answer: {}",
                banrye_engine::host::terminal::clipped(&output, 20).join(", ")
            ),
            Err(Stop::DividesByZero) => "the program divides by zero".into(),
            Err(Stop::OverflowsStack) => "the program overflows its stack".into(),
            Err(Stop::IndexesOutside) => "the program indexes outside an array".into(),
            Err(Stop::Hangs) => "the program never ends".into(),
        };
        if self.cells > MOST_CELLS {
            self.ending += " (the pictures stop early: this input has too many to draw)";
        }
        self
    }

    /// The first frame at which another run of the same case looks different, or the end.
    pub fn parts_from(&self, other: &Trace) -> usize {
        let same = |(a, b): &(&Frame, &Frame)| {
            (&a.cells, &a.marks, &a.tally) == (&b.cells, &b.marks, &b.tally)
        };
        self.frames
            .iter()
            .zip(&other.frames)
            .take_while(same)
            .count()
    }
}
