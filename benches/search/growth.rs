//! The corpus once and ten times over, through the command line: import time, disk, search time and heap.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::workload;

const MIB: f64 = (1 << 20) as f64;
const ROUNDS: usize = 4;

pub fn compare(scratch: &Path, queries: &[String]) {
    let lines = (0..ROUNDS).flat_map(|_| queries).map(|text| format!("{}\n", json!({ "_id": "q", "text": text })));
    std::fs::write(scratch.join("queries.jsonl"), lines.collect::<String>()).unwrap();
    let [once, tenfold] = [1, 10].map(|copies| measure(scratch, copies, queries.len()));
    println!("\n{:28}{:>12}{:>12}{:>8}", "Growth", "once", "ten times", "x");
    for ((name, once), (_, tenfold)) in once.into_iter().zip(tenfold) {
        println!("  {name:<26}{once:>12.0}{tenfold:>12.0}{:>8.1}", tenfold / once);
    }
}

fn measure(scratch: &Path, copies: usize, queries: usize) -> [(&'static str, f64); 6] {
    let store = tempfile::tempdir_in(scratch).unwrap();
    let truenorth = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_truenorth"));
        command.current_dir(scratch).arg("--store").arg(store.path()).arg("--json").args(arguments);
        command
    };
    let began = Instant::now();
    let mut import = truenorth(&["import", "-"]).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let mut input = BufWriter::new(import.stdin.take().unwrap());
    let feeder = std::thread::spawn(move || {
        for (copy, record) in (0..copies).flat_map(|copy| workload::records().map(move |record| (copy, record))) {
            let row = json!({ "id": format!("{copy}/{}", record.id), "title": record.title, "text": record.text });
            input.write_all(format!("{row}\n").as_bytes()).unwrap();
        }
    });
    let import_heap = peak_heap(import);
    let import_seconds = began.elapsed().as_secs_f64();
    feeder.join().unwrap();

    let replies = scratch.join("replies.jsonl");
    let mut search = truenorth(&["search", "--queries", "queries.jsonl"]);
    search.env("RAYON_NUM_THREADS", "1").stdout(std::fs::File::create(&replies).unwrap());
    let search_heap = peak_heap(search.spawn().unwrap());
    let took = |reply: &str| serde_json::from_str::<Value>(reply).unwrap()["took_us"].as_f64().unwrap();
    let times: Vec<f64> = std::fs::read_to_string(replies).unwrap().lines().map(took).collect();
    let mean = |round: usize| times[round * queries..][..queries].iter().sum::<f64>() / queries as f64;
    [
        ("import, s", import_seconds),
        ("import's heap, MiB", import_heap),
        ("disk, MiB", bytes_under(store.path()) as f64 / MIB),
        ("first search, us", mean(0)),
        ("repeated search, us", mean(ROUNDS - 1)),
        ("search's heap, MiB", search_heap),
    ]
}

/// The most anonymous memory seen, in MiB, until the process ends. Only Linux tells; elsewhere it is zero.
fn peak_heap(mut process: Child) -> f64 {
    let (status, mut peak) = (format!("/proc/{}/status", process.id()), 0.0_f64);
    while process.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(&status).unwrap_or_default();
        let kib =
            status.lines().find_map(|line| line.strip_prefix("RssAnon:")?.trim_end_matches("kB").trim().parse().ok());
        peak = peak.max(kib.unwrap_or(0.0) / 1024.0);
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(process.wait().unwrap().success());
    peak
}

fn bytes_under(path: &Path) -> u64 {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| bytes_under(&entry.unwrap().path())).sum(),
        Err(_) => path.metadata().unwrap().len(),
    }
}
