//! Giving each sender a name that is theirs alone, and the same in all that they sent.

use std::collections::{HashMap, HashSet};

use super::sites::moodle;
use super::submission::{MayBe, Submission};
use crate::base::model::Site;
use crate::base::say;

/// The submissions among which one number means one student.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scope {
    /// The other sites know a student the same way in every assignment.
    Site(Site),
    /// Moodle numbers the students afresh for each assignment.
    MoodleProblem(Option<usize>),
    MoodleDownload(usize),
}

pub fn separate(submissions: &mut [Submission]) {
    separate_by_invalid_bytes(submissions);
    separate_by_account(submissions);
}

/// Adds the invalid bytes, escaped, to names that differ in nothing else.
fn separate_by_invalid_bytes(submissions: &mut [Submission]) {
    let mut spellings = HashMap::<_, HashSet<_>>::new();
    for Submission { sender, .. } in &*submissions {
        spellings
            .entry(sender.name.clone())
            .or_default()
            .insert(sender.invalid_bytes.clone());
    }
    for Submission { sender, .. } in submissions {
        if spellings[&sender.name].len() > 1 && !sender.invalid_bytes.is_empty() {
            sender.name += &format!(" ({})", sender.invalid_bytes.escape_ascii());
        }
    }
}

/// Gives all that one account sent one name, and adds the number or login to a name that two
/// accounts share.
fn separate_by_account(submissions: &mut [Submission]) {
    let keys = account_keys(submissions);
    let mut name_of_key = HashMap::new();
    for (submission, key) in submissions.iter().zip(&keys) {
        let Some(key @ (_, id)) = key else { continue };
        let name = &submission.sender.name;
        let known = name_of_key.entry(key).or_insert_with(|| name.clone());
        // A login stands in for the name only until a receipt gives that.
        if known == id {
            known.clone_from(name);
        }
    }
    let mut accounts_in_scope = HashMap::<_, usize>::new();
    for ((scope, _), name) in &name_of_key {
        *accounts_in_scope.entry((*scope, name)).or_default() += 1;
    }
    let mut scopes_of_name = HashMap::<_, usize>::new();
    let mut shared_names = HashSet::new();
    for ((_, name), accounts) in &accounts_in_scope {
        *scopes_of_name.entry(*name).or_default() += 1;
        if *accounts > 1 {
            shared_names.insert(*name);
        }
    }
    for (submission, key) in submissions.iter_mut().zip(&keys) {
        let Some(key @ (_, id)) = key else { continue };
        let name = &name_of_key[key];
        let is_blind = submission.account().is_some_and(moodle::is_blind);
        let is_shared = is_blind || shared_names.contains(name);
        let sender = &mut submission.sender;
        sender.name.clone_from(name);
        if is_shared {
            sender.name += &format!(" ({id})");
            if scopes_of_name[name] > 1 {
                sender.doubt = Some(say::namesakes_not_joined(name));
                sender.may_be = MayBe::Namesake(name.clone());
            }
        }
    }
}

/// Returns what identifies the sender of each submission, where a site says.
fn account_keys(submissions: &[Submission]) -> Vec<Option<(Scope, String)>> {
    let are_assignments = moodle_downloads_are_assignments(submissions);
    let key = |submission: &Submission| {
        let account = submission.account()?;
        let scope = match (account.site, submission.problem) {
            (Site::Moodle, None) if are_assignments => Scope::MoodleDownload(submission.download),
            (Site::Moodle, problem) => Scope::MoodleProblem(problem),
            (site, _) => Scope::Site(site),
        };
        Some((scope, account.id.clone().or(account.login.clone())?))
    };
    submissions.iter().map(key).collect()
}

/// Downloads that are named after no problem are assignments of one class if at least half of the
/// names recur among them. Otherwise they are sections, where a name that recurs is a namesake's.
fn moodle_downloads_are_assignments(submissions: &[Submission]) -> bool {
    let mut downloads_of_name = HashMap::<_, HashSet<_>>::new();
    for submission in submissions.iter().filter(|one| one.problem.is_none()) {
        if let Some(account) = submission.account()
            && account.site == Site::Moodle
        {
            let downloads = downloads_of_name.entry(&account.name).or_default();
            downloads.insert(submission.download);
        }
    }
    let recurring = downloads_of_name.values().filter(|seen| seen.len() > 1);
    2 * recurring.count() >= downloads_of_name.len()
}
