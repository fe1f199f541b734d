//! Reading the dates that course sites and people write, in local time.

use chrono::{NaiveDate, NaiveDateTime};

use crate::base::{LazyRegex, unaccented};

/// How a report writes a time. It sorts as time does.
const FORM: &str = "%Y-%m-%d %H:%M:%S";

/// In English, Portuguese, Spanish, French, Italian, German and Dutch.
const MONTHS: [&str; 12] = [
    "january janeiro enero janvier gennaio januar januari",
    "february fevereiro febrero fevrier febbraio februar februari",
    "march marco marzo mars marz maart mrt",
    "april abril avril aprile",
    "may maio mayo mai maggio mei",
    "june junho junio juin giugno juni",
    "july julho julio juillet luglio juli",
    "august agosto aout augustus",
    "september setembro septiembre septembre settembre",
    "october outubro octubre octobre ottobre oktober",
    "november novembro noviembre novembre",
    "december dezembro diciembre decembre dicembre dezember",
];

pub struct Date {
    pub time: NaiveDateTime,
    /// Whether the day and the month could change places, as in `02/03/2026`. The day is taken to
    /// come first.
    pub is_ambiguous: bool,
}

pub fn written(time: NaiveDateTime) -> String {
    time.format(FORM).to_string()
}

/// The time that a text surely states, as a report writes it.
pub fn timestamp(text: &str) -> Option<String> {
    let date = read(text).filter(|date| !date.is_ambiguous)?;
    Some(written(date.time))
}

/// Reads `2026-03-02-10-30-00`, `Monday, 2 March 2026, 10:30 AM`, `Oct 10, 2025 922 PM` and the like.
pub fn read(text: &str) -> Option<Date> {
    static PIECE: LazyRegex = LazyRegex::new(r"\d+|[a-z]+");
    let text = unaccented(text).to_lowercase();
    let pieces = PIECE.find_iter(&text).map(|piece| piece.as_str());
    let (numbers, words): (Vec<_>, Vec<_>) =
        pieces.partition(|piece| piece.starts_with(|c: char| c.is_ascii_digit()));
    let values = numbers.iter().map(|number| number.parse().ok());
    let values: Vec<u32> = values.collect::<Option<_>>()?;
    // A weekday comes first, and `mar` is one in Spanish.
    let named = words.iter().rev().find_map(|word| month_named(word));
    let (year, month, day, rest) = match (named, &values[..]) {
        (
            Some(month),
            [day, year @ 1900..=9999, rest @ ..] | [year @ 1900..=9999, day, rest @ ..],
        ) => (*year, month, *day, rest),
        (None, [year @ 1900..=9999, month, day, rest @ ..])
        | (None, [day, month @ ..=12, year @ 1900..=9999, rest @ ..])
        | (None, [month, day, year @ 1900..=9999, rest @ ..]) => (*year, *month, *day, rest),
        _ => return None,
    };
    let (hour, minute, second) = match *rest {
        [] => (0, 0, 0),
        [joined] => (joined / 100, joined % 100, 0),
        [hour, minute] => (hour, minute, 0),
        [hour, minute, second] => (hour, minute, second),
        _ => return None,
    };
    let hour = match words.concat() {
        all if all.ends_with("pm") => hour % 12 + 12,
        all if all.ends_with("am") => hour % 12,
        _ => hour,
    };
    let date = NaiveDate::from_ymd_opt(year.try_into().ok()?, month, day)?;
    Some(Date {
        time: date.and_hms_opt(hour, minute, second)?,
        is_ambiguous: named.is_none() && values[0] != year && day <= 12 && day != month,
    })
}

fn month_named(word: &str) -> Option<u32> {
    let is_it = |names: &&str| names.split(' ').any(|name| name.starts_with(word));
    let position = MONTHS.iter().position(is_it).filter(|_| word.len() >= 3)?;
    Some(position as u32 + 1)
}

#[cfg(test)]
mod tests {
    use super::timestamp;

    #[test]
    fn the_sites_dates_are_read_and_a_doubtful_one_is_not() {
        for text in [
            "2026-03-02-22-30-00",
            "Monday, 2 March 2026, 10:30 PM",
            "segunda-feira, 2 de março de 2026, 22:30",
            "segunda, 2 mar. 2026, 22:30",
            "Montag, 2. März 2026, 22:30",
            "lundi 2 mars 2026, 22:30",
            "2 March, 2026 22_30",
            "Mar 2, 2026 1030 PM",
            "2026年03月2日 星期一 22:30",
        ] {
            assert_eq!(timestamp(text).unwrap(), "2026-03-02 22:30:00", "{text}");
        }
        for (text, time) in [
            ("mar, 7 abr 2026, 12:05 AM", "2026-04-07 00:05:00"),
            ("25/03/2026 9:05", "2026-03-25 09:05:00"),
            ("3/25/2026 12:05 PM", "2026-03-25 12:05:00"),
        ] {
            assert_eq!(timestamp(text).unwrap(), time);
        }
        for text in [
            "-",
            "02/03/2026 10:30",
            "31 February 2026",
            "maria 2026 1",
            "2 марта 2026, 10:30",
        ] {
            assert_eq!(timestamp(text), None, "{text}");
        }
    }
}
