//! The entries of the roster that one student could be, going by ids and names.

use std::collections::{HashMap, HashSet};

use super::name::{Name, normalized, words};
use super::roster::Roster;
use super::students::{Class, Student};
use crate::base::model::{Account, Site};

/// What ties a student to entries of the roster, from the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchBasis {
    /// The entries are worth a mention, and no more.
    Hint,
    PartOfName,
    Group,
    Name,
    Id,
}

pub struct RosterClaim {
    pub basis: MatchBasis,
    pub entries: Vec<usize>,
}

impl RosterClaim {
    fn new(basis: MatchBasis, entries: Vec<usize>) -> Option<Self> {
        (!entries.is_empty()).then_some(Self { basis, entries })
    }

    pub fn is_definite(&self) -> bool {
        match self.basis {
            MatchBasis::Hint => false,
            MatchBasis::Group => true,
            _ => self.entries.len() == 1,
        }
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
    names: Vec<Name>,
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
            index.groups.add(at, entry.group.as_deref().map(normalized));
            index.exact_names.add(at, [name.exact_form()]);
            index.loose_names.add(at, name.loose_forms());
            index.words.add(at, name.main_words());
            index.names.push(name);
        }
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
        let is_numbered = |student: &Student| {
            !self.ids_of(student).is_empty() && self.members_of(student).is_empty()
        };
        self.numbered_problems.is_empty() && class.senders().any(is_numbered)
    }

    fn members_of(&self, student: &Student) -> Vec<usize> {
        self.groups.find([normalized(name_text(student))])
    }

    pub fn claim(&self, student: &Student) -> Option<RosterClaim> {
        // A group's number is no participant's, though it may be equal to one.
        if let Some(claim) = RosterClaim::new(MatchBasis::Group, self.members_of(student)) {
            return Some(claim);
        }
        let by_name = self.claim_by_name(student);
        let mut ids = self.ids_of(student);
        ids.retain(|(problem, _)| self.numbered_problems.contains(problem));
        let mut by_id = self.site_ids.find(ids.iter().map(|(_, id)| id));
        if by_id.is_empty() && !ids.is_empty() {
            // The site says that this is none of the sheet's students, whatever the name.
            return RosterClaim::new(MatchBasis::Hint, by_name?.entries);
        }
        if by_id.is_empty() {
            by_id = self.find_by_key(student);
        }
        match by_name {
            // The id is one student's and the name another's.
            Some(named)
                if named.basis == MatchBasis::Name
                    && !by_id.is_empty()
                    && !by_id.iter().any(|entry| named.entries.contains(entry)) =>
            {
                RosterClaim::new(MatchBasis::Hint, [by_id, named.entries].concat())
            }
            by_name => RosterClaim::new(MatchBasis::Id, by_id).or(by_name),
        }
    }

    /// Looks for the student's login, and for a file name that is a login or holds an enrolment.
    fn find_by_key(&self, student: &Student) -> Vec<usize> {
        let logins = student.accounts().filter_map(|one| one.login.as_deref());
        let by_login = self.keys.find(logins.map(key_form));
        if !by_login.is_empty() || student.accounts().next().is_some() {
            return by_login;
        }
        let mut keys = words(student.name);
        keys.retain(|word| word.len() > 3 && word.bytes().all(|byte| byte.is_ascii_digit()));
        keys.push(student.name.to_owned());
        self.keys.find(keys.iter().map(|key| key_form(key)))
    }

    fn claim_by_name(&self, student: &Student) -> Option<RosterClaim> {
        let name = Name::new(name_text(student));
        let mut entries = self.exact_names.find([name.exact_form()]);
        if entries.is_empty() {
            entries = self.loose_names.find(name.loose_forms());
        }
        // A list's id column may hold any kind of number, so the site's only tells namesakes apart.
        let ids = student.accounts().filter_map(|one| one.id.as_deref());
        let mut numbered = self.keys.find(ids.map(key_form));
        numbered.retain(|entry| entries.contains(entry));
        RosterClaim::new(MatchBasis::Name, numbered)
            .or(RosterClaim::new(MatchBasis::Name, entries))
            .or_else(|| self.claim_by_part(student, &name))
    }

    /// `ana` is the only Ana, and `Ana Souza` is `Ana Maria Souza`. A site writes names in full,
    /// so there the last names must agree too.
    fn claim_by_part(&self, student: &Student, name: &Name) -> Option<RosterClaim> {
        let mut entries = self.words.find(name.main_words());
        entries.retain(|entry| name.overlaps(&self.names[*entry]));
        let other = &self.names[*entries.first()?];
        let is_in_full = student.accounts().next().is_some();
        if name.starts_like(other) && (!is_in_full || name.ends_like(other)) {
            RosterClaim::new(MatchBasis::PartOfName, entries)
        } else {
            RosterClaim::new(MatchBasis::Hint, entries)
        }
    }

    pub fn names_differ(&self, student: &Student, claim: &RosterClaim) -> bool {
        let listed = &self.names[claim.entries[0]];
        match claim.basis {
            MatchBasis::PartOfName => true,
            MatchBasis::Id if !self.ids_of(student).is_empty() => {
                !Name::new(name_text(student)).resembles(listed)
            }
            _ => false,
        }
    }
}

/// The student's name with nothing added to tell namesakes apart.
fn name_text<'a>(student: &Student<'a>) -> &'a str {
    let account = student.accounts().next();
    account.map_or(student.name, |account| &account.name)
}
