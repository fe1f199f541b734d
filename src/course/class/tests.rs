use std::fs;
use std::io::{Cursor, Write};

use super::*;
use crate::base::files::descendants;

/// Reads a class with no judge to try its programs.
fn hand_ins(submissions: &Path, problems: &[String], scratch: &Scratch) -> Result<HandIns> {
    let problems = ProblemNames::new(problems);
    let untried = |trials: &[Trial]| vec![Err(Text::verbatim("no judge")); trials.len()];
    super::hand_ins(
        Work::OfClass(submissions),
        &problems,
        scratch,
        &Languages::with("")?,
        &untried,
    )
}

fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

struct Marked {
    roster: HandIns,
    _scratch: Scratch,
}

fn marked(problems: &str, files: &[(&str, &[u8])]) -> Result<Marked> {
    let folder = tempfile::tempdir().unwrap();
    let scratch = Scratch::default();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let problems: Vec<_> = problems.split(',').map(String::from).collect();
    Ok(Marked {
        roster: hand_ins(folder.path(), &problems, &scratch)?,
        _scratch: scratch,
    })
}

impl Marked {
    /// Shows each row as `student: file` or `student: (reason)`, with `!` for a row to be checked.
    fn rows(&self) -> Vec<String> {
        let row = |hand_in: &HandIn| {
            let HandIn {
                marking, source, ..
            } = hand_in;
            let flag = if marking.check.is_empty() { "" } else { " !" };
            match &source.body {
                Body::Missing(reason) => format!("{}: ({reason}){flag}", marking.student),
                _ => format!("{}: {}{flag}", marking.student, source.label),
            }
        };
        self.roster.hand_ins.iter().map(row).collect()
    }
}

const MAIN: &[u8] = b"int main() {}";

/// Returns the rows of a class in which every file is a program.
fn rows(problems: &str, names: &[&str]) -> Vec<String> {
    marked(
        problems,
        &names.iter().map(|name| (*name, MAIN)).collect::<Vec<_>>(),
    )
    .unwrap()
    .rows()
}

#[test]
fn moodle_folders_and_flat_files_name_their_students() {
    let names = [
        "Ana Souza_12_assignsubmission_file_/velha.c",
        "Ana Souza_12_assignsubmission_onlinetext_/onlinetext.html",
        "Ana Souza_7_assignsubmission_file/main.c",
        "Érico D'Ávila_3_assignsubmission_file_jogo_da_velha.c",
        "Érico D'Ávila_3_assignsubmission_file_relatorio.pdf",
        "Fabi_4_assignsubmission_onlinetext_onlinetext.html",
    ];
    let expected = [
        "Ana Souza (7): main.c",
        "Ana Souza (12): velha.c",
        "Érico D'Ávila: jogo_da_velha.c",
        "Fabi: (only online text was sent, and no source file) !",
    ];
    assert_eq!(rows("velha", &names), expected);
}

#[test]
fn moodle_numbers_differ_between_assignments_but_students_do_not() {
    let names = [
        "velha/Ana_1_assignsubmission_file_/main.c",
        "sudoku/Ana_9_assignsubmission_file_/t2.c",
    ];
    assert_eq!(rows("velha,sudoku", &names), ["Ana: main.c", "Ana: t2.c"]);
}

#[test]
fn classrooms_and_plain_layouts_name_their_students() {
    let layouts: [(&[&str], [&str; 2]); 12] = [
        (
            &["Ana Souza - velha.c", "velha - Bia Lima.c"],
            ["Ana Souza", "Bia Lima"],
        ),
        (&["tp - ana.c", "tp - bia.c"], ["ana", "bia"]),
        (
            &["lista-1-ana/main.c", "lista-1-andre-b/src/main.c"],
            ["ana", "andre-b"],
        ),
        (
            &["aluno-01/velha.c", "aluno-02/velha.c"],
            ["aluno-01", "aluno-02"],
        ),
        (
            &["12 - Ana/velha.c", "13 - Bia/velha.c"],
            ["12 - Ana", "13 - Bia"],
        ),
        (
            &[
                "ana.c",
                "bia.py",
                "README.md",
                "notas.csv",
                "enunciado.pdf",
                "velha.pdf",
            ],
            ["ana", "bia"],
        ),
        (
            &["ana_velha.c", "ana_relatorio.pdf", "velha-bia.c", "util.h"],
            ["ana", "bia"],
        ),
        (&["ana.souza.c", "2024001.c"], ["2024001", "ana.souza"]),
        (
            &[
                "turma/2024/Ana/velha.c",
                "turma/2024/Bia/a.c",
                "turma/README.txt",
                "__MACOSX/x.c",
            ],
            ["Ana", "Bia"],
        ),
        (&["velha/ana.c", "velha/bia.c"], ["ana", "bia"]),
        (
            &["Leia/velha.c", "Main Silva/velha.c"],
            ["Leia", "Main Silva"],
        ),
        (&["velha.c", "velha(1).c"], ["velha(1).c", "velha.c"]),
    ];
    for (names, students) in layouts {
        let rows = rows("velha", names);
        assert_eq!(
            rows.iter()
                .map(|row| row.split(':').next().unwrap())
                .collect::<Vec<_>>(),
            students
        );
        assert!(!rows.iter().any(|row| row.contains(": (")), "{rows:?}");
    }
}

