//! A statement's subtasks: from a table, from numbered headings, or from sentences that give points.

use itertools::Itertools;

use crate::pattern::Pattern;

const MOST_SUBTASKS: usize = 100;

/// Limits that hold for a part of the tests only.
#[derive(Clone, Default)]
pub struct Subtask {
    pub points: Option<f64>,
    /// None if it has only the problem's own.
    pub limits: Vec<String>,
}

static HEADING: Pattern = Pattern::new(
    r"(?i)^\W*(?:sub-?task|(?:test )?group|test set|서브\s*태스크|부분\s*문제|小課題)\s*#?\s*\$?\d+\$?\b\.?",
);
static POINTS: Pattern =
    Pattern::new(r"(?i)\$?(\d+(?:\.\d+)?)\$? ?(?:(?:points?|pts?|marks?)\b|점|点|\\?%\$?)");
/// Of an item such as `1. (5 点) N = 1`, or of what follows a heading.
static BRACKETED_POINTS: Pattern = Pattern::new(
    r"(?i)^[\s:—-]*(?:\d+\.\s*)?[(\[]?\s*\$?(\d+(?:\.\d+)?)\$? ?(?:points?|pts?|marks?|점|点|\\?%)\s*(?:[)\]][\s:—-]*|[:—-]\s*|$)",
);
static LAST_POINTS: Pattern =
    Pattern::new(r"(?i)\s*[(\[]\s*\$?(\d+)\$? ?(?:points?|pts?|marks?|점|点)\s*[)\]]\.?\s*$");
/// In each, group 1 is the limits.
static SENTENCES: [Pattern; 5] = [
    Pattern::new(
        r"(?i)\b(?:points?|marks?)\b.*?\b(?:test ?sets?|data ?sets?|tests?|cases|inputs?)\b.*?\b(?:satisfying|satisfy|satisfies|where|in which|such that|with)\b(?: the (?:following|additional constraints?|conditions?))?[:,]? *(.*)",
    ),
    Pattern::new(
        r"(?i)^\W*(?:in|for)\b[^,]*?(?:\d\$? ?(?:points?|marks?|\\?%)|of the \d+ (?:available )?(?:points|marks))[^,]*[,:] *(?:it (?:holds|will hold|is guaranteed) that )?(.*)",
    ),
    Pattern::new(r"^\W*?(.*?)\s*(?:を満たす|である)(?:データセット|テストケース|入力).*点"),
    Pattern::new(r"(?:%|점).{0,20}(?:데이터|테스트 ?케이스|입력)(?:는|에서는?|에 대해)\s*(.*)"),
    Pattern::new(r"(?i)\bpoints?\b.*\b(without (?:any )?(?:additional|further) constraints)"),
];
static UNLIMITED: Pattern = Pattern::new(
    r"(?i)^\W*(?:(?:there (?:are|is) )?(?:no|without)(?: any)? (?:additional|further|other|extra|special)|(?:the )?(?:original|full) constraints|none\W*$|추가(?:적인)? ?(?:제한|제약|조건).{0,8}없|(?:문제의 )?원래 (?:제한|조건)|追加の?制約.{0,3}(?:ない|なし|ありません)|$)",
);
static FIRST_COLUMN: Pattern = Pattern::new(
    r"(?i)^\W*(?:sub-?tasks?|(?:test )?groups?|번호|서브\s*태스크|부분\s*문제|小課題|番号)(?: (?:number|no\.?|#))?\W*$",
);
static POINTS_COLUMN: Pattern = Pattern::new(
    r"(?i)^\W*(?:(?:max(?:imum)? )?(?:points?|scores?|marks)(?: value| awarded)?|배점|점수|配点|得点)\W*$",
);
static LIMITS_COLUMN: Pattern = Pattern::new(
    r"(?i)^\W*(?:(?:additional |input |further )?(?:limits?|constraints?|restrictions?|conditions?)|(?:추가 )?(?:제한|제약 ?조건|조건)|追加の?制約|制約)\W*$",
);
static OTHER_COLUMN: Pattern = Pattern::new(
    r"(?i)^\W*(?:dependenc|required|necessary|feedback|comment|note|비고)[\w ]{0,16}\W*$",
);
static SHARE: Pattern = Pattern::new(r"(\d+)\$? of the \$?\d+");
static RULE: Pattern = Pattern::new(r"\\(?:hline|\w+rule)\b|^\{[|lcrp{}\w.\\ ]*\}");
static PREAMBLE: Pattern =
    Pattern::new(r"(?i)^\W*your (?:solution|program) will be tested on .*\bgroups");
