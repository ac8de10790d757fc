//! Gives a toolchain the source as a judge's form would get it from the author's editor: in UTF-8.

use super::{Language, Source, language_of};
use crate::languages::pattern;
use crate::own_sources::is_header;
use crate::text::{self, Decoded, UTF_8};

/// The comment by which Python and Ruby learn of an encoding, up to its name, and that name.
const DECLARATION: &str = r"\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)([-\w.]+)";

impl Source {
    /// How its files may have been misread. Its program's notes say so too.
    pub fn doubts(&self) -> &[String] {
        &self.doubts
    }

    /// Data files stay as they are, and so does a language that we know nothing of.
    pub(super) fn convert_to_utf8(&mut self) {
        if self.language == Language::Configured {
            return;
        }
        let code = std::mem::take(&mut self.code);
        let mut companions = std::mem::take(&mut self.companions);
        self.code = self.converted(&self.shown.clone(), code);
        for (path, bytes) in &mut companions {
            if language_of(path).is_some() || is_header(path) {
                *bytes = self.converted(&path.to_string_lossy(), std::mem::take(bytes));
            }
        }
        self.companions = companions;
    }

    fn converted(&mut self, name: &str, bytes: Vec<u8>) -> Vec<u8> {
        let decoded = text::decode(&bytes);
        if decoded.encoding == UTF_8 && decoded.mark_bytes == 0 {
            return bytes;
        }
        let declaration = matches!(self.language, Language::Python | Language::Ruby)
            .then(|| pattern(DECLARATION).captures(&decoded.text))
            .flatten();
        let knows_better = declaration
            .as_ref()
            .is_some_and(|found| !found[2].to_ascii_lowercase().starts_with("utf"));
        // These take any bytes, so none need be lost.
        let is_c = self.language.is_c_family();
        if decoded.is_guess() && (knows_better || is_c && decoded.is_damaged) {
            return bytes;
        }
        self.note_encoding(name, &decoded);
        match declaration {
            Some(found) => format!("{}utf-8{}", &found[1], &decoded.text[found[0].len()..]).into(),
            None => decoded.text.as_bytes().into(),
        }
    }

    pub(super) fn note_encoding(&mut self, name: &str, decoded: &Decoded) {
        if decoded.is_guess() {
            self.saved_in.get_or_insert(decoded.encoding);
        }
        let doubt = decoded.doubt().map(|doubt| format!("{name} {doubt}"));
        self.doubts.extend(doubt.clone());
        let refusable = match doubt {
            None if decoded.encoding != UTF_8 => Some(format!("{name} is UTF-16")),
            None if decoded.mark_bytes > 0 && self.language == Language::Java => {
                Some(format!("{name} starts with a byte-order mark"))
            }
            doubt => doubt,
        };
        self.notes
            .extend(refusable.map(|fact| format!("{fact}; a judge may refuse the file")));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_becomes_utf8_unless_it_names_its_own_encoding() {
        let (declared, mixed) = (
            b"# coding: latin-1\n'\xe9'",
            b"\"\xbf\xb9\" // \xb9\xdd\xb7",
        );
        for (language, saved, code, notes) in [
            (
                Language::Kotlin,
                &b"\"\xbf\xb9\""[..],
                "\"예\"".as_bytes(),
                1,
            ),
            (Language::C, b"\"\xbf\xb9\"", "\"예\"".as_bytes(), 1),
            (Language::C, b"\xff\xfex\0", b"x", 1),
            (Language::C, b"\xef\xbb\xbfx", b"x", 0),
            (Language::Java, b"\xef\xbb\xbfx", b"x", 1),
            (Language::C, b"x // \xa0\n", b"x // \xa0\n", 0),
            (Language::Configured, mixed, mixed, 0),
            (Language::Python, declared, declared, 0),
            (
                Language::Python,
                b"# coding: UTF8\n'\xbf\xb9'",
                "# coding: utf-8\n'예'".as_bytes(),
                1,
            ),
        ] {
            let mut source = Source::of_bytes(language, saved.into(), "a");
            source.convert_to_utf8();
            assert_eq!((&source.code[..], source.notes.len()), (code, notes));
        }
    }
}
