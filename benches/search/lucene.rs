//! Runs the Lucene peer in `benches/lucene` on the same records, policy and terms.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;

use crate::support::side_by_side;
use crate::workload::{self, Workload};

/// Returns Lucene's mean. Does nothing unless `TRUENORTH_BENCH_LUCENE` names a folder of Lucene's jars.
pub fn compare(
    workload: &Workload,
    directory: &Path,
    name: &str,
    terms: &[Vec<String>],
    are_phrases: bool,
    ours: &dyn Fn(usize),
) -> Option<f64> {
    let jars = std::env::var_os("TRUENORTH_BENCH_LUCENE").filter(|_| !are_phrases)?;
    let (records, queries, index) =
        (directory.join("lucene.tsv"), directory.join("lucene-queries.txt"), directory.join("lucene"));
    if !index.exists() {
        write_records(workload, &records);
    }
    std::fs::write(&queries, terms.iter().map(|terms| terms.join(" ") + "\n").collect::<String>()).unwrap();
    let mut java = Command::new("java");
    java.args(["--add-modules", "jdk.incubator.vector", "--enable-native-access=ALL-UNNAMED", "-cp"])
        .arg(Path::new(&jars).join("*"));
    let output = java
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/lucene/Peer.java"))
        .args([records, index, queries])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    side_by_side(&format!("Beside Lucene: {name}"), terms.len(), &[("truenorth, full policy", ours)]);
    let row = String::from_utf8_lossy(&output.stdout);
    print!("{row}");
    row.split_whitespace().find_map(|word| word.parse().ok())
}

/// A line for each record: its side (`brief`, `rest` or `none`), its weight and its words.
fn write_records(workload: &Workload, path: &Path) {
    let cast = &workload.cast;
    let [readable, declared, refuted] =
        [&cast.readable, &cast.declared, &cast.refuted].map(|ids| ids.iter().collect::<HashSet<_>>());
    let mut file = BufWriter::new(File::create(path).unwrap());
    for record in workload::records() {
        let (side, weight) = match &record.id {
            id if declared.contains(id) => ("brief", 1.08),
            id if readable.contains(id) && !refuted.contains(id) => ("rest", workload::weight(id)),
            _ => ("none", 0.0),
        };
        writeln!(
            file,
            "{side}\t{weight}\t{}",
            format!("{} {}", record.title, record.text).replace(['\n', '\r', '\t'], " ")
        )
        .unwrap();
    }
}
