//! What becomes of the files and the problems that no name or number has matched.

use std::cmp::Reverse;

use super::bundle::{Bundle, SentFile};
use super::choice::{self, Choice};
use super::contents::LARGE;
use super::exercise::letter_in;
use super::problem_names::ProblemNames;
use super::trial::{Claim, Trial, Tried, award};
use super::unmatched::{self, Matched, listed};
use crate::base::files::Scratch;
use crate::base::{Result, Text, say};

/// How many of a student's files may be tried beyond one for each problem.
const MOST_SPARE_TRIALS: usize = 8;
const MOST_ERRORS: usize = 3;

/// One student's files on their way to the problems.
pub struct Matching<'a> {
    bundle: &'a Bundle,
    problems: &'a ProblemNames,
    /// There is an entry for each problem.
    choices: Vec<Option<Choice<'a>>>,
    /// The files that may be a solution, and are for no problem yet.
    spare: Vec<&'a SentFile>,
    /// The files to try, and the problems to try them on.
    to_try: Vec<&'a SentFile>,
    open: Vec<usize>,
    /// The claims that no trial could decide.
    tied: Vec<Claim<'a>>,
    /// Each says why files were not tried.
    untried: Vec<Text>,
    /// The files that did not compile on trial, each with its first error.
    uncompiled: Vec<(&'a SentFile, Text)>,
}

impl<'a> Matching<'a> {
    /// Takes the files whose problem is known, and works out which others are to be tried.
    pub fn new(bundle: &'a Bundle, problems: &'a ProblemNames) -> Self {
        let choices: Vec<_> = (0..problems.marked)
            .map(|problem| choice::choose(bundle, problem, problems))
            .collect();
        let mut matching = Self {
            bundle,
            problems,
            open: (0..problems.marked)
                .filter(|problem| choices[*problem].is_none())
                .collect(),
            choices,
            spare: Vec::new(),
            to_try: Vec::new(),
            tied: Vec::new(),
            untried: Vec::new(),
            uncompiled: Vec::new(),
        };
        match &matching.choices[..] {
            // With one problem any file will do, and a trial only chooses among equals.
            [Some(choice)] if choice.files.len() > 1 && choice.files[0].problem.is_none() => {
                matching.open = vec![0];
                matching.plan_trials(choice.files.clone());
            }
            _ if matching.open.is_empty() => {}
            _ => {
                matching.spare = matching.spare_files();
                matching.plan_trials(matching.spare.clone());
            }
        }
        matching
    }

