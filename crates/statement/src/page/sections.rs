//! Sorts a page's lines under their headings, and pairs each sample with its answer.

use std::collections::VecDeque;

use super::Block;
use super::copied::normalised;
use crate::pattern::Pattern;

const MOST_SAMPLES: usize = 200;
const LONGEST_HEADING: usize = 120;

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Legend,
    Input,
    Constraints,
    Output,
    Interaction,
    Subtasks,
    Samples,
    SampleInput,
    SampleOutput,
    Other,
}

use Section::*;

/// In lower case, and without spaces, digits and punctuation.
const HEADINGS: [(Section, &str); 10] = [
    (
        Legend,
        "problem problemstatement statement description problemdescription task legend story background 문제 문제설명 問題 問題文",
    ),
    (
        Input,
        "input inputs inputformat inputspecification inputdescription inputdata theinput 입력 입력형식 입력설명 입력조건 入力 入力形式",
    ),
    (
        Constraints,
        "constraints constraintsandscoring constraint limits limit bounds restrictions inputconstraints inputlimits assumptions 제한 제한사항 제한조건 제약 제약조건 제약사항 制約 制限 制約条件",
    ),
    (
        Output,
        "output outputs outputformat outputspecification outputdescription outputdata theoutput 출력 출력형식 출력설명 출력조건 出力 出力形式",
    ),
    (
        Interaction,
        "interaction interactionprotocol inputandoutput inputoutput 인터랙션 入出力",
    ),
    (
        Subtasks,
        "subtask subtasks subtaskpoints points scoring grading partialscore partialscores partialpoints 서브태스크 서브태스크점 부분문제 배점 部分点 小課題",
    ),
    (
        Samples,
        "example examples sample samples sampletests sampletest samplecases exampletests 예제 예시 입출력예 입출력예제 入出力例 例",
    ),
    (
        SampleInput,
        "sampleinput sampleinputs exampleinput inputexample inputsample 예제입력 입력예제 입력예시 입력예 예시입력 入力例",
    ),
    (
        SampleOutput,
        "sampleoutput sampleoutputs exampleoutput outputexample outputsample expectedoutput outputforsampleinput outputforthesampleinput 예제출력 출력예제 출력예시 출력예 예시출력 出力例",
    ),
    (
        Other,
        "note notes hint hints explanation explanations sampleexplanation source tags editorial 힌트 노트 출처 알고리즘분류 분류 설명 메모 성능요약 제출일자 채점및기타정보 注記 注意 ヒント 解説",
    ),
];

static BUTTON: Pattern = Pattern::new(r"^\s*(?:Copy|copy|복사|コピー)\s*$");
/// Codeforces says under `input` and `output` which files are meant.
static STREAM: Pattern =
    Pattern::new(r"(?i)^\s*(?:standard (?:in|out)put|std(?:in|out)|\w+\.(?:txt|in|out))\s*$");
static SENTENCE: Pattern = Pattern::new(
    r"[[:alpha:]]{2,},? [[:alpha:]]{2,},? .*[.:,]|(?:ます|です|。|다\.)|^(?:The|In|For|If|There|This|Here|We|You|Note) ",
);

pub struct Sections {
    lines: Vec<(Section, String)>,
    pub samples: Vec<(String, Option<String>)>,
    pub notes: Vec<String>,
    current: Section,
    has_input: bool,
    has_reached_samples: bool,
    /// The headings of samples that wait for their text. A table has two in a row.
    waiting: VecDeque<Section>,
    /// The text under a sample's heading, where no markup sets it off.
    loose: Vec<String>,
    answers: Vec<String>,
}

fn section_named(heading: &str) -> Option<Section> {
    let mut key =
        normalised(Some(heading).filter(|_| heading.len() <= LONGEST_HEADING)?).to_lowercase();
    key.retain(char::is_alphabetic);
    let key = ["copy", "복사", "コピー"]
        .iter()
        .fold(&*key, |key, button| key.trim_end_matches(button));
    let is_its = |(_, names): &&(Section, &str)| names.split(' ').any(|name| name == key);
    Some(HEADINGS.iter().find(is_its)?.0)
}

