//! Our stand-ins for the headers that validators include.

use crate::literals::without_comments;

macro_rules! support {
    ($($name:literal),* $(,)?) => { [$(($name, include_str!(concat!("../support/", $name)))),*] };
}

const FIXED: [(&str, &str); 10] = support![
    "testlib.h",
    "validation.h",
    "validator.h",
    "assert.h",
    "banrye_bapc_random.h",
    "banrye_call.h",
    "banrye_input.h",
    "banrye_testlib_options.h",
    "banrye_testlib_random.h",
    "banrye_testlib_text.h",
];

/// What the real `validation.h` includes and is slow to compile, with the words that show a need.
const SLOW: [(&str, &[&str]); 4] = [
    ("<regex>", &["regex"]),
    ("<filesystem>", &["filesystem"]),
    ("<variant>", &["variant"]),
    (
        "\"banrye_bapc_random.h\"",
        &["rng", "mt19937", "_distribution"],
    ),
];

/// What is linked with a validator, and must not be instrumented.
pub const RUNTIME: &str = include_str!("../support/runtime.cpp");

/// The headers that a validator is compiled against, by name.
pub fn headers_for(source: &str) -> Vec<(&'static str, String)> {
    let needed = SLOW
        .iter()
        .filter(|(_, words)| words.iter().any(|word| source.contains(word)));
    let slow = needed.map(|(header, _)| format!("#include {header}\n"));
    let fixed = FIXED.iter().map(|&(name, text)| (name, text.to_owned()));
    fixed
        .chain([("banrye_slow_headers.h", slow.collect())])
        .collect()
}

/// What an interactor or a checker needs in place of testlib's header. Nothing for any other source.
pub fn headers_for_judging(source: &str) -> Vec<(&'static str, &'static str)> {
    let code = without_comments(source);
    if !["registerInteraction", "registerTestlibCmd"]
        .iter()
        .any(|sign| code.contains(sign))
    {
        return Vec::new();
    }
    let shared = FIXED
        .into_iter()
        .filter(|(name, _)| name.starts_with("banrye_"));
    let own = [
        ("testlib.h", include_str!("../support/judging/testlib.h")),
        (
            "banrye_pattern.h",
            include_str!("../support/judging/banrye_pattern.h"),
        ),
    ];
    shared.chain(own).collect()
}

/// The header whose interface for input validators a C++ source uses, if any.
pub fn interface_of(source: &str) -> Option<&'static str> {
    let code = without_comments(source);
    let signs = [
        ("testlib.h", "registerValidation"),
        ("validation.h", "InputValidator"),
        ("validator.h", "run"),
    ];
    signs
        .into_iter()
        .find(|(header, sign)| code.contains(header) && code.contains(sign))
        .map(|(header, _)| header)
        .filter(|_| !code.contains("SetGeneratorMode"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_generator_on_kattis_header_is_no_validator() {
        let source = |body| format!("#include \"validator.h\"\nvoid run() {{ {body} }}");
        assert_eq!(interface_of(&source("Int(1, 2);")), Some("validator.h"));
        assert_eq!(interface_of(&source("SetGeneratorMode();")), None);
    }

    #[test]
    fn a_slow_header_is_included_only_when_it_is_named() {
        let slow = |source| headers_for(source).pop().unwrap().1;
        assert_eq!(slow("v.newline();"), "");
        assert_eq!(slow("std::regex word;"), "#include <regex>\n");
    }
}
