//! Records of choices under the edits of the guided search and of the shrinker.

use std::sync::LazyLock;

use banrye_choices::Fill;
use banrye_choices::{Case, Dictionary, Draw, Mutator, Producer, passes};
use banrye_format::Format;

use super::{recovered, require, without_panic};

/// Each makes later choices depend on earlier ones in another way.
const SOURCES: [&str; 7] = [
    "INT(1,9,n) SPACE INT(1,n,k) NEWLINE REP(n, SPACE) INT(-k,k) END NEWLINE",
    "INT(1,4,t) NEWLINE SET(all=0) REP(t) INT(1,6,n) NEWLINE SET(all=all+n) REP(n, SPACE) INT(0,1000000000000000000000) END NEWLINE END ASSERT(all<=12)",
    "INT(1,8,n) NEWLINE REPI(i,n,SPACE) INT(1,n,p[i]) END NEWLINE ASSERT(UNIQUE(p))",
    "INT(2,7,n) SPACE INT(0,6,m) NEWLINE REPI(i,m) INT(1,n-1,u[i]) SPACE INT(u[i]+1,n,v[i]) NEWLINE END ASSERT(UNIQUE(u,v))",
    "INT(1,4,h) SPACE INT(1,5,w) NEWLINE REP(h) REGEX(\"[.#]+\", row) ASSERT(STRLEN(row)==w) NEWLINE END",
    "WHILE(!ISEOF) INT(1,2,kind) SPACE IF(kind==1) REGEX(\"add|[a-c]{1,4}\") ELSE FLOATP(-1,1,0,3) END NEWLINE END",
    "INT(0,5,n) WHILE(n!=0) REP(n) SPACE INT(n,9) END NEWLINE INT(0,5,n) END NEWLINE",
];

static FORMATS: LazyLock<[Format; SOURCES.len()]> = LazyLock::new(|| {
    SOURCES
        .map(|source| Format::parse(source).expect("the formats are literals, and tests use each"))
});

/// The bytes pick a format, draw a case of it, and then draw one edit after another.
pub fn edits(bytes: &[u8]) -> Result<(), String> {
    without_panic(|| {
        let draw = &mut Draw::from_bytes(bytes);
        let format = &FORMATS[draw.int(0, FORMATS.len() - 1)];
        let (size, rounds) = (draw.int(1, 30), draw.int(1, 8));
        let Ok(text) = format.generate(draw, size, Fill::Any) else {
            return Ok(());
        };
        let mut case = recorded(format, text)?;
        for _ in 0..rounds {
            if let Some(text) = edited(format, &case, draw) {
                require(
                    text != case.text,
                    &format!("an edit of {text:?} changes nothing"),
                )?;
                case = recorded(format, text)
                    .map_err(|why| format!("after an edit of {:?}, {why}", case.text))?;
            }
        }
        Ok(())
    })
}

fn edited(format: &Format, case: &Case, draw: &mut Draw) -> Option<String> {
    if draw.chance(30) {
        let passes = passes(format, &case.text);
        let pass = &passes[draw.int(0, passes.len() - 1)];
        return (pass.make)(draw.int(0, pass.count.checked_sub(1)?));
    }
    let (record, dictionary) = (&case.record, &Dictionary::default());
    format.replay(
        case,
        Mutator {
            record,
            dictionary,
            draw,
        }
        .edit()?,
    )
}

fn recorded(format: &Format, text: String) -> Result<Case, String> {
    (format.validate(text.as_bytes()))
        .map_err(|error| format!("{text:?} is not legal: {}", error.message))?;
    recovered(format, text)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::num::u8::ANY;

    use super::super::tests::holds_for;
    use super::*;

    #[test]
    fn every_edit_of_a_record_plays_back_as_a_legal_case() {
        holds_for(2000, vec(ANY, 0..200), edits);
    }

    /// Otherwise the check above would hold of nothing.
    #[test]
    fn every_format_has_cases_and_edits_and_refuses_other_text() {
        for (source, format) in SOURCES.iter().zip(&*FORMATS) {
            let is_edited = |&seed: &u64| {
                let draw = &mut Draw::seeded("records", seed, 0);
                let text = format.generate(draw, 10, Fill::Any).unwrap();
                edited(format, &recorded(format, text).unwrap(), draw).is_some()
            };
            let count = (0..100).filter(is_edited).count();
            assert!(count >= 5, "{count} edits of {source}");
            assert!(recorded(format, "-5\n".into()).is_err());
        }
    }
}
