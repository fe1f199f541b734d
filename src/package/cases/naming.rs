//! What a file's name says: whether it is an input or an answer, and of which case.
//!
//! An input and its answer have the same path but for [markers](super::markers). Names are bytes
//! here, since they need not be UTF-8.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::markers::{Marker, Side, markers_in, stands_alone};
use super::sides::{Folder, file_name_start, folders, is_answer_word};
use crate::base::files::extension_of;
use crate::package::programs::is_code;

const INPUT_EXTENSIONS: [&str; 2] = [".in", ".inp"];

/// The extensions of an answer, in order of preference.
const ANSWER_EXTENSIONS: [&str; 4] = [".ans", ".sol", ".out", ".res"];

/// Files for people to read belong to no case.
const DOCUMENTS: [&str; 6] = ["md", "tex", "html", "svg", "css", "asy"];

/// Which namings count as cases.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scheme {
    Any,
    /// Only `.in` and `.ans` count, because a Kattis package uses `.out` for illustrations.
    Kattis,
}

/// Where in a path a marker stands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    SideFolder,
    OtherFolder,
    Stem,
    Extension,
    /// In place of an extension, as for `in/x` and for Polygon's `01`.
    Implied,
}

/// What tells a file from the others that have its key.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Marking {
    markers: Box<[(Place, Marker)]>,
    has_txt: bool,
    /// The side that the file is on even if the other side is missing. `input.txt` has none.
    pub stated: Option<Side>,
    /// The side that its extension keeps it to.
    only: Option<Side>,
}

pub struct ParsedName {
    /// The path without its markers, which an input and its answers have in common.
    pub key: Vec<u8>,
    /// The name of the case, if the file is an input.
    pub name: Vec<u8>,
    pub marking: Marking,
}

/// How far an answer's name is from an input's. The nearest answer is the input's own.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance {
    in_other_folders: usize,
    in_stem: usize,
    in_style: usize,
    rank: usize,
    in_side_folders: usize,
}

impl Marking {
    pub fn may_be_input(&self) -> bool {
        let mut sides = self.markers.iter().map(|(_, marker)| marker.side);
        self.only != Some(Side::Answer) && sides.any(|side| side == Side::Input)
    }

    /// How far another file with the same key is from being this one's answer, if it can be that.
    pub fn distance_to(&self, answer: &Self) -> Option<Distance> {
        if self.only == Some(Side::Answer) || answer.only == Some(Side::Input) {
            return None;
        }
        let mut distance = Distance {
            in_style: usize::from(self.has_txt != answer.has_txt),
            ..Distance::default()
        };
        let mut differs = false;
        for (&(place, own), &(other_place, other)) in self.markers.iter().zip(&answer.markers) {
            let is_extension = matches!(place, Place::Extension | Place::Implied);
            distance.in_style += usize::from(place != other_place);
            if own == other || (is_extension && own.side == other.side) {
                continue;
            }
            if !own.goes_with(other) {
                return None;
            }
            differs = true;
            match place {
                Place::SideFolder => distance.in_side_folders += 1,
                Place::OtherFolder => distance.in_other_folders += 1,
                Place::Stem => distance.in_stem += 1,
                Place::Extension | Place::Implied => {}
            }
            distance.rank += if is_extension {
                let mut extensions = ANSWER_EXTENSIONS.iter();
                extensions
                    .position(|known| known[1..] == *other.word())
                    .unwrap_or(0)
            } else {
                usize::from(!own.is_partner_of(other))
            };
        }
        differs.then_some(distance)
    }
}

