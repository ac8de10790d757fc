//! Writes a string of a pattern in a style, as near to a given length as the pattern allows.

use super::{Class, Node, Part, Pattern};
use crate::style::{Habit, Progress, Style};
use crate::{Draw, Int};

/// How often a wide character is drawn before the first of a stretch has to do.
const TRIES: usize = 8;

pub struct Sampler<'s, 'd> {
    draw: &'s mut Draw<'d>,
    style: Style,
    /// The innermost repeat, in the pattern or around it.
    progress: Option<Progress>,
    /// A class that has any of these characters keeps to them.
    pub allowed: &'s [u8],
    text: Vec<u8>,
}

impl<'s, 'd> Sampler<'s, 'd> {
    pub fn new(draw: &'s mut Draw<'d>, style: Style, progress: Option<Progress>) -> Self {
        Sampler {
            draw,
            style,
            progress,
            allowed: &[],
            text: Vec::new(),
        }
    }

    /// Without a length, which suits only short patterns, every alternative has its chance.
    pub fn sample(mut self, pattern: &Pattern, length: Option<usize>) -> Vec<u8> {
        self.node(&pattern.root, length);
        self.text
    }

    fn node(&mut self, node: &Node, length: Option<usize>) {
        let nearest = |node: &Node, length: usize| length.min(node.longest).max(node.shortest);
        let length = length.map(|length| nearest(node, length));
        match (&node.part, length) {
            (Part::Literal(literal), _) => self.text.extend(literal),
            (Part::Class(class), _) => self.run(class, 1),
            (Part::Start | Part::End, _) => {}
            (Part::Sequence(parts), Some(length)) => self.sequence(parts, length),
            (Part::Sequence(parts), None) => parts.iter().for_each(|part| self.node(part, None)),
            (Part::Choice(parts), _) => {
                let miss =
                    |part: &&Node| length.map(|length| length.abs_diff(nearest(part, length)));
                let least = parts.iter().map(|part| miss(&part)).min();
                let mut nearest = parts.iter().filter(|part| Some(miss(part)) == least);
                let chosen = self
                    .style
                    .index(self.draw, nearest.clone().count(), self.progress);
                nearest.nth(chosen).inspect(|part| self.node(part, length));
            }
            (Part::Repeat(inner, min, max), _) => {
                let (fewest, most) = length.map_or((0, 32), |length| {
                    let most = length / inner.shortest.max(1);
                    (length.div_ceil(inner.longest.max(1)).min(most), most)
                });
                let count = self
                    .draw
                    .int(fewest.clamp(*min, *max), most.clamp(*min, *max));
                match (&inner.part, length) {
                    (Part::Class(class), _) if class.wide.is_empty() => self.run(class, count),
                    (Part::Class(class), _) => self.wide_run(class, count, *min, *max),
                    (_, Some(length)) => self.repeat(inner, count, length),
                    (_, None) => (0..count).for_each(|_| self.node(inner, None)),
                }
            }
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
            let least = left.saturating_sub(later_longest);
            self.share(part, least, left.saturating_sub(later_shortest));
        }
    }

    fn repeat(&mut self, inner: &Node, count: usize, length: usize) {
        let (end, outer) = (self.text.len() + length, self.progress);
        for index in 0..count {
            self.progress = (count > 1).then_some(Progress { index, count }).or(outer);
            let (left, later) = (end.saturating_sub(self.text.len()), count - index - 1);
            let least = left.saturating_sub(later.saturating_mul(inner.longest));
            let most = left.saturating_sub(later * inner.shortest);
            self.share(inner, least, most.min(2 * left / (later + 1)));
        }
        self.progress = outer;
    }

    fn share(&mut self, node: &Node, least: usize, most: usize) {
        let length = self
            .draw
            .int(least.max(node.shortest), most.min(node.longest));
        self.node(node, Some(length));
    }

    /// Members of a class, with a texture that is sometimes spoilt in one place.
    fn run(&mut self, class: &Class, count: usize) {
        let mut allowed = Vec::new();
        if !self.allowed.is_empty() {
            allowed.extend(class.preferred.iter().filter(|c| self.allowed.contains(c)));
        }
        let Some(members) = [&allowed, &class.preferred]
            .into_iter()
            .find(|members| !members.is_empty())
        else {
            return;
        };
        // The rest of a periodic run or a palindrome follows from its start.
        let texture = self.style.habit(Habit::Texture, 5);
        let (start, is_periodic, is_palindrome) = (self.text.len(), texture == 3, texture == 4);
        let mut period = count;
        if is_periodic && count > 2 {
            let longest = (count / 2).max(2).into();
            period = self.draw.logarithmic(&Int::Small(2), &longest).to_length();
        }
        self.text.reserve(count);
        for index in 0..count {
            let progress = (count > 1).then_some(Progress { index, count });
            let member = match count - 1 - index {
                mirror if is_palindrome && mirror < index => self.text[start + mirror],
                _ if index >= period => self.text[start + index - period],
                _ => {
                    members[self
                        .style
                        .index(self.draw, members.len(), progress.or(self.progress))]
                }
            };
            self.text.push(member);
        }
        if (is_periodic || is_palindrome) && count > 1 && self.draw.one_in(3) {
            self.text[start + self.draw.int(0, count - 1)] = self.draw.pick(members);
        }
    }

    /// Whole characters, as near to `length` bytes as they allow, and within `least..=most`.
    fn wide_run(&mut self, class: &Class, length: usize, least: usize, most: usize) {
        let (draw, text) = (&mut *self.draw, &mut self.text);
        let (start, variety) = (text.len(), draw.pick(&[1, 2, 3, usize::MAX, usize::MAX]));
        let wide_share = draw.pick(&[0, 10, 50, 50, 90, 100]);
        let narrow = Vec::from_iter(class.preferred.iter().copied().filter(u8::is_ascii));
        let mut used: Vec<char> = Vec::new();
        while text.len() - start < length {
            let done = text.len() - start;
            let is_wide = narrow.is_empty() || draw.int(0, 99) < wide_share;
            let is_short = narrow.is_empty() && done < least.max(1);
            let room = if is_short { most } else { length } - done;
            let wide = match is_wide {
                true if used.len() < variety => wide_character(draw, class, room),
                true => Some(draw.pick(&used)).filter(|wide| wide.len_utf8() <= room),
                false => None,
            };
            match wide {
                Some(wide) => {
                    used.extend((used.len() < variety).then_some(wide));
                    text.extend(wide.encode_utf8(&mut [0; 4]).bytes());
                }
                None if narrow.is_empty() => break,
                None => text.push(draw.pick(&narrow)),
            }
        }
    }
}

/// One that the class names. A range of characters can need bytes that the class does not hold.
fn wide_character(draw: &mut Draw, class: &Class, room: usize) -> Option<char> {
    let drawn = (0..TRIES).filter_map(|_| {
        let (first, last) = draw.pick(&class.wide);
        char::from_u32(draw.often_at_a_limit(first as usize, last as usize) as u32)
    });
    let mut candidates = drawn.chain(class.wide.iter().map(|&(first, _)| first));
    candidates.find(|c| class.run(c.encode_utf8(&mut [0; 4]).as_bytes(), room) == c.len_utf8())
}
