//! Going back from a step to the line that worked out its values, or that chose it.
//!
//! A line such as `printf("yes")`, `found = 1` or `if (found)` only passes on what was decided before
//! it, so the way back goes on to the first line that works something out.

use std::collections::{BTreeMap, HashSet};

use super::trail::{Step, StepKind};
use crate::base::LazyRegex;
use crate::base::model::Role;
use crate::source::outline::{Dialect, Outline, Statement, StatementKind, Variable};

/// The words that read input.
pub static READS: LazyRegex =
    LazyRegex::new(r"\b(scanf|cin|input|f?gets|getchar|getline|next[A-Z]?\w*|readLine|question)\b");

const MOST_HOPS: usize = 6;
const ASSIGNMENTS: [&str; 9] = ["=", "+=", "-=", "*=", "/=", "//=", "%=", "++", "--"];
/// These methods change the value that they are called on.
const CHANGERS: [&str; 10] = [
    "append",
    "add",
    "extend",
    "insert",
    "remove",
    "pop",
    "sort",
    "reverse",
    "push",
    "push_back",
];

/// Another step, and what it has to do with the traced one.
pub struct Related<'a> {
    pub role: Role,
    pub position: usize,
    statement: &'a Statement<'a>,
    pub name: Option<&'a str>,
}

pub struct History<'a> {
    outline: &'a Outline<'a>,
    steps: &'a [Step<'a>],
    by_line: BTreeMap<usize, Vec<&'a Statement<'a>>>,
    /// The names of the program's own functions.
    functions: HashSet<&'a str>,
}

