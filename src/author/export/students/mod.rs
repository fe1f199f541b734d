//! A kit for students: a juiz problem with all that judging its samples takes, and nothing else.

mod driver;
mod secrets;
mod settings;

use std::collections::BTreeSet;
use std::path::Path;

use toml::{Table, Value};

use super::{Bundle, files_below, markdown, stage};
use crate::base::blob::Blob;
use crate::base::fileset::{Links, paths_below};
use crate::base::model::{Case, Content, Interactor, Mode, Package, Tool, is_within};
use crate::base::{At, Result, clip, files, quoted, say, shown, some_names};
use crate::compare::wording::Wording;
use crate::judge::Judge;
use crate::package::cases::data_folder_name;
use crate::package::protocols::ProtocolName;
use crate::package::{DATA_FOLDER, KIT_COMMENT, WORDS_COMMENT, place_of};
use crate::report::statement::{text_without_notes, without_notes};
use secrets::Secrets;

const SAMPLES: &str = "sample";
const PICTURES: [&str; 6] = ["png", "jpg", "jpeg", "gif", "svg", "webp"];

struct Kit<'a> {
    package: &'a Package,
    judge: &'a Judge<'a>,
    secrets: Secrets,
    bundle: Bundle,
    /// The kit's `problem.toml`. It is written afresh, since comments may give the answer away.
    settings: Table,
}

pub fn export(package: &Package, judge: &Judge) -> Result<Bundle> {
    let is_sample = |case: &&Case| is_within(&case.name, SAMPLES);
    let samples: Vec<_> = package.cases.iter().filter(is_sample).collect();
    if samples.is_empty() {
        return Err(say::kit_needs_samples(
            &package.name,
            quoted(&package.location.argument),
        ));
    }
    let mut kit = Kit {
        package,
        judge,
        secrets: Secrets::of(package, &samples),
        bundle: Bundle::default(),
        settings: settings::of(package, &samples).at(package.name.as_ref())?,
    };
    for case in &samples {
        kit.add_sample(case);
    }
    kit.add_statements()?;
    kit.add_tools()?;
    kit.add_driver()?;
    kit.add_data();
    for (name, path) in kit.bundle.sources() {
        kit.secrets.refuse_among(&[path.to_owned()], name)?;
    }
    let words = counting_words(package, &samples)?;
    let settings = format!("{KIT_COMMENT}\n{words}{}", kit.settings);
    kit.bundle.add_text("problem.toml", &settings);
    Ok(kit.bundle)
}

/// The line that makes `numbers` judge the samples in a kit as it does in the whole problem.
fn counting_words(package: &Package, samples: &[&Case]) -> Result<String> {
    if package.terms.comparison.mode != Mode::Numbers {
        return Ok(String::new());
    }
    let answers = samples.iter().flat_map(|case| &case.answer);
    let wording = Wording::of_problem(package)?;
    let lists = wording.as_shown_by(answers.flat_map(Blob::open))?;
    let [beside, without] = lists.map(|words| words.join(" "));
    Ok(format!("{WORDS_COMMENT} {beside} | {without}\n"))
}

