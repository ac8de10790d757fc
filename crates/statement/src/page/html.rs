//! The text that a browser would show of a page, with its formulas as LaTeX.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::Block;

/// A browser too flattens what is nested more deeply.
const DEEPEST_ELEMENT: usize = 512;

const VOID: &str = "area base br col embed hr img input link meta source track wbr";
const BLOCKS: &str = "article blockquote br caption dd div dt hr li ol p section table td th tr ul";
const HIDDEN: &str =
    "annotation button footer mjx-math nav noscript script select style svg textarea title";
/// What MathJax and KaTeX draw beside a formula's source, and the judges' buttons.
const HIDDEN_CLASSES: &str = "MathJax_Preview MathJax_CHTML MathJax_SVG MathJax_Display katex-html btn-copy div-btn-copy input-output-copier";

struct Element {
    name: String,
    /// What its end adds to the text.
    closing: &'static str,
    is_hidden: bool,
    children: usize,
}

#[derive(Default)]
struct Page {
    blocks: Vec<Block>,
    text: String,
    open: Vec<Element>,
    /// How many `pre` elements are open.
    verbatim: usize,
    /// AtCoder has each statement twice.
    has_english: bool,
    /// Then MathML only repeats it.
    has_source_of_formulas: bool,
}

pub fn blocks(html: &str) -> Vec<Block> {
    let mut page = Page {
        has_english: html.contains("class=\"lang-en\""),
        has_source_of_formulas: html.contains("mjx-copytext") || html.contains("type=\"math/tex"),
        ..Page::default()
    };
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::StartTag(tag) => page.start(&tag),
            Token::EndTag(tag) => page.end(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => page.add(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    while !page.open.is_empty() {
        page.close();
    }
    page.flush(Block::Text);
    page.blocks
}

fn is_listed(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn is_heading(name: &str) -> bool {
    matches!(name.as_bytes(), [b'h', b'1'..=b'6'])
}

impl Page {
    fn is_hidden(&self) -> bool {
        self.open.last().is_some_and(|element| element.is_hidden)
    }

    fn add(&mut self, text: &str) {
        if !self.is_hidden() {
            self.text += text;
        }
    }

    fn flush(&mut self, block: fn(String) -> Block) {
        let text = Vec::from_iter(self.text.split_whitespace()).join(" ");
        self.blocks.extend((!text.is_empty()).then(|| block(text)));
        self.text.clear();
    }

    fn break_line(&mut self, is_forced: bool) {
        if self.verbatim == 0 {
            self.flush(Block::Text);
        } else if is_forced || !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }

    fn start(&mut self, tag: &StartTag<()>) {
        let attribute = |name: &str| {
            let value = tag.attributes.get(name.as_bytes());
            value
                .map(|value| String::from_utf8_lossy(value))
                .unwrap_or_default()
        };
        let (name, class) = (&*String::from_utf8_lossy(&tag.name), attribute("class"));
        let has_class = |list| class.split(' ').any(|own| is_listed(own, list));
        let is_formula = attribute("type").starts_with("math/tex");
        let is_hidden = self.is_hidden()
            || is_listed(name, HIDDEN) && !is_formula
            || has_class(HIDDEN_CLASSES)
            || has_class("MathJax") && name == "span"
            || name == "math" && self.has_source_of_formulas
            || has_class("lang-ja") && self.has_english;
        if !is_hidden && (is_listed(name, BLOCKS) || is_heading(name) || name == "pre") {
            self.break_line(name == "br");
        }
        if is_listed(name, VOID) || tag.self_closing || self.open.len() == DEEPEST_ELEMENT {
            return;
        }
        // Hydro's Markdown names a sample on its fence.
        if let Some(label) = class.strip_prefix("language-")
            && (label.starts_with("input") || label.starts_with("output"))
        {
            let label = label.split('|').next().unwrap_or_default();
            self.blocks.push(Block::Heading(format!("sample {label}")));
        }
        let is_verbatim = self.verbatim > 0;
        let (opening, closing) = match (self.next_child(), name) {
            (Some(("msup", 2) | ("msubsup" | "munderover", 3)), _) | (_, "sup") => ("^{", "}"),
            (Some(("msub" | "msubsup" | "munderover", 2)), _) | (_, "sub") => ("_{", "}"),
            (Some(("mfrac", 1)), _) => ("\\frac{", "}"),
            (Some(("mfrac", _)), _) => ("{", "}"),
            (_, "var" | "math" | "script") => ("$", "$"),
            (_, "code" | "tt" | "samp" | "kbd") if !is_verbatim => ("`", "`"),
            _ if has_class("tex-font-style-tt") => ("`", "`"),
            _ if has_class("tex-span") => ("$", "$"),
            _ => ("", ""),
        };
        self.verbatim += usize::from(name == "pre");
        self.open.push(Element {
            name: name.into(),
            closing,
            is_hidden,
            children: 0,
        });
        self.add(opening);
    }

    /// The name of the open element, and which child of it now begins.
    fn next_child(&mut self) -> Option<(&str, usize)> {
        let parent = self.open.last_mut()?;
        parent.children += 1;
        Some((&parent.name, parent.children))
    }

    fn end(&mut self, name: &str) {
        if let Some(depth) = self.open.iter().rposition(|open| open.name == name) {
            (depth..self.open.len()).for_each(|_| self.close());
        }
    }

    fn close(&mut self) {
        let Some(element) = self.open.pop() else {
            return;
        };
        self.verbatim -= usize::from(element.name == "pre");
        match &*element.name {
            _ if element.is_hidden => {}
            "pre" if self.verbatim == 0 => {
                let text = std::mem::take(&mut self.text);
                self.blocks.push(Block::Verbatim(text));
            }
            name if is_heading(name) => self.flush(Block::Heading),
            name if is_listed(name, BLOCKS) => self.break_line(false),
            _ => self.text += element.closing,
        }
    }
}
