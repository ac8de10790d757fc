//! Judge text, printed without a branch for a fuzzer to trace.

use std::sync::LazyLock;

/// The numbers from -1 to 1,000, each padded with spaces, and its length with one of them.
static NUMBERS: LazyLock<[([u8; 8], usize); 1024]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let (number, mut padded) = ((index as i32 - 1).to_string(), [b' '; 8]);
        padded[..number.len()].copy_from_slice(number.as_bytes());
        (padded, number.len() + 1)
    })
});

pub struct Text {
    ascii: Vec<u8>,
    line_end: &'static [u8],
}

impl Text {
    /// One `style` in eight ends its lines with CRLF, and one with CR.
    pub fn new(style: u8) -> Text {
        let line_end: &[u8] = match style % 8 {
            6 => b"\r",
            7 => b"\r\n",
            _ => b"\n",
        };
        let ascii = Vec::with_capacity(256);
        Text { ascii, line_end }
    }

    /// At most 50 numbers.
    pub fn line(&mut self, numbers: &[i16]) {
        let (table, mut line, mut length) = (&*NUMBERS, [0; 256 + 8], 0usize);
        for &number in numbers {
            let (padded, used) = &table[number.wrapping_add(1) as usize % 1024];
            line[length % 256..][..8].copy_from_slice(padded);
            length = length.wrapping_add(*used);
        }
        self.ascii.extend_from_slice(&line[..length - 1]);
        self.ascii.extend_from_slice(self.line_end);
    }

    pub fn finish(self) -> String {
        String::from_utf8(self.ascii).unwrap_or_default()
    }
}
