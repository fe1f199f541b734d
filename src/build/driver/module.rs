//! Turning a solution's main file into the module that a driver uses, with its own `main` set aside.

use std::io;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::base::blob::Blob;
use crate::base::files::name_of;
use crate::base::fileset::Files;
use crate::build::imports::has_headers;
use crate::build::java;
use crate::build::source_info::DriverInfo;
use crate::build::stage::Staged;

/// What a `main` of the solution's own is renamed to.
const SET_ASIDE: &str = "main_set_aside";

/// `driver` is the text of the program that uses the module.
pub fn make(staged: &mut Staged, module: &str, driver: &str) -> io::Result<()> {
    let language = staged.language.clone();
    let extension = language.sources.extensions[0].as_str();
    let saved = staged.files.remove(&staged.folder.join(&staged.main));
    let saved = saved.unwrap_or(Blob::EMPTY).to_vec()?;
    let mut module_file = format!("{module}.{extension}");
    let mut loader = None;
    let code = match extension {
        "py" => {
            loader = Some(include_str!("loader.py"));
            saved
        }
        "js" => {
            loader = Some(include_str!("loader.js"));
            as_commonjs(&String::from_utf8_lossy(&saved)).into_bytes()
        }
        _ if language.sources.class_files => {
            let class = class_in(driver, module);
            module_file = format!("{class}.{extension}");
            as_class(&String::from_utf8_lossy(&saved), &class).into_bytes()
        }
        _ if has_headers(&language) => without_c_main(&saved),
        "go" => renamed(
            &saved,
            b"func main(",
            format!("func {SET_ASIDE}(").as_bytes(),
        ),
        _ => saved,
    };

    let mut files = Files::new();
    let mut name = module_file.clone();
    if let Some(loader) = loader {
        files.insert(module_file.clone().into(), Blob::Static(loader.as_bytes()));
        name = format!("{module}_source.{extension}");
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
    if has_headers(&staged.language) && program.contains(&format!("\"{name}\"")) {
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

/// Renames `main` wherever it is declared, keeping every line in its place.
fn without_c_main(source: &[u8]) -> Vec<u8> {
    static MAIN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\A(?:.*[;}])?[ \t]*((?:[\w:]+[ \t]+)*)(main)[ \t]*\(")
            .expect("the pattern is valid")
    });
    let mut result = Vec::new();
    for line in source.split_inclusive(|byte| *byte == b'\n') {
        // Positions in the text hold for the bytes as far as the line is UTF-8.
        let text = line.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let found = MAIN
            .captures(text)
            .and_then(|captures| captures.get(1).zip(captures.get(2)));
        let Some((result_type, main)) = found else {
            result.extend_from_slice(line);
            continue;
        };
        result.extend_from_slice(&line[..result_type.start()]);
        // Only `main` may end without a `return`, and `-Werror` must not now fail it for that.
        if !result_type.is_empty() && !result_type.as_str().starts_with("return") {
            result.extend_from_slice(br#"_Pragma("GCC diagnostic ignored \"-Wreturn-type\"") "#);
        }
        result.extend_from_slice(result_type.as_str().as_bytes());
        result.extend_from_slice(SET_ASIDE.as_bytes());
        result.extend_from_slice(&line[main.end()..]);
    }
    result
}

fn renamed(source: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    match memchr::memmem::find(source, old) {
        Some(at) => [&source[..at], new, &source[at + old.len()..]].concat(),
        None => source.to_vec(),
    }
}

/// The module's name as the driver spells its class, which by custom has a capital letter.
fn class_in(driver: &str, module: &str) -> String {
    let words = driver.split(|c: char| !c.is_alphanumeric() && c != '_');
    let spellings = words.filter(|word| word.eq_ignore_ascii_case(module));
    // Capitals sort first, so a variable `funcoes` gives way to its class `Funcoes`.
    spellings.min().unwrap_or(module).to_owned()
}

/// Gives the solution's chief class the name `class`, and takes it out of any package.
fn as_class(source: &str, class: &str) -> String {
    static PACKAGE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^[ \t]*package[ \t]+[\w.]+[ \t]*;").expect("the pattern is valid")
    });
    let source = PACKAGE.replace(source, "");
    let types = java::declared_types(&source);
    let is_named = |name: &String| name.eq_ignore_ascii_case(class);
    let chief = (types.iter().find(|(name, _)| is_named(name)))
        .or_else(|| types.iter().find(|(_, public)| *public))
        .or(types.first());
    let Some((chief, _)) = chief else {
        // Methods that are handed in bare get a class around them.
        return format!("class {class} {{ {source}\n}}");
    };
    let mut source = with_identifier_renamed(&source, chief, class);
    // Another class of the solution's may hold its own main program, under the driver's name.
    for (name, public) in types
        .iter()
        .filter(|(name, public)| name != chief && (*public || name == "Main"))
    {
        source = with_identifier_renamed(&source, name, &format!("{name}SetAside"));
        if *public {
            source = source.replacen(
                &format!("public class {name}SetAside"),
                &format!("class {name}SetAside"),
                1,
            );
        }
    }
    source
}

/// Strings and comments keep their words.
fn with_identifier_renamed(source: &str, old: &str, new: &str) -> String {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let skipped = r#"//[^\n]*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#;
        Regex::new(&format!(r"{skipped}|[\w$\x80-\x{{10FFFF}}]+")).expect("the pattern is valid")
    });
    let rename = |token: &regex_lite::Captures| {
        if &token[0] == old {
            new.to_owned()
        } else {
            token[0].to_owned()
        }
    };
    TOKEN.replace_all(source, rename).into_owned()
}

/// The loader exports everything, so a module's `export` is dropped and its `import` is a `require`.
fn as_commonjs(source: &str) -> String {
    let rewrites = [
        (r"(?m)^export\s*\{[^}\n]*\};?", ""),
        (r"(?m)^export[ \t]+(?:default[ \t]+)?", ""),
        (
            r#"(?m)^import[ \t]+(?:\*[ \t]*as[ \t]+)?([^'"\n]+?)[ \t]*from[ \t]*(['"][^'"\n]+['"])"#,
            "const $1 = require($2)",
        ),
    ];
    let rewrite = |source: String, (pattern, replacement): (&str, &str)| {
        let pattern = Regex::new(pattern).expect("the pattern is valid");
        pattern.replace_all(&source, replacement).into_owned()
    };
    rewrites.into_iter().fold(source.to_owned(), rewrite)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_main_that_is_declared_is_renamed() {
        let source = b"int domain(int x);\n// main() \xE9\nint\nmain(void) { puts(\"main()\"); }\n";
        let expected = b"int domain(int x);\n// main() \xE9\nint\nmain_set_aside(void) { puts(\"main()\"); }\n";
        assert_eq!(without_c_main(source), expected);
    }

    #[test]
    fn a_class_is_renamed_but_not_its_strings() {
        let source = "package a.b;\npublic class Main { Main() {} String s = \"Main\"; }";
        assert_eq!(
            as_class(source, "Funcoes"),
            "\npublic class Funcoes { Funcoes() {} String s = \"Main\"; }"
        );
    }
}
