//! Making, keeping and ending tokens.

use std::time::{Duration, SystemTime};

use serde_json::json;
use truenorth::{CallerKind, ErrorKind, Store, Timestamp};

use super::server::{eventually, finish};
use super::{Shop, shop};
use crate::common::{Scratch, refusal};

#[test]
fn a_revocation_in_another_process_holds_at_once() {
    let Shop { server, scratch, ana, codex } = shop(&[]);
    let cli = scratch.cli();
    let made = cli.json(&["token", "create", "codex", "--kind", "agent", "--expires", "90d"], "", 0);
    let second = made["token"].as_str().unwrap();
    let in_days = |days: u64| Timestamp::from(SystemTime::now() + Duration::from_hours(24 * days));
    assert!((in_days(89)..in_days(90)).contains(&made["expires_at"].as_str().unwrap().parse().unwrap()));
    assert_eq!(server.get(second, "/v1/whoami").json()["name"], "codex");

    let begun = server.hold(second);
    assert_eq!(cli.json(&["token", "revoke", "codex", "--id", made["id"].as_str().unwrap()], "", 0)["revoked"], 1);
    finish(begun).refusal(401, "unauthenticated");
    assert_eq!(server.get(&codex, "/v1/whoami").status, 200);
    cli.text(&["token", "revoke", "codex"]);
    server.get(&codex, "/v1/whoami").refusal(401, "unauthenticated");
    assert_eq!(server.get(&ana, "/v1/whoami").status, 200);
    assert_eq!(cli.json(&["token", "revoke", "codex"], "", 1)["error"]["code"], "not_found");
}

#[test]
fn a_token_expires() {
    let Scratch { store, directory: _directory } = Scratch::new();
    let create = |time: SystemTime| store.admin().create_token("bo", CallerKind::Person, Some(time.into()));
    assert_eq!(refusal(create(SystemTime::UNIX_EPOCH)), ErrorKind::InvalidInput);
    let token = create(SystemTime::now() + Duration::from_secs(3)).unwrap().token;
    eventually(|| store.authenticate(&token).is_err());
    assert!(store.authenticate(&token).unwrap_err().to_string().contains("expired"));
}

#[test]
fn admin_alone_manages_tokens_and_they_fix_a_kind() {
    let scratch = Scratch::new();
    let (store, cli) = (&scratch.store, scratch.cli());
    for stranger in [store.person("ana").unwrap(), store.agent("admin").unwrap()] {
        assert_eq!(refusal(stranger.create_token("ana", CallerKind::Person, None)), ErrorKind::Forbidden);
        assert_eq!(refusal(stranger.revoke_tokens("ana", None)), ErrorKind::Forbidden);
        assert_eq!(refusal(stranger.tokens()), ErrorKind::Forbidden);
    }
    cli.text(&["token", "create", "codex", "--kind", "agent"]);
    assert_eq!(refusal(store.person("codex").unwrap().list()), ErrorKind::Forbidden);
    for (arguments, code) in [
        (&["codex"][..], "conflict"),
        (&["admin", "--kind", "agent"], "conflict"),
        (&["*"], "invalid_input"),
        (&["bo", "--expires", "soon"], "invalid_input"),
    ] {
        assert_eq!(cli.with(&["token", "create"]).json(arguments, "", 1)["error"]["code"], code, "{arguments:?}");
    }
    assert_eq!(cli.json(&["token", "list"], "", 0)["tokens"].as_array().unwrap().len(), 1);
}

#[test]
fn a_token_survives_a_backup_and_an_export_and_is_written_nowhere() {
    let Shop { server, scratch, ana, .. } = shop(&[]);
    let (admin, place) = (scratch.store.admin(), |name| scratch.directory.path().join(name));
    server.call(&ana, "search", json!({ "query": "payment" }));
    server.get(&ana, "/v1/search?query=refunds");
    server.get(&ana, &format!("/v1/{ana}?token={ana}"));
    server.tool(&ana, "search", &json!({ "query": "payment" }));
    let log = server.log();
    assert!(log.contains(r#"route="/v1/search" caller="ana""#) && log.contains("status=200"), "{log}");
    assert!(!log.contains("payment") && !log.contains("refunds"), "{log}");

    let mut export = Vec::new();
    admin.export(&mut export).unwrap();
    admin.backup(place("copy")).unwrap();
    Store::open(place("restored")).unwrap().admin().restore(&export[..]).unwrap();
    for name in ["copy", "restored"] {
        let store = Store::open_existing(place(name)).unwrap();
        assert!(store.authenticate(&ana).unwrap().name() == "ana" && store.admin().verify().unwrap().ok);
    }
    let listed = scratch.cli().text(&["token", "list"]);
    assert!(listed.contains("ana  person"), "{listed}");
    for written in [export, std::fs::read(place("store/data.mdb")).unwrap(), log.into(), listed.into()] {
        assert!(!String::from_utf8_lossy(&written).contains(&ana[4..24]));
    }
    let made = admin.create_token("bo", CallerKind::Person, None).unwrap();
    assert!(!format!("{made:?}").contains(&made.token));
}
