//! The students and the teacher, their codes, and the marks that were given by hand.

use std::collections::HashSet;

use rusqlite::{Connection, Row, params};

use super::{Store, rows};
use crate::base::model::Adjustment;
use crate::base::{Result, lock, say};
use crate::course::attempts::Student;
use crate::course::marks::{Enrolled, normalized};
use crate::serve::codes;

/// No more people can join by name.
const MOST_PEOPLE: usize = 2000;
const PEOPLE: &str =
    "SELECT id, name, role, code, session, roster_key, extra_minutes, is_listed FROM people";

#[derive(Clone)]
pub struct Person {
    pub id: i64,
    pub name: String,
    pub is_teacher: bool,
    pub code: String,
    pub session: String,
    roster_key: Option<String>,
    pub extra_minutes: u32,
    is_listed: bool,
}

fn person(row: &Row) -> Result<Person> {
    Ok(Person {
        id: row.get(0)?,
        name: row.get(1)?,
        is_teacher: row.get::<_, String>(2)? == "teacher",
        code: row.get(3)?,
        session: row.get(4)?,
        roster_key: row.get(5)?,
        extra_minutes: row.get(6)?,
        is_listed: row.get(7)?,
    })
}

fn everybody(connection: &Connection) -> Result<Vec<Person>> {
    rows(connection, &format!("{PEOPLE} ORDER BY id"), [], person)
}

fn add(connection: &Connection, name: &str, role: &str, key: Option<&str>) -> Result<i64> {
    connection.execute(
        "INSERT INTO people (name, role, code, session, roster_key) VALUES (?, ?, ?, ?, ?)",
        params![name, role, codes::new_code(), codes::new_session(), key],
    )?;
    Ok(connection.last_insert_rowid())
}

/// A student is known again by an id, or else by name. Fails if one who has sent work has gone while
/// another has come, since that may be a name which was corrected.
fn follow_roster(
    connection: &Connection,
    students: Vec<Person>,
    roster: &[Enrolled],
) -> Result<()> {
    let ids = HashSet::<&String>::from_iter(roster.iter().filter_map(|it| it.key.as_ref()));
    let mut left = Vec::from_iter(students.into_iter().map(|it| (normalized(&it.name), it)));
    let mut newcomer = None;
    for Enrolled {
        key, name, sent_as, ..
    } in roster
    {
        let by_name = |name: &String| {
            let (form, has_no_id) = (normalized(name), |it: &Person| {
                it.roster_key.as_ref().is_none_or(|key| !ids.contains(key))
            });
            left.iter()
                .position(|(own, it)| *own == form && has_no_id(it))
        };
        let by_key = left
            .iter()
            .position(|(_, it)| key.is_some() && it.roster_key == *key);
        match by_key
            .or_else(|| by_name(name))
            .or_else(|| by_name(sent_as.as_ref()?))
        {
            Some(at) => {
                let values = params![name, key, left.remove(at).1.id];
                connection.execute(
                    "UPDATE people SET name = ?, roster_key = ?, is_listed = 1 WHERE id = ?",
                    values,
                )?;
            }
            None => {
                add(connection, name, "student", key.as_deref())?;
                newcomer = Some(name);
            }
        }
    }
    for (_, gone) in left.iter().filter(|(_, it)| it.is_listed) {
        let has_sent = !rows(
            connection,
            "SELECT 1 FROM attempts WHERE person = ? LIMIT 1",
            [gone.id],
            |_| Ok(()),
        )?
        .is_empty();
        if let Some(newcomer) = newcomer.filter(|_| has_sent) {
            return Err(say::student_may_be_renamed(&gone.name, newcomer));
        }
        connection.execute("UPDATE people SET is_listed = 0 WHERE id = ?", [gone.id])?;
    }
    Ok(())
}

impl Store {
    pub fn people(&self) -> Result<Vec<Person>> {
        self.read(&format!("{PEOPLE} WHERE is_listed ORDER BY id"), [], person)
    }

    pub fn students(&self) -> Result<Vec<Student>> {
        let students = self.people()?.into_iter().filter(|it| !it.is_teacher);
        Ok(students
            .map(
                |Person {
                     id,
                     name,
                     extra_minutes,
                     ..
                 }| Student {
                    id,
                    name,
                    extra_minutes,
                },
            )
            .collect())
    }