static BULLET: Pattern = Pattern::new(r"^\s*(?:[*•・-]\s+)");

fn cells(line: &str) -> Vec<String> {
    let line = RULE.replace_all(line, "").replace("\\&", "\u{fdd0}");
    let cells = line
        .split(['\t', '&'])
        .map(|cell| cell.trim().replace('\u{fdd0}', "\\&"));
    cells.filter(|cell| !cell.is_empty()).collect()
}

fn number(cell: &str) -> Option<f64> {
    let bare = cell.trim_matches(['$', ' ', '.']).parse().ok();
    bare.or_else(|| POINTS.captures(cell)?[1].parse().ok())
        .filter(|number: &f64| number.is_finite())
}

pub fn is_a_column(cell: &str) -> bool {
    FIRST_COLUMN.is_match(cell) || POINTS_COLUMN.is_match(cell)
}

/// Where the subtasks begin among the problem's own limits.
pub fn start_among(lines: &[String]) -> Option<usize> {
    let starts = |(nth, line): (usize, &String)| {
        let is_a_head = || {
            let head = Vec::from_iter(lines[nth..].iter().take(3).flat_map(|line| cells(line)));
            head.first()
                .is_some_and(|first| FIRST_COLUMN.is_match(first))
                && head.iter().any(|cell| POINTS_COLUMN.is_match(cell))
        };
        crate::limits::SUBTASK
            .find(line)
            .is_some_and(|found| found.start() == 0)
            || HEADING.is_match(line) && POINTS.is_match(line)
            || PREAMBLE.is_match(line)
            || is_a_head()
    };
    lines.iter().enumerate().position(starts)
}

/// `own` are the lines that are about subtasks. Among the `others`, only a sentence that gives points is.
pub fn read(own: &[String], others: &[String]) -> Vec<Subtask> {
    let readings = [
        of_a_table(own),
        under_headings(own),
        of_sentences(others, false)
            .into_iter()
            .chain(of_sentences(own, true))
            .collect(),
    ];
    let mut subtasks = readings
        .into_iter()
        .find(|all| !all.is_empty())
        .unwrap_or_default();
    subtasks.truncate(MOST_SUBTASKS);
    for Subtask { limits, .. } in &mut subtasks {
        limits
            .iter_mut()
            .for_each(|line| *line = BULLET.replace(line, "").trim().into());
        limits.retain(|line| !UNLIMITED.is_match(line));
    }
    subtasks
}

