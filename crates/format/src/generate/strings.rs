//! Writes a string that matches a pattern, as near to a given length as the pattern allows.

use banrye_choices::{Draw, wide};

use crate::number::Int;
use crate::pattern::{Class, Node, Part, Pattern};
use banrye_choices::style::{Progress, Style, Texture};

/// The plainest match of about this length.
pub fn simplest_match(pattern: &Pattern, length: usize) -> Vec<u8> {
    Sampler::new(&mut Draw::from_bytes(&[]), Style::UNIFORM, None)
        .sample(&pattern.root, Some(length))
}

pub struct Sampler<'s, 'd> {
    draw: &'s mut Draw<'d>,
    style: Style,
    /// The innermost repeat, in the pattern or around it.
    progress: Option<Progress>,
    text: Vec<u8>,
}

impl<'s, 'd> Sampler<'s, 'd> {
    pub fn new(draw: &'s mut Draw<'d>, style: Style, progress: Option<Progress>) -> Self {
        Sampler {
            draw,
            style,
            progress,
            text: Vec::new(),
        }
    }

    /// Without a length, which suits only short patterns, every alternative has its chance.
    pub fn sample(mut self, node: &Node, length: Option<usize>) -> Vec<u8> {
        self.node(node, length);
        self.text
    }

    fn node(&mut self, node: &Node, length: Option<usize>) {
        let length = length.map(|length| length.clamp(node.shortest, node.longest));
        match &node.part {
            Part::Literal(literal) => self.text.extend(literal.iter()),
            Part::Class(class) => self.character(class),
            Part::Start | Part::End => {}
            Part::Sequence(parts) => match length {
                Some(length) => self.sequence(parts, length),
                None => parts.iter().for_each(|part| self.node(part, None)),
            },
            Part::Choice(parts) => {
                let miss = |part: &Node| {
                    length.map_or(0, |length| {
                        length.abs_diff(length.clamp(part.shortest, part.longest))
                    })
                };
                let least = parts.iter().map(miss).min();
                let nearest: Vec<&Node> = parts
                    .iter()
                    .filter(|part| Some(miss(part)) == least)
                    .collect();
                let choice = self.choose(nearest.len());
                self.node(nearest[choice], length);
            }
            Part::Repeat { inner, min, max } => {
                if let Part::Class(class) = &inner.part
                    && !class.wide.is_empty()
                {
                    let length = length.unwrap_or_else(|| self.draw.int(*min, (*max).min(32)));
                    let is_mixed = class.preferred.is_ascii();
                    let run = wide::Run {
                        named: &class.wide,
                        holds: &|byte| class.contains[usize::from(byte)],
                        narrow: if is_mixed { &class.preferred } else { &[] },
                        least: *min,
                        most: *max,
                    };
                    return run.write(self.draw, length, &mut self.text);
                }
                let Some(length) = length else {
                    let count = self.draw.int(*min, (*max).min(32));
                    return (0..count).for_each(|_| self.node(inner, None));
                };
                let fewest = length.div_ceil(inner.longest.max(1));
                let most = length / inner.shortest.max(1);
                let count = self
                    .draw
                    .int(fewest.min(most).clamp(*min, *max), most.clamp(*min, *max));
                self.repeat(inner, count, length);
            }
        }
    }

    fn choose(&mut self, count: usize) -> usize {
        self.style
            .value(self.draw, &Int::ZERO, &(count - 1).into(), self.progress)
            .to_length()
    }

    fn character(&mut self, class: &Class) {
        if !class.preferred.is_empty() {
            let choice = self.choose(class.preferred.len());
            self.text.push(class.preferred[choice]);
        }
    }

    fn sequence(&mut self, parts: &[Node], length: usize) {
        let end = self.text.len() + length;
        let mut later_shortest: usize = parts.iter().map(|part| part.shortest).sum();
        let mut later_longest: usize = parts.iter().map(|part| part.longest.min(length)).sum();
        for part in parts {
            later_shortest -= part.shortest;
            later_longest -= part.longest.min(length);
            let left = end.saturating_sub(self.text.len());
            let least = left.saturating_sub(later_longest).max(part.shortest);
            let share = self
                .draw
                .int(least, left.saturating_sub(later_shortest).min(part.longest));
            self.node(part, Some(share));
        }
    }

    fn repeat(&mut self, inner: &Node, count: usize, length: usize) {
        let (start, outer) = (self.text.len(), self.progress);
        for index in 0..count {
            if count > 1 {
                self.progress = Some(Progress { index, count });
            }
            if let Part::Class(class) = &inner.part {
                self.character(class);
                continue;
            }
            let (left, later) = (
                (start + length).saturating_sub(self.text.len()),
                count - index - 1,
            );
            let least = left
                .saturating_sub(later.saturating_mul(inner.longest))
                .max(inner.shortest);
            let most = left
                .saturating_sub(later * inner.shortest)
                .min(2 * left / (later + 1));
            let share = self.draw.int(least, most.min(inner.longest));
            self.node(inner, Some(share));
        }
        self.progress = outer;
        if let Part::Class(class) = &inner.part {
            self.add_texture(start, class);
        }
    }

    /// Reshapes the run of characters from `start` on, and sometimes spoils it in one place.
    fn add_texture(&mut self, start: usize, class: &Class) {
        let run = &mut self.text[start..];
        let length = run.len();
        match self.style.texture() {
            _ if length < 2 => return,
            Texture::Plain => return,
            Texture::Periodic => {
                let period = self
                    .draw
                    .logarithmic(&Int::Small(2), &(length / 2).max(2).into())
                    .to_length();
                (period..length).for_each(|at| run[at] = run[at - period]);
            }
            Texture::Palindrome => (0..length / 2).for_each(|at| run[length - 1 - at] = run[at]),
        }
        if self.draw.one_in(3) {
            run[self.draw.int(0, length - 1)] = self.draw.pick(&class.preferred);
        }
    }
}
