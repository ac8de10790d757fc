//! The last stage of a check, and how it shares its time among blind, guided and shaped cases.

use std::time::{Duration, Instant};

use banrye_choices::Shape;
use banrye_engine::exec::{Pace, Solution};
use banrye_engine::model::can_be_shaped;
use banrye_engine::model::schedule::{Request, SHAPED_SIZES};
use banrye_engine::search::{Guide, Source, Stage};

use super::examine::Examination;
use super::stages::Cases;

/// What the guide has had before this stage.
pub const FIRST_TURNS_TIME: Duration = Duration::from_millis(1500);
/// The guide's share of the time, or under `--cases` one turn in so many.
const GUIDED: (f64, u64) = (0.4, 20);
/// One case in so many is shaped and not large.
const SHAPED_STRIDE: u64 = 16;
/// Between two shaped cases of the largest size: the time, or under `--cases` the turns.
const FULL_SIZE_PAUSE: (Duration, u64) = (Duration::from_millis(700), 1000);

pub struct Onward<'a> {
    blind: Cases<'a>,
    jobs: u32,
    is_counted: bool,
    has_shapes: bool,
    turns: u64,
    /// When the first turn came, and the last case of the largest size.
    since: Option<[Instant; 2]>,
}

impl<'a> Onward<'a> {
    pub fn new(examination: &Examination<'a>, solutions: &[&Solution]) -> Self {
        let Examination {
            options, problem, ..
        } = examination;
        let all = solutions.iter().all(|it| it.pace == Pace::Native) || options.small;
        Onward {
            blind: examination.cases(Stage::Onward { all }),
            jobs: options.jobs as u32,
            is_counted: options.cases.is_some(),
            has_shapes: examination.generates() && !options.small && can_be_shaped(problem.model),
            turns: 0,
            since: None,
        }
    }

    /// The `guides` take turns, and have one share of the time among them.
    pub fn next(&mut self, guides: &[&'a Guide<'a>]) -> Option<Source<'a>> {
        self.turns += 1;
        let (turns, [started, last_full]) =
            (self.turns, self.since.get_or_insert([Instant::now(); 2]));
        let is_guided = match self.is_counted {
            true => turns.is_multiple_of(GUIDED.1),
            // Blind cases must go on even while the guide has nothing to propose.
            false => {
                let share = (started.elapsed() * self.jobs).mul_f64(GUIDED.0);
                !turns.is_multiple_of(8)
                    && guides.iter().map(|it| it.time_spent()).sum::<Duration>()
                        <= share + FIRST_TURNS_TIME
            }
        };
        let guide = match self.is_counted {
            true => guides.get((turns / GUIDED.1) as usize % guides.len().max(1)),
            false => guides.iter().min_by_key(|it| it.time_spent()),
        };
        if let Some(guide) = guide.filter(|_| is_guided) {
            return Some(Source::Guided(guide));
        }
        let is_full = match self.is_counted {
            true => turns % FULL_SIZE_PAUSE.1 == FULL_SIZE_PAUSE.1 - 1,
            false => last_full.elapsed() > FULL_SIZE_PAUSE.0,
        };
        // Its place among the sizes of the rounds.
        let size = match turns / SHAPED_STRIDE % 16 {
            _ if !self.has_shapes => return self.blind.next(),
            _ if is_full => {
                *last_full = Instant::now();
                1
            }
            _ if !turns.is_multiple_of(SHAPED_STRIDE) => return self.blind.next(),
            0 => 0,
            nth => 2 + u64::from(nth % 4 == 0),
        };
        let round = turns * SHAPED_SIZES.len() as u64 + size;
        Some(Source::Generated(Request::shaped(
            round,
            turns as usize % Shape::HARD.len(),
        )))
    }
}
