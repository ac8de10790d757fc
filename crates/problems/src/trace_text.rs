//! Traces for the terminal. Every mark is a character, so colour only adds to it.

use anstyle::{AnsiColor, Style};

use crate::trace::{Frame, Layout, Trace};
use banrye_engine::host::terminal::{LABEL, QUIET};

impl Trace {
    pub fn text(&self) -> String {
        let legend = match self.layout {
            Layout::Rings => "~ turned   * matched   + rose   - dropped   . erased",
            Layout::Tiles => {
                "# black   R rainbow   . empty   * chosen   @ its reference   ? runner-up   v fell"
            }
        };
        let numbers = self
            .frames
            .iter()
            .flat_map(|frame| frame.cells.iter().flatten().flatten());
        let width = numbers.max().map_or(1, |most| most.abs().to_string().len());
        let frames: String = self
            .frames
            .iter()
            .map(|frame| frame.text(self.layout, width))
            .collect();
        format!(
            "{QUIET}{legend}{QUIET:#}\n\n{frames}{LABEL}{}{LABEL:#}\n",
            self.ending
        )
    }
}

impl Frame {
    fn text(&self, layout: Layout, width: usize) -> String {
        let Frame {
            title, note, tally, ..
        } = self;
        let mut text = format!("{LABEL}{title}{LABEL:#}: {note} {QUIET}({tally}){QUIET:#}\n");
        for (cells, marks) in self.cells.iter().zip(&self.marks) {
            let mut line = String::from(" ");
            for (&cell, mark) in cells.iter().zip(marks.chars()) {
                let (symbol, style) = look(layout, cell, mark);
                line += &format!(
                    " {style}{symbol:>width$}{}{style:#}",
                    mark.to_string().trim()
                );
                line += if mark == ' ' { " " } else { "" };
            }
            text += line.trim_end();
            text.push('\n');
        }
        text + "\n"
    }
}

fn look(layout: Layout, cell: Option<i32>, mark: char) -> (String, Style) {
    use AnsiColor::*;
    let (symbol, style) = match (layout, cell) {
        (_, None) => (".".into(), QUIET),
        (Layout::Tiles, Some(-1)) => ("#".into(), QUIET),
        (Layout::Tiles, Some(0)) => ("R".into(), LABEL),
        (Layout::Tiles, Some(colour)) => (
            colour.to_string(),
            [Magenta, Red, Green, Yellow, Blue][colour as usize % 5].on_default(),
        ),
        (Layout::Rings, Some(number)) => {
            let colours = [('~', Cyan), ('*', Red), ('+', Green), ('-', Yellow)];
            let colour = colours.into_iter().find(|&(known, _)| known == mark);
            (
                number.to_string(),
                colour.map_or(Style::new(), |(_, colour)| colour.on_default()),
            )
        }
    };
    (
        symbol,
        if matches!(mark, '*' | '@') {
            style.invert()
        } else {
            style
        },
    )
}
