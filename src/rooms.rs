//! Holds the shape of the code: each room uses only those that it may, and no modules import one
//! another in a circle. Tests may use anything.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex_lite::Regex;

use crate::source::lexer::words;

/// Each room, and those that it may use. Every room may use `base`.
const ROOMS: [(&str, &str); 16] = [
    ("base", ""),
    ("compare", ""),
    ("score", ""),
    ("run", ""),
    ("source", ""),
    ("build", "run source"),
    ("problems", ""),
    ("package", "source problems"),
    ("judge", "compare score run source build package"),
    ("explain", "compare run source build judge"),
    ("report", "compare score"),
    (
        "author",
        "compare score run source build problems package judge explain report",
    ),
    (
        "course",
        "compare run source build problems package judge explain report",
    ),
    (
        "serve",
        "source build problems package judge explain report course",
    ),
    ("library", "package judge explain report"),
    (
        "cli",
        "run source build problems package judge explain report author course serve",
    ),
];

/// The names that lead from the crate to a module or an item.
type Names = Vec<String>;

/// The code of each module, without its comments and its tests.
fn modules() -> BTreeMap<Names, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut modules = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&root).into_iter().flatten() {
        let path = entry.path().strip_prefix(&root).unwrap().to_str().unwrap();
        let Some(path) = path.strip_suffix(".rs") else {
            continue;
        };
        if path.split('/').any(|name| name == "tests") || ["lib", "main", "rooms"].contains(&path) {
            continue;
        }
        let text = std::fs::read_to_string(entry.path()).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let lines = code
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        let names = path.trim_end_matches("/mod").split('/').map(String::from);
        modules.insert(names.collect(), Vec::from_iter(lines).join("\n"));
    }
    modules
}

/// The paths that the code of `module` spells out from `crate`, `super` or one of its own modules.
fn paths_in(module: &Names, code: &str) -> Vec<Names> {
    let pattern = Regex::new(r"(?:^|[^\w:])((?:\w+::)+)(\w+|\*|\{[^;]*\})").unwrap();
    let mut paths = Vec::new();
    for found in pattern.captures_iter(code) {
        let mut path = module.clone();
        for name in words(&found[1]) {
            match name {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                _ => path.push(name.to_owned()),
            }
        }
        let last_names = words(&found[2]).chain((&found[2] == "*").then_some("*"));
        paths.extend(last_names.map(|last| [&path[..], &[last.to_owned()]].concat()));
    }
    paths
}

/// Which modules each module uses. A name that a module only passes on counts for the inner module
/// that it comes from.
fn imports() -> BTreeSet<(Names, Names)> {
    let modules = modules();
    let paths: BTreeMap<_, _> = modules
        .iter()
        .map(|(module, code)| (module, paths_in(module, code)))
        .collect();
    let home = |path: &Names| {
        let length = (0..=path.len()).rfind(|length| modules.contains_key(&path[..*length]))?;
        let (module, item) = (path[..length].to_vec(), path.get(length));
        let passed_on = paths[&module].iter().find_map(|used| {
            let (last, inner) = used.split_last()?;
            let code = modules
                .get(inner)
                .filter(|_| inner.len() > length && inner.starts_with(&module))?;
            let defines = |item: &String| {
                let words = Vec::from_iter(words(code));
                let kinds = ["struct", "enum", "trait", "fn", "const", "type"];
                words
                    .windows(2)
                    .any(|pair| kinds.contains(&pair[0]) && pair[1] == item)
            };
            (last == item? || (last == "*" && defines(item?))).then(|| inner.to_vec())
        });
        Some(passed_on.unwrap_or(module))
    };
    let mut imports = BTreeSet::new();
    for (module, paths) in &paths {
        imports.extend(
            paths
                .iter()
                .filter_map(home)
                .map(|used| ((*module).clone(), used)),
        );
    }
    imports
}

#[test]
fn a_room_uses_only_the_rooms_above_it() {
    let mut used = BTreeSet::new();
    for (module, import) in imports() {
        let (room, other) = (&module[0], &import[0]);
        let (_, allowed) = ROOMS.iter().find(|(name, _)| name == room).expect(room);
        let may = other == room || other == "base" || words(allowed).any(|name| name == other);
        assert!(may, "{} uses {}", module.join("::"), import.join("::"));
        used.insert((room.clone(), other.clone()));
    }
    assert!(used.contains(&("judge".into(), "build".into())));
    for (position, (room, allowed)) in ROOMS.iter().enumerate() {
        let is_above = |other| ROOMS[..position].iter().any(|(name, _)| *name == other);
        assert!(words(allowed).all(is_above), "{room}");
    }
}

/// Two modules in one folder count with all that lies within them. A module and its own inner
/// modules are one whole, and may use one another.
#[test]
fn no_modules_import_one_another_in_a_circle() {
    let mut edges = BTreeSet::new();
    for (module, import) in imports() {
        if let Some(depth) = module.iter().zip(&import).position(|(a, b)| a != b) {
            edges.insert((module[..=depth].join("::"), import[..=depth].join("::")));
        }
    }
    // What is left once nothing more can be peeled off either end lies on a circle.
    loop {
        let (users, used): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
        let count = edges.len();
        edges.retain(|(from, to)| used.contains(from) && users.contains(to));
        if edges.len() == count {
            break;
        }
    }
    let lines = Vec::from_iter(edges.iter().map(|(from, to)| format!("{from} uses {to}")));
    assert!(lines.is_empty(), "\n{}", lines.join("\n"));
}
