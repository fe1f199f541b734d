//! The LaTeX that statements commonly use, as loose HTML. Any other command is shown as its source.

mod cursor;
mod macros;
mod vocabulary;

use std::path::Path;

use unicode_normalization::char::compose;

use super::math::{self, Within};
use super::{escaped, samples, words};
use crate::base::model::{Package, TimeLimit, seconds};
use crate::base::{Locale, say};
use cursor::{Cursor, VERBATIM};

const DEEPEST: usize = 64;
const MOST_EXAMPLE_FILES: usize = 40;

pub fn html(latex: &str, package: &Package, home: Option<&Path>, locale: Locale) -> String {
    let latex = macros::expanded(latex, package);
    let body = latex.split_once(r"\begin{document}");
    let body = body.map_or(&*latex, |(_, body)| body);
    let mut writer = Writer {
        cursor: Cursor::new(body),
        html: "<p>".into(),
        scopes: Vec::new(),
        is_in_argument: false,
        example_files: 0,
        package,
        home,
        locale,
    };
    writer.write_all();
    writer.html
}

/// A group or an environment that is open.
struct Scope {
    /// The element that it opened, if any.
    element: &'static str,
    /// The HTML that ends it.
    ending: String,
    is_code: bool,
    is_environment: bool,
}

struct Writer<'a> {
    cursor: Cursor<'a>,
    html: String,
    scopes: Vec<Scope>,
    is_in_argument: bool,
    example_files: usize,
    package: &'a Package,
    home: Option<&'a Path>,
    locale: Locale,
}

impl<'a> Writer<'a> {
    fn write_all(&mut self) {
        while !self.cursor.rest().is_empty() {
            self.step();
        }
    }

    fn is_in_code(&self) -> bool {
        self.scopes.last().is_some_and(|scope| scope.is_code)
    }

    fn is_in_table(&self) -> bool {
        self.scopes.iter().any(|scope| scope.element == "table")
    }

    fn step(&mut self) {
        let is_in_code = self.is_in_code();
        let cursor = &mut self.cursor;
        if let Some((mark, end)) = math::formula_at(cursor.text, cursor.at, Within::Latex) {
            cursor.at = end;
            return self.html += &mark;
        }
        let mut ligatures = vocabulary::LIGATURES.iter().filter(|_| !is_in_code);
        if let Some((_, joined)) = ligatures.find(|(typed, _)| cursor.eat(typed)) {
            return self.html += joined;
        }
        match cursor.character() {
            "\\" => self.command(),
            "{" => self.open("", "", false),
            "}" if self.scopes.last().is_some_and(|it| !it.is_environment) => self.close(),
            "}" => {}
            "~" => self.html += "\u{A0}",
            "&" if self.is_in_table() => self.html += "<td>",
            "\n" => {
                let is_blank = self.cursor.take_while(char::is_whitespace).contains('\n');
                let ends_paragraph = is_blank && !self.is_in_table();
                self.html += if ends_paragraph { "\n<p>" } else { "\n" };
            }
            other => self.html += &escaped(other),
        }
    }

    /// `after` is the HTML that follows the element.
    fn open(&mut self, element: &'static str, after: &str, is_environment: bool) {
        if self.scopes.len() == DEEPEST {
            return;
        }
        let mut ending = after.to_owned();
        if !element.is_empty() {
            self.html += &format!("<{element}>");
            ending = format!("</{element}>{after}");
        }
        self.scopes.push(Scope {
            element,
            ending,
            is_code: element == "code" || self.is_in_code(),
            is_environment,
        });
    }

    fn close(&mut self) {
        self.html.extend(self.scopes.pop().map(|it| it.ending));
    }

    /// Opens an element around the argument that comes next.
    fn open_argument(&mut self, element: &'static str, after: &str) {
        if self.cursor.opens_group() {
            self.open(element, after, false);
        }
    }

    fn skip_arguments(&mut self, count: usize) {
        for _ in 0..count {
            self.cursor.eat("*");
            self.cursor.option();
            self.cursor.group();
        }
    }

