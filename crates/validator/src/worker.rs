//! The process that holds a validator, and answers requests about it as a resident program does.

use std::error::Error;
use std::fs::File;
use std::io::{Read as _, Write};
use std::path::Path;

use banrye_choices::{Fill, Record};

use crate::library::Library;
use crate::limits::{self, Limit};
use crate::machine::Machine;
use crate::proposal::Plan;
use crate::protocol::{Refusal, Reply, Request, Settings};
use crate::record::{Script, edited};
use crate::search::{Knowledge, Search};
use crate::study::study;
use crate::trace::Trace;

/// The first argument of a worker. The library and the settings' file follow.
pub const WORKER_ARGUMENT: &str = "--validator-worker";

/// If this process was started as a worker, does that and never returns.
pub fn serve_if_worker(arguments: &[std::ffi::OsString]) {
    if let [first, library, settings] = arguments
        && first == WORKER_ARGUMENT
    {
        let served = serve(Path::new(library), Path::new(settings));
        let served = served.map_err(|error| eprintln!("{error}"));
        std::process::exit(served.map_or(70, |()| 0));
    }
}

fn serve(library: &Path, settings: &Path) -> Result<(), Box<dyn Error>> {
    let settings: Settings = serde_json::from_slice(&std::fs::read(settings)?)?;
    let open = |path: &str| File::options().append(true).open(path);
    let mut requests = File::open("/proc/self/fd/198")?;
    let (mut replies, mut output) = (open("/proc/self/fd/199")?, open("/proc/self/fd/1")?);
    // What the validator prints must not pass for a reply.
    rustix::stdio::dup2_stdout(open("/dev/null")?)?;
    let machine = Machine::new(Library::load(library, &settings.arguments)?);
    rustix::stdio::dup2_stderr(open("/dev/null")?)?;
    let mut worker = Worker {
        machine,
        settings,
        studied: None,
        recorded: None,
    };
    while replies.write_all(&[0; 8]).is_ok() && requests.read_exact(&mut [0]).is_ok() {
        let input = std::fs::read_to_string("/proc/self/fd/0")?;
        let (request, text) = input.split_once('\n').ok_or("a request has no end")?;
        let reply = worker
            .answer(serde_json::from_str(request)?, text.as_bytes())
            .unwrap_or_else(Reply::Refused);
        output.write_all(&postcard::to_stdvec(&reply)?)?;
    }
    Ok(())
}

struct Worker {
    machine: Machine,
    settings: Settings,
    studied: Option<Result<Studied, (usize, String)>>,
    /// The text that is being shrunk.
    recorded: Option<(Trace, Record)>,
}

struct Studied {
    knowledge: Knowledge,
    limits: Vec<Limit>,
}

fn refusal((line, message): (usize, String), offset: usize) -> Refusal {
    Refusal {
        line,
        offset,
        message,
    }
}

fn legal(machine: &mut Machine, text: &[u8]) -> Result<Trace, Refusal> {
    let (trace, offset) = machine.read(text);
    let complaint = trace.complaint.clone();
    complaint.map_or(Ok(trace), |complaint| Err(refusal(complaint, offset)))
}

impl Worker {
    fn answer(&mut self, request: Request, text: &[u8]) -> Result<Reply, Refusal> {
        let machine = &mut self.machine;
        if let Request::Validate = request {
            return legal(machine, text).map(|_| Reply::Legal);
        }
        let studied = self.studied.get_or_insert_with(|| {
            machine.is_being_studied = true;
            let knowledge = study(machine, &self.settings);
            machine.is_being_studied = false;
            knowledge.map(|knowledge| Studied {
                limits: limits::known(machine, &knowledge),
                knowledge,
            })
        });
        let studied = studied.as_ref().map_err(|why| refusal(why.clone(), 0))?;
        let Studied { knowledge, limits } = studied;
        let found = match request {
            Request::Validate | Request::LimitNames => {
                let names = limits.iter().map(|limit| limit.name.clone());
                return Ok(Reply::LimitNames(names.collect()));
            }
            Request::Limits => {
                let trace = legal(machine, text)?;
                return Ok(Reply::Limits(limits::met(limits, machine, &trace)));
            }
            Request::Record => {
                let trace = legal(machine, text)?;
                return Ok(Reply::Record(Script::of(&trace, &knowledge.laws)));
            }
            Request::Generate { seed, budget, fill } => {
                let work = Search::work_for(budget.max(knowledge.least_size));
                Search::new(machine, knowledge, seed, work).case(budget, fill)
            }
            Request::Simplest => {
                let least = knowledge.least_size;
                let mut search = Search::new(machine, knowledge, 0, Search::work_for(least));
                let proposal = search.propose(&Plan::SIMPLEST, 2 * least + 50);
                let mended = search.mended(proposal, &Plan::SIMPLEST, 2 * least + 50);
                mended.or_else(|| search.case(1, Fill::Any))
            }
            Request::Replay(edit) => {
                let (trace, record) = match &mut self.recorded {
                    Some(recorded) if recorded.0.text == text => recorded,
                    stale => {
                        let trace = legal(machine, text)?;
                        let record = Script::of(&trace, &knowledge.laws).record();
                        stale.insert((trace, record))
                    }
                };

                let reads = edited(trace, record, &edit, &knowledge.laws);
                let mut search = Search::new(machine, knowledge, 0, 0);
                let played = search.replay(&reads, &Plan::SIMPLEST, edit.room(record, trace.size));
                Some(played).filter(|played| {
                    played.is_legal() && played.text != text && legal(machine, &played.text).is_ok()
                })
            }
        };
        let text = found.and_then(|trace| String::from_utf8(trace.text).ok());
        text.map(Reply::Text)
            .ok_or_else(|| refusal((1, "no legal input was found".into()), 0))
    }
}
