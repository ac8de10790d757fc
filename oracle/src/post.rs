//! Cuts the program out of a saved blog post or a Markdown file.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::languages::pattern;
use crate::text::contains_any;
use crate::{Language, Source, invisible};

/// A program found among prose.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cut {
    /// What it is written in.
    pub language: Language,
    /// The line of the post that it starts on, counted from 1.
    pub first_line: usize,
    /// Its lines as they stand in the post, each ending in a line feed.
    pub code: String,
}

impl Cut {
    /// The SHA-256 of the code, in hexadecimal.
    pub fn sha256(&self) -> String {
        crate::cache::sha256(&self.code)
    }

    /// The program on its own line numbers, so that a traceback points into the post.
    pub fn source(&self, shown: &str) -> Source {
        let code = "\n".repeat(self.first_line - 1) + &self.code;
        Source::new(self.language, &code, shown)
    }
}

/// Finds the program: the longest code fence if there is one, or else the longest run of code.
pub fn cut(post: &str) -> Option<Cut> {
    let lines: Vec<&str> = post.lines().collect();
    let visible = invisible::without(post.as_bytes());
    let visible = String::from_utf8_lossy(&visible);
    let as_seen: Vec<&str> = visible.lines().collect();
    let (language, range) = fenced(&as_seen).or_else(|| unfenced(&as_seen))?;
    // A fence inside a list item is indented, and its code with it.
    let above = as_seen[..range.start].last();
    let fence = above.filter(|line| is_fence(line));
    let margin = fence.map_or("", |line| &line[..line.len() - line.trim_start().len()]);
    let code = lines[range.clone()]
        .iter()
        .flat_map(|line| [line.strip_prefix(margin).unwrap_or(line), "\n"]);
    Some(Cut {
        language,
        first_line: range.start + 1,
        code: code.collect(),
    })
}

type Found = (Language, Range<usize>);

fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~")
}

fn fenced(lines: &[&str]) -> Option<Found> {
    let fences = Vec::from_iter((0..lines.len()).filter(|&line| is_fence(lines[line])));
    let blocks = fences.chunks(2).filter_map(|pair| {
        let body = pair[0] + 1..pair.get(1).copied().unwrap_or(lines.len());
        let code = &lines[body.clone()];
        let info = lines[pair[0]].trim().trim_start_matches(['`', '~']);
        let tag = info.split_whitespace().next().unwrap_or_default();
        let language = match Language::named(&tag.to_lowercase()) {
            // Blogs label C++ as C.
            Some(Language::C) => braced_language(code).unwrap_or(Language::C),
            Some(language) => language,
            None => unfenced(&Vec::from_iter(code.iter().map(|line| line.trim())))?.0,
        };
        let filled = code.iter().any(|line| !line.trim().is_empty());
        filled.then_some((language, body))
    });
    blocks.max_by_key(|(_, body)| (reads_and_prints(&lines[body.clone()]), body.len()))
}

/// A whole program does both; an excerpt that the prose discusses seldom does.
fn reads_and_prints(lines: &[&str]) -> bool {
    let mentions = |words: &[&str]| lines.iter().any(|line| contains_any(line, words));
    let reads = mentions(&[
        "input",
        "stdin",
        "open(",
        "read",
        "scanf",
        "cin",
        "System.in",
    ]);
    reads && mentions(&["print", "write", "cout", "console.log"])
}

fn unfenced(lines: &[&str]) -> Option<Found> {
    match braced_language(lines) {
        Some(language) => Some((language, braced_range(lines)?)),
        None => Some((Language::Python, python_range(lines)?)),
    }
}

fn braced_language(lines: &[&str]) -> Option<Language> {
    let has = |start: &str| lines.iter().any(|it| it.trim_start().starts_with(start));
    let mentions = |word: &str| lines.iter().any(|line| line.contains(word));
    if (has("#include") || has("# include")) && mentions("main") {
        let signs = ["namespace", "std::", "<iostream>", "<cstdio>", "stdc++"];
        let plus = signs.into_iter().any(mentions);
        Some(if plus { Language::Cpp } else { Language::C })
    } else if mentions("static void main") {
        Some(Language::Java)
    } else if has("fn main()") {
        Some(Language::Rust)
    } else {
        (mentions("require(") && mentions("console.log")).then_some(Language::JavaScript)
    }
}

