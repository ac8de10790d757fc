//! Parses expressions and tests.

use super::Operator::{Add, Divide, Multiply, Power, Remainder, Subtract};
use super::lexer::Class;
use super::parser::{Parsed, Parser};
use super::{Expr, Operator, Place, Relation, Test, bit};
use crate::machine::arithmetic;
use crate::number::{Int, Value};

const RELATIONS: [(&str, Relation); 6] = [
    ("<", Relation::Less),
    ("<=", Relation::AtMost),
    ("==", Relation::Equal),
    ("!=", Relation::Unequal),
    (">=", Relation::AtLeast),
    (">", Relation::Greater),
];

fn negated(inner: Expr) -> Expr {
    match inner {
        Expr::Constant(Value::Int(value)) => Expr::Constant((-&value).into()),
        inner => Expr::Negate(Box::new(inner)),
    }
}

/// Works out a bound such as `10^9` once. What is costly or fails waits until it is reached.
fn combined(operator: Operator, left: Expr, right: Expr) -> Expr {
    if let Expr::Constant(a @ Value::Int(Int::Small(_))) = &left
        && let Expr::Constant(b @ Value::Int(Int::Small(size))) = &right
        && (operator != Power || *size <= 128)
        && let Ok(value) = arithmetic::apply(operator, a, b)
    {
        return Expr::Constant(value);
    }
    Expr::Binary(operator, Box::new(left), Box::new(right))
}

impl Parser<'_> {
    pub fn expr(&mut self) -> Parsed<Expr> {
        self.chain(&[("+", Add), ("-", Subtract)], Self::term)
    }

    fn term(&mut self) -> Parsed<Expr> {
        let operators = [("*", Multiply), ("/", Divide), ("%", Remainder)];
        self.chain(&operators, Self::factor)
    }

    fn factor(&mut self) -> Parsed<Expr> {
        if self.eat("-") {
            return Ok(negated(self.nested(Self::factor)?));
        }
        self.chain(&[("^", Power)], Self::atom)
    }

    fn chain(
        &mut self,
        operators: &[(&str, Operator)],
        operand: fn(&mut Self) -> Parsed<Expr>,
    ) -> Parsed<Expr> {
        let mut left = operand(self)?;
        while let Some(operator) = self.operator(operators)? {
            left = combined(operator, left, operand(self)?);
        }
        Ok(left)
    }

    fn atom(&mut self) -> Parsed<Expr> {
        match (self.peek().class.clone(), self.peek().text) {
            (Class::Constant(value), _) => {
                self.at += 1;
                Ok(Expr::Constant(value))
            }
            (Class::Name, _) => self.place().map(Expr::Load),
            (_, "(") => self.bracketed(Self::expr),
            (_, "-") => self.factor(),
            _ if self.eat("STRLEN") => Ok(Expr::Length(Box::new(self.bracketed(Self::expr)?))),
            _ => Err(self.expected("a value")),
        }
    }

    pub fn place(&mut self) -> Parsed<Place> {
        let var = self.variable()?;
        let mut index = Vec::new();
        if self.eat("[") {
            index = self.nested(|parser| parser.list(Self::expr))?;
            self.expect("]")?;
        }
        Ok(Place { var, index })
    }

    pub fn test(&mut self) -> Parsed<Test> {
        let mut left = self.conjunction()?;
        while self.operator(&[("||", ())])?.is_some() {
            left = left.or(self.conjunction()?);
        }
        Ok(left)
    }

    fn conjunction(&mut self) -> Parsed<Test> {
        let mut left = self.simple_test()?;
        while self.operator(&[("&&", ())])?.is_some() {
            left = Test::And(Box::new(left), Box::new(self.simple_test()?));
        }
        Ok(left)
    }

    fn simple_test(&mut self) -> Parsed<Test> {
        if self.eat("!") {
            Ok(Test::Not(Box::new(self.nested(Self::simple_test)?)))
        } else if self.eat("ISEOF") {
            Ok(Test::IsEof)
        } else if self.eat("MATCH") {
            self.bracketed(Self::expr).map(Test::Match)
        } else if self.eat("UNIQUE") {
            self.bracketed(|parser| parser.list(Self::variable))
                .map(Test::Unique)
        } else if self.eat("INARRAY") {
            self.bracketed(|parser| {
                let value = parser.expr()?;
                let array = parser.after_comma(Self::variable)?;
                parser.searched |= bit(array);
                Ok(Test::InArray(value, array))
            })
        } else if self.opens_a_test() {
            self.bracketed(Self::test)
        } else {
            let left = self.expr()?;
            let relation = self.operator(&RELATIONS)?;
            let relation = relation.ok_or_else(|| self.expected("a comparison"))?;
            Ok(Test::Compare(relation, left, self.expr()?))
        }
    }

    /// Whether the cursor is at a bracket that holds a test rather than an expression.
    fn opens_a_test(&self) -> bool {
        let mut depth = 0;
        for token in &self.tokens[self.at..] {
            match token.text {
                "(" => depth += 1,
                _ if depth == 0 => return false,
                ")" => depth -= 1,
                "ISEOF" | "MATCH" | "UNIQUE" | "INARRAY" => return true,
                word if RELATIONS.iter().any(|(symbol, _)| *symbol == word) => return true,
                _ => {}
            }
        }
        false
    }
}
