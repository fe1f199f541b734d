//! All that a server keeps, in one SQLite file in its folder of data.

mod attempts;
mod people;
mod problems;

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use rusqlite::{Connection, ErrorCode, OpenFlags, Params, Row, Transaction};

use crate::base::{At, ErrorKind, Result, Text, lock, say};
pub use attempts::{Sent, Stage};
pub use people::Person;

const FILE: &str = "juiz.sqlite";
const VERSION: u32 = 1;

pub struct Store {
    folder: PathBuf,
    /// A page is read through this one, so that it never waits for the disk to take a write.
    reader: Mutex<Connection>,
    /// Every request asks this one who makes it, so that none waits for a long list to be read.
    doorkeeper: Mutex<Connection>,
    writer: Mutex<Connection>,
    revision: AtomicU64,
    /// A server holds the lock of the folder, so that no second one judges its attempts.
    _lock: Option<File>,
}

impl Store {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(FILE).is_file()
    }

    /// Opens the store for a server, and makes it if the folder has none.
    pub fn open_to_serve(folder: &Path) -> Result<Self> {
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(folder)
            .at(folder)?;
        let lock = File::open(folder).at(folder)?;
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            return Err(say::data_in_use()).at(folder);
        }
        // SQLite gives its other files the mode of this one.
        let path = folder.join(FILE);
        OpenOptions::new()
            .append(true)
            .create(true)
            .mode(0o600)
            .open(&path)
            .at(&path)?;
        Self::connect(folder, Some(lock)).at(&path)
    }

    pub fn open(folder: &Path) -> Result<Self> {
        Self::connect(folder, None).at(&folder.join(FILE))
    }

    fn connect(folder: &Path, lock: Option<File>) -> Result<Self> {
        let connect =
            || Connection::open_with_flags(folder.join(FILE), OpenFlags::SQLITE_OPEN_READ_WRITE);
        let writer = connect()?;
        match writer.pragma_query_value(None, "user_version", |row| row.get(0))? {
            0 => {
                writer.execute_batch("PRAGMA journal_mode = WAL")?;
                writer.execute_batch(concat!("BEGIN;", include_str!("schema.sql"), "COMMIT;"))?;
            }
            VERSION => {}
            version => return Err(say::data_is_newer(version, VERSION)),
        }
        writer.execute_batch("PRAGMA synchronous = FULL")?;
        Ok(Self {
            folder: folder.to_owned(),
            reader: Mutex::new(connect()?),
            doorkeeper: Mutex::new(connect()?),
            writer: Mutex::new(writer),
            revision: AtomicU64::new(0),
            _lock: lock,
        })
    }

    /// It changes with every write.
    pub fn revision(&self) -> u64 {
        self.revision.load(Ordering::SeqCst)
    }

    fn read<T>(
        &self,
        query: &str,
        parameters: impl Params,
        of_row: impl Fn(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        rows(&lock(&self.reader), query, parameters, of_row)
    }

    /// When this returns `Ok`, all of the change is on the disk. Otherwise none of it is.
    fn write<T>(&self, change: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let mut writer = lock(&self.writer);
        let transaction = writer.transaction()?;
        let done = change(&transaction)?;
        transaction.commit()?;
        self.revision.fetch_add(1, Ordering::SeqCst);
        Ok(done)
    }
}

fn rows<T>(
    connection: &Connection,
    query: &str,
    parameters: impl Params,
    of_row: impl Fn(&Row) -> Result<T>,
) -> Result<Vec<T>> {
    connection
        .prepare(query)?
        .query_and_then(parameters, of_row)?
        .collect()
}

impl From<rusqlite::Error> for Text {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => say::disk_full().of_kind(ErrorKind::NoSpace),
            // A quota, or a limit on the size of a file, is told as a fault in writing.
            Some(ErrorCode::SystemIoFailure) => say::disk_may_be_full().of_kind(ErrorKind::NoSpace),
            _ => Self::complaint(error),
        }
    }
}