#[test]
fn a_class_of_one_is_not_taken_for_a_wrapper() {
    assert_eq!(
        rows("velha", &["Ana/velha.c", "Ana/teste.c"]),
        ["Ana: velha.c"]
    );
    assert_eq!(
        rows("velha", &["turma/Ana/src/main.c"]),
        ["Ana: src/main.c"]
    );
    assert_eq!(
        rows("velha,sudoku", &["Ana/velha/main.c", "Ana/sudoku/main.c"]).len(),
        2
    );
}

#[test]
fn files_go_to_the_problem_with_the_longest_name_in_them() {
    let names = [
        "ana/VelhaGame.c",
        "ana/jogodavelha.c",
        "bia/velha-game/main.c",
        "bia/x.c",
    ];
    let expected = [
        "ana: jogodavelha.c",
        "ana: VelhaGame.c",
        "bia: (no file is named after velha; sent: x.c, velha-game/main.c) !",
        "bia: velha-game/main.c",
    ];
    assert_eq!(rows("velha,velha-game", &names), expected);
    assert_eq!(
        rows("b", &["Ana B Lima/b.c", "bia_b.c"]),
        ["Ana B Lima: b.c", "bia: bia_b.c"]
    );
    assert_eq!(
        rows("ex1,ex10", &["Ana_ex10.c", "ana_ex1.c"]),
        ["ana: ana_ex1.c", "ana: Ana_ex10.c"]
    );
}

#[test]
fn a_choice_or_a_guess_is_flagged() {
    let names = [
        "a/velha.c",
        "a/velha (2).c",
        "a/velha (10).c",
        "b/velha.txt",
        "c/velha.c.txt",
        "d/x.c",
        "d/main.c",
    ];
    assert_eq!(
        rows("velha", &names),
        [
            "a: velha (10).c !",
            "b: velha.txt !",
            "c: velha.c.txt",
            "d: main.c !"
        ]
    );
}

#[test]
fn a_module_is_no_rival_of_the_program_that_uses_it() {
    let files: [(_, &[u8]); 9] = [
        ("a/velha.h", b""),
        ("d/main.c", MAIN),
        ("d/unnamed.c", b"int x;"),
        ("a/velha.c", b"int won;"),
        ("a/main.c", b"#include \"velha.h\"\nint main() {}"),
        ("b/board.py", b"x = 1"),
        ("b/play.py", b"from board import x"),
        ("c/velha.py", b"print()"),
        ("c/test_velha.py", b"import velha"),
    ];
    assert_eq!(
        marked("velha", &files).unwrap().rows(),
        ["a: main.c", "b: play.py", "c: velha.py !", "d: main.c"]
    );
}

#[test]
#[rustfmt::skip]
fn what_only_may_be_a_use_or_a_main_does_not_pass_over_the_solution() {
    let files: [(_, &[u8]); 12] = [
        ("a/soma.c", MAIN),
        ("a/soma (2).c", b"#ifndef TESTE\nint main() {}\n#endif"),
        ("b/Soma.kt", b"fun soma() = 1\nfun main() {}"),
        ("b/Rascunho.kt", b"fun f(soma: Int) = soma\nfun main() { val soma = 1 }"),
        ("c/soma.c", b"int soma() {}\n#ifndef TESTE\nint main() {}\n#endif"),
        ("c/rascunho.c", b"#include <soma.h>\nint main() { int soma; }"),
        ("d/soma.py2", b"def f(): pass"),
        ("d/main.py2", b"import soma"),
        ("e/soma.py2", b"print 1"),
        ("e/rascunho.py2", b"def soma(): pass # import soma\nsoma()"),
        ("f/soma.py", b"input()"),
        ("f/rascunho.py", b"def f():\n    import soma"),
    ];
    let expected = ["a: soma (2).c !", "b: Soma.kt", "c: soma.c", "d: main.py2 !", "e: soma.py2", "f: soma.py"];
    assert_eq!(marked("soma", &files).unwrap().rows(), expected);
}

