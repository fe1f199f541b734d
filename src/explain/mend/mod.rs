//! Searching small edits near what ran for one with which the program passes every case.
//!
//! `tokens`, `rewrites`, `literals` and `places` list the candidates, `batch` builds many at once, and `search`
//! tries them.

mod batch;
mod edit;
mod literals;
mod places;
mod rewrites;
mod search;
mod tokens;

use std::collections::{BTreeMap, HashSet};

use super::trace::Traced;
use crate::source::outline::Outline;
use edit::Change;
pub use edit::{Edit, Kind};
pub use literals::WrongLine;
pub use search::{Effect, Effort, Mend, Search};

/// The edits of one program, as they are gathered.
struct Candidates<'a> {
    outline: &'a Outline<'a>,
    wrong: &'a WrongLine,
    /// The line at which the case went wrong.
    printer: Option<usize>,
    edits: Vec<Edit>,
}

impl Candidates<'_> {
    fn add(&mut self, kind: Kind, changes: Vec<Change>) {
        self.edits
            .extend(Edit::new(self.outline.text, kind, changes));
    }

    fn replace(&mut self, kind: Kind, piece: usize, text: &str) {
        self.add(
            kind,
            vec![(self.outline.bytes(&(piece..piece + 1)), text.into())],
        );
    }

    /// A slip of one sign is often made again, so the edits from `start` on that make the same
    /// change are also tried as one. `latest` is the last kind that is.
    fn add_repeats(&mut self, start: usize, latest: Kind) {
        let mut groups = BTreeMap::<_, Vec<Change>>::new();
        let is_single = |edit: &&Edit| {
            edit.changes.len() == 1 && edit.kind <= latest && edit.kind != Kind::Text
        };
        for edit in self.edits[start..].iter().filter(is_single) {
            // Each variable that lacks its `&` has another name.
            let lacks_sign = edit.summary.contains(" → &") && edit.kind == Kind::Repair;
            let key = (edit.kind, (!lacks_sign).then(|| edit.summary.clone()));
            groups.entry(key).or_default().extend(edit.changes.clone());
        }
        for ((kind, _), changes) in groups.into_iter().filter(|(_, changes)| changes.len() > 1) {
            self.add(kind, changes);
        }
    }
}

/// The edits to the statements that ran, the likeliest first. A repair is likely only where the
/// compiler has warned.
pub fn candidates(
    outline: &Outline,
    traced: &Traced,
    wrong: &WrongLine,
    is_warned_of: &dyn Fn(&Edit) -> bool,
) -> Vec<Edit> {
    let trace = traced.trace.as_ref();
    let mut candidates = Candidates {
        outline,
        wrong,
        printer: trace.map(|trace| trace.line),
        edits: Vec::new(),
    };
    candidates.add_texts();
    let (mut near, mut have_run) = (HashSet::new(), Vec::new());
    near.extend(trace.and_then(|trace| Some(trace.origin.as_ref()?.line)));
    for (position, statement) in outline.statements.iter().enumerate() {
        let line = outline.line(statement);
        if traced.lines.as_ref().is_none_or(|ran| ran.contains(&line)) {
            let start = candidates.edits.len();
            candidates.add_within(statement);
            candidates.add_repeats(start, Kind::Variable);
            candidates.add_moves(position);
            have_run.push(statement);
        }
        let used = outline
            .variables(statement)
            .into_iter()
            .chain(statement.declares.iter().copied());
        let shown = Vec::from_iter(trace.iter().flat_map(|trace| &trace.variables));
        if statement.body.is_some()
            || used
                .into_iter()
                .any(|it| shown.iter().any(|own| own.name == it.name))
        {
            near.insert(line);
        }
    }
    candidates.add_repeats(0, Kind::Bound);
    candidates.add_rewrites(&have_run);
    candidates.add_retyping();
    candidates.add_returns();
    let Candidates {
        mut edits, printer, ..
    } = candidates;
    edits.sort_by_cached_key(|edit| {
        let kind = match edit.kind {
            Kind::Repair if !is_warned_of(edit) => Kind::Type,
            kind => kind,
        };
        let distance =
            usize::from(printer != Some(edit.line)) + 2 * usize::from(!near.contains(&edit.line));
        // A bound is the commonest slip, wherever it is.
        2 * kind as usize + if kind <= Kind::Bound { 0 } else { distance }
    });
    let mut seen = HashSet::new();
    edits.retain(|edit| seen.insert(edit.changes.clone()));
    edits
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use proptest::prelude::*;

    use super::*;
    use crate::source::language::Languages;

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn every_edit_of_any_text_changes_lines_that_it_has(
            text in r#"(if \(a\)|else |for |int |return |a|1|é|"%dé"|[-+* \n;:,=]|\(a\)|\[a\]|\{a;\}){0,20}"#
        ) {
            static LANGUAGES: LazyLock<Languages> = LazyLock::new(|| Languages::with("").unwrap());
            let wrong = WrongLine { got: "1é".into(), expected: "1 a".into() };
            for (name, text) in [("c", format!("f() {{ {text} }}")), ("javascript", text.clone()), ("python", text.clone())] {
                let Some(outline) = Outline::of(&text, LANGUAGES.named(name).unwrap()) else { continue };
                for edit in candidates(&outline, &Traced::default(), &wrong, &|_| false) {
                    let lines = edit.lines(&text);
                    prop_assert!(lines.iter().all(|it| it.line <= text.split('\n').count()));
                }
            }
        }
    }
}
