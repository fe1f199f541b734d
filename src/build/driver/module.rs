//! Turning a solution's main file into the module that a driver uses, with its own `main` set aside.

use std::io;
use std::ops::Range;
use std::path::Path;

use crate::base::LazyRegex;
use crate::base::blob::Blob;
use crate::base::files::{extension_of, name_of};
use crate::base::fileset::Files;
use crate::base::splice;
use crate::build::java;
use crate::build::source_info::DriverInfo;
use crate::build::stage::Staged;
use crate::source::lexer::{self, Syntax, Token};

/// What a `main` of the solution's own is renamed to.
const SET_ASIDE: &str = "main_set_aside";

/// The files that Node's loader reads.
const NODE_FILES: [&str; 2] = ["juiz-files.json", "juiz-hooks.mjs"];

/// The words before a function's name, back to the end of a declaration or of a directive.
static RESULT_TYPE: LazyRegex = LazyRegex::new(r"(?:\A|[;}]|#.*\n)\s*(\w[\w:\s]*)\z");

/// `driver` is the text of the program that uses the module.
pub fn make(staged: &mut Staged, module: &str, driver: &str) -> io::Result<()> {
    let language = staged.language.clone();
    let extension = language.sources.extensions[0].as_str();
    let saved = staged.files.remove(&staged.folder.join(&staged.main));
    let saved = saved.unwrap_or(Blob::EMPTY).to_vec()?;
    let mut module_file = format!("{module}.{extension}");
    let mut loader = None;
    let syntax = language.syntax();
    let code = match extension {
        "py" => {
            loader = Some(include_str!("loader.py"));
            saved
        }
        "js" => {
            loader = Some(include_str!("loader.js"));
            saved
        }
        _ if language.sources.class_files => {
            let class = class_in(&lexer::code_only(driver, syntax), module);
            module_file = format!("{class}.{extension}");
            let source = String::from_utf8_lossy(&saved);
            for (_, other) in staged
                .files
                .iter_mut()
                .filter(|it| language.is_source(it.0))
            {
                let text = String::from_utf8_lossy(&other.to_vec()?).into_owned();
                *other = beside_class(&text, &source, &class, syntax).into();
            }
            as_class(&source, &class, syntax)
        }
        _ if language.has_headers() => without_c_main(&saved, syntax),
        "go" => without_go_main(&saved, syntax),
        _ => saved,
    };

    let mut files = Files::new();
    let mut name = module_file.clone();
    if let Some(loader) = loader {
        files.insert(module_file.clone().into(), Blob::Static(loader.as_bytes()));
        // Node is to check the syntax of an ES module as that of one.
        let is_es_module = extension_of(staged.main.as_ref()) == "mjs";
        name = format!(
            "{module}_source.{}",
            if is_es_module { "mjs" } else { extension }
        );
    }
    files.insert(name.clone().into(), code.into());
    staged.add_beside_main(files);
    rename_main(staged, &name);
    leave_to_include(staged, &name, driver);
    let solution_file = staged.info.names[0].original.clone();
    staged.info.driver = Some(DriverInfo {
        module_file,
        solution_file,
        text: String::new(),
    });
    Ok(())
}

/// Node cannot import a module while a driver waits for it, so the loader starts, and starts the driver.
pub fn start_from_loader(staged: &mut Staged) {
    let (Some(info), Some((driver, _))) = (&staged.info.driver, &mut staged.entry) else {
        return;
    };
    if extension_of(info.module_file.as_ref()) == "js" {
        let names = serde_json::json!([staged.main, driver]).to_string();
        driver.clone_from(&info.module_file);
        staged.add_beside_main(Files::from([
            (NODE_FILES[0].into(), names.into_bytes().into()),
            (
                NODE_FILES[1].into(),
                Blob::Static(include_bytes!("hooks.mjs")),
            ),
        ]));
    }
}

/// Whether a staged file is part of juiz's own loader for Node.
pub fn is_node_loader(staged: &Staged, path: &Path) -> bool {
    let is_it = |name: &str| path == staged.folder.join(name);
    staged.info.driver.as_ref().is_some_and(|driver| {
        let loader = &driver.module_file;
        loader.ends_with(".js") && (is_it(loader) || NODE_FILES.into_iter().any(is_it))
    })
}