#[test]
fn a_file_that_is_used_only_through_a_variable_is_part_of_the_program() {
    let files: [(_, &[u8]); 4] = [
        ("a/main.c", b"extern int dados[];\nint main() { int n; }"),
        ("a/dados.c", b"int dados[] = {7};"),
        ("a/outro.c", b"int n;"),
        ("b/main.c", MAIN),
    ];
    let marked = marked("soma", &files).unwrap();
    let expected = ["main.c", "dados.c"].map(PathBuf::from);
    assert_eq!(marked.roster.hand_ins[0].files, expected);
}

#[test]
fn a_student_s_folder_holds_their_own_sources_under_clean_names() {
    let files: [(_, &[u8]); 5] = [
        ("Ana - VELHA.C", b"int main() { old }"),
        ("Ana - VELHA (1).C", b"int main() { new }"),
        ("Ana - util.h.txt", b"int x;"),
        ("Ana - notes.pdf", b""),
        ("Bia - velha.c", MAIN),
    ];
    let marked = marked("velha", &files).unwrap();
    let Body::Project(project) = &marked.roster.hand_ins[0].source.body else {
        panic!("Ana has no source");
    };
    let root = &project.folder;
    assert_eq!(
        descendants(root)
            .map(|entry| entry.file_name().to_owned())
            .collect::<Vec<_>>(),
        ["VELHA.c", "notes.pdf", "util.h"]
    );
    assert_eq!(
        fs::read(root.join("VELHA.c")).unwrap(),
        b"int main() { new }"
    );
}

#[test]
fn what_cannot_be_read_costs_only_its_own_row() {
    let nest = |depth| {
        (0..depth).fold(zip(&[("velha.c", MAIN)]), |inner, _| {
            zip(&[("z.zip", &inner)])
        })
    };
    let files: [(_, &[u8]); 8] = [
        ("a.zip", &nest(2)),
        ("b.zip", &nest(3)),
        ("c.zip", b"PK"),
        ("d/velha.rar", b""),
        ("e/velha.pdf", b""),
        ("f/velha.c", &vec![b' '; (8 << 20) + 1]),
        ("g.zip", &zip(&[("../velha.c", MAIN)])),
        ("h/.DS_Store", b""),
    ];
    let starts = [
        "a: a.zip/z.zip/z.zip/velha.c",
        "b: (b.zip/z.zip/z.zip/z.zip was not opened",
        "c: (c.zip: not a zip",
        "d: (velha.rar is an archive",
        "e: (no source file was sent, only velha.pdf) !",
        "f: (velha.c: larger than the limit of 8 MiB) !",
        "g: (g.zip: refused whole",
        "h: (no file was sent)",
    ];
    let rows = marked("velha", &files).unwrap().rows();
    assert_eq!(rows.len(), starts.len());
    rows.iter()
        .zip(starts)
        .for_each(|(row, start)| assert!(row.starts_with(start), "{row}"));
}

#[test]
fn a_link_to_a_classmate_s_file_is_not_followed() {
    let folder = tempfile::tempdir().unwrap();
    let scratch = Scratch::default();
    fs::write(folder.path().join("ana.c"), MAIN).unwrap();
    fs::create_dir(folder.path().join("bia")).unwrap();
    std::os::unix::fs::symlink("../ana.c", folder.path().join("bia/velha.c")).unwrap();
    let roster = hand_ins(folder.path(), &["velha".into()], &scratch).unwrap();
    let rows = Marked {
        roster,
        _scratch: scratch,
    }
    .rows();
    assert_eq!(
        rows,
        [
            "ana: ana.c",
            "bia: (velha.c is a link, and links are not followed) !"
        ]
    );
}

#[test]
fn identical_files_name_one_another() {
    let marked = marked(
        "velha",
        &[("a.c", MAIN), ("b.c", b"int main() { }"), ("c/x.c", MAIN)],
    )
    .unwrap();
    let twins: Vec<_> = marked
        .roster
        .hand_ins
        .iter()
        .map(|one| one.marking.identical_to.join(","))
        .collect();
    assert_eq!(twins, ["c", "", "a"]);
}

#[test]
fn paperwork_is_left_out_aloud_and_is_no_class() {
    let warnings = marked("velha", &[("a.c", MAIN), ("notas.csv", b"")])
        .unwrap()
        .roster
        .warnings;
    assert!(matches!(&warnings[..], [only] if only.to_string().contains("notas.csv")));
    assert!(
        marked("velha", &[("notas.csv", b"")])
            .is_err_and(|error| error.to_string().contains("no submissions"))
    );
}

