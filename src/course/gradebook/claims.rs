//! The entries of the roster that one student could be, going by ids and names.

use std::collections::{HashMap, HashSet};

use super::name::{Name, normalized, words};
use super::roster::Roster;
use super::students::{Class, Student};
use crate::base::model::{Account, Site};
use crate::course::class::is_blind;

/// What ties a student to entries of the roster, from the weakest to the strongest.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchBasis {
    /// The student may be one of the entries, and that is all.
    #[default]
    Hint,
    /// A name, a group's name, a login or an enrolment.
    Named,
    SiteId,
    SentAs,
}

#[derive(Default)]
pub struct RosterClaim {
    pub basis: MatchBasis,
    /// Unless they are a hint, all of them get the student's mark.
    pub entries: Vec<usize>,
    /// Whether the work may be that of somebody besides these, should the claim fail.
    pub may_be_others: bool,
    /// Whether it is a group's, whose other members the roster does not give.
    pub has_unknown_members: bool,
}

impl RosterClaim {
    fn new(basis: MatchBasis, entries: Vec<usize>) -> Self {
        Self {
            basis,
            may_be_others: entries.is_empty(),
            entries,
            has_unknown_members: false,
        }
    }

    /// A claim on one entry, or a hint at several.
    fn on_one(basis: MatchBasis, entries: Vec<usize>) -> Self {
        Self::new(
            if entries.len() == 1 {
                basis
            } else {
                MatchBasis::Hint
            },
            entries,
        )
    }

    fn conflict(mut entries: Vec<usize>, others: &[usize]) -> Self {
        entries.extend(others);
        entries.sort_unstable();
        entries.dedup();
        Self::new(MatchBasis::Hint, entries)
    }
}

/// The entries that have each text.
#[derive(Default)]
struct Lookup(HashMap<String, Vec<usize>>);

impl Lookup {
    fn add(&mut self, entry: usize, texts: impl IntoIterator<Item = impl Into<String>>) {
        for text in texts {
            self.0.entry(text.into()).or_default().push(entry);
        }
    }

    fn find(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<usize> {
        let lists = texts.into_iter().filter_map(|one| self.0.get(one.as_ref()));
        let mut entries: Vec<_> = lists.flatten().copied().collect();
        entries.sort_unstable();
        entries.dedup();
        entries
    }
}

/// A login or an id as it is compared. Spreadsheets drop the zeros that a number starts with.
fn key_form(key: &str) -> String {
    normalized(key).trim_start_matches('0').to_owned()
}

#[derive(Default)]
pub struct Index {
    /// The site whose sheet the roster is.
    site: Option<Site>,
    /// The problems whose submissions are numbered as that sheet is.
    numbered_problems: HashSet<usize>,
    /// Whether the download's names and numbers are those of groups.
    pub has_groups: bool,
    names: Vec<Name>,
    sent_as: Lookup,
    site_ids: Lookup,
    keys: Lookup,
    groups: Lookup,
    exact_names: Lookup,
    loose_names: Lookup,
    words: Lookup,
}

impl Index {
    pub fn new(class: &Class, roster: &Roster) -> Self {
        let mut index = Self::default();
        for (at, entry) in roster.entries.iter().enumerate() {
            let name = Name::new(&entry.name);
            index.site = entry.account.as_ref().map(|account| account.site);
            index.site_ids.add(at, entry.site_id());
            let mailboxes = entry
                .keys
                .iter()
                .filter_map(|key| Some(key.split_once('@')?.0));
            let keys = entry.keys.iter().map(String::as_str).chain(mailboxes);
            index
                .keys
                .add(at, keys.map(key_form).filter(|key| !key.is_empty()));
            index
                .groups
                .add(at, entry.groups.iter().map(|name| normalized(name)));
            index.sent_as.add(
                at,
                entry
                    .sent_as
                    .iter()
                    .chain(&entry.known_as)
                    .map(|name| normalized(name)),
            );
            index.exact_names.add(at, [name.exact_form()]);
            index.loose_names.add(at, name.loose_forms());
            index.words.add(at, name.main_words());
            index.names.push(name);
        }
        index.has_groups = class
            .senders()
            .any(|student| !index.members_of(student).is_empty());
        let is_known = |(_, id): &(usize, &str)| index.site_ids.0.contains_key(*id);
        let ids = class.senders().flat_map(|student| index.ids_of(student));
        index.numbered_problems = ids.filter(is_known).map(|(problem, _)| problem).collect();
        index
    }

    /// The student's numbers on the roster's site, each with the problem that it came with.
    fn ids_of<'a>(&self, student: &Student<'a>) -> Vec<(usize, &'a str)> {
        let mut ids = Vec::new();
        for (problem, run) in student.runs.iter().enumerate() {
            if let Some(marking) = run.and_then(|run| run.marking.as_ref())
                && let Some(Account {
                    site, id: Some(id), ..
                }) = &marking.account
                && Some(*site) == self.site
            {
                ids.push((problem, id.as_str()));
            }
        }
        ids
    }

    pub fn is_foreign(&self, class: &Class) -> bool {
        let is_numbered = |student: &Student| !self.ids_of(student).is_empty();
        !self.has_groups && self.numbered_problems.is_empty() && class.senders().any(is_numbered)
    }

    fn members_of(&self, student: &Student) -> Vec<usize> {
        self.groups.find([normalized(name_text(student))])
    }