    /// A module that no program uses may be the solution to a problem that has a driver.
    fn spare_files(&self) -> Vec<&'a SentFile> {
        let chosen = || self.choices.iter().flatten().flat_map(|one| &one.files);
        let mut files: Vec<_> = (self.bundle.sources())
            .filter(|file| file.problem.is_none() && !chosen().any(|other| other.is(file)))
            .filter(|file| file.users.is_empty() || file.may_be_program())
            .collect();
        files.sort_by_key(|file| (!file.is_program(), file.is_guessed, Reverse(file.copy)));
        files
    }

    fn plan_trials(&mut self, files: Vec<&'a SentFile>) {
        let (large, mut files): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| file.bytes.is_large());
        let most = self.open.len() + MOST_SPARE_TRIALS;
        let beyond = files.split_off(most.min(files.len()));
        let labels = |files: &[&SentFile]| listed(files.iter().map(|file| &file.label));
        self.untried
            .extend(labels(&large).map(|names| say::untried_too_large(names, LARGE)));
        self.untried
            .extend(labels(&beyond).map(|names| say::untried_too_many(names, most)));
        self.to_try = files;
    }

    pub fn trials(&self, scratch: &Scratch) -> Result<Vec<Trial>> {
        let trial = |file: &&SentFile| {
            Ok(Trial {
                source: self.bundle.write_out(&[file], scratch)?,
                problems: self.open.clone(),
            })
        };
        self.to_try.iter().map(trial).collect()
    }

    /// Takes the results of [`Self::trials`] from `results`, and returns what is judged for each
    /// problem.
    pub fn conclude(
        mut self,
        results: &mut dyn Iterator<Item = Result<Tried>>,
    ) -> Vec<Matched<'a>> {
        let mut claims = Vec::new();
        let mut unplaced = Vec::new();
        let mut first_compiles = false;
        for (position, (&file, result)) in self.to_try.iter().zip(results).enumerate() {
            let fits = match result {
                Ok(tried) => {
                    let error = tried.compile_error;
                    (self.uncompiled).extend(error.map(|error| (file, error)));
                    tried.fits
                }
                Err(why) => {
                    self.untried.push(say::untried_because(&file.label, why));
                    continue;
                }
            };
            first_compiles |= position == 0 && fits.iter().any(|fit| fit.compiles);
            if file.is_program() && fits.iter().all(|fit| fit.answered() == 0) {
                unplaced.push(file);
            }
            let answered = (self.open.iter().zip(fits)).filter(|(_, fit)| fit.answered() > 0);
            claims.extend(answered.map(|(&problem, fit)| Claim { file, problem, fit }));
        }
        if self.problems.marked > 1 {
            self.grant(claims);
            self.pair_by_letter(&mut unplaced);
            self.pair_the_last(&unplaced);
        } else if first_compiles {
            // The build itself passes over a first file that does not compile, and says so.
            self.prefer_the_best(claims);
        }
        (0..self.problems.marked)
            .map(|problem| self.matched(problem))
            .collect()
    }

    fn grant(&mut self, claims: Vec<Claim<'a>>) {
        let awards = award(claims.clone());
        self.tied = awards.tied;
        for granted in &awards.granted {
            self.pair(granted.file, granted.problem, granted.note());
        }
        // A file that lost its problem to a better one is an earlier attempt at it.
        for granted in &awards.granted {
            let lost = |file: &mut &SentFile| {
                let is_on = |claim: &Claim| claim.file.is(file);
                !self.tied.iter().any(is_on)
                    && (claims.iter()).any(|claim| is_on(claim) && claim.problem == granted.problem)
            };
            let losers: Vec<_> = self.spare.extract_if(.., lost).collect();
            if let Some(losers) = listed(losers.iter().map(|file| &file.label))
                && let Some(choice) = &mut self.choices[granted.problem]
            {
                choice
                    .notes
                    .push(say::sent_several(&granted.file.label, losers));
            }
        }
    }

    /// A letter is too often a mere name to overrule a trial, but it places a program that answers
    /// nothing.
    fn pair_by_letter(&mut self, unplaced: &mut Vec<&'a SentFile>) {
        for problem in self.free_problems() {
            let has_letter = |file: &&SentFile| letter_in(&file.stem) == Some(problem);
            let lettered: Vec<_> = unplaced.iter().copied().filter(has_letter).collect();
            if let [file] = lettered[..] {
                self.guess(file, problem, say::matched_by_letter(&file.label));
                unplaced.retain(|other| !other.is(file));
            }
        }
    }

    fn pair_the_last(&mut self, unplaced: &[&'a SentFile]) {
        let programs_left = self.spare.iter().filter(|file| file.is_program()).count();
        if let ([file], [problem]) = (unplaced, &self.free_problems()[..])
            && programs_left == 1
        {
            self.guess(file, *problem, say::matched_as_the_last(&file.label));
        }
    }

    fn prefer_the_best(&mut self, claims: Vec<Claim<'a>>) {
        if let [best] = award(claims).granted[..]
            && let Some(choice) = &mut self.choices[best.problem]
        {
            *choice = Choice::of(best.file, &choice.candidates, best.problem);
            choice.notes.push(best.note());
        }
    }

    fn free_problems(&self) -> Vec<usize> {
        let is_tied = |problem| self.tied.iter().any(|claim| claim.problem == problem);
        let mut problems = self.open.clone();
        problems.retain(|problem| self.choices[*problem].is_none() && !is_tied(*problem));
        problems
    }

    fn pair(&mut self, file: &'a SentFile, problem: usize, note: Text) {
        let mut choice = Choice::of(file, &[], problem);
        choice.notes.insert(0, note);
        self.choices[problem] = Some(choice);
        self.spare.retain(|other| !other.is(file));
    }

    /// Pairs a file with a problem of which it answers nothing.
    fn guess(&mut self, file: &'a SentFile, problem: usize, note: Text) {
        self.pair(file, problem, note.clone());
        if let Some(choice) = &mut self.choices[problem] {
            choice.doubt = Some(note);
        }
    }

    fn matched(&mut self, problem: usize) -> Matched<'a> {
        let unread = unmatched::read_errors(self.bundle);
        if let Some(choice) = self.choices[problem].take() {
            return Matched {
                files: Ok(choice.files),
                doubt: unread.first().map(say::part_was_unread).or(choice.doubt),
                notes: [unread, choice.notes].concat(),
                submitted: true,
            };
        }
        let mut matched = unmatched::explain(self.bundle, &self.spare, problem, self.problems);
        let is_spare = |file: &SentFile| self.spare.iter().any(|spare| spare.is(file));
        let uncompiled = self.uncompiled.iter().filter(|(file, _)| is_spare(file));
        let errors = uncompiled.map(|(file, error)| say::untried_uncompiled(&file.label, error));
        let errors = Vec::from_iter(errors.take(MOST_ERRORS));
        if !errors.is_empty() {
            matched.files = Err(Text::join(errors, "; "));
        }
        matched.notes.extend(self.note_on_tie(problem));
        matched.notes.extend(self.untried.iter().cloned());
        matched
    }

    fn note_on_tie(&self, problem: usize) -> Option<Text> {
        let claims = || self.tied.iter().filter(|claim| claim.problem == problem);
        let files = listed(claims().map(|claim| &claim.file.label))?;
        let shares_a_file = |other: &usize| {
            let mut on_other = self.tied.iter().filter(|claim| claim.problem == *other);
            on_other.any(|rival| claims().any(|claim| claim.file.is(rival.file)))
        };
        let names: Vec<_> = (0..self.problems.marked)
            .filter(shares_a_file)
            .map(|other| self.problems.name(other))
            .collect();
        Some(say::trial_tied(files, names.join(", ")))
    }
}
