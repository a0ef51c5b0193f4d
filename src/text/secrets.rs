//! Recognises private keys and well-known token shapes.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

const SHAPES: &[&str] = &[
    r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----(?s:.*?)(-----END [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----|\z)",
    r"(?-u:\b)gh[pousr]_[A-Za-z0-9]{30,}",
    r"(?-u:\b)github_pat_[A-Za-z0-9_]{30,}",
    r"(?-u:\b)glpat-[A-Za-z0-9_-]{20,}",
    r"(?-u:\b)(AKIA|ASIA)[A-Z0-9]{16}(?-u:\b)",
    r"(?-u:\b)xox[abeprs]-[A-Za-z0-9-]{10,}",
    r"hooks\.slack\.com/services/T[A-Za-z0-9/]{20,}",
    r"(?-u:\b)sk-((ant|proj|svcacct|admin)-[A-Za-z0-9_-]{20,}|[A-Za-z0-9]{20,})",
    r"(?-u:\b)[sr]k_(live|test)_[A-Za-z0-9]{16,}",
    r"(?-u:\b)AIza[A-Za-z0-9_-]{35}",
    r"(?-u:\b)(npm|hf)_[A-Za-z0-9]{30,}",
    r"(?-u:\b)tnk_[0-9a-f]{64}",
    r"(?-u:\b)pypi-[A-Za-z0-9_-]{50,}",
    r"(?-u:\b)SG\.[A-Za-z0-9_-]{20,}\.[A-Za-z0-9_-]{20,}",
    r"(?-u:\b)eyJ[A-Za-z0-9_-]{8,}\.eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}",
];

static SECRET: LazyLock<Regex> = LazyLock::new(|| Regex::new(&SHAPES.join("|")).expect("the shapes are constant"));

pub fn holds_secret(text: &str) -> bool {
    SECRET.is_match(text)
}

pub fn mask(text: &str) -> Cow<'_, str> {
    SECRET.replace_all(text, "[secret masked]")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn token_shapes_are_secrets_and_talk_of_them_is_not() {
        for secret in [
            format!("use ghp_{}", "a1B2".repeat(9)),
            format!("tnk_{}", "0f".repeat(32)),
            format!("AKIA{}", "A1".repeat(8)),
            format!("key=sk-ant-{}", "x_9".repeat(9)),
            format!("-----BEGIN RSA {} KEY-----\nabc", "PRIVATE"),
        ] {
            assert!(holds_secret(&secret), "{secret}");
        }
        for plain in
            ["Tokens start with ghp_.", "the task-scheduler-for-long-running-jobs", "keep the private key safe"]
        {
            assert!(!holds_secret(plain), "{plain}");
        }
    }
}
