//! The types in a warning on a format of `printf` or `scanf`.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::Facts;
use crate::base::regex;

/// A type may be followed by what it stands for, as in `'ll' {aka 'long long int'}`.
static TYPES: LazyLock<Regex> = LazyLock::new(|| {
    let quoted = r"(?:'[^']+' [{(]aka )?'([^']+)'[})]?";
    regex(&format!(
        r"^format .*?(?:of|specifies) type {quoted},? but .*?has type {quoted}"
    ))
});

/// Each type, with its format in `printf` and in `scanf`.
const FORMATS: [(&str, &str, &str); 13] = [
    ("char", "%c", "%c"),
    ("char*", "%s", "%s"),
    ("short", "%d", "%hd"),
    ("int", "%d", "%d"),
    ("long", "%ld", "%ld"),
    ("long long", "%lld", "%lld"),
    ("unsigned short", "%u", "%hu"),
    ("unsigned", "%u", "%u"),
    ("unsigned long", "%lu", "%lu"),
    ("unsigned long long", "%llu", "%llu"),
    ("float", "%f", "%f"),
    ("double", "%f", "%lf"),
    ("long double", "%Lf", "%Lf"),
];

/// Adds the types `wanted` and `given`, both together as `types`, the type that `given` points to as
/// `target`, and the right formats as `to_print` and `to_read`.
pub fn add_facts(message: &str, facts: &mut Facts) {
    let Some(types) = TYPES.captures(message) else {
        return;
    };
    let (wanted, given) = (plainly(&types[1]), plainly(&types[2]));
    let target = given.strip_suffix('*').unwrap_or(&given);
    for (name, to_print, to_read) in FORMATS {
        if name == given {
            facts.insert("to_print".into(), to_print.into());
        }
        if name == target {
            facts.insert("to_read".into(), to_read.into());
        }
    }
    facts.insert("target".into(), target.into());
    facts.insert("types".into(), format!("{wanted} for {given}"));
    facts.insert("wanted".into(), wanted);
    facts.insert("given".into(), given);
}

/// A type as people write it: gcc's `long unsigned int *` is `unsigned long*`.
fn plainly(name: &str) -> String {
    let base = name.trim_end_matches(['*', ' ']);
    let mut words: Vec<_> = base.split(' ').filter(|word| *word != "const").collect();
    if words.len() > 1 {
        words.retain(|word| *word != "int");
    }
    words.sort_by_key(|word| *word != "unsigned");
    words.join(" ") + &name[base.len()..].replace(' ', "")
}
