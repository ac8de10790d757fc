//! The catalogue's terms: wrong versions of a problem's rules, and what they do with a case.

/// One way to get a problem wrong.
#[derive(Clone, Copy, Debug)]
pub struct Fault {
    pub id: &'static str,
    /// Completes "The program ...".
    pub does: &'static str,
    /// What the statement says instead.
    pub rule: &'static str,
}

impl Fault {
    pub fn explanation(&self) -> String {
        format!("The program {}; {}.", self.does, self.rule)
    }
}

/// A fault, and the phase of the rules that it replaces.
pub struct Entry<Phase> {
    pub fault: Fault,
    pub phase: Phase,
}

pub const fn entry<Phase>(
    id: &'static str,
    does: &'static str,
    rule: &'static str,
    phase: Phase,
) -> Entry<Phase> {
    Entry {
        fault: Fault { id, does, rule },
        phase,
    }
}

/// The phases of the faults with these ids, unless one is unknown or two replace the same phase.
/// Faults in a phase that `stacks` act one after another, and so replace nothing.
pub fn phases<'a, Phase: Copy + 'a>(
    catalogue: impl Iterator<Item = &'a Entry<Phase>>,
    ids: &[&str],
    stacks: fn(&Phase) -> bool,
) -> Option<Vec<Phase>> {
    let named = catalogue.filter(|entry| ids.contains(&entry.fault.id));
    let phases: Vec<Phase> = named.map(|entry| entry.phase).collect();
    let mut replaced = std::collections::HashSet::new();
    let mut replacing = phases.iter().filter(|phase| !stacks(phase));
    let clash = replacing.any(|phase| !replaced.insert(std::mem::discriminant(phase)));
    (phases.len() == ids.len() && !clash).then_some(phases)
}

/// How a wrong program can fail to answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    DividesByZero,
    OverflowsStack,
    IndexesOutside,
    Hangs,
}

/// The rules with some phases replaced.
pub trait Variant: Send + Sync {
    /// The output for a legal case.
    fn play(&self, case: &str) -> Result<String, Stop>;

    fn trace(&self, case: &str) -> crate::trace::Trace;
}
