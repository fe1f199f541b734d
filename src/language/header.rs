//! The precompiled `bits/stdc++.h`. It takes seconds to make and a tenth of a gigabyte to keep, so
//! it is made only when a second compile shows that it will pay, and beside that compile.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::cache::{Cache, Key};
use super::compiler::Compiler;
use super::table::Precompile;
use crate::sandbox::End;
use crate::words::Result;

pub enum Header {
    /// The folder to put first on the include path.
    Ready(PathBuf),
    Wanted(Box<Key>),
    Absent,
}

pub fn look_up(precompile: &Precompile, source: &str, identity: &str, cache: &Cache) -> Header {
    // A pragma or a macro before the include could change what the header means.
    let first = source
        .lines()
        .map(str::trim)
        .find(|line| line.starts_with('#'))
        .unwrap_or("");
    let key = Key::new("header")
        .and(identity)
        .and(precompile.command.join(" "));
    let Some(folder) = cache
        .path(&key)
        .filter(|_| first.contains("include") && first.contains(&precompile.header))
    else {
        return Header::Absent;
    };
    if file_in(&folder, precompile).is_file() {
        let _ = File::open(&folder)
            .and_then(|folder| folder.set_modified(std::time::SystemTime::now()));
        return Header::Ready(folder);
    }
    // Counting the requests also keeps a toolchain that cannot make it from being asked for ever.
    let counter = key.clone().and("requests");
    let requests = cache
        .get(&counter)
        .and_then(|bytes| bytes.first().copied())
        .unwrap_or(0)
        .wrapping_add(1);
    cache.put(&counter, &[requests]);
    if requests.is_power_of_two() && requests > 1 {
        Header::Wanted(key.into())
    } else {
        Header::Absent
    }
}

pub fn make(compiler: &Compiler, key: &Key, cache: &Cache) -> Result<()> {
    let Some((precompile, kept)) = compiler.language.precompile.as_ref().zip(cache.path(key))
    else {
        return Ok(());
    };
    let folder = compiler.sandbox.scratch.folder()?;
    std::fs::write(
        folder.path().join("header.h"),
        format!("#include <{}>\n", precompile.header),
    )?;
    let command = precompile
        .command
        .iter()
        .map(|word| compiler.fill(word).into())
        .collect();
    if compiler.run(command, folder.path(), folder.path(), None)?.0 == End::Exited(0) {
        let mut made = File::open(folder.path().join("header.gch"))?;
        cache.store(&file_in(&kept, precompile), |file| {
            std::io::copy(&mut made, file).map(drop)
        });
        cache.put(&key.clone().and("requests"), &[0]);
    }
    Ok(())
}

fn file_in(folder: &Path, precompile: &Precompile) -> PathBuf {
    folder.join(format!("{}.gch", precompile.header))
}