/// The headings that a block is or starts with, and the text after them.
fn headings(block: &Block) -> Option<(Vec<Section>, &str)> {
    let (Block::Heading(text) | Block::Text(text)) = block else {
        return None;
    };
    let (label, rest) = text.split_once([':', '：']).unwrap_or((text, ""));
    let is_sentence = matches!(block, Block::Text(_)) && label.trim_end().ends_with(['.', '。']);
    let cells = label.split('\t').filter(|cell| !cell.trim().is_empty());
    let sections: Vec<_> = cells.map(section_named).collect::<Option<_>>()?;
    (!sections.is_empty() && !is_sentence).then_some((sections, rest.trim()))
}

pub fn has_headings(blocks: &[Block]) -> bool {
    let found = Vec::from_iter(blocks.iter().filter_map(headings).flat_map(|found| found.0));
    let has = |sections: [Section; 2]| sections.iter().any(|section| found.contains(section));
    has([Input, Constraints]) && has([Output, SampleInput])
        || has([SampleInput; 2]) && has([SampleOutput; 2])
}

impl Sections {
    pub fn of(blocks: Vec<Block>) -> Result<Sections, String> {
        let mut sections = Sections {
            lines: Vec::new(),
            samples: Vec::new(),
            notes: Vec::new(),
            current: Legend,
            has_input: false,
            has_reached_samples: false,
            waiting: VecDeque::new(),
            loose: Vec::new(),
            answers: Vec::new(),
        };
        let is_text = |block: &Block, pattern: &Pattern| matches!(block, Block::Text(text) if pattern.is_match(text));
        let mut blocks = blocks
            .into_iter()
            .filter(|block| !is_text(block, &BUTTON))
            .peekable();
        while let Some(block) = blocks.next() {
            match headings(&block).filter(|(found, _)| sections.may_begin(found[0], &block)) {
                Some((_, rest)) if STREAM.is_match(rest) => {}
                Some(_) if blocks.next_if(|next| is_text(next, &STREAM)).is_some() => {}
                // Its number and its points are part of such a heading, and a table of them has such a head.
                Some((found, _))
                    if found[0] == Subtasks || sections.is_in_a_head(&block, found[0]) =>
                {
                    sections.begin(if found[0] == Subtasks {
                        Subtasks
                    } else {
                        sections.current
                    })?;
                    if let Block::Heading(text) | Block::Text(text) = block {
                        sections.lines.push((sections.current, text));
                    }
                }
                Some((found, rest)) => {
                    found
                        .into_iter()
                        .try_for_each(|section| sections.begin(section))?;
                    if !rest.is_empty() {
                        sections.add(Block::Text(rest.into()))?;
                    }
                }
                None => sections.add(block)?,
            }
            if sections.samples.len() > MOST_SAMPLES {
                return Err(format!("it passes the limit of {MOST_SAMPLES} samples"));
            }
        }
        sections.close_loose_sample()?;
        for (sample, answer) in sections.samples.iter_mut().zip(sections.answers.drain(..)) {
            sample.1 = Some(answer);
        }
        Ok(sections)
    }

    /// The head of a column of subtasks' limits reads like the heading of the problem's own.
    fn is_in_a_head(&self, block: &Block, section: Section) -> bool {
        let follows_a_column = self
            .lines
            .last()
            .is_some_and(|(_, line)| super::subtasks::is_a_column(line));
        matches!(block, Block::Text(_)) && section == Constraints && follows_a_column
    }

    /// The first line of a sample is never a heading, unless it is the other half of a table's.
    fn may_begin(&self, section: Section, block: &Block) -> bool {
        matches!(block, Block::Heading(_))
            || matches!(section, SampleInput | SampleOutput | Input | Output)
            || self.waiting.is_empty()
            || self.current == SampleOutput && !self.loose.is_empty()
    }

