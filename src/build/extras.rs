//! What a package asks of its programs, and adds to them.

use super::driver;
use super::recipe::{Purpose, Recipe};
use super::stage::{Staged, fill_in};
use crate::base::blob::Blob;
use crate::base::model::{Content, Habit, Size};
use crate::base::{Result, Text, say};
use crate::source::language::Languages;

impl Staged {
    /// Applies what the package says of its programs: its constants, and for a solution the
    /// languages that it takes and the files that it adds.
    pub fn add_extras(&mut self, recipe: Recipe, languages: &Languages) -> Result<()> {
        let extras = recipe.extras;
        if recipe.purpose.is_of_package() {
            fill_in(&extras.constants, &mut self.files)?;
            fill_in(&extras.constants, &mut self.data)?;
        }
        if recipe.purpose == Purpose::Tool {
            return Ok(());
        }
        self.is_lenient = extras.lenient;
        if extras.takes_windows_1252 && !self.recoded.is_empty() {
            self.files.append(&mut self.recoded);
            self.info.replaced_bytes = None;
            (self.info.habits).extend(extras.lenient.then_some(Habit::Windows1252));
        }
        for (name, path) in &extras.data {
            let content = Content::File(path.clone());
            self.data.insert(name.clone(), Blob::open(&content)?);
        }
        self.refusal = self.refusal_of(recipe, languages);
        if self.refusal.is_some() {
            return Ok(());
        }
        let include = driver::include_for(extras, &self.language, languages);
        let Some(include) = include.filter(|_| self.info.language.is_some()) else {
            let has_grader = extras.includes.iter().any(|one| one.grader.is_some());
            if has_grader || extras.module.is_some() {
                self.refusal = Some(say::no_driver(self.language_title()));
            }
            return Ok(());
        };
        let mut files = driver::files_of(include, extras, &self.language, languages)?;
        fill_in(&extras.constants, &mut files)?;
        let mut data = std::mem::take(&mut self.data);
        driver::add(
            self,
            files,
            extras.module.as_deref(),
            include.grader.as_ref(),
        )?;
        // The package's files take the place of the solution's own of the same names.
        data.append(&mut self.data);
        self.data = data;
        Ok(())
    }

    fn language_title(&self) -> Text {
        match &self.info.language {
            Some(language) => Text::verbatim(&language.title),
            None => say::a_compiled_program(),
        }
    }

    /// Why the package does not take a solution in this language, or of this size.
    fn refusal_of(&self, recipe: Recipe, languages: &Languages) -> Option<Text> {
        let extras = recipe.extras;
        let is_allowed = extras.languages.is_empty()
            || extras.languages.iter().any(|name| self.language.is_a(name));
        let is_exempt = recipe.purpose == Purpose::Reference
            || (recipe.purpose == Purpose::Example && extras.examples_in_any_language);
        if !is_allowed && !is_exempt {
            let allowed = extras
                .languages
                .iter()
                .flat_map(|name| languages.named(name));
            let titles: Vec<_> = allowed.map(|language| language.title.as_str()).collect();
            return Some(say::language_not_allowed(
                self.language_title(),
                titles.join(", "),
            ));
        }
        let limit = extras.code_limit?;
        let own = self
            .files
            .iter()
            .filter(|(path, blob)| !self.is_support(path, blob));
        let size = Size(own.map(|(_, blob)| blob.len()).sum());
        let is_limited = self.info.language.is_some() && recipe.purpose != Purpose::Reference;
        (is_limited && size > limit).then(|| say::code_too_long(size, limit))
    }
}
