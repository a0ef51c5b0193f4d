//! Locks between processes that end with the process, and are waited for only so long.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::model::{Error, Result};

pub struct FileLock {
    file: File,
}

impl FileLock {
    /// `None` if somebody else still holds it after `patience`.
    pub fn acquire(path: &Path, patience: Duration) -> Result<Option<Self>> {
        let failed = |error| Error::from(error).at(path.display());
        let file = File::options().create(true).truncate(false).write(true).open(path).map_err(failed)?;
        let (began, mut pause) = (Instant::now(), 100);
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Some(Self { file })),
                Err(TryLockError::WouldBlock) if began.elapsed() >= patience => return Ok(None),
                Err(TryLockError::WouldBlock) => {
                    std::thread::sleep(Duration::from_micros(pause + fastrand::u64(..pause)));
                    pause = (pause * 2).min(4000);
                }
                Err(TryLockError::Error(error)) => return Err(failed(error)),
            }
        }
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // Closing alone would not do: a child that the host is just spawning shares the descriptor.
        let _ = self.file.unlock();
    }
}
