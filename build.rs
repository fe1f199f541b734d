//! Lists the files under `problems/` and `cases/` for the binary to embed, and stops a build for
//! Windows before the compiler fills the screen with errors.

use std::fmt::Write;
use std::path::Path;

const NO_WINDOWS: &str = "juiz does not run on Windows itself: build it in WSL 2 (`wsl --install`)";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        println!("cargo::error={NO_WINDOWS}");
        return Ok(());
    }
    println!("cargo::rerun-if-changed=problems");
    let root = std::env::var("CARGO_MANIFEST_DIR")?;
    let mut table = String::from("&[\n");
    for top in ["cases", "problems"] {
        // `custom` is where `juiz add` writes: adding a case must not cost a rebuild.
        let shipped =
            |name: &str| !name.starts_with('.') && !["custom", "__pycache__"].contains(&name);
        let walk = walkdir::WalkDir::new(top).sort_by_file_name().into_iter();
        for entry in walk
            .filter_entry(|entry| entry.file_name().to_str().is_some_and(shipped))
            .flatten()
        {
            let name = entry.path().display().to_string();
            if entry.depth() == 2 {
                println!("cargo::rerun-if-changed={name}");
            }
            if entry.file_type().is_file() {
                writeln!(
                    table,
                    "({name:?}, include_bytes!({:?})),",
                    Path::new(&root).join(&name)
                )?;
            }
        }
    }
    Ok(std::fs::write(
        Path::new(&std::env::var("OUT_DIR")?).join("embedded.rs"),
        table + "]",
    )?)
}
