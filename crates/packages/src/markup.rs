//! Edits a file of ASCII markup in place, whatever the encoding of the text between.

use std::ops::Range;

use banrye_oracle::text::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use banrye_engine::error::Result;
use banrye_engine::host::files::InputFile;

pub struct Markup {
    bytes: Vec<u8>,
    /// The bytes of a byte-order mark.
    start: usize,
    /// The bytes of a code unit, and which of them holds an ASCII character.
    unit: (usize, usize),
}

impl Markup {
    pub fn read(path: &std::path::Path) -> Result<Markup> {
        let bytes = InputFile::read(path)?.bytes;
        let (encoding, start) = Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
        let unit = match encoding {
            encoding if encoding == UTF_16LE => (2, 0),
            encoding if encoding == UTF_16BE => (2, 1),
            _ => (1, 0),
        };
        Ok(Markup { bytes, start, unit })
    }

    /// One character for each code unit, with `_` for all that is not ASCII. Ranges are of this text.
    pub fn outline(&self) -> String {
        let (width, low) = self.unit;
        let character = |unit: &[u8]| match unit[low] {
            ascii @ ..0x80 if width == 1 || unit[1 - low] == 0 => char::from(ascii),
            _ => '_',
        };
        let outline =
            String::from_iter(self.bytes[self.start..].chunks_exact(width).map(character));
        // The Ctrl-Z that ends some DOS files stays at the end.
        outline.trim_end_matches('\u{1a}').to_owned()
    }

    fn in_bytes(&self, range: Range<usize>) -> Range<usize> {
        self.start + range.start * self.unit.0..self.start + range.end * self.unit.0
    }

    pub fn copy(&self, range: Range<usize>) -> &[u8] {
        &self.bytes[self.in_bytes(range)]
    }

    pub fn encode(&self, ascii: &str) -> Vec<u8> {
        let (width, low) = self.unit;
        let unit = |byte| (0..width).map(move |nth| if nth == low { byte } else { 0 });
        ascii.bytes().flat_map(unit).collect()
    }

    /// The file with each range replaced. They do not overlap.
    pub fn edited(&self, mut edits: Vec<(Range<usize>, Vec<u8>)>) -> Vec<u8> {
        let mut bytes = self.bytes.clone();
        edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
        for (range, new) in edits {
            bytes.splice(self.in_bytes(range), new);
        }
        bytes
    }
}
