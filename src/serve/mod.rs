//! A class's judge on a web page, and the listener for a contestant's browser.
//!
//! A request becomes a `visit`, which a function of `pages` or `api` answers. An attempt goes to the
//! `store` and then to the `queue`, from which a `worker` hands it to the judge.

mod api;
mod codes;
mod course;
mod http;
pub mod listen;
mod pages;
mod queue;
mod routes;
mod sending;
mod state;
mod store;
mod throttle;
mod visit;
mod worker;

use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use crate::base::cancel::{self, Cancel};
use crate::base::files::Scratch;
use crate::base::model::Event;
use crate::base::{Locale, Result, Text, say, shown};
use crate::course::assignment::Assignment;
use crate::judge::{Judge, Options};
use course::Course;
use queue::{Queue, Task};
use state::{Reading, State};
pub use store::Store;
use worker::Worker;

/// More attempts than cores are under way, so that a few slow ones hold nobody up.
const ATTEMPTS_FOR_EACH_CORE: usize = 3;
const BETWEEN_LOOKS_AT_INTERRUPTS: Duration = Duration::from_millis(100);

pub struct Server<'a> {
    /// Reads the assignment, at the start and whenever the teacher asks.
    pub read: &'a dyn Fn() -> Result<Assignment>,
    pub address: SocketAddr,
    pub data: &'a Path,
    pub scratch: Arc<Scratch>,
    pub locale: Locale,
    /// Prints a line of the command's result.
    pub print: &'a dyn Fn(&Text) -> Result<()>,
    /// Is told of warnings and errors.
    pub observer: &'a (dyn Fn(Event) + Sync),
}

impl Server<'_> {
    /// Serves until the process is interrupted.
    pub fn run(&self) -> Result<()> {
        cancel::catch_interrupts();
        let assignment = (self.read)()?;
        let listener = TcpListener::bind(self.address)
            .map_err(|error| say::cannot_serve_on(self.address, Text::from(error)))?;
        let address = listener.local_addr()?;
        let store = Store::open_to_serve(self.data)?;
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let queue = Arc::new(Queue::new(cores));
        let judge = self.judge(queue.clone())?;
        let prepare =
            |assignment| Course::prepare(&judge, assignment, self.data, &self.scratch, self.locale);
        let (readings, asked) = mpsc::channel::<Reading>();
        let state = Arc::new(State::new(
            store,
            prepare(assignment)?,
            queue,
            readings,
            self.locale,
            address.port(),
        )?);
        self.announce(address, &state)?;

        let router = routes::router(state.clone());
        let pages = thread::spawn(move || http::serve(vec![listener], router));
        let worker = Worker {
            judge: &judge,
            state: &state,
        };
        thread::scope(|scope| {
            for (task, count) in [
                (Task::Verdicts, ATTEMPTS_FOR_EACH_CORE * cores),
                (Task::Explanations, cores),
            ] {
                for _ in 0..count {
                    let worker = &worker;
                    scope.spawn(move || worker.state.queue.work_on(task, |job| worker.work(job)));
                }
            }
            while !judge.cancel().is_set() && !pages.is_finished() {
                if let Ok(reply) = asked.recv_timeout(BETWEEN_LOOKS_AT_INTERRUPTS) {
                    let _ = reply.send((self.read)().and_then(prepare));
                }
            }
            state.queue.close();
        });
        match pages.is_finished() {
            true => pages.join().unwrap_or_else(|_| Err(say::interrupted())),
            false => Ok(()),
        }
    }

    fn judge(&self, queue: Arc<Queue>) -> Result<Judge<'_>> {
        let tell = self.observer;
        let observer = move |event: Event| match event {
            Event::CaseDone { run, .. } => run
                .parse()
                .into_iter()
                .for_each(|attempt| queue.note_case(attempt)),
            Event::Warning(_) | Event::Error(_) => tell(event),
            _ => {}
        };
        let options = Options {
            needs_confinement: true,
            ..Options::default()
        };
        Judge::new(
            options,
            self.scratch.clone(),
            Cancel::default(),
            Box::new(observer),
        )
    }

    fn announce(&self, address: SocketAddr, state: &State) -> Result<()> {
        (self.print)(&say::serving_at(address))?;
        let mut own = address;
        if address.ip().is_unspecified() {
            own.set_ip(std::net::Ipv4Addr::LOCALHOST.into());
        }
        for teacher in state.store.people()?.iter().filter(|it| it.is_teacher) {
            (self.print)(&say::teachers_link(own, &teacher.code))?;
        }
        let codes = shown(&self.data.join("codes.csv"));
        (self.print)(&match state.course().has_roster {
            true => say::codes_are_in(codes),
            false => say::people_join_by_name(codes),
        })?;
        (self.print)(&match address.ip().is_loopback() {
            true => say::only_this_machine(address.port()),
            false => say::students_open(address.port()),
        })
    }
}
