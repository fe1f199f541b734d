//! Markdown as LaTeX, which is the only kind of statement that all the format's tools read.

use pulldown_cmark::{Alignment, Event, HeadingLevel, Tag, TagEnd};

/// The body of a statement. `image` gives the file to include for a picture's address, if any.
pub fn from_markdown(events: &[Event], image: &mut dyn FnMut(&str) -> Option<String>) -> String {
    let mut writer = LatexWriter::default();
    for event in events {
        match event {
            Event::Start(Tag::Image { dest_url, .. }) => {
                if let Some(file) = image(dest_url) {
                    writer.push(&format!(r"\includegraphics[width=0.6\textwidth]{{{file}}}"));
                    writer.is_in_picture = true;
                }
            }
            Event::End(TagEnd::Image) => writer.is_in_picture = false,
            _ if writer.is_in_picture => {}
            other => writer.write(other),
        }
    }
    writer.latex
}

/// Text that is set as it is written.
pub fn verbatim(text: &str) -> String {
    let text = text.replace(r"\end{verbatim}", r"\end {verbatim}");
    let text = text.trim_end_matches('\n');
    format!("\\begin{{verbatim}}\n{text}\n\\end{{verbatim}}\n\n")
}

/// Text with none of its characters taken for markup.
pub fn escaped(text: &str) -> String {
    let mut latex = String::new();
    for character in text.chars() {
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => latex.extend(['\\', character]),
            // After `\item` or `\\`, these would start an argument.
            '[' | ']' | '*' => latex.extend(['{', character, '}']),
            // Two hyphens would become a dash.
            '-' if latex.ends_with('-') => latex.push_str("{}-"),
            _ if character.is_control() => latex.push(' '),
            _ => match command_for(character) {
                Some(command) => latex.push_str(command),
                None => latex.push(character),
            },
        }
    }
    latex
}

/// The characters that are markup, or that the fonts for text lack.
fn command_for(character: char) -> Option<&'static str> {
    Some(match character {
        '\\' => r"\textbackslash{}",
        '^' => r"\textasciicircum{}",
        '~' => r"\textasciitilde{}",
        '<' => r"\textless{}",
        '>' => r"\textgreater{}",
        '|' => r"\textbar{}",
        '≤' => r"\ensuremath{\le}",
        '≥' => r"\ensuremath{\ge}",
        '≠' => r"\ensuremath{\ne}",
        '−' => r"\ensuremath{-}",
        '→' => r"\ensuremath{\to}",
        'π' => r"\ensuremath{\pi}",
        '⁰' => r"\textsuperscript{0}",
        '⁴' => r"\textsuperscript{4}",
        '⁵' => r"\textsuperscript{5}",
        '⁶' => r"\textsuperscript{6}",
        '⁷' => r"\textsuperscript{7}",
        '⁸' => r"\textsuperscript{8}",
        '⁹' => r"\textsuperscript{9}",
        '⁻' => r"\textsuperscript{-}",
        _ => return None,
    })
}

#[derive(Default)]
struct LatexWriter {
    latex: String,
    /// The text so far of the block of code that is open.
    code: Option<String>,
    is_in_picture: bool,
    row_has_cells: bool,
    /// The address of the link that is open.
    link: String,
}

impl LatexWriter {
    fn push(&mut self, latex: &str) {
        self.latex.push_str(latex);
    }

    fn write(&mut self, event: &Event) {
        match event {
            Event::Start(tag) => self.open(tag),
            Event::End(tag) => self.close(*tag),
            Event::Text(text) => match &mut self.code {
                Some(code) => code.push_str(text),
                None => self.push(&escaped(text)),
            },
            Event::Code(code) => {
                let code = escaped(code).replace(' ', r"\ ");
                self.push(&format!(r"\texttt{{{code}}}"));
            }
            Event::InlineMath(math) => self.push(&format!("${math}$")),
            Event::DisplayMath(math) => self.push(&format!(r"\[{math}\]")),
            Event::Html(html) | Event::InlineHtml(html) => match html.trim() {
                "<sup>" => self.push(r"\textsuperscript{"),
                "<sub>" => self.push(r"\textsubscript{"),
                "</sup>" | "</sub>" => self.push("}"),
                _ => self.push(&escaped(html)),
            },
            Event::SoftBreak => self.push("\n"),
            Event::HardBreak => self.push("\\newline\n"),
            Event::Rule => self.push("\\noindent\\hrulefill\n\n"),
            Event::FootnoteReference(_) | Event::TaskListMarker(_) => {}
        }
    }

