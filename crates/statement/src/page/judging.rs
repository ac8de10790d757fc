//! What a statement says of how a program is judged.

use std::time::Duration;

use itertools::Itertools;

use super::copied::mended;
use super::sections::{Section, Sections};
use crate::limits::{notation, sentences};
use crate::pattern::Pattern;

static TIME: Pattern = Pattern::new(
    r"(?is)(?:time ?limit|시간 ?제한|제한 ?시간|時間制限|制限時間).{0,160}?\b(\d{1,6}(?:\.\d+)?) ?(ms\b|msec|millisec|s\b|sec|초|秒)",
);
static MEMORY: Pattern = Pattern::new(
    r"(?is)(?:memory ?limit|메모리 ?제한|メモリ制限).{0,160}?\b(\d{1,9}) ?(?:([kmg])i?b\b|(kilo|mega|mebi|giga)bytes?)",
);
static BAEKJOON: Pattern = Pattern::new(r"맞힌 사람|맞은 사람|acmicpc");
static ERROR: Pattern = Pattern::new(
    r"(?i)\b(?:errors?|tolerance|precision|accura\w+|within|differ\w* (?:from .* )?by)\b|오차|誤差|\|a ?- ?b\|",
);
static SMALL_POWER: Pattern = Pattern::new(r"(?:\b([1-9])\*)?\b10 ?\^? ?\(? ?- ?(\d{1,2})\b");
static SMALL_DECIMAL: Pattern = Pattern::new(r"\b0\.\d*[1-9]");
static ANY_CASE: Pattern = Pattern::new(
    r"(?i)\bin (?:any|either|arbitrary) (?:letter )?(?:case|register)\b ?(?:\(|\.|$|you|,)|case.?insensitive|not case.sensitive|대소문자.{0,6}(?:구분|구별)(?:하지 않|이? ?없)|大文字.{0,5}小文字.{0,8}(?:区別(?:し|され)(?:ない|ません)|問[わい])",
);
pub static SEVERAL_ANSWERS: Pattern = Pattern::new(concat!(
    r"(?i)(?:print|output|return|report|give|find)(?:ing)? any\b|\bany (?:one )?of (?:them|these|those|the (?:\w+ )?(?:answers|solutions))|",
    r"\bany (?:\w+ ){0,2}(?:will do|(?:is|will be) (?:accepted|fine|considered correct))|\bin any order|\bwhichever\b|\beither (?:\w+ ){0,3}(?:is|will be) accepted|",
    r"(?:multiple|several|more than one|many) (?:\w+ )?(?:solutions?|answers?)[^.]*\b(?:any|accepted|whichever)\b|(?:print|find|show|output) (?:one such|such an? )|",
    r"\bany \w+ (?:that|which|satisfying)\b[^.]*\b(?:accepted|considered correct)|\b(?:find|construct) (?:an?|one) [^.]*\b(?:that satisfies|satisfying)\b|",
    r"아무\s?(?:거|것|답|순서|경우|하나)|어느 것을|(?:여러|둘 이상|두 가지 이상|다수).{0,30}(?:하나만|하나를|한 [가-힣]{1,2}만|임의|모두 정답)|순서는 상관|스페셜 저지|",
    r"どれを(?:出力|答え)|どの.{0,20}(?:出力|答え).{0,4}も|いずれを(?:出力|答え)|いずれか.{0,3}を出力|(?:一つ|1 ?つ|ひとつ|一例を?)(?:出力|示し|求め|構[成築])|順[序番]は(?:問|任意)|任意の順",
));
static INTERACTIVE: Pattern = Pattern::new(
    r"(?i)(?:this|it) is an interactive|(?:problem|task) is interactive|인터랙티브 문제|インタラクティブな?(?:問題|形式)",
);

#[derive(Clone, Default)]
pub struct Judging {
    pub time: Option<Duration>,
    pub memory_mb: Option<u64>,
    /// Whether the limits get Baekjoon's allowances for slow languages.
    pub has_allowances: bool,
    /// An absolute or relative error.
    pub tolerance: Option<f64>,
    pub ignores_case: bool,
    /// The sentence which allows several answers.
    pub several_answers: Option<String>,
    pub is_interactive: bool,
}

impl Judging {
    pub(super) fn of(sections: &Sections) -> Judging {
        let page = &super::copied::normalised(&sections.all().join("\n"));
        let sentences_under = |section| {
            let lines = mended(&sections.under(section).map_into().collect_vec());
            lines
                .iter()
                .flat_map(|line| sentences::of(line))
                .map(String::from)
                .collect_vec()
        };
        let (output, legend) = (
            sentences_under(Section::Output),
            sentences_under(Section::Legend),
        );
        let constraints = sentences_under(Section::Constraints);
        let about_errors = || {
            output
                .iter()
                .chain(&legend)
                .chain(&constraints)
                .filter(|sentence| ERROR.is_match(sentence))
        };
        let tolerance = about_errors().find_map(|sentence| tolerance(sentence));
        // The legend's "any of them" is mostly a choice that a player has.
        let is_the_task = |sentence: &&String| {
            [
                "rint",
                "utput",
                "ccepted",
                "ind ",
                "출력",
                "스페셜",
                "出力",
                "求め",
            ]
            .iter()
            .any(|verb| sentence.contains(verb))
        };
        let mut allowing = output.iter().chain(legend.iter().filter(is_the_task));
        let several = allowing
            .find(|sentence| SEVERAL_ANSWERS.is_match(sentence) && !ANY_CASE.is_match(sentence));
        let is_about_errors = |sentence: &&String| {
            tolerance.is_none()
                && ["bsolute", "elative", "오차", "誤差"]
                    .iter()
                    .any(|word| sentence.contains(word))
        };
        // A page's badge says only that there is a checker, which a tolerance accounts for.
        let several =
            several.filter(|sentence| tolerance.is_none() || !sentence.contains("스페셜"));
        Judging {
            time: time(page),
            memory_mb: memory_mb(page),
            has_allowances: BAEKJOON.is_match(page) && !page.contains("추가 시간 없음"),
            tolerance,
            ignores_case: output.iter().any(|sentence| ANY_CASE.is_match(sentence)),
            several_answers: several
                .or(output
                    .iter()
                    .filter(|one| ERROR.is_match(one))
                    .find(is_about_errors))
                .cloned(),
            is_interactive: INTERACTIVE.is_match(page),
        }
    }
}

fn time(page: &str) -> Option<Duration> {
    let found = TIME.captures(page)?;
    let unit = if found[2].starts_with(['m', 'M']) {
        0.001
    } else {
        1.0
    };
    let time = Duration::from_secs_f64(found[1].parse::<f64>().ok()? * unit);
    (!time.is_zero()).then_some(time)
}

fn memory_mb(page: &str) -> Option<u64> {
    let found = MEMORY.captures(page)?;
    let count: u64 = found[1].parse().ok()?;
    let megabytes = match found.get(2).or(found.get(3))?.as_str().as_bytes()[0] | 32 {
        b'k' => count.div_ceil(1024),
        b'g' => count * 1024,
        _ => count,
    };
    (megabytes > 0).then_some(megabytes)
}

pub fn tolerance(sentence: &str) -> Option<f64> {
    let plain = notation::plain(sentence).text;
    match SMALL_POWER.captures(&plain) {
        Some(found) => format!(
            "{}e-{}",
            found.get(1).map_or("1", |digit| digit.as_str()),
            &found[2]
        )
        .parse()
        .ok(),
        None => SMALL_DECIMAL.find(&plain)?.as_str().parse().ok(),
    }
}