/// Gives the solution's main file the name by which a grader knows it, and changes nothing in it.
pub fn name_for_grader(staged: &mut Staged, stem: &str, grader: &str) {
    let language = staged.language.clone();
    // A class is found by its own name, whatever its file is called.
    if language.sources.class_files {
        return;
    }
    let name = format!("{stem}.{}", language.sources.extensions[0]);
    if let Some(saved) = staged.files.remove(&staged.folder.join(&staged.main)) {
        staged.add_beside_main(Files::from([(name.clone().into(), saved)]));
        rename_main(staged, &name);
        leave_to_include(staged, &name, grader);
    }
}

/// A file that the program includes is not given to the compiler as well.
fn leave_to_include(staged: &mut Staged, name: &str, program: &str) {
    let includes_it = |token: &Token| matches!(token, Token::Include(path) if path.trim_start_matches("./") == name);
    if lexer::tokens(program, staged.language.syntax())
        .iter()
        .any(includes_it)
    {
        staged.sources.retain(|source| source != name);
    }
}

fn rename_main(staged: &mut Staged, name: &str) {
    let old = std::mem::replace(&mut staged.main, name.to_owned());
    staged.optional.retain(|source| source.name != name);
    staged
        .sources
        .retain(|source| *source != old && source != name);
    staged.sources.insert(0, name.to_owned());
    staged.info.names[0].compiled = name_of(name.as_ref());
}

/// Where `name` stands as a whole word in `code`.
fn places_of<'a>(name: &'a str, code: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let is_of_a_word = |c: char| c.is_alphanumeric() || "_$".contains(c);
    let places = code.match_indices(name).map(|(at, _)| at..at + name.len());
    places.filter(move |at| {
        !code[..at.start].ends_with(is_of_a_word) && !code[at.end..].starts_with(is_of_a_word)
    })
}

/// The source's code as the lexer sees it. Each byte keeps its place, even if it is not UTF-8.
fn code_of(source: &[u8], syntax: &Syntax) -> String {
    lexer::code_only(&crate::base::decode::ascii_in_place(source), syntax)
}

/// Renames `main` wherever the code has it, keeping every line in its place.
fn without_c_main(source: &[u8], syntax: &Syntax) -> Vec<u8> {
    let code = code_of(source, syntax);
    let mut changes = Vec::new();
    let (mut depth, mut counted) = (0, 0);
    for place in places_of("main", &code) {
        let before = &code[counted..place.start];
        counted = place.start;
        depth += before.matches('{').count() as isize - before.matches('}').count() as isize;
        let line = before.rsplit('\n').next().unwrap_or_default().trim_start();
        if line.starts_with('#') && line.contains("include") {
            continue;
        }
        // Only `main` may end without a `return`, and `-Werror` must not now fail it for that.
        if depth == 0
            && !line.starts_with('#')
            && let Some(heading) = RESULT_TYPE.captures(before).and_then(|found| found.get(1))
        {
            let start = place.start - heading.len();
            changes.push((
                start..start,
                r#"_Pragma("GCC diagnostic ignored \"-Wreturn-type\"") "#,
            ));
        }
        changes.push((place, SET_ASIDE));
    }
    splice(source, changes)
}

/// Go's `package main` stays.
fn without_go_main(source: &[u8], syntax: &Syntax) -> Vec<u8> {
    let code = code_of(source, syntax);
    let calls = places_of("main", &code).filter(|at| code[at.end..].trim_start().starts_with('('));
    splice(source, calls.map(|place| (place, SET_ASIDE)).collect())
}

/// The module's name as the driver spells its class, which by custom has a capital letter.
fn class_in(driver: &str, module: &str) -> String {
    let spellings = lexer::words(driver).filter(|word| word.eq_ignore_ascii_case(module));
    // Capitals sort first, so a variable `funcoes` gives way to its class `Funcoes`.
    spellings.min().unwrap_or(module).to_owned()
}

