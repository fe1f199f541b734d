//! The cases that a problem's settings ask generators for.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::case::{CaseOptions, group_of, is_within};
use super::source::Source;

/// What a problem's settings say of its groups, whether or not their cases exist yet.
#[derive(Clone, Debug, Default)]
pub struct CasePlan {
    pub generated: Vec<GeneratedCase>,
    /// The options of the groups that have validator arguments, by group.
    pub group_options: BTreeMap<String, Arc<CaseOptions>>,
}

impl CasePlan {
    /// The options of the innermost group that has any for a case of this name.
    pub fn options_for(&self, case: &str) -> Option<Arc<CaseOptions>> {
        // A group sorts before the groups within it.
        let mut innermost_first = self.group_options.iter().rev();
        let (_, options) = innermost_first.find(|(group, _)| is_within(group_of(case), group))?;
        Some(options.clone())
    }
}

/// One run of a generator, whose output is the input of a case.
#[derive(Clone, Debug)]
pub struct GeneratedCase {
    pub name: String,
    pub generator: Source,
    pub arguments: Vec<String>,
}

impl GeneratedCase {
    /// The generator and its arguments, as a shell would be given them.
    pub fn command(&self) -> String {
        let words = [&self.generator.label].into_iter().chain(&self.arguments);
        let quoted: Vec<_> = words.map(|word| crate::base::words::quoted(word)).collect();
        quoted.join(" ")
    }
}