/// A page gives each cell a line, and each paragraph of a cell too.
fn of_a_table(lines: &[String]) -> Vec<Subtask> {
    let all = lines.iter().flat_map(|line| cells(line)).collect_vec();
    let is_known = |cell: &&String| {
        [&POINTS_COLUMN, &LIMITS_COLUMN, &OTHER_COLUMN]
            .iter()
            .any(|it| it.is_match(cell))
    };
    let head = |nth: usize| {
        let columns = all[nth + 1..].iter().take_while(is_known).collect_vec();
        let place = |name: &Pattern| columns.iter().position(|cell| name.is_match(cell));
        let places = place(&POINTS_COLUMN).zip(place(&LIMITS_COLUMN));
        places
            .filter(|_| FIRST_COLUMN.is_match(&all[nth]))
            .map(|places| (nth + 1 + columns.len(), columns.len(), places))
    };
    let Some((start, width, (points, limits))) = (0..all.len()).find_map(head) else {
        return Vec::new();
    };
    let (mut rows, mut next) = (Vec::<Vec<&String>>::new(), None);
    for cell in &all[start..] {
        let own = number(cell).filter(|&own| next.is_none_or(|next| own == next));
        match rows.last_mut() {
            Some(row) if own.is_none() || row.len() < width => row.push(cell),
            _ => {
                rows.push(Vec::new());
                next = own.map(|own| own + 1.0);
            }
        }
    }
    // Only formulas can be told to be more of the last cell, and not what follows the table.
    if let Some(last) = rows.last_mut() {
        let is_prose =
            |cell: &&String| !cell.contains(['$', '<', '≤', '=']) && number(cell).is_none();
        let end = last
            .iter()
            .skip(width)
            .position(is_prose)
            .map_or(last.len(), |more| width + more);
        last.truncate(
            if last.iter().take(width).any(|it| UNLIMITED.is_match(it)) {
                width
            } else {
                end
            },
        );
    }
    let subtask = |row: &Vec<&String>| {
        let more = row.len().checked_sub(width)?;
        Some(Subtask {
            points: number(row[points + if points > limits { more } else { 0 }]),
            limits: row[limits..=limits + more]
                .iter()
                .map(|&cell| cell.clone())
                .collect(),
        })
    };
    rows.iter().filter_map(subtask).collect()
}

fn under_headings(lines: &[String]) -> Vec<Subtask> {
    let mut subtasks = Vec::<Subtask>::new();
    for line in lines {
        let line = BULLET.replace(line, "");
        let after_heading = HEADING.find(&line).map(|found| &line[found.end()..]);
        let mut rest = after_heading.unwrap_or(&line);
        let points = BRACKETED_POINTS
            .captures(rest)
            .or_else(|| LAST_POINTS.captures(rest));
        let awaits_points = subtasks
            .last()
            .is_some_and(|last| last.points.is_none() && last.limits.is_empty());
        if after_heading.is_some() || points.is_some() && !awaits_points {
            subtasks.push(Subtask::default());
        }
        let Some(last) = subtasks.last_mut() else {
            continue;
        };
        if let Some((found, whole)) = points.as_ref().and_then(|it| Some((it, it.get(0)?))) {
            last.points = found[1].parse().ok();
            rest = if whole.start() == 0 {
                &rest[whole.end()..]
            } else {
                &rest[..whole.start()]
            };
        }
        let rest = rest.trim_start_matches([':', ' ', '—']);
        last.limits.extend((!rest.is_empty()).then(|| rest.into()));
    }
    subtasks
}

/// A sentence that ends with no limits has them in the lines after it, if those `are_its_own`.
fn of_sentences(lines: &[String], are_its_own: bool) -> Vec<Subtask> {
    let (mut subtasks, mut is_open) = (Vec::<Subtask>::new(), false);
    for line in lines {
        let line = BULLET.replace(line, "");
        let is_about_one = are_its_own || crate::limits::SUBTASK.is_match(&line);
        let found = SENTENCES
            .iter()
            .find_map(|it| it.captures(&line))
            .filter(|_| is_about_one);
        if let Some(found) = found {
            let limits = found[1].trim();
            is_open = are_its_own && !limits.contains(char::is_alphanumeric);
            let points = SHARE
                .captures(&line)
                .or_else(|| POINTS.captures(&line))
                .and_then(|it| it[1].parse().ok());
            subtasks.push(Subtask {
                points,
                limits: vec![limits.into()],
            });
        } else if let Some(last) = subtasks.last_mut().filter(|_| is_open) {
            last.limits.push(line.into());
        }
    }
    subtasks
}