    fn open(&mut self, tag: &Tag) {
        match tag {
            Tag::Heading { level, .. } if *level <= HeadingLevel::H2 => self.push(r"\section*{"),
            Tag::Heading { .. } => self.push(r"\subsection*{"),
            Tag::BlockQuote(_) => self.push("\\begin{quote}\n"),
            Tag::CodeBlock(_) => self.code = Some(String::new()),
            Tag::List(Some(_)) => self.push("\\begin{enumerate}\n"),
            Tag::List(None) => self.push("\\begin{itemize}\n"),
            Tag::Item => self.push(r"\item "),
            Tag::Table(alignments) => {
                let column = |alignment: &Alignment| match alignment {
                    Alignment::None | Alignment::Left => "l|",
                    Alignment::Center => "c|",
                    Alignment::Right => "r|",
                };
                let columns: String = alignments.iter().map(column).collect();
                self.push(&format!("\\begin{{tabular}}{{|{columns}}}\n\\hline\n"));
            }
            Tag::TableHead | Tag::TableRow => self.row_has_cells = false,
            Tag::TableCell => {
                if self.row_has_cells {
                    self.push(" & ");
                }
                self.row_has_cells = true;
            }
            Tag::Emphasis => self.push(r"\emph{"),
            Tag::Strong => self.push(r"\textbf{"),
            Tag::Link { dest_url, .. } => self.link = escaped(dest_url),
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Paragraph | TagEnd::HtmlBlock => self.push("\n\n"),
            TagEnd::Heading(_) => self.push("}\n\n"),
            TagEnd::BlockQuote(_) => self.push("\\end{quote}\n\n"),
            TagEnd::CodeBlock => {
                let code = self.code.take().unwrap_or_default();
                self.push(&verbatim(&code));
            }
            TagEnd::List(true) => self.push("\\end{enumerate}\n\n"),
            TagEnd::List(false) => self.push("\\end{itemize}\n\n"),
            TagEnd::Item => self.push("\n"),
            TagEnd::Table => self.push("\\end{tabular}\n\n"),
            TagEnd::TableHead | TagEnd::TableRow => self.push(" \\\\ \\hline\n"),
            TagEnd::Emphasis | TagEnd::Strong => self.push("}"),
            // A statement is printed, so the address is spelled out unless it is the text itself.
            TagEnd::Link if !self.latex.ends_with(&self.link) => {
                let address = format!(r" (\texttt{{{}}})", self.link);
                self.push(&address);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::author::export::markdown::parse;

    fn latex(markdown: &str) -> String {
        let mut image = |address: &str| (address == "a.png").then(|| "b.png".to_owned());
        from_markdown(&parse(markdown), &mut image)
            .trim()
            .to_owned()
    }

    #[test]
    fn text_stays_text_and_mathematics_stays_mathematics() {
        assert_eq!(
            latex(r"50% of `a_b  {c}` & $x_1^2$ ≤ \\input"),
            r"50\% of \texttt{a\_b\ \ \{c\}} \& $x_1^2$ \ensuremath{\le} \textbackslash{}input"
        );
        assert_eq!(
            latex("```\n% \\end{verbatim}\n```"),
            "\\begin{verbatim}\n% \\end {verbatim}\n\\end{verbatim}"
        );
    }

    #[test]
    fn tables_lists_and_pictures_are_set() {
        assert_eq!(
            latex("| a | b |\n|---|--:|\n| [1] | 2 |"),
            "\\begin{tabular}{|l|r|}\n\\hline\na & b \\\\ \\hline\n{[}1{]} & 2 \\\\ \\hline\n\\end{tabular}"
        );
        assert_eq!(
            latex("1. *a*"),
            "\\begin{enumerate}\n\\item \\emph{a}\n\\end{enumerate}"
        );
        assert_eq!(
            latex("![hidden](a.png) ![shown](lost.png)"),
            r"\includegraphics[width=0.6\textwidth]{b.png} shown"
        );
    }
}
