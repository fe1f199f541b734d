//! Joining inputs to their answers.

use std::collections::HashSet;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::naming::{self, Role, Scheme};
use crate::model::{Case, Content, Size, case_order};
use crate::support::{decode, files};
use crate::words::{At, Text, say, shown};

const MOST_WARNINGS: usize = 10;

/// Cases in case order, and what was odd about their files.
#[derive(Default)]
pub struct Suite {
    pub cases: Vec<Case>,
    pub warnings: Vec<Text>,
}

impl Suite {
    pub(super) fn warn(&mut self, warning: Text) {
        match self.warnings.len() {
            ..MOST_WARNINGS => self.warnings.push(warning),
            MOST_WARNINGS => self.warnings.push(say::more_odd_files()),
            _ => {}
        }
    }

    /// Adds the cases of `other` whose names are free.
    pub fn fill_from(&mut self, other: Self) {
        let free = |case: &Case| {
            self.cases
                .binary_search_by(|own| case_order(&own.name, &case.name))
                .is_err()
        };
        let added: Vec<_> = other.cases.into_iter().filter(free).collect();
        self.cases.extend(added);
        self.sort();
    }

    fn sort(&mut self) {
        self.cases.sort_unstable_by(|a, b| {
            case_order(&a.name, &b.name).then_with(|| a.input.path().cmp(&b.input.path()))
        });
    }
}

/// A file that was met, kept small because there may be hundreds of thousands.
pub(super) struct File {
    path: Box<Path>,
    key: Box<[u8]>,
    role: Option<Role>,
    style: u8,
    regular: bool,
}

impl File {
    pub fn new(path: Box<Path>, regular: bool) -> Self {
        Self {
            path,
            key: Box::default(),
            role: None,
            style: 0,
            regular,
        }
    }

    fn is_input(&self) -> bool {
        matches!(self.role, Some(Role::Input | Role::PossibleInput))
    }

    fn fault(&self) -> Option<Text> {
        let cause = || match self.path.metadata() {
            Ok(_) => say::not_a_file(),
            Err(_) if self.path.is_symlink() => say::broken_link(),
            Err(error) => error.into(),
        };
        if self.regular {
            None
        } else {
            Err::<(), _>(cause()).at(&self.path).err()
        }
    }

    fn is_compiled(&self) -> bool {
        let mut magic = [0; 4];
        self.regular
            && decode::open(&self.path)
                .is_ok_and(|(mut file, _)| file.read_exact(&mut magic).is_ok())
            && matches!(
                &magic,
                b"\x7fELF" | b"\xcf\xfa\xed\xfe" | b"\xca\xfe\xba\xbe"
            )
    }
}

/// Makes cases of `files`, which lie below `root`, and adds them to `suite`.
pub(super) fn pair(
    root: &Path,
    mut files: Vec<File>,
    scheme: Scheme,
    content: impl Fn(&Path) -> Content,
    mut suite: Suite,
) -> Suite {
    fn under<'a>(root: &Path, file: &'a File) -> &'a [u8] {
        file.path
            .strip_prefix(root)
            .unwrap_or(&file.path)
            .as_os_str()
            .as_bytes()
    }
    let places = files
        .iter()
        .filter_map(|file| naming::input_folder_place(under(root, file)));
    let places: HashSet<_> = places.map(<[u8]>::to_vec).collect();
    let read =
        |file: &File| naming::read(under(root, file), scheme, |place| places.contains(place));
    files.retain_mut(|file| {
        match read(file) {
            Some(_) if file.path.ends_with("a.out") && file.is_compiled() => {}
            Some(reading) => {
                (file.key, file.role, file.style) =
                    (reading.key.into(), Some(reading.role), reading.style);
            }
            None if !file.regular && !file.path.exists() => {
                file.fault().into_iter().for_each(|f| suite.warn(f))
            }
            None => {}
        }
        file.role.is_some()
    });
    files.sort_unstable_by(|a, b| (&b.key, b.role, &b.path).cmp(&(&a.key, a.role, &a.path)));
    suite
        .cases
        .reserve_exact(files.iter().filter(|file| file.is_input()).count());

    // Taking files from the end frees their memory for the cases that they become.
    while let Some(first) = files.pop() {
        let mut kin = vec![first];
        while let Some(file) = files.pop_if(|file| file.key == kin[0].key) {
            kin.push(file);
        }
        let (inputs, answers) = kin.split_at(kin.partition_point(File::is_input));
        let fits = |input: &File, answer: &File| inputs.len() == 1 || input.style == answer.style;
        for input in inputs {
            let mut own: Vec<_> = answers
                .iter()
                .filter(|answer| fits(input, answer))
                .collect();
            own.sort_by_key(|answer| answer.style != input.style);
            let Some(reading) = read(input).filter(|it| it.role == Role::Input || !own.is_empty())
            else {
                continue;
            };
            if std::str::from_utf8(&reading.name).is_err() {
                suite.warn(say::name_not_utf8(
                    shown(&input.path),
                    decode::characters(&reading.name),
                ));
            }
            if let Some(other) = own
                .iter()
                .skip(1)
                .find(|other| differ(&own[0].path, &other.path))
            {
                suite.warn(say::answers_differ(shown(&own[0].path), shown(&other.path)));
            }
            let answer = own.first().map(|answer| content(&answer.path));
            let fault = input.fault().or_else(|| own.first()?.fault());
            let case = Case::new(
                decode::characters(&reading.name),
                content(&input.path),
                answer,
            );
            suite.cases.push(Case { fault, ..case });
        }
        for orphan in answers
            .iter()
            .filter(|answer| !inputs.iter().any(|input| fits(input, answer)))
        {
            // A lone `output.txt` is what somebody's program printed.
            if !naming::is_side_folder(&files::stem_of(&orphan.path)) && !orphan.is_compiled() {
                suite.warn(say::orphan_answer(shown(&orphan.path)));
            }
        }
    }
    drop(files);
    suite.sort();
    separate_namesakes(root, &mut suite);
    suite
}

/// Cases that would share a name go by their inputs' whole paths.
fn separate_namesakes(root: &Path, suite: &mut Suite) {
    let mut renamed = false;
    for namesakes in suite
        .cases
        .chunk_by_mut(|a, b| a.name == b.name)
        .filter(|cases| cases.len() > 1)
    {
        for case in namesakes {
            if let Some(path) = case
                .input
                .path()
                .and_then(|path| path.strip_prefix(root).ok())
            {
                case.name = path.to_str().map_or_else(
                    || path.as_os_str().as_bytes().escape_ascii().to_string(),
                    Into::into,
                );
                renamed = true;
            }
        }
    }
    if renamed {
        suite.sort();
        // `x.in` can now meet the case of `x.in.in`.
        for namesakes in suite.cases.chunk_by_mut(|a, b| a.name == b.name) {
            (2..)
                .zip(&mut namesakes[1..])
                .for_each(|(count, case)| case.name += &format!(" ({count})"));
        }
    }
}

fn differ(a: &Path, b: &Path) -> bool {
    let digest = |path: &Path| {
        let bytes = decode::clean(&decode::read_file(path, Size::mib(16)).ok()?);
        Some(blake3::hash(bytes.strip_suffix(b"\n").unwrap_or(&bytes)))
    };
    match (digest(a), digest(b)) {
        (Some(a), Some(b)) => a != b,
        _ => a.metadata().map(|m| m.len()).ok() != b.metadata().map(|m| m.len()).ok(),
    }
}