    fn begin(&mut self, section: Section) -> Result<(), String> {
        let section = match section {
            Input if self.has_reached_samples => SampleInput,
            Output if self.has_reached_samples => SampleOutput,
            // Before the samples, a note may still promise something.
            Other if !self.has_reached_samples => Legend,
            section => section,
        };
        if section != SampleOutput || self.loose.iter().any(|line| !line.trim().is_empty()) {
            self.close_loose_sample()?;
        }

        // A legend may have an example of its own, before the input is described.
        self.has_input |= section == Input;
        self.has_reached_samples |= section == SampleInput || section == Samples && self.has_input;
        self.waiting
            .extend(matches!(section, SampleInput | SampleOutput).then_some(section));
        self.current = match section {
            Samples if !self.has_reached_samples => Legend,
            section => section,
        };
        Ok(())
    }

    fn add(&mut self, block: Block) -> Result<(), String> {
        match block {
            Block::Heading(text)
                if self.current == Subtasks && text.contains(|it: char| it.is_ascii_digit()) =>
            {
                self.lines.push((Subtasks, text))
            }
            Block::Heading(_) if self.has_reached_samples => return self.begin(Other),
            Block::Heading(_) => {}
            Block::Verbatim(text) if !self.waiting.is_empty() => {
                self.loose.clear();
                self.take_sample(&text);
            }
            Block::Text(line) if !self.waiting.is_empty() => self.loose.push(line),
            Block::Text(line) => self.lines.push((self.current, line)),
            Block::Verbatim(text) => self
                .lines
                .extend(text.lines().map(|line| (self.current, line.into()))),
        }
        Ok(())
    }

    fn take_sample(&mut self, text: &str) {
        let text = text.trim_start_matches('\n').trim_end().to_owned() + "\n";
        match self.waiting.pop_front() {
            Some(SampleInput) => self.samples.push((text, None)),
            // One more would be taken for the answer to the next sample.
            _ if self.answers.len() == self.samples.len() => {}
            _ => self.answers.push(text),
        }
    }

    fn close_loose_sample(&mut self) -> Result<(), String> {
        let mut text = std::mem::take(&mut self.loose).join("\n").trim().to_owned();
        if self.waiting.len() > 1 {
            // A table's cells are copied with a tab or an empty line between them.
            let parts = ["\t", "\n\n"].map(|between| Vec::from_iter(text.split(between)));
            let Some([input, answer]) = parts
                .iter()
                .map(Vec::as_slice)
                .find(|parts| parts.len() == 2)
            else {
                let number = self.samples.len() + 1;
                return Err(format!(
                    "nothing shows where the input of sample {number} ends and its output begins; put an empty line there"
                ));
            };
            self.take_sample(input);
            text = (*answer).to_owned();
        }
        match self.waiting.front() {
            Some(SampleOutput) => self.take_sample(&without_explanation(&text)),
            Some(_) => self.take_sample(&text),
            None => {}
        }
        self.waiting.clear();
        Ok(())
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(|(_, line)| &**line)
    }

    pub fn under(&self, section: Section) -> impl Iterator<Item = &str> {
        let lines = self.lines.iter().filter(move |line| line.0 == section);
        lines.map(|(_, line)| &**line)
    }

    pub fn take(&mut self, section: Section) -> Vec<String> {
        let lines = self.lines.extract_if(.., |line| line.0 == section);
        lines.map(|(_, line)| line).collect()
    }
}

/// In copied text, nothing parts an answer from the sentences that explain it.
fn without_explanation(text: &str) -> String {
    let mut lines = text.lines().peekable();
    let is_in_words = lines.peek().is_some_and(|first| SENTENCE.is_match(first));
    let is_answer = |line: &&str| match is_in_words {
        true => !line.trim().is_empty(),
        false => !SENTENCE.is_match(line),
    };
    Vec::from_iter(lines.take_while(is_answer)).join("\n")
}
