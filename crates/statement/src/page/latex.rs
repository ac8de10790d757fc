//! A LaTeX source, as Kattis, Polygon's `olymp.sty` or a course has it.

use super::Block;
use crate::pattern::{Pattern, Rewriting};

static VERBATIM: Pattern = Pattern::new(concat!(
    r"(?s)\\begin\{(?:verbatim|lstlisting|Verbatim|alltt)\}(?:\[[^\]\n]*\])?(.*?)\\end\{(?:verbatim|lstlisting|Verbatim|alltt)\}",
    r"|\\exmp\s*\{((?:[^{}]|\{[^{}]*\})*)\}[%\s]*\{((?:[^{}]|\{[^{}]*\})*)\}",
));

/// After these a heading is a line that starts with `#`, and any other line is a paragraph.
static PROSE: Rewriting = Rewriting::new(&[
    (r"(?m)(^|[^\\\n])%.*\n?", "$1"),
    (r"(?s)^.*\\begin\{document\}", ""),
    (r"([^\n])\n[ \t]*", "$1 "),
    (
        r"\\begin\{problem\}(?:\s*\{[^{}]*\}){3}\s*\{([^{}]*)\}\s*\{([^{}]*)\}",
        "\nTime limit: $1\nMemory limit: $2\n",
    ),
    (
        r"\\(?:(?:sub)*section|paragraph|problemname|title)\*?\s*\{([^{}]*)\}",
        "\n#$1\n",
    ),
    (
        r"\\(Input|Output)File\b|\\begin\{(Input|Output)\}",
        "\n#$1$2\n",
    ),
    (
        r"\\(Examples?|Notes?|Constraints|Scoring|Interaction|Explanations?)\b",
        "\n#$1\n",
    ),
    (
        r"\\illustration(?:\s*\{[^{}]*\}){3}|\\includegraphics(?:\[[^\]]*\])?\{[^{}]*\}",
        "",
    ),
    (
        r"\\(?:begin|end)\{[\w*]+\}|\\item\b|\\\\|\\(?:par|newline|maketitle|noindent|\w+skip)\b",
        "\n",
    ),
    (r"\\(?:textbf|textit|emph|underline)\s*\{([^{}]*)\}", "$1"),
    (r"``|''|<<|>>", "\""),
    (r"`(.)'", "'$1'"),
    (r"---?", "—"),
    ("~", " "),
]);

pub fn blocks(text: &str) -> Vec<Block> {
    let (mut blocks, mut start) = (Vec::new(), 0);
    for found in VERBATIM.captures_iter(text) {
        let whole = found.get(0).expect("a match has its group 0");
        blocks.extend(prose(&text[start..whole.start()]));
        blocks.extend(
            found
                .get(1)
                .map(|text| Block::Verbatim(text.as_str().into())),
        );
        for (group, heading) in [(2, "sample input"), (3, "sample output")] {
            let sample = found
                .get(group)
                .map(|text| text.as_str().replace("\\#", "#"));
            let headed = |text| [Block::Heading(heading.into()), Block::Verbatim(text)];
            blocks.extend(sample.into_iter().flat_map(headed));
        }
        start = whole.end();
    }
    blocks.extend(prose(&text[start..]));
    blocks
}

fn prose(text: &str) -> Vec<Block> {
    let block = |line: &str| match line.strip_prefix('#') {
        Some(heading) => Block::Heading(heading.into()),
        None => Block::Text(line.trim().into()),
    };
    let text = PROSE.apply(text);
    text.lines()
        .filter(|line| !line.trim().is_empty())
        .map(block)
        .collect()
}