impl<'a> History<'a> {
    pub fn new(outline: &'a Outline<'a>, steps: &'a [Step<'a>]) -> Self {
        let mut by_line = BTreeMap::<_, Vec<_>>::new();
        for statement in &outline.statements {
            by_line
                .entry(outline.line(statement))
                .or_default()
                .push(statement);
        }
        let bodies = HashSet::<usize>::from_iter(outline.functions.iter().map(|body| body.start));
        let is_defined = |at: &usize| {
            outline.word(at + 1) == "("
                && (outline.word(at.wrapping_sub(1)) == "def"
                    || bodies.contains(&(outline.pieces[at + 1].partner + 1)))
        };
        let functions = (0..outline.pieces.len())
            .filter(is_defined)
            .map(|at| outline.word(at))
            .collect();
        Self {
            outline,
            steps,
            by_line,
            functions,
        }
    }

    /// There is none if it is the step's own line that works the thing out.
    pub fn origin(&self, start: usize) -> Option<Related<'a>> {
        let (mut position, mut found) = (start, None);
        let mut statement = *self.on_line_of(start).last()?;
        for _ in 0..MOST_HOPS {
            let giver = self.giver(statement, position);
            let is_relayed = giver
                .as_ref()
                .is_some_and(|it| it.role == Role::Result || !self.computes(it.statement));
            let is_condition = statement.body.is_some();
            if position != start
                && (if is_condition {
                    !is_relayed
                } else {
                    self.computes(statement)
                })
            {
                break;
            }
            let Some(earlier) = giver.or_else(|| self.condition(statement, position)) else {
                break;
            };
            (position, statement) = (earlier.position, earlier.statement);
            found = Some(earlier);
        }
        found.filter(|it| self.steps[it.position].line != self.steps[start].line)
    }

    /// The last condition that was tested after a step.
    pub fn last_test(&self, start: usize) -> Option<Related<'a>> {
        (start + 1..self.steps.len()).rev().find_map(|position| {
            let statement = *self.on_line_of(position).iter().find(|it| is_test(it))?;
            Some(Related {
                role: Role::LastTest,
                position,
                statement,
                name: None,
            })
        })
    }

    fn on_line_of(&self, position: usize) -> &[&'a Statement<'a>] {
        self.by_line
            .get(&self.steps[position].line)
            .map_or(&[], |own| own)
    }

    /// Whether a statement makes a value of variables, as `s += v[i]` does and `count++` does not.
    fn computes(&self, statement: &Statement<'a>) -> bool {
        let targets = self.targets(statement);
        let is_scaled = self
            .words(statement)
            .any(|word| ["*", "/", "%", "//", "*=", "/="].contains(&word));
        let used = self.outline.variables(statement);
        !self.calls(statement) && used.iter().any(|it| is_scaled || !targets.contains(it))
    }

    fn words(&self, statement: &Statement) -> impl Iterator<Item = &'a str> {
        statement.head.clone().map(|at| self.outline.word(at))
    }

    fn calls(&self, statement: &Statement) -> bool {
        self.words(statement)
            .any(|word| self.functions.contains(word))
    }

    /// The variables that a statement changes in plain sight.
    fn targets(&self, statement: &Statement<'a>) -> Vec<Variable<'a>> {
        let outline = self.outline;
        if statement.kind == StatementKind::Declaration {
            return Vec::from_iter(
                statement
                    .declares
                    .iter()
                    .copied()
                    .filter(|it| outline.word(it.at + 1) == "="),
            );
        }
        let changes = self
            .words(statement)
            .any(|word| ASSIGNMENTS.contains(&word) || CHANGERS.contains(&word));
        let first = self
            .words(statement)
            .find(|word| !["++", "--", "*"].contains(word));
        let is_changed = |it: &Variable| {
            statement.kind == StatementKind::Simple && changes && Some(it.name) == first
        };
        outline
            .variables(statement)
            .into_iter()
            .filter(is_changed)
            .collect()
    }

    /// The variables that a statement reads from the input, counts with, or lends to a function.
    fn obscured(&self, statement: &Statement<'a>) -> Vec<Variable<'a>> {
        let outline = self.outline;
        let reads = self.words(statement).any(|word| READS.is_match(word));
        let (targets, calls) = (self.targets(statement), self.calls(statement));
        let is_obscured = |variable: &Variable| {
            let mut mentions = statement
                .head
                .clone()
                .filter(|at| outline.word(*at) == variable.name);
            let is_changed = |at: usize| {
                let (before, after) = (outline.word(at.wrapping_sub(1)), outline.word(at + 1));
                let is_lent = calls
                    && ["(", ","].contains(&before)
                    && after != "["
                    && variable.dimensions > 0;
                is_lent
                    || ["&", "++", "--", "for"].contains(&before)
                    || ASSIGNMENTS.contains(&after)
            };
            reads || !targets.contains(variable) && mentions.any(is_changed)
        };
        let declared = statement.declares.iter().copied();
        outline
            .variables(statement)
            .into_iter()
            .chain(declared)
            .filter(is_obscured)
            .collect()
    }

    /// The last line before a step that returned to its statement, or changed a variable of it.
    fn giver(&self, statement: &Statement<'a>, position: usize) -> Option<Related<'a>> {
        let line = self.steps[position].line;
        if self.calls(statement) {
            // A call's steps follow those of its statement, unless that is marked again after them.
            let is_after = matches!(
                self.steps[position].kind,
                StepKind::After | StepKind::Resumed
            );
            let function = self.function_of(line);
            let is_inner = |at: &usize| self.function_of(self.steps[*at].line) != function;
            let position = match is_after {
                true => (0..position).rfind(|at| self.steps[*at].line != line),
                false => (position + 1..self.steps.len()).take_while(is_inner).last(),
            }?;
            let is_return = |it: &&&Statement| self.outline.word(it.head.start) == "return";
            let statement = *self.on_line_of(position).iter().rfind(is_return)?;
            return Some(Related {
                role: Role::Result,
                position,
                statement,
                name: None,
            });
        }
        let mut wanted = self.outline.variables(statement);
        for own in self.on_line_of(position) {
            let changed = [self.targets(own), self.obscured(own)].concat();
            wanted.retain(|it| !changed.contains(it));
        }
        let mut seen = HashSet::new();
        for (position, step) in self.steps[..position].iter().enumerate().rev() {
            if step.line == line || !seen.insert((step.line, step.kind.letter())) {
                continue;
            }
            for statement in self.on_line_of(position).iter().rev() {
                let obscured = self.obscured(statement);
                wanted.retain(|it| !obscured.contains(it));
                let has_run = step.kind == StepKind::After
                    || statement.kind == StatementKind::Declaration
                    || self.outline.dialect == Dialect::Python;
                if let Some(variable) = self
                    .targets(statement)
                    .into_iter()
                    .find(|it| has_run && wanted.contains(it))
                {
                    return Some(Related {
                        role: Role::Value,
                        position,
                        statement,
                        name: Some(variable.name),
                    });
                }
            }
        }
        None
    }

    /// The condition that a statement is under, or else the last one before it.
    fn condition(&self, statement: &Statement<'a>, position: usize) -> Option<Related<'a>> {
        let parent = statement.parent.map(|at| &self.outline.statements[at]);
        let is_it = |it: &&&Statement<'a>| {
            is_test(it)
                && it.head != statement.head
                && parent
                    .filter(|parent| is_test(parent))
                    .is_none_or(|parent| parent.head == it.head)
        };
        (0..=position).rev().find_map(|position| {
            let its = *self.on_line_of(position).iter().rfind(is_it)?;
            Some(Related {
                role: Role::Condition,
                position,
                statement: its,
                name: None,
            })
        })
    }

    fn function_of(&self, line: usize) -> Option<usize> {
        let lines = |body: &std::ops::Range<usize>| {
            self.outline.pieces[body.start].line..=self.outline.pieces[body.end - 1].line
        };
        self.outline
            .functions
            .iter()
            .position(|body| lines(body).contains(&line))
    }
}

/// An `else` or a `do` has a body, and tests nothing.
fn is_test(statement: &Statement) -> bool {
    statement.body.is_some() && statement.head.len() > 2
}