/// From the first line that opens a program to the last that closes a statement.
fn braced_range(lines: &[&str]) -> Option<Range<usize>> {
    static OPENS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^(#\s*(include|define|pragma)|(package|import|use|using|public|class|fn|const|let|var|function)\b.*[;{()=]|(public )?class \S+$)",
        )
    });
    let start = lines.iter().position(|line| OPENS.is_match(line))?;
    let closes = |line: &&str| line.is_ascii() && line.trim_end().ends_with(['}', ';', ')']);
    let length = lines[start..].iter().rposition(closes)? + 1;
    Some(start..start + length)
}

/// The best run of lines in which every unindented line is a statement or a comment.
fn python_range(lines: &[&str]) -> Option<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut run: Option<Range<usize>> = None;
    let mut first_comment = None;
    let mut lexer = Lexer::default();
    for (number, line) in lines.iter().enumerate() {
        let text = line.trim();
        if text.is_empty() {
            continue;
        }
        let continues = lexer.quote.is_some() || lexer.depth > 0 && text.is_ascii();
        let bare = lexer.without_strings_and_comments(line);
        let indented = line.starts_with(char::is_whitespace);
        if text.starts_with('#') && !continues {
            first_comment.get_or_insert(number);
        } else if (run.is_some() && (continues || indented)) || (!indented && is_statement(&bare)) {
            let start = run.map_or(first_comment.unwrap_or(number), |run| run.start);
            run = Some(start..number + 1);
        } else {
            runs.extend(run.take());
            (first_comment, lexer) = (None, Lexer::default());
        }
    }
    runs.extend(run);
    runs.into_iter()
        .max_by_key(|run| (reads_and_prints(&lines[run.clone()]), run.len()))
}

/// Whether an unindented line starts as Python does. It need not be correct Python: a typing
/// mistake should be reported as one, not cut the program in two.
fn is_statement(bare: &str) -> bool {
    static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
        let name = r"[A-Za-z_\x{ac00}-\x{d7a3}][\w\x{ac00}-\x{d7a3}]*";
        let target = format!(r"[*(\[]*{name}(\.{name}|\[.*\])*[)\]]*");
        let forms = [
            r"import [\w.]+\s*($|[,;]|as )".to_owned(),
            r"from [\w.]+ import ".to_owned(),
            format!(r"(def|class) {name}\s*[(:]"),
            r"(if|elif|while|for|with|match)\b.*[:(\[=<>]|for .* in ".to_owned(),
            r"(else|try|finally)\s*:|except\b.*:|(raise|assert|del|global) \w+\s*($|[^\w\s])|pass$"
                .to_owned(),
            format!(r"@{name}(\.{name})*(\(|$)|[)\]}}]"),
            format!(
                r"{target}(\s*,\s*{target})*\s*,?\s*(: *[\w\[\], .|]+)?([-+*/%&|^]|//|\*\*|<<|>>)?=\s*[^\s=>]"
            ),
            r"[A-Za-z_][\w.]*(\[.*\])?[\w.]*\s?\(.*[(),\[]\s*;?\s*$".to_owned(),
            format!(r"{name}\(\)$|''$"),
        ];
        pattern(&format!("^(?:{})", forms.join("|")))
    });
    // Two Korean words in a row are a sentence, whatever comes before them.
    static SENTENCE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"[\x{ac00}-\x{d7a3}] +[\x{ac00}-\x{d7a3}]|[\x{ac00}-\x{d7a3}]\.$")
    });
    let bare = bare.replace('\u{a0}', " ");
    STATEMENT.is_match(bare.trim_end()) && !SENTENCE.is_match(bare.trim_end())
}

const QUOTES: [&str; 4] = ["\"\"\"", "'''", "\"", "'"];

/// Follows brackets and triple-quoted strings from line to line.
#[derive(Default)]
struct Lexer {
    depth: usize,
    quote: Option<&'static str>,
}