impl Kit<'_> {
    fn add_data(&mut self) {
        let data = &self.package.extras.data;
        for (name, path) in data {
            let place = Path::new(DATA_FOLDER).join(name);
            self.bundle
                .add(place.to_string_lossy(), Content::File(path.clone()));
        }
        if !data.is_empty() {
            let names = Vec::from_iter(data.keys().map(|name| shown(name)));
            let warning = say::kit_shows_tool(some_names(&names, 10));
            self.bundle.warnings.push(warning);
        }
    }

    fn add_sample(&mut self, case: &Case) {
        let name = &case.name;
        self.bundle
            .add_case(case, format!("{name}.in"), format!("{name}.out"));
        if let Some(folder) = &case.options().files {
            for path in paths_below(folder, Links::Followed) {
                self.add_file(&data_folder_name(name), folder, &path);
            }
        }
    }

    /// Adds the file at `path` under the folder `place`, by its path from `folder`.
    fn add_file(&mut self, place: &str, folder: &Path, path: &Path) {
        let inner = Path::new(place).join(path.strip_prefix(folder).unwrap_or(path));
        self.bundle
            .add(inner.to_string_lossy(), Content::File(path.to_owned()));
    }

    fn add_statements(&mut self) -> Result<()> {
        let statements = &self.package.description.statements;
        if statements.is_empty() {
            self.bundle.warnings.push(say::kit_has_no_statement());
        }
        for (locale, content) in statements {
            let path = Vec::from_iter(content.path().map(Path::to_owned));
            self.secrets.refuse_among(&path, "statement")?;
            let extension = content.path().map_or("md".into(), files::extension_of);
            let name = match locale {
                Some(locale) => format!("statement.{}.{extension}", locale.code()),
                None => format!("statement.{extension}"),
            };
            if extension != "md" {
                self.bundle.add(name, without_notes(content)?);
                continue;
            }
            let text = text_without_notes(content)?;
            self.bundle.add_text(name, &text);
            if let Some(path) = content.path() {
                self.add_pictures(&text, files::folder_of(path));
            }
        }
        Ok(())
    }

    fn add_pictures(&mut self, statement: &str, folder: &Path) {
        for address in markdown::picture_addresses(statement) {
            match markdown::picture_at(self.package, folder, &address, &PICTURES) {
                Some(path) => self.add_file("", folder, &path),
                None if address.contains("://") => {}
                None => self
                    .bundle
                    .warnings
                    .push(say::kit_picture_left_out(clip(&address, 100))),
            }
        }
    }

    /// The samples cannot be judged truly without the checker and the interactor.
    fn add_tools(&mut self) -> Result<()> {
        let tools = &self.package.tools;
        match &tools.checkers[..] {
            [] => {}
            [checker] => self.add_tool("checker", checker)?,
            _ => return Err(say::kit_cannot_state(say::several_checkers())),
        }
        if let Some(Interactor::Program(interactor)) = &tools.interactor {
            self.add_tool("interactor", interactor)?;
        }
        Ok(())
    }

    fn add_tool(&mut self, role: &str, tool: &Tool) -> Result<()> {
        let source = &tool.source;
        let protocol = ProtocolName::of(&tool.protocol).and_then(|name| Value::try_from(name).ok());
        let protocol =
            protocol.ok_or_else(|| say::kit_cannot_state(say::protocol_of(&source.label)))?;
        let staged = stage(source, self.package, self.judge)?;
        let mut own_files = staged.info.files_read.clone();
        let folder = place_of(source).filter(|place| place.is_dir());
        if let Some(folder) = folder {
            own_files.extend(paths_below(folder, Links::Followed));
        }
        self.secrets.refuse_among(&own_files, &source.label)?;

        let home = Path::new(role).join(&staged.folder);
        for (place, blob) in files_below(role.as_ref(), &staged) {
            self.bundle.add(
                place.to_string_lossy(),
                Content::Memory(blob.to_vec()?.into()),
            );
        }
        let all_files = staged.files.keys().chain(staged.data.keys());
        let names = all_files.map(|path| staged.info.with_original_names(shown(path).as_bytes()));
        let shown_files = Vec::from_iter(BTreeSet::from_iter(names));
        let place = match folder {
            Some(_) => role.into(),
            None => home.join(&staged.main),
        };
        self.add_table(role, &place.to_string_lossy(), "protocol", protocol);
        self.bundle
            .warnings
            .push(say::kit_shows_tool(some_names(&shown_files, 10)));
        Ok(())
    }

    fn add_driver(&mut self) -> Result<()> {
        let extras = &self.package.extras;
        let (Some(module), Some(driver)) = (&extras.module, extras.includes.last()) else {
            return Ok(());
        };
        let needed = driver::needed_files(self.package, module, self.judge)?;
        let mut left_out = Vec::new();
        for path in paths_below(&driver.folder, Links::Followed) {
            if needed.contains(&path) {
                self.add_file("driver", &driver.folder, &path);
            } else {
                left_out.push(files::name_of(&path));
            }
        }
        if !left_out.is_empty() {
            let warning = say::kit_driver_files_left_out(some_names(&left_out, 10));
            self.bundle.warnings.push(warning);
        }
        self.add_table("driver", "driver", "module", module.as_str().into());
        Ok(())
    }

    /// The table of a tool or of the driver has its `source` and one more key.
    fn add_table(&mut self, name: &str, source: &str, key: &str, value: Value) {
        let keys = [("source".into(), source.into()), (key.into(), value)];
        self.settings
            .insert(name.into(), Table::from_iter(keys).into());
    }
}