/// Parses a path that is relative to the cases folder. An `out/` folder holds answers only if
/// `has_inputs` is true of its parent.
pub fn parse(
    path: &[u8],
    scheme: Scheme,
    has_inputs: impl Fn(&[u8]) -> bool,
) -> Option<ParsedName> {
    if scheme == Scheme::Kattis {
        return parse_kattis(path);
    }
    let side_folder = folders(path).find_map(|folder| {
        let holds_answers = is_answer_word(folder.name) && has_inputs(folder.parent);
        let side = (folder.holds_inputs().then_some(Side::Input))
            .or(holds_answers.then_some(Side::Answer))?;
        Some((folder, side))
    });
    let (group, file) = path.split_at(file_name_start(path));
    let name = FileName::parse(file, group, side_folder.as_ref().map(|(_, side)| *side))?;

    let (mut key, mut markers) = (Vec::new(), Vec::new());
    for folder in group.split_inclusive(|byte| *byte == b'/') {
        let place = match &side_folder {
            Some((side, _)) if folder.strip_suffix(b"/") == Some(side.name) => Place::SideFolder,
            _ => Place::OtherFolder,
        };
        take_markers(folder, place, &mut key, &mut markers);
    }
    take_markers(name.stem, Place::Stem, &mut key, &mut markers);
    if let Some(last) = name.extension {
        // No name holds a zero byte, and none ends in a slash.
        key.extend(b"\0/");
        markers.push(last);
    }
    let group = match &side_folder {
        Some((folder, _)) => [folder.parent, &folder.rest[..file_name_start(folder.rest)]].concat(),
        None => group.to_vec(),
    };
    (!markers.is_empty()).then(|| ParsedName {
        key,
        name: [&group, name.stem].concat(),
        marking: Marking {
            markers: markers.into(),
            has_txt: without_txt(file).len() < file.len(),
            stated: name.stated,
            only: name.only,
        },
    })
}

fn parse_kattis(path: &[u8]) -> Option<ParsedName> {
    let (stem, side) = match without_suffix(path, ".in") {
        Some(stem) => (stem, Side::Input),
        None => (without_suffix(path, ".ans")?, Side::Answer),
    };
    Some(ParsedName {
        key: stem.to_vec(),
        name: stem.to_vec(),
        marking: Marking {
            markers: [(Place::Extension, Marker::implied(side))].into(),
            has_txt: false,
            stated: Some(side),
            only: Some(side),
        },
    })
}

/// Adds a part of a path to `key`, with a zero byte for each marker. Folders called `E` and `S` are
/// two problems of a contest, so there a letter is no marker.
fn take_markers(part: &[u8], place: Place, key: &mut Vec<u8>, markers: &mut Vec<(Place, Marker)>) {
    let mut copied = 0;
    for (range, marker) in markers_in(part) {
        if place == Place::Stem || !marker.is_letter() {
            key.extend(&part[copied..range.start]);
            key.push(0);
            markers.push((place, marker));
            copied = range.end;
        }
    }
    key.extend(&part[copied..]);
}

/// The last part of a path.
struct FileName<'a> {
    stem: &'a [u8],
    extension: Option<(Place, Marker)>,
    stated: Option<Side>,
    only: Option<Side>,
}

impl<'a> FileName<'a> {
    /// `folder_side` is the side of the folder such as `in/` that the file lies in.
    fn parse(file: &'a [u8], group: &[u8], folder_side: Option<Side>) -> Option<Self> {
        let bare = without_txt(file);
        let mut extensions = INPUT_EXTENSIONS.iter().chain(&ANSWER_EXTENSIONS);
        if let Some(stem) = extensions.find_map(|known| without_suffix(bare, known)) {
            let (_, marker) = markers_in(&bare[stem.len()..]).next()?;
            let side = folder_side
                .filter(|side| *side == Side::Answer)
                .unwrap_or(marker.side);
            return Some(Self {
                stem,
                extension: Some((Place::Extension, marker)),
                stated: Some(side),
                only: (side == marker.side).then_some(side),
            });
        }
        let implied = |stem, side, stated| Self {
            stem,
            extension: Some((Place::Implied, Marker::implied(side))),
            stated,
            only: None,
        };
        if let Some(number) = without_suffix(file, ".a").filter(|stem| is_number(stem)) {
            return Some(implied(number, Side::Answer, Some(Side::Answer)));
        }
        let path = Path::new(OsStr::from_bytes(file));
        let extension = extension_of(path);
        if let Some(side) = folder_side.filter(|_| extension != "md") {
            let own = numbered_side(bare).filter(|own| *own == Side::Answer);
            return Some(implied(bare, side, own.or(Some(side))));
        }
        if is_number(bare) {
            // Outside `tests/`, a file called `1383` is more often a compiled solution.
            let is_polygon = group.ends_with(b"tests/") && bare == file;
            return Some(implied(
                bare,
                Side::Input,
                is_polygon.then_some(Side::Input),
            ));
        }
        (!is_code(path) && !DOCUMENTS.contains(&extension.as_str())).then(|| Self {
            stem: bare,
            extension: None,
            stated: numbered_side(bare),
            only: None,
        })
    }
}

