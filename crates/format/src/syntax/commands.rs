//! Parses commands.

use std::sync::Arc;

use itertools::Itertools;

use super::lexer::Class;
use super::parser::{Parsed, Parser};
use super::{Command, Control, Expr, FloatShape, Kind, Loop, Program, Read, Shape, Spot};
use crate::error::{FormatError, abridge};
use crate::number::Value;
use crate::number::decimal::Notation;
use crate::pattern::compile;

pub fn parse(source: &str) -> Parsed<Program> {
    let mut parser = Parser::new(source)?;
    let mut commands = parser.block()?;
    if !matches!(parser.peek().class, Class::End) {
        let word = parser.peek().text;
        return Err(parser.error(format!("this {word} belongs to no open block")));
    }
    // The implied EOF points at the last token, as the end of the file has no line to show.
    let spot = parser.tokens[parser.at.saturating_sub(1)].spot;
    let (id, kind) = (parser.next_id(), Kind::Eof);
    commands.push(Command { id, spot, kind });
    Ok(Program {
        commands,
        command_count: parser.command_count,
        names: parser.names,
        searched: parser.searched,
    })
}

impl Parser<'_> {
    fn next_id(&mut self) -> usize {
        self.command_count += 1;
        self.command_count - 1
    }

    fn block(&mut self) -> Parsed<Vec<Command>> {
        let mut commands = Vec::new();
        while !matches!(self.peek().text, "" | "END" | "ELSE") {
            commands.extend(self.command()?);
        }
        Ok(commands)
    }

    fn close(&mut self, word: &str, opened: Spot) -> Parsed<()> {
        if self.eat("END") {
            return Ok(());
        }
        match self.peek().class {
            Class::End => Err(FormatError::new(opened, format!("this {word} has no END"))),
            _ => Err(self.expected(&format!("the END of the {word} on line {}", opened.line))),
        }
    }

    /// One command, or one for each assignment of a `SET`.
    fn command(&mut self) -> Parsed<Vec<Command>> {
        let (word, spot, id) = (self.peek().text, self.peek().spot, self.next_id());
        let literal = |text: &[u8]| Kind::Literal(Expr::Constant(text.into()));
        self.operators = 0;
        self.at += 1;
        let kind = match word {
            "SPACE" => literal(b" "),
            "NEWLINE" => literal(b"\n"),
            "EOF" => Kind::Eof,
            "STRING" => Kind::Literal(self.arguments(Self::expr)?),
            "INT" => self.arguments(Self::int)?,
            "FLOAT" | "FLOATP" => self.arguments(|parser| parser.float(word == "FLOATP"))?,
            "REGEX" => self.arguments(Self::regex)?,
            "ASSERT" => self.arguments(Self::assertion)?,
            "SET" => return self.arguments(|parser| parser.list(Self::assignment)),
            "UNSET" => Kind::Unset(self.arguments(|parser| parser.list(Self::variable))?),
            "REP" | "REPI" | "WHILE" | "WHILEI" => {
                let mut repeat = self.arguments(|parser| parser.loop_head(word))?;
                repeat.body = self.nested(Self::block)?;
                self.close(word, spot)?;
                Kind::Loop(repeat)
            }
            "IF" => {
                let test = self.arguments(Self::test)?;
                let then = self.nested(Self::block)?;
                let otherwise = self.eat("ELSE").then(|| self.nested(Self::block));
                let otherwise = otherwise.transpose()?.unwrap_or_default();
                self.close(word, spot)?;
                Kind::If(test, then, otherwise)
            }
            _ => {
                self.at -= 1;
                return Err(self.expected("a command"));
            }
        };
        Ok(vec![Command { id, spot, kind }])
    }

    fn int(&mut self) -> Parsed<Kind> {
        let shape = Shape::Int(self.expr()?, self.after_comma(Self::expr)?);
        let target = self.optional(Self::place)?;
        Ok(Kind::Read(Read { shape, target }))
    }

    fn float(&mut self, has_decimals: bool) -> Parsed<Kind> {
        let (lo, hi) = (self.expr()?, self.after_comma(Self::expr)?);
        let mut decimals = None;
        if has_decimals {
            decimals = Some((self.after_comma(Self::expr)?, self.after_comma(Self::expr)?));
        }
        let target = self.optional(Self::place)?;
        let notation = self.optional(Self::notation)?.unwrap_or(Notation::Any);
        let shape = Shape::Float(Box::new(FloatShape {
            lo,
            hi,
            decimals,
            notation,
        }));
        Ok(Kind::Read(Read { shape, target }))
    }

    fn notation(&mut self) -> Parsed<Notation> {
        let found = self.operator(&[
            ("FIXED", Notation::Fixed),
            ("SCIENTIFIC", Notation::Scientific),
        ])?;
        found.ok_or_else(|| self.expected("FIXED or SCIENTIFIC"))
    }

    fn regex(&mut self) -> Parsed<Kind> {
        let spot = self.peek().spot;
        let source = self.expr()?;
        let mut compiled = None;
        if let Expr::Constant(Value::Text(text)) = &source {
            let pattern = compile(text).map_err(|why| FormatError::new(spot, why))?;
            compiled = Some(Arc::new(pattern));
        }
        let shape = Shape::Regex(source, compiled);
        let target = self.optional(Self::place)?;
        Ok(Kind::Read(Read { shape, target }))
    }

    fn assertion(&mut self) -> Parsed<Kind> {
        let start = self.peek().offset;
        let test = self.test()?;
        let mut words = self.source[start..self.peek().offset].split_whitespace();
        Ok(Kind::Assert(test, abridge(&words.join(" "))))
    }

    fn assignment(&mut self) -> Parsed<Command> {
        let (spot, id) = (self.peek().spot, self.next_id());
        self.operators = 0;
        let place = self.place()?;
        self.expect("=")?;
        let kind = Kind::Set(place, self.expr()?);
        Ok(Command { id, spot, kind })
    }

    fn loop_head(&mut self, word: &str) -> Parsed<Loop> {
        let mut counter = None;
        if word.ends_with('I') {
            counter = Some(self.place()?);
            self.expect(",")?;
        }
        let control = if word.starts_with("REP") {
            Control::Count(self.expr()?)
        } else {
            Control::While(self.test()?)
        };
        let separator = self.optional(|parser| parser.nested(Self::command))?;
        Ok(Loop {
            counter,
            control,
            separator: separator.unwrap_or_default(),
            body: Vec::new(),
        })
    }
}