    fn command(&mut self) {
        let name = self.cursor.name();
        if let Some(element) = vocabulary::element_around(name) {
            self.cursor.eat("*");
            self.cursor.option();
            self.open_argument(element, if element.starts_with('h') { "<p>" } else { "" });
        } else if let Some(element) = vocabulary::element_after(name) {
            self.switch_to(element);
        } else if let Some(count) = vocabulary::ignored_arguments(name) {
            self.skip_arguments(count);
        } else if let Some(symbol) = vocabulary::symbol(name) {
            self.html += symbol;
        } else if let Some(accent) = vocabulary::accent(name) {
            self.accent(name, accent);
        } else if let Some(heading) = vocabulary::heading(name) {
            self.html += &format!("<h2>{}</h2><p>", words(heading, self.locale));
        } else {
            self.special_command(name);
        }
    }

    fn special_command(&mut self, name: &str) {
        match name {
            "begin" => self.begin(),
            "end" => self.end(),
            "\\" | "tabularnewline" => self.end_line(),
            "item" => {
                self.html += "<li>";
                if let Some(label) = self.cursor.option() {
                    self.write_within("b", label);
                }
            }
            "verb" | "lstinline" => {
                self.html += &format!("<code>{}</code>", escaped(self.cursor.delimited()));
            }
            "url" | "href" => {
                let address = escaped(&self.cursor.group().replace('\\', ""));
                self.html += &format!("<a href=\"{address}\">");
                match name {
                    "url" => self.html += &format!("{address}</a>"),
                    _ => self.open_argument("", "</a>"),
                }
            }
            "includegraphics" => self.picture(),
            "illustration" => {
                self.skip_arguments(1);
                self.html += "<figure>";
                self.picture();
                self.open_argument("figcaption", "</figure><p>");
            }
            "footnote" => {
                self.html += " (";
                self.open_argument("small", ")");
            }
            "multicolumn" => {
                let span = escaped(self.cursor.group());
                self.skip_arguments(1);
                if let Some(before) = self.html.trim_end().strip_suffix("<td>") {
                    self.html.truncate(before.len());
                }
                self.html += &format!("<td colspan=\"{span}\">");
            }
            "ensuremath" => self.html += &math::mark(self.cursor.group(), false),
            "timelimit" if self.package.terms.time_limit == TimeLimit::Stated => {
                let time = self.package.terms.limits.time;
                self.html += words(seconds(time), self.locale).trim_end_matches(" s");
            }
            "exmp" | "exmpfile" => self.example(name == "exmpfile"),
            "%" | "$" | "&" | "#" | "_" | "{" | "}" => self.html += &escaped(name),
            _ => {
                self.html += &escaped(&format!("\\{name}"));
                if self.cursor.eat("{") {
                    self.html += "{";
                    self.open("", "}", false);
                }
            }
        }
    }

    /// Writes an argument that has been passed over, within an element. One in another is left out.
    fn write_within(&mut self, element: &str, latex: &'a str) {
        if std::mem::replace(&mut self.is_in_argument, true) {
            return;
        }
        let outer = std::mem::replace(&mut self.cursor, Cursor::new(latex));
        self.html += &format!("<{element}>");
        self.write_all();
        self.html += &format!("</{element}> ");
        (self.cursor, self.is_in_argument) = (outer, false);
    }

    /// Polygon also takes `\bf{text}` for `{\bf text}`.
    fn switch_to(&mut self, element: &'static str) {
        self.cursor.skip_spaces();
        if self.cursor.eat("{") {
            return self.open(element, "", false);
        }
        self.html += &format!("<{element}>");
        if let Some(scope) = self.scopes.last_mut() {
            scope.ending += &format!("</{element}>");
            scope.is_code |= element == "code";
        }
    }

