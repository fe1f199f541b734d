//! A list of names that a person typed, or that a school's system wrote.

use std::collections::HashSet;

use super::name::{normalized, words};
use super::roster::{Entry, Roster};
use super::table::{HEAD, Row, Table};
use crate::base::{Result, clip, say};

const STUDENT_WORDS: &str = "aluno aluna alunos alunas estudante estudantes discente discentes \
    participante participantes student students participant participants learner pupil";
const NAME_WORDS: &str = "nome nomes name names fullname nomecompleto studentname nomealuno";
const FAMILY_WORDS: &str = "sobrenome sobrenomes surname lastname last family ultimo";
const GIVEN_WORDS: &str = "firstname first given forename prenome primeiro";
const KEY_WORDS: &str = "id login username user usuario email mail matricula mat ra rga dre nusp \
    usp cartao registro codigo identificacao identificador idnumber netid github identifier";
const NUMBER_WORDS: &str = "n no nº num numero number ordem";
/// These add nothing to the meaning of a column's title.
const FILLER_WORDS: &str = "a o e s as de do da dos das of completo full address endereco sis";
/// A line at the top that has one of these is a title.
const TITLE_WORDS: &str = "turma lista alunos estudantes chamada disciplina curso semestre \
    professor professora prof universidade instituto escola relatorio notas programacao algoritmos \
    class list roster students course section semester term university school report export \
    exported generated sep";

/// What a column holds.
#[derive(Clone, Copy, PartialEq)]
enum Column {
    Name,
    /// A title such as `Student`, which is the name if no other column is.
    Student,
    Given,
    Family,
    Key,
    Number,
    Other,
}

/// The columns that make a name, in order, and those that hold ids.
struct Layout {
    name: Vec<usize>,
    /// What goes between the parts of a name.
    joint: &'static str,
    keys: Vec<usize>,
}

