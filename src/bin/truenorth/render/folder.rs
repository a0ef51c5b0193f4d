use truenorth::folder::{Problem, SyncReport};

use super::style::{BAD, PLACE, PLAIN, STRONG, paint};

fn counted(count: u64, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

pub fn synced(report: &SyncReport) -> String {
    let SyncReport { added, updated, unchanged, removed, .. } = report;
    format!("{added} added, {updated} updated, {unchanged} unchanged, {removed} removed.")
}

pub fn initialised(project: &str, report: &SyncReport) -> String {
    format!(
        "Wrote truenorth.toml for the project {}, and indexed {}.\n\
         Next, list the files that are ground truth under `brief` there, and try `truenorth search YOUR QUESTION`.",
        paint(STRONG, project),
        counted(report.added + report.updated + report.unchanged, "file")
    )
}

pub fn problems(problems: &[Problem]) -> String {
    let line = |Problem { id, code, message, .. }: &Problem| {
        format!("{}: {}: {}\n", paint(PLACE, id), paint(BAD, &code.to_string()), paint(PLAIN, message))
    };
    if problems.is_empty() {
        return "No problems.".to_owned();
    }
    format!("{}{}.", problems.iter().map(line).collect::<String>(), counted(problems.len() as u64, "problem"))
}
