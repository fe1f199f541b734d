//! Links from a problem to the files that its contest shares.

use std::io::Write;

use super::CURRENT;
use crate::common::needs;
use crate::packages::{DOUBLE, Lab, SQUARE};

const VALIDATOR: &str = "import shared, sys\nsys.exit(shared.ACCEPTED)";
const SHARED: &str = "ACCEPTED = 42";

/// Writes a problem that accepts a wrong solution only if its validator finds `shared.py`.
fn problem(lab: &Lab, folder: &str) {
    lab.write(&format!("{folder}/problem.yaml"), CURRENT);
    lab.write(&format!("{folder}/output_validator/main.py"), VALIDATOR);
    lab.write(&format!("{folder}/submissions/accepted/a.py"), SQUARE);
    lab.doubles(&format!("{folder}/data"), "ans", &[("secret/1", 3)]);
}

#[test]
fn problems_share_a_file_whether_one_or_all_are_named() {
    let lab = Lab::with(&[("c/lib/shared.py", SHARED), ("s.py", SQUARE)]);
    for folder in ["c/a", "c/b"] {
        problem(&lab, folder);
        lab.link(
            "../../lib/shared.py",
            &format!("{folder}/output_validator/shared.py"),
        );
    }
    lab.exits("verify c", 0);
    lab.exits("submit c/a s.py", 0);
}

#[test]
fn a_header_is_found_under_the_name_of_its_link() {
    if !needs(&["gcc"]) {
        return;
    }
    let validator = "#include \"validation.h\"\nint main(void) { return VALID; }\n";
    let lab = Lab::with(&[
        ("c/contest.yaml", ""),
        ("c/headers/common.h", "#define VALID 42\n"),
        ("c/problems/a/problem.yaml", CURRENT),
        ("c/problems/a/input_validators/alone.c", validator),
        ("c/problems/a/input_validators/folder/main.c", validator),
        ("c/problems/a/submissions/accepted/a.py", DOUBLE),
    ]);
    lab.doubles("c/problems/a/data", "ans", &[("secret/1", 3)]);
    lab.link(
        "../../../headers/common.h",
        "c/problems/a/input_validators/validation.h",
    );
    lab.link(
        "../validation.h",
        "c/problems/a/input_validators/folder/validation.h",
    );
    lab.exits("verify c/problems/a", 0);

    // The links in a hidden folder are not checked, so they are not followed either.
    lab.put(&[
        ("private.h", "#define VALID 42\n"),
        ("c/problems/a/.hidden/empty", ""),
        (
            "c/problems/a/input_validators/alone.c",
            &validator.replace("validation.h", "../.hidden/x.h"),
        ),
    ]);
    lab.link("../../../../private.h", "c/problems/a/.hidden/x.h");
    lab.refuses("verify c/problems/a", "does not compile");
}

#[test]
fn problems_share_a_file_within_a_zip() {
    let lab = Lab::with(&[("c/shared.py", SHARED), ("s.py", SQUARE)]);
    problem(&lab, "c/a");
    lab.pack("c.zip", "c");
    let file = std::fs::File::options()
        .read(true)
        .write(true)
        .open(lab.path("c.zip"));
    let mut zip = zip::ZipWriter::new_append(file.unwrap()).unwrap();
    let options = zip::write::SimpleFileOptions::default();
    zip.add_symlink("a/output_validator/shared.py", "../../shared.py", options)
        .unwrap();
    zip.finish().unwrap().flush().unwrap();
    lab.exits("submit c.zip/a s.py", 0);
}

#[test]
fn a_link_to_anything_else_is_refused() {
    for (beside, target) in [
        // A lone package has no contest.
        ("c/other.txt", "../../shared.py"),
        // Two packages may be downloads among a user's own files.
        ("c/b/problem.yaml", "../../diary.txt"),
        ("c/b/problem.yaml", "../../notes"),
        ("c/contest.yaml", "../../../outside.py"),
        ("c/contest.yaml", "../../.git/config"),
        ("c/contest.yaml", "../../lib"),
        ("c/contest.yaml", "../.."),
    ] {
        let lab = Lab::with(&[(beside, ""), ("s.py", SQUARE)]);
        let others = [
            "shared.py",
            "diary.txt",
            "notes/diary.txt",
            ".git/config",
            "lib/x.h",
        ];
        for name in others {
            lab.write(&format!("c/{name}"), SHARED);
        }
        lab.write("outside.py", SHARED);
        lab.link("../../outside.py", "c/lib/onward.py");
        problem(&lab, "c/a");
        lab.link(target, "c/a/output_validator/shared.py");
        lab.refuses("submit c/a s.py", "leads outside");
    }
}