impl Lexer {
    /// The line with its comment gone and each string as `''`.
    fn without_strings_and_comments(&mut self, line: &str) -> String {
        let mut bare = String::new();
        let mut rest = line;
        while let Some(c) = rest.chars().next() {
            let mut length = c.len_utf8();
            if let Some(quote) = self.quote {
                if rest.starts_with(quote) {
                    (self.quote, length) = (None, quote.len());
                } else if c == '\\' {
                    length += rest[1..].chars().next().map_or(0, char::len_utf8);
                }
            } else if let Some(quote) = QUOTES.into_iter().find(|quote| rest.starts_with(quote)) {
                (self.quote, length) = (Some(quote), quote.len());
                bare += "''";
            } else if c == '#' {
                break;
            } else {
                self.depth += usize::from("([{".contains(c));
                self.depth = self.depth.saturating_sub(usize::from(")]}".contains(c)));
                bare.push(c);
            }
            rest = &rest[length..];
        }
        self.quote = self.quote.filter(|quote| quote.len() == 3);
        bare
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROGRAM: &str = "# 입력\nimport sys\n\ndef 읽기():\n    return [*map(int, input().split())]\n\
        \"\"\"\n설명 문장 입니다\n\"\"\"\nsteps = [\n(0, 1),\n]\nn, m = 읽기()\n\t# note\nprint(n + m) # 답 출력\n";

    #[test]
    fn python_is_cut_from_between_prose() {
        let before = "1234 - 문제\n\nhttps://example.org/1\n\n[그림 1]\n답 = 모든 수의 합\nfor each row we add\n코드\n\n";
        let post = format!("{before}{PROGRAM}\n\u{a0}\n\n후기\n   들여 쓴 글\nx = 3\n");
        for post in [post.clone(), post.replace('\n', "\r\n")] {
            let found = cut(&post).unwrap();
            assert_eq!((found.language, found.first_line), (Language::Python, 10));
            assert_eq!(found.code, PROGRAM);
        }
    }

    #[test]
    fn a_typing_mistake_stays_inside_the_program() {
        let program = "n = int(input())\nfor i in range(n)\n    n += 1\nprint(n)\n";
        assert_eq!(
            cut(&format!("Code\n{program}Thanks.")).unwrap().code,
            program
        );
    }

    #[test]
    fn an_invisible_character_does_not_end_the_program() {
        for program in [
            "n = int(input())\n\u{200b}n += 1\n\u{2060}\nprint(n)\u{200e}\n",
            "#include <stdio.h>\nint main() {\n}\u{200b}\n",
        ] {
            assert_eq!(
                cut(&format!("Code\n{program}Thanks.")).unwrap().code,
                program
            );
        }
    }

    #[test]
    fn the_whole_program_beats_a_longer_excerpt() {
        let post = "```python\na = 1\nb = 2\nc = 3\n```\n- text\n  ```\n  print(input())\n  ```\n```\n1 2\n3 4\n```";
        let found = cut(post).unwrap();
        assert_eq!((found.first_line, &*found.code), (8, "print(input())\n"));
    }

    #[test]
    fn braced_languages_are_found_without_fences() {
        for (language, code) in [
            (Language::Cpp, "#include <iostream>\nint main() {\n}\n"),
            (Language::C, "#include <stdio.h>\nint main() {\n}\n"),
            (
                Language::Java,
                "public class A {\n  public static void main(String[] a) {}\n}\n",
            ),
            (Language::Rust, "use std::io;\nfn main() {\n}\n"),
            (
                Language::JavaScript,
                "const fs = require('fs');\nconsole.log(1);\n",
            ),
        ] {
            let found = cut(&format!("풀이\n\n{code}\n후기 (끝)\n")).unwrap();
            assert_eq!((found.language, &*found.code), (language, code));
        }
    }

    #[test]
    fn prose_alone_holds_no_program() {
        assert_eq!(
            cut("# 제목\n\n풀이 (구현)\nif you like, read on\nex>\n```\n1 2\n```\n"),
            None
        );
    }
}