pub fn read(table: &Table) -> Result<Roster> {
    let (layout, rows, mut skipped) = match header_of(table) {
        Some(position) => {
            let header = &table.rows[position];
            let body = table.rows[position + 1..].iter();
            // A printed list repeats its header on each page.
            let mut rows: Vec<_> = body
                .filter(|row| row.cells != header.cells)
                .cloned()
                .collect();
            let layout = Layout::from_titles(header, &rows);
            if table.delimiter == b',' {
                layout.rejoin_names(header, &mut rows);
            }
            (layout, rows, Vec::new())
        }
        None => {
            let (titles, rows) = table.rows.split_at(title_count(&table.rows));
            (Layout::from_cells(rows), rows.to_vec(), titles.to_vec())
        }
    };
    let mut roster = Roster::default();
    let mut seen = HashSet::new();
    for row in rows {
        // Only a quotation mark that was left open takes in the file's last line break.
        if row.cells.last().is_some_and(|cell| cell.ends_with('\n')) {
            return Err(row.error(say::roster_open_quote()));
        }
        let Some(entry) = layout.entry(&row) else {
            skipped.push(row);
            continue;
        };
        // A name that comes twice may be two people, unless their ids are the same too.
        if entry.keys.is_empty() || seen.insert((entry.name.clone(), entry.keys.clone())) {
            roster.entries.push(entry);
        }
    }
    for row in skipped.iter().take(HEAD) {
        let text = clip(row.cells.join(" ").trim(), 60);
        let warning = row.error(say::roster_line_skipped(text));
        roster.warnings.push(warning);
    }
    Ok(roster)
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

fn column_titled(title: &str) -> Column {
    let kinds = [
        (FAMILY_WORDS, Column::Family),
        (GIVEN_WORDS, Column::Given),
        (KEY_WORDS, Column::Key),
        (NUMBER_WORDS, Column::Number),
        (NAME_WORDS, Column::Name),
        (STUDENT_WORDS, Column::Student),
    ];
    let words = words(title);
    let is_known = |word: &String| {
        is_listed(FILLER_WORDS, word) || kinds.iter().any(|(list, _)| is_listed(list, word))
    };
    let fits = |(list, _): &&(&str, Column)| words.iter().any(|word| is_listed(list, word));
    match kinds.iter().find(fits) {
        Some((_, column)) if words.iter().all(is_known) && !title.contains('@') => *column,
        _ => Column::Other,
    }
}

/// The row near the top with the most titles of columns.
fn header_of(table: &Table) -> Option<usize> {
    let known_titles = |row: &Row| {
        let columns = row.cells.iter().map(|cell| column_titled(cell));
        columns
            .filter(|column| !matches!(column, Column::Other | Column::Number))
            .count()
    };
    // Of two such rows, the first is a title, unless the second only repeats it.
    let mut best: Option<(usize, &Row)> = None;
    for (position, row) in table.rows.iter().enumerate().take(HEAD) {
        let is_better = match best {
            None => known_titles(row) > 0,
            Some((_, other)) if row.cells == other.cells => false,
            Some((at, other)) => {
                known_titles(row) + usize::from(position == at + 1 && row.width() >= other.width())
                    > known_titles(other)
            }
        };
        if is_better {
            best = Some((position, row));
        }
    }
    best.map(|(position, _)| position)
}

/// How many rows at the top of a list with no header are its title.
fn title_count(rows: &[Row]) -> usize {
    let has_digits = |row: &Row| row.cells.concat().contains(char::is_numeric);
    let names_have_digits = is_most(rows.iter().map(has_digits));
    let is_table = is_most(rows.iter().map(|row| row.width() > 2));
    let is_title = |row: &&Row| {
        let text = row.cells.join(" ");
        text.contains(':')
            || words(&text).iter().any(|word| is_listed(TITLE_WORDS, word)) && row.width() == 1
            || has_digits(row) && !names_have_digits && !text.starts_with(char::is_numeric)
            || is_table && row.width() == 1
    };
    rows.iter().take(HEAD).take_while(is_title).count()
}

fn is_most(answers: impl Iterator<Item = bool>) -> bool {
    answers.map(|yes| if yes { 1 } else { -1 }).sum::<i64>() > 0
}

fn cells_of(rows: &[Row], column: usize) -> impl Iterator<Item = String> {
    let cells = rows.iter().map(move |row| row.text(column));
    cells.filter(|cell| !cell.is_empty())
}

/// Whether a column only counts the rows.
fn is_numbering(rows: &[Row], column: usize) -> bool {
    let is_small = |cell: String| {
        normalized(&cell)
            .parse::<usize>()
            .is_ok_and(|n| n <= rows.len())
    };
    is_most(cells_of(rows, column).map(is_small))
}

/// A name without the `1.` or the bullet before it.
fn unnumbered(text: &str) -> &str {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let name = rest.trim_start_matches(['.', ')', '-', '–', '*', '•', 'º', ' ']);
    let is_count = text.len() - rest.len() <= 3;
    if is_count && name.len() < rest.len() && name.starts_with(char::is_alphabetic) {
        name
    } else {
        text
    }
}

impl Layout {
    fn from_titles(header: &Row, rows: &[Row]) -> Self {
        let columns: Vec<_> = header
            .cells
            .iter()
            .map(|cell| column_titled(cell))
            .collect();
        let find = |wanted| columns.iter().position(|column| *column == wanted);
        let whole = find(Column::Name).or(find(Column::Student));
        let name = match (find(Column::Given), find(Column::Family), whole) {
            (Some(given), Some(family), _) | (None, Some(family), Some(given)) => {
                vec![given, family]
            }
            (given, family, whole) => match whole.or(given).or(family) {
                Some(column) => vec![column],
                None => Self::from_cells(rows).name,
            },
        };
        let is_key = |column: &usize| match columns[*column] {
            Column::Key | Column::Number | Column::Student => !is_numbering(rows, *column),
            _ => false,
        };
        let others = (0..columns.len()).filter(|column| !name.contains(column));
        let keys = others.filter(is_key).collect();
        Self {
            name,
            joint: " ",
            keys,
        }
    }

    /// Tells the columns of a list with no header by what is in them.
    fn from_cells(rows: &[Row]) -> Self {
        let most = |column, test: fn(&str) -> bool| {
            is_most(cells_of(rows, column).map(|cell| test(unnumbered(&cell))))
        };
        let is_text = |cell: &str| !cell.contains(|c: char| c.is_numeric() || c == '@');
        let has_words = |cell: &str| cell.contains(' ');
        let is_login = |cell: &str| !cell.contains(|c: char| c.is_uppercase() || c == ' ');
        let differs = |column: &usize| {
            let distinct: HashSet<_> = cells_of(rows, *column).collect();
            2 * distinct.len() > rows.len() && !is_numbering(rows, *column)
        };
        let width = rows.iter().map(Row::width).max().unwrap_or(0).min(HEAD);
        let mut texts: Vec<_> = (0..width).filter(|at| most(*at, is_text)).collect();
        if texts.iter().any(|column| most(*column, has_words)) {
            texts.retain(|column| !most(*column, is_login));
        }
        let follows_a_comma = |column: usize| {
            let mut cells = rows.iter().filter_map(|row| row.cells.get(column));
            cells.all(|cell| cell.starts_with(' '))
        };
        let (name, joint) = match texts[..] {
            [family, given] if given == family + 1 && follows_a_comma(given) => {
                (vec![family, given], ", ")
            }
            [first, second, ..] if !most(first, has_words) && second == first + 1 => {
                (vec![first, second], " ")
            }
            [whole, ..] => (vec![whole], " "),
            [] => {
                let worded = (0..width).find(|column| most(*column, has_words));
                (vec![worded.or((0..width).find(differs)).unwrap_or(0)], " ")
            }
        };
        let others = (0..width).filter(|column| !name.contains(column) && !texts.contains(column));
        let keys = others.filter(differs).collect();
        Self { name, joint, keys }
    }

    /// Mends the rows in which the comma of `Souza, Ana` was typed without quotation marks.
    fn rejoin_names(&self, header: &Row, rows: &mut [Row]) {
        let [name] = self.name[..] else { return };
        for row in rows {
            if row.width() == header.cells.len() + 1
                && row.text(name + 1).starts_with(char::is_alphabetic)
            {
                let given = row.cells.remove(name + 1);
                row.cells[name] += &format!(",{given}");
            }
        }
    }

    fn entry(&self, row: &Row) -> Option<Entry> {
        let filled = |columns: &[usize]| {
            let cells = columns.iter().map(|column| row.text(*column));
            Vec::from_iter(cells.filter(|cell| !normalized(cell).is_empty()))
        };
        let mut keys = filled(&self.keys);
        let cell = filled(&self.name).join(self.joint);
        // An id may share the name's cell, as in `2026001 - Ana Souza` or `Ana <ana@uni.br>`.
        let is_id = |word: &&str| {
            word.contains('@') || word.chars().filter(char::is_ascii_digit).count() > 3
        };
        let (ids, name): (Vec<_>, Vec<_>) = unnumbered(&cell).split(' ').partition(is_id);
        keys.extend(
            ids.iter()
                .map(|id| id.trim_matches(['<', '>', '(', ')']).to_owned()),
        );
        let name = name.join(" ");
        let name = match name.trim_matches([' ', '-', '–']) {
            "" => keys.first()?,
            name => name,
        };
        let is_footer = words(name).first().is_some_and(|word| word == "total");
        if is_footer || name.starts_with('#') || name.contains(':') {
            return None;
        }
        Some(Entry {
            line: row.line,
            name: name.to_owned(),
            keys,
            ..Entry::default()
        })
    }
}
