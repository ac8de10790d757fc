//! The parser's cursor over the tokens, and the limits it keeps.

use super::lexer::{Class, Token, tokenize};
use super::{Var, VarSet};
use crate::error::{FormatError, abridge};
use crate::limits::{NESTING, OPERATORS, VARIABLES};

pub type Parsed<T> = Result<T, FormatError>;

pub struct Parser<'a> {
    pub source: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub at: usize,
    pub names: Vec<String>,
    pub searched: VarSet,
    pub command_count: usize,
    /// Operators seen in the current command.
    pub operators: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a str) -> Parsed<Self> {
        Ok(Self {
            source,
            tokens: tokenize(source)?,
            at: 0,
            names: Vec::new(),
            searched: 0,
            command_count: 0,
            operators: 0,
            depth: 0,
        })
    }

    pub fn peek(&self) -> &Token<'a> {
        &self.tokens[self.at]
    }

    pub fn eat(&mut self, word: &str) -> bool {
        let found = self.peek().text == word;
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, word: &str) -> Parsed<()> {
        if self.eat(word) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{word}`")))
        }
    }

    pub fn error(&self, message: String) -> FormatError {
        FormatError::new(self.peek().spot, message)
    }

    pub fn expected(&self, what: &str) -> FormatError {
        self.error(match self.peek().class {
            Class::End => format!("expected {what}, found the end of the format"),
            _ => format!("expected {what}, found `{}`", abridge(self.peek().text)),
        })
    }

    /// Parses something one level deeper. Every recursion goes through here.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == NESTING {
            let message = format!("this nests deeper than the limit of {NESTING} levels");
            return Err(self.error(message));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Takes the next token if it is one of the given binary operators.
    pub fn operator<T: Copy>(&mut self, choices: &[(&str, T)]) -> Parsed<Option<T>> {
        let found = choices.iter().find(|(word, _)| self.eat(word));
        self.operators += usize::from(found.is_some());
        if self.operators > OPERATORS {
            let message = format!("this command passes the limit of {OPERATORS} operators");
            return Err(self.error(message));
        }
        Ok(found.map(|&(_, operator)| operator))
    }

    pub fn variable(&mut self) -> Parsed<Var> {
        let text = self.peek().text;
        if !matches!(self.peek().class, Class::Name) {
            return Err(self.expected("a variable name in lower case"));
        }
        let known = self.names.iter().position(|name| name == text);
        let var = known.unwrap_or(self.names.len());
        if var == VARIABLES {
            let message = format!("the format passes the limit of {var} variable names");
            return Err(self.error(message));
        }
        self.names.extend(known.is_none().then(|| text.to_owned()));
        self.at += 1;
        Ok(var)
    }

    /// One or more items with commas between them.
    pub fn list<T>(&mut self, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn bracketed<T>(&mut self, inside: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.arguments(|parser| parser.nested(inside))
    }

    /// A command's own brackets, which are no level of nesting.
    pub fn arguments<T>(&mut self, inside: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect("(")?;
        let parsed = inside(self)?;
        self.expect(")")?;
        Ok(parsed)
    }

    pub fn after_comma<T>(&mut self, item: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect(",")?;
        item(self)
    }

    /// An argument that may be left out, with its leading comma.
    pub fn optional<T>(&mut self, item: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.eat(",").then(|| item(self)).transpose()
    }
}
