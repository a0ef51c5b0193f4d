//! Search by meaning, with the tests' own embedder.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use truenorth::{
    Caller, Document, Embedder, Error, ErrorKind, Finding, Mode, NoticeCode, Origin, Policy, ProjectSettings, Result,
    Search, Stance, Store, Verifier, Visibility,
};

use crate::common::{Scratch, Thesaurus, found, refusal};

const REFUNDS: &str = "We refund customers.";
const IN_OTHER_WORDS: &str = "reimburse buyers";

fn notices(caller: &Caller, search: impl Into<Search>) -> Vec<NoticeCode> {
    caller.search(search).unwrap().notices.iter().map(|notice| notice.code).collect()
}

fn put_many(caller: &Caller, count: usize) {
    let document =
        |n| Document::new(format!("{}-{n}", caller.name()), format!("Ledger entry{n} of {}.", caller.name()));
    caller.batch(|batch| (0..count).try_for_each(|n| batch.put(document(n)).map(drop))).unwrap();
}

fn vectors(store: &Store) -> usize {
    let mut export = Vec::new();
    store.admin().export(&mut export).unwrap();
    String::from_utf8(export).unwrap().matches(r#"{"table":"vectors""#).count()
}

/// Embeds like the thesaurus, once `before` has let it.
struct Hooked<F>(F);

impl<F: Fn() -> Result<Option<Vec<f32>>> + Send + Sync> Embedder for Hooked<F> {
    fn name(&self) -> Result<String> {
        Ok("thesaurus".to_owned())
    }

    fn embed(&self, passages: &[&str]) -> Result<Vec<Vec<f32>>> {
        self.0()?.map_or_else(|| Thesaurus::named("").embed(passages), |given| Ok(vec![given; passages.len()]))
    }
}

#[test]
fn meaning_finds_what_words_miss_and_both_parts_are_explained() {
    let scratch = Scratch::with_background().hybrid();
    let ana = scratch.store.person("ana").unwrap();
    ana.put(Document::new("refunds", REFUNDS)).unwrap();
    assert_eq!(found(&ana, IN_OTHER_WORDS), ["refunds"]);
    assert!(found(&ana, Search::new(IN_OTHER_WORDS).mode(Mode::Lexical)).is_empty());
    assert!(found(&ana, "reimburse \"loyal buyers\"").is_empty(), "a phrase is still required");

    let reply = ana.search(Search::new("refund buyers").explain(true)).unwrap();
    let why = reply.hits[0].explain.clone().unwrap();
    let (words, meaning) = (why.words.unwrap(), why.meaning.unwrap());
    assert!(words > 0.0 && meaning > 0.0 && why.similarity.unwrap() > 0.99, "{why:?}");
    assert_eq!((words + meaning, reply.mode), (why.relevance, Mode::Hybrid));
}

#[test]
fn the_rules_hold_for_what_only_meaning_finds() {
    let scratch = Scratch::with_background().hybrid();
    let (ana, bo) = (scratch.store.person("ana").unwrap(), scratch.store.person("bo").unwrap());
    let public = |id, text| Document::new(id, text).visibility(Visibility::Public);
    for document in [
        public("generated", REFUNDS).origin(Origin::Generated),
        public("source", REFUNDS),
        public("myths", REFUNDS),
        public("old", REFUNDS).superseded_by("successor"),
        public("successor", "Money goes back within a week."),
        public("deploys", "Deploys happen daily."),
        Document::new("private", REFUNDS).visibility(Visibility::Private),
    ] {
        ana.put(document).unwrap();
    }
    let shop = ana.create_project("shop").unwrap();
    shop.add_member("bo").and(shop.refute(["myths"])).and(shop.declare(["deploys"])).unwrap();
    let member = bo.project("shop").unwrap();
    assert_eq!(found(&member, IN_OTHER_WORDS), ["source", "successor", "generated"]);
    assert_eq!(member.search(IN_OTHER_WORDS).unwrap().hits[1].replaces, ["old"]);

    shop.configure(ProjectSettings::new().policy(Policy::Restrict)).unwrap();
    assert_eq!(found(&member, "shipping"), ["deploys"]);
    assert_eq!(notices(&member, IN_OTHER_WORDS), [NoticeCode::NoAnswerInBrief]);
}

#[test]
fn an_edit_embeds_only_what_changed_and_each_model_keeps_its_own() {
    let (scratch, first, second) = (Scratch::new(), Thesaurus::named("first"), Thesaurus::named("second"));
    let [store, changed] = [&first, &second].map(|model| scratch.store.clone().with_embedder(model.clone()));
    let write = |last: &str| {
        store
            .admin()
            .put(Document::new("guide", format!("# One\n\nAlpha.\n\n# Two\n\nBeta.\n\n# Three\n\n{last}")))
            .unwrap();
        (store.embed(|_, _| {}).unwrap(), first.take_count())
    };
    assert_eq!([write("Gamma."), write("Delta."), write("Gamma.")], [(3, 3), (1, 1), (0, 0)]);
    store.admin().reindex(|_, _| {}).and(store.compact()).unwrap();
    assert_eq!((store.embed(|_, _| {}).unwrap(), changed.embed(|_, _| {}).unwrap()), (0, 3));
    assert_eq!((store.embed(|_, _| {}).unwrap(), vectors(&store)), (0, 7));

    store.admin().purge("guide").unwrap();
    assert_eq!(vectors(&store), 0);
}

#[test]
fn vectors_of_text_that_is_gone_do_not_pile_up() {
    let scratch = Scratch::new().hybrid();
    for round in 0..100 {
        scratch.store.admin().put(Document::new("note", format!("Round{round}."))).unwrap();
        scratch.store.embed(|_, _| {}).unwrap();
    }
    assert!((1..40).contains(&vectors(&scratch.store)));
}

#[test]
fn until_it_has_its_vector_a_passage_is_found_by_its_words_and_its_readers_are_told() {
    let scratch = Scratch::new().hybrid();
    let (ana, bo) = (scratch.store.person("ana").unwrap(), scratch.store.person("bo").unwrap());
    put_many(&ana, 100);
    ana.put(Document::new("refunds", REFUNDS)).unwrap();
    assert_eq!((found(&ana, "refund"), found(&ana, IN_OTHER_WORDS)), (vec!["refunds".to_owned()], vec![]));
    assert_eq!((notices(&ana, "refund"), notices(&bo, "refund")), (vec![NoticeCode::VectorsPending], vec![]));

    let mut told = Vec::new();
    assert_eq!(scratch.store.embed(|done, total| told.push((done, total))).unwrap(), 101);
    assert_eq!((told[0], told[told.len() - 1]), ((0, 101), (101, 101)));
    assert_eq!((&*found(&ana, IN_OTHER_WORDS)[0], notices(&ana, "refund")), ("refunds", vec![]));
}

#[test]
fn embedding_holds_no_write_lock_and_an_interrupted_run_resumes() {
    let (scratch, calls) = (Scratch::new(), AtomicUsize::new(0));
    let (writer, total) = (scratch.store.person("bo").unwrap(), 100 * rayon::current_num_threads());
    put_many(&scratch.store.admin(), total);
    let interrupted = Hooked(move || match calls.fetch_add(1, Relaxed) {
        0 => writer.create_project("meanwhile").map(|_| None),
        _ => Err(Error::new(ErrorKind::Io, "interrupted")),
    });
    let error = scratch.store.clone().with_embedder(Arc::new(interrupted)).embed(|_, _| {}).unwrap_err();
    let kept = vectors(&scratch.store);
    assert!(error.to_string() == "interrupted" && (1..total).contains(&kept), "{error}, {kept}");
    let resumed = scratch.store.clone().with_embedder(Thesaurus::named("thesaurus"));
    assert_eq!(resumed.embed(|_, _| {}).unwrap() as usize, total - kept);
}

#[test]
fn a_broken_embedder_leaves_search_by_words_and_says_why() {
    type Fault = fn() -> Result<Option<Vec<f32>>>;
    let scratch = Scratch::new();
    scratch.store.admin().put(Document::new("refunds", REFUNDS)).unwrap();
    assert_eq!(
        refusal(scratch.store.admin().search(Search::new("refund").mode(Mode::Hybrid))),
        ErrorKind::InvalidInput
    );
    scratch.store.clone().with_embedder(Thesaurus::named("thesaurus")).embed(|_, _| {}).unwrap();
    let faults: [(Fault, &str); 5] = [
        (|| Err(Error::new(ErrorKind::Io, "no network")), "no network"),
        (|| panic!("a broken embedder"), "panicked"),
        (|| Ok(Some(vec![f32::NAN])), "not all numbers"),
        (|| Ok(Some(Vec::new())), "empty"),
        (|| Ok(Some(vec![1.0; 3])), "a new name"),
    ];
    for (fault, cause) in faults {
        let admin = scratch.store.clone().with_embedder(Arc::new(Hooked(fault))).admin();
        let reply = admin.search("refund").unwrap();
        assert_eq!(
            (reply.hits.len(), reply.mode, reply.notices[0].code),
            (1, Mode::Lexical, NoticeCode::EmbedderFailed)
        );
        assert!(reply.notices[0].message.contains(cause), "{reply:?}");
        assert!(admin.search(Search::new("refund").mode(Mode::Hybrid)).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn a_passage_that_the_embedder_refuses_costs_nobody_else() {
    struct Squeamish;

    impl Embedder for Squeamish {
        fn name(&self) -> Result<String> {
            Ok("squeamish".to_owned())
        }

        fn embed(&self, passages: &[&str]) -> Result<Vec<Vec<f32>>> {
            let is_refused = passages.iter().any(|passage| passage.contains("spiders"));
            if is_refused { Err(Error::new(ErrorKind::Io, "not that")) } else { Thesaurus::named("").embed(passages) }
        }
    }
    let scratch = Scratch::new();
    let store = scratch.store.clone().with_embedder(Arc::new(Squeamish));
    let (ana, codex) = (store.person("ana").unwrap(), store.agent("codex").unwrap());
    codex.put(Document::new("note", "About spiders.")).and(ana.put(Document::new("refunds", REFUNDS))).unwrap();
    assert_eq!((found(&ana, IN_OTHER_WORDS), notices(&ana, "refund")), (vec!["refunds".to_owned()], vec![]));
    assert_eq!(notices(&codex, "note"), [NoticeCode::VectorsPending]);
    put_many(&ana, 40);
    assert_eq!(store.embed(|_, _| {}).unwrap_err().to_string(), "all but 1 passages are embedded: not that");
    assert_eq!(vectors(&store), 41);
}

#[test]
fn a_verifier_is_given_the_passage_that_a_statement_paraphrases_and_none_on_another_topic() {
    struct Doubter;

    impl Verifier for Doubter {
        fn name(&self) -> &str {
            "doubter"
        }

        fn verify(&self, _: &str, passages: &[&str]) -> Result<Vec<Stance>> {
            Ok(vec![Stance::Contradicts; passages.len()])
        }
    }
    let scratch = Scratch::with_background().hybrid();
    let admin = scratch.store.clone().with_verifier(Arc::new(Doubter)).admin();
    admin.put(Document::new("refunds", REFUNDS)).unwrap();
    let statement = admin.check("Never reimburse buyers.").unwrap().statements.remove(0);
    assert_eq!((statement.result, &*statement.evidence[0].id), (Finding::Contradicted, "refunds"));
    assert!(statement.by_verifier);
    let record = "## Status\n\nAmends: keep carts in Redis.\n\n## Decision\n\nThey move, since sales evicted them.";
    admin.put(Document::new("carts.md", record).title("Carts in Postgres")).unwrap();
    let on_carts = admin.check("Postgres has the carts.").unwrap().statements.remove(0);
    assert!(on_carts.evidence[0].text.starts_with("They move"), "{on_carts:?}");
    let stray = admin.check("Nightly builds never email release notes to customers.").unwrap();
    assert_eq!((stray.statements[0].result, stray.statements[0].by_verifier), (Finding::Unverified, false));
}

#[test]
fn only_admin_changes_a_setting() {
    let scratch = Scratch::new();
    assert_eq!(refusal(scratch.store.person("ana").unwrap().set_setting("models", Some("on"))), ErrorKind::Forbidden);
    let set = |value| scratch.store.admin().set_setting("models", value).unwrap();
    assert_eq!([set(Some("on")), set(Some("on"))], [true, false]);
    assert_eq!(scratch.cli().text(&["config", "models"]), "on\n");
    assert!(set(None));
    assert_eq!(scratch.cli().json(&["config"], "", 0)["settings"]["models"], "off");
    assert_eq!(scratch.cli().json(&["config", "models", "maybe"], "", 1)["error"]["code"], "invalid_input");
}

#[cfg(not(feature = "models"))]
#[test]
fn a_build_without_models_says_so_and_goes_on_by_words() {
    let scratch = Scratch::new();
    let cli = scratch.cli();
    for asking in
        [&["config", "models", "on"][..], &["search", "--mode", "hybrid", "x"], &["check", "--verifier", "model", "-"]]
    {
        assert!(cli.json(asking, "Text.", 1)["error"]["message"].as_str().unwrap().contains("--features models"));
    }
    scratch.store.admin().set_setting("models", Some("on")).unwrap();
    assert_eq!(cli.json(&["import", "-"], r#"{"id": "refunds", "text": "We refund."}"#, 0)["added"], 1);
    let reply = cli.json(&["search", "refund"], "", 0);
    assert_eq!((&reply["hits"][0]["id"], &reply["notices"][0]["code"]), (&"refunds".into(), &"embedder_failed".into()));
    assert_eq!(cli.json(&["config", "models", "off"], "", 0)["changed"], true);
}
