//! What the common commands of LaTeX, and of Kattis's and Polygon's styles, stand for.

use crate::base::{Text, say};

/// The element that holds a command's last argument.
pub fn element_around(command: &str) -> Option<&'static str> {
    Some(match command {
        "problemname" | "title" => "h1",
        "section" => "h2",
        "subsection" => "h3",
        "subsubsection" | "paragraph" => "h4",
        "textbf" => "b",
        "emph" | "textit" | "textsl" => "i",
        "texttt" | "t" => "code",
        "underline" | "uline" => "u",
        "sout" => "s",
        "textsuperscript" => "sup",
        "textsubscript" => "sub",
        "caption" => "figcaption",
        "text" | "textrm" | "textsf" | "textsc" | "textnormal" | "mbox" | "fbox" => "span",
        _ => return None,
    })
}

/// The element that holds the rest of a command's group.
pub fn element_after(command: &str) -> Option<&'static str> {
    Some(match command {
        "bf" | "bfseries" => "b",
        "it" | "em" | "itshape" | "sl" => "i",
        "tt" | "ttfamily" => "code",
        _ => return None,
    })
}

/// How many arguments to pass over, for a command that only lays the page out.
pub fn ignored_arguments(command: &str) -> Option<usize> {
    Some(match command {
        "noindent" | "indent" | "centering" | "raggedright" | "hline" | "toprule" | "midrule"
        | "bottomrule" | "newpage" | "clearpage" | "pagebreak" | "smallskip" | "medskip"
        | "bigskip" | "hfill" | "vfill" | "tiny" | "scriptsize" | "footnotesize" | "small"
        | "normalsize" | "large" | "Large" | "LARGE" | "huge" | "Huge" | "rm" | "sf" | "sc"
        | "maketitle" | "nextsample" | "remainingsamples" | "displaysample" | "protect"
        | "relax" | "xspace" | "-" | "/" | "!" | "@" => 0,
        "vspace" | "hspace" | "label" | "cline" | "color" | "textcolor" | "usepackage"
        | "documentclass" | "pagestyle" | "thispagestyle" | "author" | "date" | "scalebox"
        | "parbox" | "graphicspath" | "phantom" => 1,
        "setlength" | "addtolength" | "setcounter" | "resizebox" | "multirow" => 2,
        _ => return None,
    })
}

/// The HTML for a command with no arguments.
pub fn symbol(command: &str) -> Option<&'static str> {
    Some(match command {
        "ldots" | "dots" | "textellipsis" => "…",
        "textbackslash" => "\\",
        "textasciitilde" => "~",
        "textasciicircum" => "^",
        "textunderscore" => "_",
        "textless" => "&lt;",
        "textgreater" => "&gt;",
        "textbar" => "|",
        "textquotesingle" => "'",
        "textquotedbl" => "&quot;",
        "textdegree" => "°",
        "textemdash" => "—",
        "textendash" => "–",
        "copyright" => "©",
        "euro" => "€",
        "pounds" => "£",
        "ss" => "ß",
        "o" => "ø",
        "O" => "Ø",
        "aa" => "å",
        "AA" => "Å",
        "ae" => "æ",
        "l" => "ł",
        "i" => "i",
        "LaTeX" => "LaTeX",
        "TeX" => "TeX",
        "," => "\u{202F}",
        " " | "\n" | ";" | ":" => " ",
        "quad" | "qquad" => "\u{2003}",
        "newline" | "linebreak" => "<br>",
        "par" => "<p>",
        _ => return None,
    })
}

/// The combining character for an accent.
pub fn accent(command: &str) -> Option<char> {
    Some(match command {
        "`" => '\u{300}',
        "'" => '\u{301}',
        "^" => '\u{302}',
        "~" => '\u{303}',
        "=" => '\u{304}',
        "u" => '\u{306}',
        "." => '\u{307}',
        "\"" => '\u{308}',
        "r" => '\u{30A}',
        "H" => '\u{30B}',
        "v" => '\u{30C}',
        "c" => '\u{327}',
        _ => return None,
    })
}

/// The heading that a command of Polygon's, or an environment of Kattis's, stands for.
pub fn heading(name: &str) -> Option<Text> {
    Some(match name {
        "InputFile" | "Input" => say::statement_input(),
        "OutputFile" | "Output" => say::statement_output(),
        "Interaction" => say::statement_interaction(),
        "Example" | "Examples" => say::statement_samples(),
        "Note" | "Notes" | "Explanation" | "Explanations" => say::statement_notes(),
        "Scoring" => say::statement_scoring(),
        "Constraints" => say::statement_constraints(),
        _ => return None,
    })
}

/// The element that holds an environment, and how many arguments to pass over at its start.
pub fn environment(name: &str) -> (&'static str, usize) {
    match name {
        "itemize" | "description" | "compactitem" => ("ul", 0),
        "enumerate" | "compactenum" => ("ol", 0),
        "quote" | "quotation" => ("blockquote", 0),
        "center" | "figure" | "table" => ("figure", 0),
        "wrapfigure" => ("figure", 2),
        "tabular" | "longtable" => ("table", 1),
        "tabularx" => ("table", 2),
        "minipage" | "multicols" => ("", 1),
        _ => ("", 0),
    }
}

/// The name by which the reader of formulas knows an environment of mathematics.
pub fn formula_environment(name: &str) -> Option<&'static str> {
    Some(match name {
        "equation" | "displaymath" => "equation*",
        "align" | "eqnarray" => "align*",
        "gather" | "multline" => "gather*",
        _ => return None,
    })
}

/// What TeX's fonts make of these characters, outside code.
pub const LIGATURES: [(&str, &str); 8] = [
    ("---", "—"),
    ("--", "–"),
    ("``", "“"),
    ("''", "”"),
    ("<<", "«"),
    (">>", "»"),
    ("`", "‘"),
    ("'", "’"),
];
