//! The known killers that a program's source lays it open to.

use banrye_choices::Killer;
use banrye_oracle::{Language, Source};

use crate::Syntax;

const TABLES: [&str; 4] = [
    "unordered_map",
    "unordered_set",
    "unordered_multiset",
    "unordered_multimap",
];
const DICTS: [&str; 5] = [
    "dict",
    "defaultdict",
    "Counter",
    "dictionary",
    "dictionary_comprehension",
];
const REALS: [&str; 13] = [
    "double", "float", "f64", "f32", "sqrt", "cbrt", "pow", "log", "log2", "log10", "ceil",
    "floor", "round",
];

pub fn killers_invited_by(source: &Source) -> Vec<Killer> {
    let language = source.language();
    let syntax = Syntax::parse(language, &source.text());
    let has = |names: &[&str]| match &syntax {
        Some(syntax) => syntax.nodes().any(|node| {
            // The grammar leaves a macro's body as text.
            let text = if node.kind() == "string_content" {
                ""
            } else {
                syntax.text_of(node)
            };
            let is_named = |name: &&str| {
                [node.kind(), text].contains(name)
                    || node.kind() == "preproc_arg" && text.contains(name)
            };
            names.iter().any(is_named)
        }),
        None => names.iter().any(|name| source.text().contains(name)),
    };
    let is_python = language == Language::Python;
    let is_invited = |killer: &Killer| match killer {
        Killer::Buckets => language == Language::Cpp && has(&TABLES),
        Killer::Probes => is_python && has(&DICTS),
        Killer::Precision => {
            language == Language::JavaScript || has(&REALS) || is_python && has(&["/", "/="])
        }
    };
    Killer::ALL.into_iter().filter(is_invited).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_invites_a_killer() {
        use {Killer::*, Language::*};
        for (language, text, killers) in [
            (Python, "seen = {}\nprint(7 // 2) # sqrt", &[Probes][..]),
            (Python, "print(int(n ** 0.5))", &[Precision]),
            (Python, "print(n / 2, 'dict')", &[Precision]),
            (
                Cpp,
                "#define M std::unordered_map<int, int>\nM m;",
                &[Buckets],
            ),
            (Cpp, "std::map<int, int> m; // double", &[]),
        ] {
            let found = killers_invited_by(&Source::new(language, text, "a"));
            assert_eq!(found, killers, "{text}");
        }
    }
}