    pub fn claim(&self, student: &Student) -> RosterClaim {
        let settled = self.sent_as.find([normalized(student.name)]);
        if !settled.is_empty() {
            return RosterClaim::new(MatchBasis::SentAs, settled);
        }
        // A group's number is no participant's, though it may be equal to one.
        if self.has_groups {
            return RosterClaim::new(MatchBasis::Named, self.members_of(student));
        }
        let mut ids = self.ids_of(student);
        ids.retain(|(problem, _)| self.numbered_problems.contains(problem));
        if !ids.is_empty() {
            return self.claim_by_site(student, self.site_ids.find(ids.iter().map(|(_, id)| id)));
        }
        if student.accounts().next().is_some() {
            self.claim_by_account(student)
        } else {
            self.claim_by_file_name(student.name)
        }
    }

    /// `numbered` are the entries that have the student's number on the sheet's own site.
    fn claim_by_site(&self, student: &Student, numbered: Vec<usize>) -> RosterClaim {
        let name = Name::new(name_text(student));
        let named = self.claim_by_name(&name).entries;
        let [entry] = numbered[..] else {
            // With none, the site says that this is none of the sheet's students, whatever the name.
            return RosterClaim {
                may_be_others: false,
                ..RosterClaim::conflict(numbered, &named)
            };
        };
        let listed = &self.names[entry];
        let is_anothers = !named.is_empty() && !named.contains(&entry);
        if self.site == Some(Site::Canvas) {
            // A group's work has the group's name, and the number of the member who sent it.
            return RosterClaim {
                has_unknown_members: !name.is_spelling_of(listed),
                ..RosterClaim::new(MatchBasis::SiteId, numbered)
            };
        }
        if student.accounts().any(is_blind) || (name.resembles(listed) && !is_anothers) {
            return RosterClaim::new(MatchBasis::SiteId, numbered);
        }
        RosterClaim {
            may_be_others: named.is_empty(),
            ..RosterClaim::conflict(numbered, &named)
        }
    }

    /// A site vouches for a login, and writes names in full.
    fn claim_by_account(&self, student: &Student) -> RosterClaim {
        let logins = student.accounts().filter_map(|one| one.login.as_deref());
        let by_login = self.keys.find(logins.map(key_form));
        let by_name = self.claim_by_name(&Name::new(name_text(student)));
        if by_login.is_empty() {
            // A list's id column may hold any kind of number, so the site's only tells namesakes apart.
            let ids = student.accounts().filter_map(|one| one.id.as_deref());
            let mut numbered = self.keys.find(ids.map(key_form));
            numbered.retain(|entry| by_name.entries.contains(entry));
            return match numbered[..] {
                [_] => RosterClaim::new(MatchBasis::Named, numbered),
                _ => by_name,
            };
        }
        if by_name.basis > MatchBasis::Hint && by_name.entries != by_login {
            return RosterClaim::conflict(by_login, &by_name.entries);
        }
        RosterClaim::on_one(MatchBasis::Named, by_login)
    }

    /// A person typed the name, so all that it says must agree.
    fn claim_by_file_name(&self, text: &str) -> RosterClaim {
        let is_enrolment =
            |word: &String| word.len() > 3 && word.bytes().all(|byte| byte.is_ascii_digit());
        let (enrolments, rest): (Vec<_>, Vec<_>) = words(text).into_iter().partition(is_enrolment);
        let name = Name::new(&if enrolments.is_empty() {
            text.to_owned()
        } else {
            rest.join(" ")
        });
        let by_name = self.claim_by_name(&name);
        let by_login = self.keys.find([key_form(text), key_form(&rest.concat())]);
        let by_enrolment = self.keys.find(enrolments.iter().map(|word| key_form(word)));
        let fits = |entry: &usize| {
            rest.is_empty() || by_name.entries.contains(entry) || by_login.contains(entry)
        };
        let claim = if !by_enrolment.is_empty() {
            if !by_enrolment.iter().all(fits) {
                return RosterClaim::conflict(by_enrolment, &[by_name.entries, by_login].concat());
            }
            RosterClaim::on_one(MatchBasis::Named, by_enrolment)
        } else if by_login.is_empty() {
            return by_name;
        } else if by_name.entries.iter().all(|entry| by_login.contains(entry)) {
            RosterClaim::on_one(MatchBasis::Named, by_login)
        } else {
            return RosterClaim::conflict(by_login, &by_name.entries);
        };
        // A number alone may have been mistyped by anybody.
        RosterClaim {
            may_be_others: rest.is_empty(),
            ..claim
        }
    }

    /// Part of a name, or its words in another order, is only a hint.
    fn claim_by_name(&self, name: &Name) -> RosterClaim {
        let mut entries = self.exact_names.find([name.exact_form()]);
        if entries.is_empty() {
            entries = self.loose_names.find(name.loose_forms());
        }
        if !entries.is_empty() {
            return RosterClaim::on_one(MatchBasis::Named, entries);
        }
        let mut entries = self.words.find(name.main_words());
        entries.retain(|entry| name.overlaps(&self.names[*entry]));
        RosterClaim::new(MatchBasis::Hint, entries)
    }
}

/// The student's name with nothing added to tell namesakes apart.
fn name_text<'a>(student: &Student<'a>) -> &'a str {
    let account = student.accounts().next();
    account.map_or(student.name, |account| &account.name)
}