    fn accent(&mut self, name: &str, accent: char) {
        self.cursor.skip_spaces();
        let letter = match self.cursor.rest().chars().next() {
            Some('{') => self.cursor.group().trim_start_matches('\\'),
            Some('\\') if self.cursor.eat(r"\i") => "i",
            _ => self.cursor.character(),
        };
        let mut letters = letter.chars();
        let accented = match letters.next() {
            Some(first) => compose(first, accent).unwrap_or(first).to_string() + letters.as_str(),
            None => name.to_owned(),
        };
        self.html += &escaped(&accented);
    }

    fn end_line(&mut self) {
        self.cursor.option();
        if !self.is_in_table() {
            return self.html += "<br>";
        }
        // The rules below the last row do not make one more.
        for _ in 0..2 {
            self.cursor.take_while(char::is_whitespace);
            let _ = self.cursor.eat(r"\hline") || self.cursor.eat(r"\bottomrule");
        }
        if !self.cursor.rest().trim_start().starts_with(r"\end") {
            self.html += "<tr><td>";
        }
    }

    fn picture(&mut self) {
        self.cursor.option();
        self.html += &format!("<img src=\"{}\">", escaped(self.cursor.group()));
    }

    fn begin(&mut self) {
        let name = self.cursor.group();
        let plain = name.trim_end_matches('*');
        if VERBATIM.contains(&name) {
            self.cursor.option();
            self.skip_arguments(usize::from(name == "minted"));
            let text = self.cursor.until_end_of(name);
            self.html += &format!("<pre>{}</pre><p>", escaped(text));
        } else if let Some(known) = vocabulary::formula_environment(plain) {
            let tex = self.cursor.until_end_of(name);
            self.html += &math::mark(&format!(r"\begin{{{known}}}{tex}\end{{{known}}}"), true);
        } else if name == "tikzpicture" {
            self.cursor.until_end_of(name);
            self.html += "<img alt=TikZ>";
        } else if name == "problem" {
            self.open("", "", true);
            self.problem_heading();
        } else if plain == "example" {
            let labels = [say::statement_input(), say::statement_output()];
            let [input, output] = labels.map(|label| words(label, self.locale));
            self.html += &format!("<table class=example><tr><th>{input}<th>{output}");
            self.open("", "</table><p>", true);
        } else {
            if let Some(heading) = vocabulary::heading(name) {
                self.html += &format!("<h2>{}</h2><p>", words(heading, self.locale));
            }
            let (element, arguments) = vocabulary::environment(plain);
            self.cursor.option();
            self.skip_arguments(arguments);
            self.open(element, "<p>", true);
            self.html += if element == "table" { "<tr><td>" } else { "" };
        }
    }

    fn end(&mut self) {
        if self.cursor.group() == "document" {
            self.cursor.at = self.cursor.text.len();
        }
        let environment = self.scopes.iter().rposition(|scope| scope.is_environment);
        while environment.is_some_and(|at| self.scopes.len() > at) {
            self.close();
        }
    }

    /// Polygon gives the title, and then the two files and the two limits, which the package has too.
    fn problem_heading(&mut self) {
        let title = self.cursor.group();
        self.skip_arguments(4);
        self.write_within("h1", title);
        self.html += "<p>";
    }

    fn example(&mut self, is_in_files: bool) {
        self.html += "<tr>";
        for argument in [self.cursor.group(), self.cursor.group()] {
            let text = match is_in_files {
                true => self.example_file(argument).unwrap_or_default(),
                false => argument.trim_start_matches('\n').to_owned(),
            };
            self.html += &format!("<td><pre>\n{}</pre>", escaped(&text));
        }
    }

    /// Only the names that Polygon gives are read, such as `example.01.a`. Another may be a case's.
    fn example_file(&mut self, name: &str) -> Option<String> {
        let number = name.strip_prefix("example.")?.trim_end_matches(".a");
        self.example_files += 1;
        let may = number.parse::<u16>().is_ok() && self.example_files <= MOST_EXAMPLE_FILES;
        samples::text_at(&self.home.filter(|_| may)?.join(name))
    }
}
