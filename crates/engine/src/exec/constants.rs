//! A Kattis package's constants, which its files name as `{{most}}` or `{{most.tex}}`.

use std::collections::BTreeMap;
use std::path::Path;

use banrye_oracle::Error;
use bstr::ByteSlice;

const MOST_ADDED_BYTES: usize = 64 << 10;

/// For each name, the text of each variant.
#[derive(Clone, Default)]
pub struct Constants(pub BTreeMap<String, BTreeMap<String, String>>);

impl Constants {
    /// The variant that a name alone stands for.
    pub const PLAIN: &str = "value";

    /// The text of the file at `path`, with its constants replaced. What they stand for is not searched again.
    pub fn applied(&self, text: &[u8], path: &Path) -> Result<Vec<u8>, Error> {
        let (mut new, mut rest) = (Vec::with_capacity(text.len()), text);
        while let Some(start) = rest.find("{{") {
            new.extend_from_slice(&rest[..start]);
            let (value, length) = self.named_by(&rest[start + 2..]).unwrap_or(("{", 1));
            new.extend_from_slice(value.as_bytes());
            rest = &rest[start + length..];
            if new.len() + rest.len() > text.len() + MOST_ADDED_BYTES {
                return Err(Error::NotAProgram(format!(
                    "{}: what the constants add to it passes the limit of 64 KiB",
                    path.display()
                )));
            }
        }
        new.extend_from_slice(rest);
        Ok(new)
    }

    /// The constant whose name follows two braces, and the length of the sequence with all four.
    fn named_by(&self, text: &[u8]) -> Option<(&str, usize)> {
        let (name, rest) = text.split_at(text.find_byteset("{}")?);
        let whole = name.to_str().ok().filter(|_| rest.starts_with(b"}}"))?;
        let (name, variant) = whole.split_once('.').unwrap_or((whole, Self::PLAIN));
        Some((self.0.get(name)?.get(variant)?, whole.len() + 4))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_sequences_are_replaced_and_only_once() {
        let variants = [("value", "7"), ("tex", "{{n}}")].map(|(a, b)| (a.into(), b.into()));
        let constants = Constants([("n".into(), variants.into())].into());
        let text = b"{{{n}}} {{n.value}} {{n.tex}} {{m}} {{n} {{1,{{n}}}} {{";
        assert_eq!(
            constants.applied(text, Path::new("a")).unwrap().as_bstr(),
            "{7} 7 {{n}} {{m}} {{n} {{1,7}} {{"
        );
    }
}