/// The type that is to become `class`, among those that a source declares.
fn chief_of<'a>(types: &'a [(String, bool)], class: &str) -> Option<&'a String> {
    let named = types
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(class));
    let chief = named.or_else(|| types.iter().find(|(_, public)| *public));
    Some(&chief.or(types.first())?.0)
}

/// The changes that take `code` out of the package of `main`, and drop its imports from there.
fn out_of_package(code: &str, main: &str) -> Vec<(Range<usize>, String)> {
    static LINE: LazyRegex =
        LazyRegex::new(r"\b(?:package\s+([\w.]+)|import\s+([\w.]+)\.(?:\w+|\*))\s*;");
    let package = LINE.captures(main).and_then(|line| line.get(1));
    let lines = LINE.captures_iter(code).filter_map(|line| {
        let is_its = line.get(1).or(line.get(2))?.as_str() == package?.as_str();
        is_its.then_some((line.get(0)?.range(), String::new()))
    });
    lines.collect()
}

/// Makes another file of the solution follow its `main` file, as that becomes `class`.
fn beside_class(source: &str, main: &str, class: &str, syntax: &Syntax) -> Vec<u8> {
    let code = lexer::code_only(source, syntax);
    let mut changes = out_of_package(&code, &lexer::code_only(main, syntax));
    if let Some(chief) = chief_of(&java::declared_types(main), class) {
        changes.extend(places_of(chief, &code).map(|place| (place, class.to_owned())));
    }
    splice(source.as_bytes(), changes)
}

/// Gives the solution's chief class the name `class`, and takes it out of any package.
fn as_class(source: &str, class: &str, syntax: &Syntax) -> Vec<u8> {
    let code = lexer::code_only(source, syntax);
    let types = java::declared_types(source);
    let mut changes = out_of_package(&code, &code);
    let Some(chief) = chief_of(&types, class) else {
        // Methods that are handed in bare get a class around them.
        changes.push((0..0, format!("class {class} {{ ")));
        changes.push((source.len()..source.len(), "\n}".to_owned()));
        return splice(source.as_bytes(), changes);
    };
    for (name, public) in &types {
        // Another class of the solution's may hold its own main program, under the driver's name.
        let new_name = match name {
            _ if name == chief => class.to_owned(),
            _ if *public || name == "Main" => format!("{name}SetAside"),
            _ => continue,
        };
        for place in places_of(name, &code) {
            let modifiers = code[..place.start]
                .trim_end()
                .strip_suffix("class")
                .map(str::trim_end);
            if name != chief
                && let Some(before) = modifiers.and_then(|words| words.strip_suffix("public"))
            {
                changes.push((before.len()..before.len() + "public".len(), String::new()));
            }
            changes.push((place, new_name.clone()));
        }
    }
    splice(source.as_bytes(), changes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::language::Languages;

    fn syntax(language: &str) -> &'static Syntax {
        Languages::load().unwrap().named(language).unwrap().syntax()
    }

    #[test]
    fn only_a_main_of_the_code_is_renamed() {
        let source = b"#include <main.h>\nint domain(int x);\n/* \xE9\nint main() */\nint\nmain\n(void) { puts(\"; main()\"); main(); }\n";
        let expected = b"#include <main.h>\nint domain(int x);\n/* \xE9\nint main() */\n_Pragma(\"GCC diagnostic ignored \\\"-Wreturn-type\\\"\") int\nmain_set_aside\n(void) { puts(\"; main()\"); main_set_aside(); }\n";
        assert_eq!(without_c_main(source, syntax("c")), expected);
        let source = b"package main\n// func main()\nfunc  main () {}";
        let expected = b"package main\n// func main()\nfunc  main_set_aside () {}";
        assert_eq!(without_go_main(source, syntax("go")), expected);
    }

    #[test]
    fn a_class_is_renamed_but_not_its_strings() {
        let source =
            "/*\npackage c;*/package a.b;\npublic class Main { Main() {} String s = \"Main\"; }";
        let expected =
            "/*\npackage c;*/\npublic class Funcoes { Funcoes() {} String s = \"Main\"; }";
        assert_eq!(
            as_class(source, "Funcoes", syntax("java")),
            expected.as_bytes()
        );
    }
}
