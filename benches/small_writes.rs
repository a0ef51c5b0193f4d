//! A store grown by single writes, each followed by a search, beside one loaded with the same documents at once.
//! `WRITES` sets their number.

#[allow(dead_code)]
mod support;

use std::path::Path;
use std::time::Instant;

use fastrand::Rng;
use support::{Vocabulary, side_by_side};
use truenorth::{Document, Result, Store};

fn bytes_under(path: &Path) -> std::io::Result<u64> {
    if path.is_file() {
        return Ok(path.metadata()?.len());
    }
    path.read_dir()?.map(|file| bytes_under(&file?.path())).sum()
}

fn main() -> Result<()> {
    let writes: usize = std::env::var("WRITES").ok().and_then(|count| count.parse().ok()).unwrap_or(10_000);
    let (vocabulary, mut rng, directory) = (Vocabulary::new(), Rng::with_seed(1), tempfile::tempdir()?);
    let documents: Vec<_> =
        (0..writes).map(|n| Document::new(format!("d{n}"), vocabulary.text(&mut rng, 120, 0))).collect();
    let queries: Vec<_> = (0..300).map(|n| vocabulary.text(&mut rng, 2 + n % 5, 30)).collect();
    let (loaded, grown) = (Store::open(directory.path().join("loaded"))?, Store::open(directory.path().join("grown"))?);
    let (at_once, singly) = (loaded.admin(), grown.admin());

    at_once.batch(|batch| documents.iter().try_for_each(|document| batch.put(document.clone()).map(drop)))?;
    at_once.search(queries[0].as_str())?;
    let began = Instant::now();
    for (document, query) in documents.into_iter().zip(queries.iter().cycle()) {
        singly.put(document)?;
        singly.search(query.as_str())?;
    }
    println!("{writes} writes: {:.1?} for each, with its search", began.elapsed() / writes.max(1) as u32);

    for (name, part) in [("records", "data.mdb"), ("index", "index"), ("store", "")] {
        let (loaded, grown) = (bytes_under(&loaded.path().join(part))?, bytes_under(&grown.path().join(part))?);
        println!("  {name:<8}{loaded:>12} bytes at once{grown:>12} singly{:>7.2} x", grown as f64 / loaded as f64);
    }
    side_by_side(
        "search",
        queries.len(),
        &[
            ("loaded at once", &|n| drop(at_once.search(queries[n].as_str()).unwrap())),
            ("written singly", &|n| drop(singly.search(queries[n].as_str()).unwrap())),
        ],
    );
    Ok(())
}