    pub fn person(&self, id: i64) -> Result<Option<Person>> {
        Ok(self
            .read(&format!("{PEOPLE} WHERE id = ?"), [id], person)?
            .pop())
    }

    pub fn person_in_session(&self, session: &str) -> Result<Option<Person>> {
        Ok(rows(
            &lock(&self.doorkeeper),
            &format!("{PEOPLE} WHERE is_listed AND session = ?"),
            [session],
            person,
        )?
        .pop())
    }

    /// The people whose codes start with these letters and digits.
    pub fn people_with_prefix(&self, prefix: &str) -> Result<Vec<Person>> {
        rows(
            &lock(&self.doorkeeper),
            &format!("{PEOPLE} WHERE is_listed AND code >= ?1 AND code < ?1 || '~'"),
            [prefix],
            person,
        )
    }

    /// Changes the people, and writes `codes.csv` to match.
    fn change_people<T>(&self, change: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.write(|connection| {
            let done = change(connection)?;
            let people = everybody(connection)?;
            let role = |it: &Person| if it.is_teacher { "teacher" } else { "student" };
            codes::save(
                &self.folder,
                people
                    .iter()
                    .filter(|it| it.is_listed)
                    .map(|it| [&it.name, role(it), &it.code]),
            )?;
            Ok(done)
        })
    }

    /// Adds the teacher, and makes the students those of the roster, if there is one.
    pub fn enrol(&self, teacher: &str, roster: Option<&[Enrolled]>) -> Result<()> {
        self.change_people(|connection| {
            let (teachers, students): (Vec<_>, Vec<_>) = everybody(connection)?
                .into_iter()
                .partition(|it| it.is_teacher);
            if teachers.is_empty() {
                add(connection, teacher, "teacher", None)?;
            }
            roster.map_or(Ok(()), |roster| follow_roster(connection, students, roster))
        })
    }

    /// The inner error says why this name cannot join.
    pub fn join(&self, name: &str) -> Result<Result<i64>> {
        self.change_people(|connection| {
            let (people, form) = (everybody(connection)?, normalized(name));
            if people.len() >= MOST_PEOPLE {
                return Ok(Err(say::class_is_full(MOST_PEOPLE)));
            }
            if people.iter().any(|it| normalized(&it.name) == form) {
                return Ok(Err(say::name_is_taken()));
            }
            add(connection, name, "student", None).map(Ok)
        })
    }

    /// Whoever used the old code is signed out.
    pub fn replace_code(&self, id: i64) -> Result<()> {
        self.change_people(|connection| {
            let values = params![codes::new_code(), codes::new_session(), id];
            connection.execute(
                "UPDATE people SET code = ?, session = ? WHERE id = ?",
                values,
            )?;
            Ok(())
        })
    }

    pub fn extend(&self, id: i64, minutes: u32) -> Result<()> {
        self.write(|connection| {
            connection.execute(
                "UPDATE people SET extra_minutes = ? WHERE id = ?",
                params![minutes, id],
            )?;
            Ok(())
        })
    }

    /// With no score and no comment, the mark is juiz's again.
    pub fn mark(&self, id: i64, problem: &str, score: Option<f64>, comment: &str) -> Result<()> {
        self.write(|connection| {
            connection.execute(
                "REPLACE INTO marks VALUES (?, ?, ?, ?)",
                params![id, problem, score, comment],
            )?;
            connection.execute("DELETE FROM marks WHERE score IS NULL AND comment = ''", [])?;
            Ok(())
        })
    }

    /// Those of one student, or of all.
    pub fn marks_by_hand(&self, student: Option<i64>) -> Result<Vec<Adjustment>> {
        let query = "SELECT name, problem, score, comment FROM marks JOIN people ON id = person WHERE is_listed AND (?1 IS NULL OR id = ?1)";
        self.read(query, [student], |row| {
            let student: String = row.get(0)?;
            Ok(Adjustment {
                origin: say::mark_on_page(&student),
                student,
                overrules: true,
                problem: row.get(1)?,
                score: row.get(2)?,
                comment: row.get(3)?,
            })
        })
    }
}
