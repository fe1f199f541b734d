//! What the pages and the workers share.

use std::cell::RefCell;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard};

use chrono::NaiveDateTime;

use super::course::Course;
use super::queue::{Queue, Work};
use super::store::{Stage, Store};
use super::throttle::Throttle;
use crate::base::model::Event;
use crate::base::{Locale, Result, Text, lock, say};
use crate::course::attempts::{Attempts, Marked};
use crate::source::language::Languages;

/// Where to send the assignment, once it has been read again.
pub type Reading = Sender<Result<Course>>;

type LastMarks = (MadeFrom, Arc<Class>);

pub struct State {
    pub store: Store,
    pub queue: Arc<Queue>,
    pub throttle: Throttle,
    pub languages: Languages,
    /// The language for a browser that asks for neither of the two.
    pub locale: Locale,
    /// Browsers share cookies among the ports of one machine, so each server has a name for its own.
    pub cookie: String,
    course: RwLock<Arc<Course>>,
    readings: Sender<Reading>,
    /// The last marks for the teacher and for the scoreboard, each with what it was made from.
    marked: [Mutex<Option<LastMarks>>; 2],
}

#[derive(Clone, Copy)]
enum Audience {
    Teacher,
    Everybody,
}

type MadeFrom = (u64, Option<NaiveDateTime>);

pub struct Class {
    pub marked: Marked,
    pub warnings: Vec<Text>,
}

impl State {
    pub fn new(
        store: Store,
        course: Course,
        queue: Arc<Queue>,
        readings: Sender<Reading>,
        locale: Locale,
        port: u16,
    ) -> Result<Self> {
        let state = Self {
            store,
            queue,
            throttle: Throttle::default(),
            languages: Languages::load()?,
            locale,
            cookie: format!("juiz-{port}"),
            course: RwLock::new(course.into()),
            readings,
            marked: Default::default(),
        };
        state.adopt(&state.course(), |_| false)?;
        state.queue_all(Stage::Queued, Work::Judge)?;
        state.queue_all(Stage::Judged, Work::Explain)?;
        Ok(state)
    }

    pub fn course(&self) -> Arc<Course> {
        self.hold_course().clone()
    }

    /// While this is held the course stays as it is.
    pub fn hold_course(&self) -> RwLockReadGuard<'_, Arc<Course>> {
        self.course.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn adopt(&self, course: &Course, is_chosen: impl Fn(&str) -> bool) -> Result<()> {
        self.store.check_problems(&course.names())?;
        self.store.enrol(
            say::the_teacher().get(self.locale),
            course.marks.enrolled().as_deref(),
        )?;
        self.store
            .set_problems(&course.names(), &course.digests, is_chosen)
    }

    fn queue_all(&self, stage: Stage, work: fn(i64) -> Work) -> Result<()> {
        for attempt in self.store.attempts_at(stage)? {
            self.queue.add(attempt.student, work(attempt.id));
        }
        Ok(())
    }

    /// Reads the assignment's files anew, and judges again every attempt at the problems that have
    /// changed or are chosen. If the files have a fault, all stays as it was.
    pub fn read_again(&self, is_chosen: impl Fn(&str) -> bool) -> Result<()> {
        let (reply, read) = mpsc::channel();
        self.readings.send(reply).map_err(|_| say::interrupted())?;
        let course = read.recv().map_err(|_| say::interrupted())??;
        let mut current = self.course.write().unwrap_or_else(PoisonError::into_inner);
        self.adopt(&course, is_chosen)?;
        *current = course.into();
        self.queue_all(Stage::Queued, Work::Rejudge)
    }

    /// The marks as they stand.
    pub fn class(&self) -> Result<Arc<Class>> {
        self.remembered(Audience::Teacher, None)
    }

    /// What everybody may know: no marks by hand, and no verdict from `frozen_at` on.
    pub fn public_attempts(
        &self,
        course: &Course,
        frozen_at: Option<NaiveDateTime>,
    ) -> Result<Attempts<'_>> {
        let mut class = self.store.class(course.sitting.counts)?;
        class.by_hand.clear();
        for attempt in &mut class.attempts {
            attempt
                .outcome
                .take_if(|_| frozen_at.is_some_and(|time| time <= attempt.sent));
        }
        Ok(class)
    }

    pub fn public_class(&self, frozen_at: Option<NaiveDateTime>) -> Result<Arc<Class>> {
        self.remembered(Audience::Everybody, frozen_at)
    }

    fn remembered(
        &self,
        audience: Audience,
        frozen_at: Option<NaiveDateTime>,
    ) -> Result<Arc<Class>> {
        let asked = self.store.revision();
        let mut last = lock(&self.marked[audience as usize]);
        // Those who waited for another to make it have no need of a newer one.
        if let Some((_, class)) = last
            .as_ref()
            .filter(|((revision, time), _)| *revision >= asked && *time == frozen_at)
        {
            return Ok(class.clone());
        }
        let (made_from, course) = ((self.store.revision(), frozen_at), self.course());
        let warnings = RefCell::new(Vec::new());
        let tell = |event: Event| {
            if let Event::Warning(warning) = event {
                warnings.borrow_mut().push(warning);
            }
        };
        let (attempts, marks) = match audience {
            Audience::Teacher => (
                self.store.class(course.sitting.counts)?,
                course.marks.clone(),
            ),
            Audience::Everybody => (
                self.public_attempts(&course, frozen_at)?,
                course.marks.adjusted(Vec::clear),
            ),
        };
        let marked = attempts.marked(
            &course.problems,
            &course.unsent,
            &marks,
            &self.languages,
            &tell,
        )?;
        let class = Arc::new(Class {
            marked,
            warnings: warnings.into_inner(),
        });
        *last = Some((made_from, class.clone()));
        Ok(class)
    }
}
