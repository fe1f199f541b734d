//! What Java asks beyond a row of the table: a file named after its public class, and the name
//! of the class to start.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::execution::files::Files;
use crate::support::files::{extension_of, stem_of};

/// The types that a source declares at its top level, each with whether it is public.
pub fn declared_types(source: &str) -> Vec<(String, bool)> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let skipped =
            r#"//[^\n]*|/\*[\s\S]*?\*/|"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#;
        Regex::new(&format!(r"{skipped}|[{{}}]|[\w$\x80-\x{{10FFFF}}]+"))
            .expect("the pattern is valid")
    });
    let mut types = Vec::new();
    let mut depth = 0;
    let mut public = false;
    let mut names_next = false;
    for token in TOKEN.find_iter(source).map(|token| token.as_str()) {
        match token {
            "{" => depth += 1,
            "}" => depth -= 1,
            _ if depth != 0 || token.starts_with(['/', '"', '\'']) => {}
            name if std::mem::take(&mut names_next) => {
                types.push((name.to_owned(), std::mem::take(&mut public)))
            }
            "public" => public = true,
            "class" | "interface" | "enum" | "record" => names_next = true,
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

/// The compiled class that has a `main`, with its package. Of several, one that `source` declares.
pub fn main_class(files: &Files, folder: &Path, source: &str) -> Option<String> {
    let declared = declared_types(source);
    let rank = |path: &&PathBuf| {
        let name = stem_of(path);
        let declaration = declared.iter().find(|(declared, _)| *declared == name);
        (declaration.map(|(_, public)| *public), name == "Main")
    };
    let classes = files
        .iter()
        .filter(|(path, _)| extension_of(path) == "class");
    let runnable = classes.filter(|(_, blob)| blob.to_vec().is_ok_and(|bytes| has_main(&bytes)));
    let class = runnable.map(|(path, _)| path).max_by_key(rank)?;
    let name = class.strip_prefix(folder).ok()?.with_extension("");
    Some(name.to_string_lossy().replace('/', "."))
}

fn has_main(class: &[u8]) -> bool {
    let constants: [&[u8]; 2] = [b"\x01\x00\x04main", b"([Ljava/lang/String;)V"];
    constants
        .iter()
        .all(|constant| memchr::memmem::find(class, constant).is_some())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_public_class_is_found_past_comments_and_inner_classes() {
        let source = "// public class No\nclass A { public class B { char c = '}'; } }\npublic final /* */ class Solução {}";
        assert_eq!(super::public_class(source).as_deref(), Some("Solução"));
    }
}
