//! Runs a format over an input.

mod tokens;

use std::ops::Range;

use crate::error::{EvalError, InputError};
use crate::machine::Machine;
use crate::number::Value;
use crate::syntax::{Command, Control, Expr, Kind, Loop, Program, Spot, Test};

/// Hears how an input is read. Each method is called before the command assigns anything.
pub trait Observer<'a> {
    /// `None` if it took no note.
    fn token(&mut self, _: &mut Machine, _: &'a Command, _: &Value, _: Range<usize>) -> Option<()> {
        None
    }
    fn assignment(&mut self, _: &mut Machine, _: &'a Command) {}
    fn branch(&mut self, _: &'a Command, _taken: bool) {}
    fn open_loop(&mut self, _: &mut Machine, _: &'a Command) {}
    fn iteration(&mut self) {}
    fn close_loop(&mut self) {}
}

impl Observer<'_> for () {}

/// Why a command failed.
enum Rejection {
    /// The input is wrong at this offset.
    Input(usize, String),
    Format(EvalError),
}

impl From<EvalError> for Rejection {
    fn from(error: EvalError) -> Self {
        Rejection::Format(error)
    }
}

struct Validator<'a, 'i, O> {
    machine: Machine<'a>,
    input: &'i [u8],
    at: usize,
    /// Where the latest value starts: a failed assertion most likely concerns it.
    latest_token: usize,
    /// The command that is running.
    spot: Spot,
    observer: &'i mut O,
}

pub fn validate<'a>(
    program: &'a Program,
    input: &[u8],
    observer: &mut impl Observer<'a>,
) -> Result<(), InputError> {
    measure(program, input, observer).0
}

/// The verdict, and the steps it took.
pub fn measure<'a>(
    program: &'a Program,
    input: &[u8],
    observer: &mut impl Observer<'a>,
) -> (Result<(), InputError>, u64) {
    let mut validator = Validator {
        machine: Machine::new(program),
        input,
        at: 0,
        latest_token: 0,
        spot: Spot { line: 1, column: 1 },
        observer,
    };
    validator.machine.fuel.allow_for(input.len());
    let verdict = validator.block(&program.commands);
    let verdict = verdict.map_err(|rejection| validator.report(rejection));
    (verdict, validator.machine.fuel.used)
}

impl<'a, O: Observer<'a>> Validator<'a, '_, O> {
    fn report(&self, rejection: Rejection) -> InputError {
        let (offset, message, format_is_at_fault) = match rejection {
            Rejection::Input(offset, message) => (offset, message, false),
            Rejection::Format(error) => (self.at, error.to_string(), true),
        };
        let before = &self.input[..offset];
        let row = before.iter().rev().take_while(|&&byte| byte != b'\n');
        InputError {
            line: 1 + before.iter().filter(|&&byte| byte == b'\n').count(),
            column: 1 + row.filter(|&&byte| byte & 0xc0 != 0x80).count(),
            format_line: self.spot.line,
            format_column: self.spot.column,
            message,
            format_is_at_fault,
        }
    }

    fn block(&mut self, commands: &'a [Command]) -> Result<(), Rejection> {
        for command in commands {
            if self.quickly(command).is_none() {
                self.command(command)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn command(&mut self, command: &'a Command) -> Result<(), Rejection> {
        self.spot = command.spot;
        self.machine.fuel.burn(1)?;
        match &command.kind {
            Kind::Literal(Expr::Constant(Value::Text(text))) => self.literal(text)?,
            Kind::Literal(expr) => {
                let text = self.machine.text(expr)?;
                self.literal(&text)?;
            }
            Kind::Eof if self.at < self.input.len() => {
                return Err(self.expected("the end of the input"));
            }
            Kind::Eof => {}
            Kind::Read(read) => {
                self.latest_token = self.at;
                let (value, length) = self.token(&read.shape)?;
                let span = self.at..self.at + length;
                self.observer
                    .token(&mut self.machine, command, &value, span);
                if let Some(target) = &read.target {
                    self.machine.assign(target, value)?;
                }
                self.at += length;
            }
            Kind::Assert(test, source) => self.assertion(test, source)?,
            Kind::Set(place, expr) => {
                self.observer.assignment(&mut self.machine, command);
                self.machine.set(place, expr)?;
            }
            Kind::Unset(vars) => self.machine.unset(vars),
            Kind::Loop(repeat) => self.repeat(command, repeat)?,
            Kind::If(test, then, otherwise) => {
                let taken = self.holds(test)?;
                self.observer.branch(command, taken);
                self.block(if taken { then } else { otherwise })?;
            }
        }
        Ok(())
    }

    fn holds(&mut self, test: &Test) -> Result<bool, EvalError> {
        self.machine.ahead = self.input.get(self.at).copied();
        self.machine.holds(test)
    }

    fn assertion(&mut self, test: &Test, source: &str) -> Result<(), Rejection> {
        if self.holds(test)? {
            return Ok(());
        }
        let mut message = format!("ASSERT({source}) does not hold");
        let evidence = self.machine.evidence(test);
        if !evidence.is_empty() {
            message = format!("{message}: {}", evidence.join(", "));
        }
        let offset = match test.peeks() {
            true => self.at,
            false => self.latest_token,
        };
        Err(Rejection::Input(offset, message))
    }

    fn repeat(&mut self, command: &'a Command, repeat: &'a Loop) -> Result<(), Rejection> {
        let count = match &repeat.control {
            Control::Count(count) => self.machine.repeat_count(count)?,
            Control::While(_) => 0,
        };
        self.observer.open_loop(&mut self.machine, command);
        for done in 0.. {
            self.spot = command.spot;
            self.machine.count_to(repeat, done)?;
            let goes_on = match &repeat.control {
                Control::Count(_) => done < count,
                Control::While(test) => self.holds(test)?,
            };
            if !goes_on {
                break;
            }
            self.observer.iteration();
            if done > 0 {
                self.block(&repeat.separator)?;
            }
            self.block(&repeat.body)?;
        }
        self.observer.close_loop();
        Ok(())
    }
}