#[test]
fn a_source_is_handed_over_as_it_was_saved() {
    let latin1 = b"int main() { puts(\"n\xe3o\"); }\r\n";
    let marked = marked(
        "velha",
        &[("a.c", latin1), ("b.txt", latin1), ("c.c", latin1)],
    )
    .unwrap();
    for hand_in in &marked.roster.hand_ins {
        let Body::Project(project) = &hand_in.source.body else {
            panic!("{} has no source", hand_in.marking.student);
        };
        assert_eq!(fs::read(&project.mains[0].1).unwrap(), latin1);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn students_whose_names_differ_only_in_invalid_bytes_stay_apart() {
    use std::os::unix::ffi::OsStrExt;
    let layouts: [&[&[u8]]; 4] = [
        &[b"Jos\xe1.c", b"Jos\xe9.c"],
        &[
            b"Jos\xe1_velha.c",
            b"velha-Jos\xe9.c",
            b"Jos\xe9_relat\xf3rio.pdf",
        ],
        &[
            b"c\xf3digo 1 - Jos\xe1.c",
            b"Jos\xe9 - velha.c",
            b"c\xf3digo 1 - Jos\xe9.c",
        ],
        &[
            b"Jos\xe1_1_assignsubmission_file_a.c",
            b"Jos\xe9_2_assignsubmission_file_a.c",
        ],
    ];
    for names in layouts {
        let folder = tempfile::tempdir().unwrap();
        for name in names {
            fs::write(folder.path().join(std::ffi::OsStr::from_bytes(name)), MAIN).unwrap();
        }
        let scratch = Scratch::default();
        let roster = hand_ins(folder.path(), &["velha".into()], &scratch).unwrap();
        let students: Vec<_> = roster
            .hand_ins
            .iter()
            .map(|hand_in| &hand_in.marking.student)
            .collect();
        assert_eq!(students, ["Jos\u{fffd} (\\xe1)", "Jos\u{fffd} (\\xe9)"]);
    }
}

/// Matches Ana's files to `soma` and `maior`. Each comes with how many of each problem's
/// two first cases it passes. Returns the file for each problem.
fn matched(files: &[(&str, [usize; 2])]) -> [String; 2] {
    let folder = tempfile::tempdir().unwrap();
    for student in ["Ana", "Bia"] {
        fs::create_dir(folder.path().join(student)).unwrap();
    }
    for (name, _) in files {
        let text = format!("// {name}\nint main() {{}}");
        fs::write(folder.path().join("Ana").join(name), text).unwrap();
    }
    let fits = |trial: &Trial| {
        let passed = files.iter().find(|file| file.0 == trial.source.label);
        let fit = |problem: &usize| Fit {
            cases: 2,
            accepted: passed.unwrap().1[*problem],
            nearly_accepted: 0,
            compiles: true,
        };
        Ok(super::trial::Tried {
            fits: trial.problems.iter().map(fit).collect(),
            compile_error: None,
        })
    };
    let problems = ProblemNames::new(&["soma".into(), "maior".into()]);
    let (scratch, languages) = (Scratch::default(), Languages::with("").unwrap());
    let run = |trials: &[Trial]| trials.iter().map(fits).collect();
    let found = super::hand_ins(
        super::Work::OfClass(folder.path()),
        &problems,
        &scratch,
        &languages,
        &run,
    )
    .unwrap();
    [0, 1].map(|problem| found.hand_ins[problem].source.label.clone())
}

#[test]
#[rustfmt::skip]
fn a_name_comes_before_a_number_a_trial_a_letter_and_being_the_last() {
    assert_eq!(matched(&[("maior.c", [2, 0]), ("ex1.c", [0, 2])]), ["ex1.c", "maior.c"]);
    assert_eq!(matched(&[("a.c", [0, 1]), ("b.c", [2, 0])]), ["b.c", "a.c"]);
    assert_eq!(matched(&[("b.c", [0, 0]), ("a.c", [0, 0])]), ["a.c", "b.c"]);
    assert_eq!(matched(&[("novo.c", [0, 0]), ("outro.c", [1, 0])]), ["outro.c", "novo.c"]);
}

#[test]
#[rustfmt::skip]
fn the_best_fit_wins_and_a_tie_is_left_to_the_teacher() {
    assert_eq!(matched(&[("novo.c", [1, 0]), ("outro.c", [2, 1])]), ["outro.c", ""]);
    assert_eq!(matched(&[("novo.c", [2, 2]), ("outro.c", [2, 0])]), ["outro.c", "novo.c"]);
    assert_eq!(matched(&[("novo.c", [2, 0]), ("outro.c", [2, 0])]), ["", ""]);
    assert_eq!(matched(&[("novo.c", [2, 2])]), ["", ""]);
}
