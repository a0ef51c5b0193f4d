//! The cases in `fixtures/team`. `fixtures/README.md` says how to add one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde::Deserialize;
use truenorth::{Authority, Caller, Import, NoticeCode, Policy, ProjectSettings, Search, SearchReply, Trust, Warning};

use crate::common::Scratch;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProjectFixture {
    id: String,
    repo: Option<String>,
    policy: Policy,
    brief: Vec<String>,
    refuted: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    why: String,
    query: String,
    project: Option<String>,
    history: bool,
    as_of: Option<String>,
    first: Option<String>,
    present: Vec<String>,
    absent: Vec<String>,
    count: Option<usize>,
    trust: BTreeMap<String, Trust>,
    authority: BTreeMap<String, Authority>,
    warning: BTreeMap<String, Warning>,
    replaces: BTreeMap<String, Vec<String>>,
    refuted: Option<String>,
    notice: Option<NoticeCode>,
}

impl Case {
    fn search(&self, admin: &Caller) -> truenorth::Result<SearchReply> {
        let mut caller = match &self.project {
            Some(project) => admin.project(project)?.into(),
            None => admin.clone(),
        };
        if let Some(time) = &self.as_of {
            caller = caller.as_of(time.parse()?);
        }
        caller.search(Search::new(&self.query).history(self.history).explain(true))
    }

    /// Each expectation in words, and whether the reply meets it.
    fn expectations(&self, reply: &SearchReply) -> Vec<(String, bool)> {
        let hit = |id: &str| reply.hits.iter().find(|hit| hit.labels.id == id);
        let labels = |id: &str| hit(id).map(|hit| &hit.labels);
        let first = reply.hits.first().map(|hit| &hit.labels.id);
        let mut all = Vec::new();
        all.extend(self.first.iter().map(|id| (format!("{id} first"), first == Some(id))));
        all.extend(self.present.iter().map(|id| (format!("{id} present"), hit(id).is_some())));
        all.extend(self.absent.iter().map(|id| (format!("{id} absent"), hit(id).is_none())));
        all.extend(self.count.map(|count| (format!("{count} hits"), reply.hits.len() == count)));
        for (id, trust) in &self.trust {
            all.push((format!("{id} to be {trust}"), labels(id).is_some_and(|labels| labels.trust == *trust)));
        }
        for (id, tier) in &self.authority {
            all.push((format!("{id} to be {tier}"), labels(id).is_some_and(|labels| labels.authority == *tier)));
        }
        for (id, code) in &self.warning {
            all.push((format!("{id} to warn {code}"), labels(id).is_some_and(|labels| labels.warnings.contains(code))));
        }
        for (id, old) in &self.replaces {
            all.push((format!("{id} to replace {old:?}"), hit(id).is_some_and(|hit| hit.replaces == *old)));
        }
        if let Some(text) = &self.refuted {
            all.push((format!("{text:?} refuted"), reply.refuted.iter().any(|entry| entry.text.contains(text))));
        }
        if let Some(code) = self.notice {
            all.push((format!("the notice {code}"), reply.notices.iter().any(|notice| notice.code == code)));
        }
        all
    }
}

fn fixture(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/team").join(name)).unwrap()
}

fn team() -> Scratch {
    let scratch = Scratch::new();
    let admin = scratch.store.admin();
    admin.import(fixture("documents.jsonl").as_bytes(), Import::new()).unwrap();
    for fixture in serde_json::from_str::<Vec<ProjectFixture>>(&fixture("projects.json")).unwrap() {
        let project = admin.create_project(&fixture.id).unwrap();
        let settings = ProjectSettings::new().policy(fixture.policy);
        project.configure(fixture.repo.into_iter().fold(settings, ProjectSettings::repo)).unwrap();
        project.declare(fixture.brief).unwrap();
        project.refute(fixture.refuted).unwrap();
    }
    scratch
}

fn check(admin: &Caller, line: &str) -> Result<(), String> {
    let case: Case = serde_json::from_str(line).map_err(|error| error.to_string())?;
    // A misspelt id would be absent from every reply.
    case.absent.iter().try_for_each(|id| admin.get(id).map(drop)).map_err(|error| error.to_string())?;
    let reply = case.search(admin).map_err(|error| error.to_string())?;
    let expectations = case.expectations(&reply);
    if expectations.is_empty() || case.why.is_empty() {
        return Err("a case needs a `why` and an expectation".to_owned());
    }
    let unmet: Vec<_> = expectations.into_iter().filter(|(_, met)| !met).map(|(words, _)| words).collect();
    if unmet.is_empty() {
        return Ok(());
    }
    let mut report = format!("{:?} ({}): expected {}", case.query, case.why, unmet.join(", "));
    for hit in &reply.hits {
        let why = serde_json::to_string(&hit.explain).unwrap();
        report += &format!("\n    {} {} {:.3} {why}", hit.labels.id, hit.labels.trust, hit.score);
    }
    Err(report)
}

#[test]
fn every_case_holds() {
    let (scratch, cases) = (team(), fixture("cases.jsonl"));
    let admin = scratch.store.admin();
    let failures: Vec<_> = (1..)
        .zip(cases.lines())
        .filter(|(_, line)| !line.trim().is_empty())
        .filter_map(|(number, line)| check(&admin, line).err().map(|why| format!("cases.jsonl:{number}: {why}")))
        .collect();
    assert!(!cases.trim().is_empty());
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn a_case_that_could_not_fail_is_refused() {
    let scratch = team();
    for (line, complaint) in [
        (r#"{"why": "w", "query": "refund", "frist": "policy/refunds"}"#, "unknown field `frist`"),
        (r#"{"why": "w", "query": "refund"}"#, "an expectation"),
        (r#"{"why": "w", "query": "refund", "absent": ["polcy/refunds"]}"#, "polcy/refunds"),
    ] {
        let error = check(&scratch.store.admin(), line).unwrap_err();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn the_documents_show_every_state_that_a_document_can_have() {
    let scratch = team();
    let shown: BTreeSet<_> = scratch.store.admin().list().unwrap().iter().map(|labels| labels.trust).collect();
    assert_eq!(shown, Trust::ALL.iter().copied().filter(|trust| *trust != Trust::PolicyLimited).collect());
}

#[test]
fn a_declared_document_passes_a_note_that_holds_more_of_the_query() {
    let scratch = Scratch::with_background();
    let admin = scratch.store.admin();
    let note = "Sessions last one hour. The session timeout is one hour, and sessions are stored in Redis.";
    admin.put(truenorth::Document::new("note", note).title("Session timeout")).unwrap();
    let design = "Sessions last eight hours and are stored in Postgres.";
    admin.put(truenorth::Document::new("design", design).title("Sessions")).unwrap();
    let shop = admin.create_project("shop").unwrap();
    shop.declare(["design"]).unwrap();
    assert_eq!(crate::common::found(&admin, "session timeout"), ["note", "design"]);
    assert_eq!(crate::common::found(&shop, "session timeout"), ["design", "note"]);
}
