//! Absurd formats get a refusal that names a limit, and damaged ones never cause a panic.

mod common;

use banrye_choices::Fill;
use banrye_format::Format;
use common::{draws, names, parse, source};

#[test]
fn the_parser_refuses_what_is_too_deep_or_too_long() {
    let many = 50_000;
    for source in [
        "REP(1) ".repeat(many),
        "REP(1,".repeat(many),
        format!("INT(0,{}", "(".repeat(many)),
        format!("INT(0,{}1)", "-".repeat(many)),
        format!("INT(0,{}1)", "2^-".repeat(many)),
        format!("INT(0,{}", "a[".repeat(many)),
        format!("INT(0,1{})", "+1".repeat(many)),
        format!("ASSERT({}", "!".repeat(many)),
        format!("ASSERT(ISEOF{})", "&&ISEOF".repeat(many)),
        format!("REGEX(\"{}a{}\")", "(".repeat(1000), ")".repeat(1000)),
        format!("REGEX(\"{}\")", "a".repeat(many)),
        "REGEX(\"a{99999999999}\")".to_owned(),
        "REGEX(\"((a{9999}){9999}){9999}\")".to_owned(),
        "FLOAT(0,1e999999999999)".to_owned(),
        (0..200).map(|var| format!("SET(v{var}=0) ")).collect(),
        "SPACE ".repeat(200_000),
    ] {
        let error = Format::parse(&source).unwrap_err();
        assert!(error.message.contains("limit"), "{source:.40}: {error}");
    }
}

#[test]
fn the_deepest_format_allowed_runs() {
    let source = format!(
        "{}INT(0,1{},x) ASSERT(x>0){}",
        "REP(1) ".repeat(64),
        "+1".repeat(256),
        " END".repeat(64)
    );
    let format = parse(&source);
    assert_eq!(format.validate(b"256"), Ok(()));
    assert_eq!(
        common::shrink(&format, common::case(&format, 0, 9, Fill::Any), |_| true).0,
        "1"
    );
}

#[test]
fn absurd_work_is_refused_when_it_is_reached() {
    for source in [
        "REP(10^10) END",
        "INT(0,9^(9^9))",
        "INT(0,2^(10^30))",
        "SET(x=3) REP(99) SET(x=x*x) END",
        "WHILE(1==1) END",
        "REPI(i,10^9) SET(a[i]=10^9999) END",
    ] {
        let error = parse(source).validate(b"1").unwrap_err();
        assert!(
            error.format_is_at_fault && error.message.contains("limit"),
            "{source}: {error}"
        );
    }
    let error = parse("FLOAT(0,1)")
        .validate(b"1e-999999999999")
        .unwrap_err();
    assert!(error.message.contains("limit"), "{error}");
}

#[test]
fn an_absurd_case_is_not_generated() {
    for source in [
        "REP(10^9) INT(0,1) SPACE END",
        "REP(10^5) REP(10^5) INT(0,1) SPACE END END",
        "REP(10^10) END",
    ] {
        let error = parse(source)
            .generate(&mut draws(0), 100, Fill::Any)
            .unwrap_err();
        assert!(error.message.contains("limit"), "{source}: {error}");
    }
}

/// Splits after each bracket, comma and blank, so that exchanging pieces often still parses.
fn pieces(source: &str) -> Vec<String> {
    source
        .split_inclusive(['(', ')', ',', ' ', '\n'])
        .map(str::to_owned)
        .collect()
}

#[test]
fn a_damaged_format_gives_an_error_or_valid_cases() {
    let mut draw = draws(7);
    let mut generated = 0;
    for name in names() {
        let original = pieces(&source(&name));
        for _ in 0..40 {
            let mut damaged = original.clone();
            let [to, from] = [(); 2].map(|()| draw.int(0, original.len() - 1));
            damaged[to].clone_from(&original[from]);
            let Ok(format) = Format::parse(&damaged.concat()) else {
                continue;
            };
            // Those that no longer accept the original's smallest case would be slow to give up.
            let smallest = common::load(&name)
                .generate(&mut banrye_choices::Draw::from_bytes(&[]), 0, Fill::Any)
                .unwrap();
            if format.validate(smallest.as_bytes()).is_err() {
                continue;
            }
            let text = format.generate(&mut draw, 20, Fill::Any).unwrap();
            let candidates = banrye_choices::passes(&format, &text)
                .into_iter()
                .filter_map(|pass| (pass.make)(0));
            for input in candidates.chain([text]) {
                assert_eq!(
                    format.validate(input.as_bytes()),
                    Ok(()),
                    "{}",
                    damaged.concat()
                );
            }
            generated += 1;
        }
    }
    assert!(generated > 50, "{generated}");
}

#[test]
fn a_format_exactly_at_a_limit_is_accepted() {
    let padded = |text: &str, length: usize| format!("{text}{}", " ".repeat(length - text.len()));
    for source in [
        format!("INT(0,{}1{})", "(".repeat(64), ")".repeat(64)),
        format!("INT(0,{}1)", "-".repeat(64)),
        format!("REGEX(\"{}a{}\")", "(b|c".repeat(64), ")?".repeat(64)),
        format!("REGEX(\"{}\")", "a".repeat(10_000)),
        format!("INT(0,{})", "9".repeat(150_000)),
        "SET(x=2^499999) SPACE".to_owned(),
        (0..127)
            .map(|var| format!("INT(0,9,v{var}) SPACE "))
            .collect(),
        padded("SPACE", 1 << 20),
    ] {
        let format = parse(&source);
        assert_eq!(
            format.validate(common::case(&format, 0, 9, Fill::Any).as_bytes()),
            Ok(()),
            "{source:.40}"
        );
    }
}

#[test]
fn a_comment_ends_at_any_line_ending() {
    for ending in ["\n", "\r\n", "\r"] {
        let format = parse(&["# one digit", "INT(0,9)", ""].join(ending));
        assert_eq!(format.validate(b"7"), Ok(()));
        assert_eq!(format.validate(b"").unwrap_err().format_line, 2);
    }
}
