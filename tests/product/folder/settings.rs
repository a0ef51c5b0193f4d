//! `truenorth.toml`.

use truenorth::folder::Folder;
use truenorth::{Document, ErrorKind, Policy, Trust};

use super::Repo;
use crate::common::{Cli, refusal};

const UNIT: &str = "[[unit]]\nid = 'pay'\npath = 'pay'\n";

#[test]
fn a_mistake_is_shown_with_its_line_and_a_remedy() {
    let repo = Repo::new("", &[]);
    for (settings, expected) in [
        ("\nbreif = []", "line 4: unknown key `breif`; did you mean `brief`?"),
        ("generated = []", "line 3: unknown key `generated`; it belongs under [files]"),
        ("[fiels]", "did you mean `files`?"),
        ("policy = 'strict'", "line 3: `strict` is not a policy"),
        ("brief = [\n'a.md',\n'../b.md']", "line 5: `../b.md` is not inside the folder"),
        ("brief = ['a[.md']", "is not a glob"),
        ("brief = [\"docs\\notes.md\"]", "write paths with /"),
        ("label = “Shop”", "use straight quotes"),
        ("strength = 0", "line 3: `strength` goes from"),
        ("[[unit]]\nid = 'pay'", "needs a `path`"),
        ("[[unit]]\nid = 'shop'\npath = 'a'", "line 4: this unit has the same id"),
    ] {
        repo.configure(settings);
        let error = repo.folder.sync().unwrap_err();
        assert!(error.kind() == ErrorKind::InvalidInput && error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn a_store_is_never_put_among_the_users_files() {
    let repo = Repo::new("", &[("docs/a.md", "The otter.")]);
    for store in [".", "docs"] {
        repo.write("truenorth.toml", format!("store = '{store}'\n{}", super::SHOP));
        assert_eq!(refusal(repo.folder.sync()), ErrorKind::InvalidInput);
        assert!(!repo.root.join(store).join(".gitignore").exists());
    }
}

#[test]
fn two_projects_cannot_share_a_store() {
    let repo = Repo::new("", &[("a.md", "The otter.")]);
    repo.sync();
    let other = repo.directory.path().join("other");
    super::write(&other, "truenorth.toml", "store = '../repo/.truenorth'\n[project]\nid = 'other'");
    assert_eq!(refusal(Folder::open(other).unwrap().sync()), ErrorKind::Conflict);
}

#[test]
fn a_glob_passes_over_what_is_not_settled() {
    let files = [
        ("adr/accepted.md", "Status: accepted"),
        ("adr/agent.md", "Status: accepted"),
        ("adr/draft.md", "Status: proposed"),
        ("adr/expired.md", "Valid-To: 2020-01-01"),
        ("adr/myths.md", "- Otters fly."),
        ("adr/template.md", "Status: proposed | accepted | rejected"),
        ("CLAUDE.md", "Be brief."),
    ];
    let repo = Repo::new("brief = ['.\\adr']\nrefuted = ['adr/myths.md']\n[files]\ngenerated = ['agent.md']", &files);
    let info = repo.project("shop").info().unwrap();
    assert_eq!((info.brief, info.notices), (vec!["CLAUDE.md".to_owned(), "adr/accepted.md".to_owned()], vec![]));
    repo.configure("rules = false\nbrief = 'adr/myths.md'\nrefuted = 'adr/accepted.md'\npolicy = 'Restrict'");
    let info = repo.project("shop").info().unwrap();
    assert_eq!((info.brief, info.policy), (vec!["adr/myths.md".to_owned()], Policy::Restrict));
    assert_eq!(repo.get("adr/agent.md").labels.trust, Trust::SourceBacked);
}

#[test]
fn a_missing_named_file_fails_sync_and_is_a_notice_elsewhere() {
    let repo = Repo::new("brief = ['desing.md']", &[("design.md", "The otter.")]);
    let error = &repo.cli().json(&["sync"], "", 1)["error"];
    assert!(error["message"].as_str().unwrap().contains("did you mean `design.md`?"), "{error}");
    assert_eq!(repo.cli().json(&["search", "otter"], "", 0)["notices"][0]["code"], "brief_broken");
    repo.configure("brief = ['design.md']");
    assert_eq!(repo.cli().json(&["search", "otter"], "", 0)["notices"], serde_json::json!([]));
}

#[test]
fn members_and_units_follow_the_file() {
    let nested = format!("[[unit]]\nid = 'cards'\npath = 'pay/cards'\n{UNIT}");
    let repo = Repo::new(&nested, &[("pay/AGENTS.md", "Pay."), ("pay/cards/a.md", "Cards.")]);
    assert_eq!(repo.project("cards").info().unwrap().inherited, ["pay/AGENTS.md"]);
    assert_eq!(repo.folder.project_at(repo.root.join("pay/cards")).unwrap(), "cards");
    repo.configure(&format!("members = ['ana']\n{UNIT}"));
    assert_eq!(repo.project("pay").info().unwrap().members, ["admin", "ana"]);
    let store = repo.folder.store().unwrap();
    assert_eq!(refusal(store.agent("stranger").unwrap().get("pay/AGENTS.md")), ErrorKind::NotFound);
    assert_eq!(refusal(store.admin().project("cards")), ErrorKind::NotFound);
}

#[test]
fn a_removed_unit_keeps_what_sync_did_not_make() {
    let repo = Repo::new(UNIT, &[("pay/AGENTS.md", "Pay.")]);
    let pay = repo.project("pay");
    pay.put(Document::new("claim", "Refunds take a day.")).unwrap();
    pay.collect(["claim"]).unwrap();
    repo.configure("");
    assert_eq!(repo.project("pay").info().unwrap().collection, ["claim"]);
    assert!(pay.declare(["claim"]).unwrap());
    repo.configure(UNIT);
    let info = repo.project("pay").info().unwrap();
    assert_eq!((info.collection.len(), info.brief), (2, vec!["pay/AGENTS.md".to_owned()]));
}

#[test]
fn init_writes_settings_that_work_and_never_overwrites() {
    let directory = tempfile::tempdir().unwrap();
    let root = directory.path().join("My Shop");
    super::write(&root, "a.md", "The otter.");
    let cli = Cli::in_directory(&root);
    assert_eq!(cli.json(&["init"], "", 0)["added"], 1);
    let shown = cli.json(&["project", "show"], "", 0);
    assert_eq!((&shown["id"], &shown["brief"]), (&"my-shop".into(), &serde_json::json!([])));
    assert_eq!(cli.json(&["init"], "", 1)["error"]["code"], "conflict");
}

#[test]
fn the_example_repository_answers_from_its_decision() {
    let directory = crate::common::copy_of_fixture("shop");
    let cli = Cli::in_directory(directory.path());
    let reply = cli.json(&["search", "how are failed payments retried"], "", 0);
    assert_eq!(reply["hits"][0]["id"], "docs/adr/0005-payment-retries-with-backoff.md");
    assert_eq!(reply["hits"][0]["replaces"][0], "docs/adr/0002-retry-failed-payments.md");
    assert_eq!(reply["refuted"][0]["id"], "docs/myths.md");
    assert_eq!(cli.text(&["lint"]), "No problems.\n");
}
