//! What Java asks beyond a row of the table: a file named after its public class, and the name
//! of the class to start.

mod class_file;

use std::cmp::Reverse;
use std::io::{Cursor, Read};
use std::path::Path;

use self::class_file::{Class, Main};
use crate::base::files::{extension_of, name_of, stem_of};
use crate::base::fileset::Files;
use crate::source::lexer::{self, Syntax, Token};

/// The types that a source declares at its top level, each with whether it is public. A compact
/// source file has none: all that it declares is inside a class that is named after the file.
pub fn declared_types(source: &str) -> Vec<(String, bool)> {
    let syntax = Syntax::of_row("java").expect("Java is built in");
    let mut types = Vec::new();
    let mut depth = 0;
    let mut public = false;
    let mut names_next = false;
    for token in lexer::tokens(source, syntax) {
        match token {
            Token::Symbol('{' | '(') => depth += 1,
            Token::Symbol('}' | ')') => depth -= 1,
            _ if depth != 0 => {}
            Token::Word(name) if std::mem::take(&mut names_next) => {
                types.push((name.to_owned(), std::mem::take(&mut public)))
            }
            Token::Word("void") => return Vec::new(),
            Token::Word("public") => public = true,
            Token::Word("class" | "interface" | "enum" | "record") => names_next = true,
            _ => {}
        }
    }
    types
}

pub fn public_class(source: &str) -> Option<String> {
    declared_types(source)
        .into_iter()
        .find_map(|(name, public)| public.then_some(name))
}

/// The compiled class that the JVM can start, with its package. Of several, it is one that was
/// compiled from the file `name`, whose text is `source`.
pub fn main_class(files: &Files, folder: &Path, name: &str, source: &str) -> Option<String> {
    let classes = classes_in(files, folder);
    let (name, declared) = (name_of(name.as_ref()), declared_types(source));
    let ranked = classes.iter().filter_map(|class| {
        let main = main_of(class, &classes)?;
        Some((Rank::of(class, main, &name, &declared), class))
    });
    let (_, best) = ranked.max_by_key(|(rank, _)| *rank)?;
    Some(best.name.replace('/', "."))
}

/// How likely a class is to be the one that its author starts. Earlier fields count for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_from_the_file: bool,
    /// Kotlin puts a file's top-level functions in a class whose name ends in `Kt`.
    is_kotlin_file: bool,
    is_top_level: bool,
    is_public: bool,
    is_called_main: bool,
    is_named_after_the_file: bool,
    declares_main: bool,
    is_static: bool,
    position: Reverse<Option<usize>>,
}

impl Rank {
    fn of(class: &Class, main: Main, file: &str, declared: &[(String, bool)]) -> Self {
        let name = class.name.rsplit('/').next().unwrap_or("");
        let outermost = name.split('$').next().unwrap_or("");
        let position = declared.iter().position(|(name, _)| name == outermost);
        let source_file = class.source_file.as_deref();
        Self {
            is_from_the_file: source_file.map_or(position.is_some(), |own| own == file.as_bytes()),
            is_kotlin_file: class.is_kotlin && name.ends_with("Kt"),
            is_top_level: name == outermost,
            is_public: position.is_some_and(|at| declared[at].1),
            is_called_main: name == "Main",
            is_named_after_the_file: stem_of(file.as_ref()).eq_ignore_ascii_case(name),
            declares_main: class.main.is_some(),
            is_static: main == Main::Static,
            position: Reverse(position),
        }
    }
}

/// The `main`, its own or inherited, by which the JVM can start a class.
fn main_of(class: &Class, classes: &[Class]) -> Option<Main> {
    let mut pending = vec![class];
    let mut seen = Vec::new();
    while let Some(holder) = pending.pop() {
        // An interface's static methods are not inherited.
        let is_visible = holder.name == class.name || !holder.is_interface;
        match holder.main {
            Some(Main::Static) if is_visible => return holder.main,
            Some(Main::Instance) if class.can_be_constructed => return holder.main,
            _ => seen.push(&holder.name),
        }
        let is_parent = |other: &&Class| holder.parents.contains(&other.name);
        let parents = classes.iter().filter(is_parent);
        pending.extend(parents.filter(|parent| !seen.contains(&&parent.name)));
    }
    None
}

/// The classes below `folder`, whether loose or in a jar.
fn classes_in(files: &Files, folder: &Path) -> Vec<Class> {
    let mut classes = Vec::new();
    for (path, blob) in files.iter().filter(|(path, _)| path.starts_with(folder)) {
        let bytes = || blob.to_vec().unwrap_or_default();
        match extension_of(path).as_str() {
            "class" => classes.extend(Class::parse(&bytes())),
            "jar" => classes.extend(classes_in_jar(&bytes()).unwrap_or_default()),
            _ => {}
        }
    }
    classes
}

/// Kotlin's own library, which is most of a program's jar, is not read.
fn classes_in_jar(jar: &[u8]) -> zip::result::ZipResult<Vec<Class>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(jar))?;
    let mut classes = Vec::new();
    for index in 0..archive.len() {
        let is_own = |name: &str| name.ends_with(".class") && !name.starts_with("kotlin/");
        if archive
            .name_for_index(index)
            .is_some_and(|name| name.is_ok_and(|name| is_own(&name)))
        {
            let mut bytes = Vec::new();
            archive.by_index(index)?.read_to_end(&mut bytes)?;
            classes.extend(Class::parse(&bytes));
        }
    }
    Ok(classes)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_public_class_is_found_past_comments_and_inner_classes() {
        let source = "// public class No\nclass A { public class B { char c = '}'; } }\npublic final /* */ class Solução {}";
        assert_eq!(super::public_class(source).as_deref(), Some("Solução"));
    }

    #[test]
    fn a_compact_source_file_is_not_named_after_a_type_in_it() {
        let source = "public record Point(int x) {}\nvoid main() {}";
        assert_eq!(super::public_class(source), None);
    }
}
