use truenorth::{Audit, AuditItem, AuditState, Health};

use super::style::{self, CAUTION, FAINT, PLACE, PLAIN, paint};

const PROBLEMS_SHOWN: usize = 20;

pub fn health(health: &Health) -> String {
    let mut text = style::notices(&health.notices);
    for problem in health.problems.iter().take(PROBLEMS_SHOWN) {
        let brief = if problem.in_brief { " (in brief)" } else { "" };
        text += &format!(
            "{}{brief}: {}: {}\n",
            paint(PLACE, &problem.id),
            paint(CAUTION, problem.code.as_str()),
            paint(PLAIN, &problem.advice)
        );
    }
    if health.problems.len() > PROBLEMS_SHOWN {
        text += "and more; --json lists up to a hundred\n";
    }
    text += if text.is_empty() { "No problem found.\n\n" } else { "\n" };
    text.extend(health.states.iter().map(|(trust, count)| format!("{count:>8}  {}\n", style::trust(*trust))));
    text += &format!("{:>8}  in all\n", health.total);
    let warnings: Vec<_> = health.warnings.iter().map(|(warning, count)| format!("{count} {warning}")).collect();
    if !warnings.is_empty() {
        text += &format!("\n{} {}", paint(FAINT, "warnings:"), warnings.join(", "));
    }
    format!("{text}\n{} waiting for review, {} with broken links", health.queue, health.broken_links)
}

pub fn audit(audit: &Audit) -> String {
    let state =
        |state: &AuditState| format!("version {}, {}", state.version.unwrap_or_default(), style::trust(state.trust));
    let line = |item: &AuditItem| match &item.id {
        None => format!("{}: a document that you can no longer read\n", style::trust(item.now.trust)),
        Some(id) if item.then == item.now => format!("{}  {}, and unchanged\n", paint(PLACE, id), state(&item.then)),
        Some(id) => format!("{}  then {}; now {}\n", paint(PLACE, id), state(&item.then), state(&item.now)),
    };
    format!(
        "Recorded {:.19}Z; {} served.\n{}",
        audit.recorded_at,
        audit.items.len(),
        audit.items.iter().map(line).collect::<String>()
    )
}
