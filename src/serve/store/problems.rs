//! The problems that the stored verdicts are of.

use std::collections::HashMap;

use super::Store;
use crate::base::{At, Result, say};

impl Store {
    fn digests(&self) -> Result<HashMap<String, String>> {
        let rows = self.read("SELECT name, digest FROM problems", [], |row| {
            Ok((row.get(0)?, row.get(1)?))
        })?;
        Ok(rows.into_iter().collect())
    }

    /// Fails if a problem with attempts has gone while another has come. It may have been renamed,
    /// and its students would then get nothing for it.
    pub fn check_problems(&self, names: &[&str]) -> Result<()> {
        let query = "SELECT name FROM problems WHERE name IN (SELECT problem FROM attempts)";
        let attempted: Vec<String> = self.read(query, [], |row| Ok(row.get(0)?))?;
        let (known, gone) = (
            self.digests()?,
            attempted.iter().find(|it| !names.contains(&it.as_str())),
        );
        match gone.zip(names.iter().find(|it| !known.contains_key(**it))) {
            Some((gone, new)) => Err(say::problem_may_be_renamed(gone, new)).at(&self.folder),
            None => Ok(()),
        }
    }

    /// Takes away the verdicts at each problem that has changed, or that is chosen.
    pub fn set_problems(
        &self,
        names: &[&str],
        digests: &[String],
        is_chosen: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let known = self.digests()?;
        self.write(|connection| {
            connection.execute("DELETE FROM problems", [])?;
            for (name, digest) in names.iter().zip(digests) {
                connection.execute(
                    "INSERT INTO problems VALUES (?, ?)",
                    [name, digest.as_str()],
                )?;
                if known.get(*name) != Some(digest) || is_chosen(name) {
                    connection.execute(
                        "UPDATE attempts SET stage = 'queued', outcome = NULL WHERE problem = ?",
                        [name],
                    )?;
                }
            }
            Ok(())
        })
    }
}