/// The side of a name that ends in a marker and a number, as `in1`, `A_input0` and `I.1` do.
fn numbered_side(name: &[u8]) -> Option<Side> {
    let numbered = markers_in(name).find(|(place, marker)| {
        let (before, after) = (&name[..place.start], &name[place.end..]);
        let stands_out = if marker.is_letter() {
            before.is_empty() && after.starts_with(b".") && ["i", "o"].contains(&marker.word())
        } else {
            let is_usual = !["inp", "sol", "res"].contains(&marker.word());
            is_usual && before.last().is_none_or(|byte| b"_-.".contains(byte))
        };
        let numbering = match after {
            [b'_' | b'-' | b'.' | b' ', numbering @ ..] | numbering => numbering,
        };
        let mut pieces = numbering.split(|byte| *byte == b'.');
        stands_out && pieces.all(|piece| piece.first().is_some_and(u8::is_ascii_digit))
    });
    numbered.map(|(_, marker)| marker.side)
}

/// Returns where the missing answer of an input belongs, in the input's own naming.
pub fn answer_path(input: &Path) -> PathBuf {
    let path = input.as_os_str().as_bytes();
    let file = input.file_name().unwrap_or_default().as_bytes();
    let bare = without_txt(file);
    let stem = INPUT_EXTENSIONS
        .iter()
        .find_map(|known| without_suffix(bare, known));
    let by_extension = stem.map(|stem| [stem, b".out", &file[bare.len()..]].concat());
    let by_word = by_extension.or_else(|| with_answer_marker(file, true));
    let with_name = |path: &Path, name: &[u8]| path.with_file_name(OsStr::from_bytes(name));

    if let Some(folder) = folders(path).find(Folder::holds_inputs) {
        let moved = folder.moved_to_answers();
        let use_answer_folder = if folder.rest == file {
            // The answer of `in/x.in` goes beside it, unless `out/` exists.
            stem.is_none() || moved.parent().is_some_and(Path::is_dir)
        } else {
            // An `in/` folder further up may lie above the cases folder, so it is the last resort.
            by_word.is_none() && !is_number(file)
        };
        if use_answer_folder {
            return with_name(&moved, by_word.as_deref().unwrap_or(file));
        }
    }
    let renamed = by_word.or_else(|| with_answer_marker(file, false));
    let other_folder = folders(path).next().and_then(|folder| {
        let other = [folder.parent, &with_answer_marker(folder.name, false)?].concat();
        Some(PathBuf::from(OsStr::from_bytes(&other))).filter(|other| other.is_dir())
    });
    match (other_folder, renamed) {
        (Some(folder), renamed) => {
            folder.join(OsStr::from_bytes(renamed.as_deref().unwrap_or(file)))
        }
        (None, Some(renamed)) => with_name(input, &renamed),
        (None, None) => with_name(input, &[file, b".a"].concat()),
    }
}

/// Turns `input1.txt` into `output1.txt`, and `I.1` into `O.1`.
fn with_answer_marker(name: &[u8], wants_whole_word: bool) -> Option<Vec<u8>> {
    let of_inputs = markers_in(name).filter(|(_, marker)| marker.side == Side::Input);
    let rank = |(place, marker): &(_, Marker)| (stands_alone(name, place), !marker.is_letter());
    let found = of_inputs.max_by_key(rank)?;
    let (place, marker) = &found;
    (!wants_whole_word || rank(&found) == (true, true))
        .then(|| [&name[..place.start], &marker.partner(), &name[place.end..]].concat())
}

/// Whether a file has the extension of an answer.
pub fn is_answer(path: &Path) -> bool {
    let name = without_txt(path.as_os_str().as_bytes());
    (ANSWER_EXTENSIONS.iter()).any(|known| without_suffix(name, known).is_some())
}

/// Strips a suffix in any letter case. Returns `None` if nothing would be left.
fn without_suffix<'a>(name: &'a [u8], suffix: &str) -> Option<&'a [u8]> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
    (!stem.is_empty() && end.eq_ignore_ascii_case(suffix.as_bytes())).then_some(stem)
}

fn without_txt(name: &[u8]) -> &[u8] {
    without_suffix(name, ".txt").unwrap_or(name)
}

fn is_number(name: &[u8]) -> bool {
    !name.is_empty() && name.iter().all(u8::is_ascii_digit)
}
