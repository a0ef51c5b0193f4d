//! JSON schemas for the replies of a search and of a check. The server's tests hold real replies to them.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};

use super::{Labels, Notice, RefutedEntry};
use crate::model::{Finding, Mode, Verdict};

/// Gives each reply the schema of its namesake here.
macro_rules! shapes {
    ($($(#[$meta:meta])* struct $name:ident $fields:tt)+) => {$(
        #[derive(JsonSchema)]
        #[allow(dead_code)]
        $(#[$meta])*
        struct $name $fields

        impl JsonSchema for super::$name {
            fn schema_name() -> Cow<'static, str> {
                $name::schema_name()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                $name::json_schema(generator)
            }
        }
    )+};
}

shapes! {
    /// The answer to a search.
    struct SearchReply {
        hits: Vec<super::Hit>,
        refuted: Vec<RefutedEntry>,
        notices: Vec<Notice>,
        #[serde(skip_serializing_if = "Option::is_none")]
        terms: Option<Vec<String>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        receipt: Option<String>,
        mode: Mode,
        took_us: u64,
    }

    /// One result.
    struct Hit {
        #[serde(flatten)]
        labels: Labels,
        score: f32,
        snippet: String,
        heading: String,
        lines: [u32; 2],
        replaces: Vec<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        explain: Option<super::Explanation>,
    }

    /// The factors whose product is a hit's score.
    struct Explanation {
        relevance: f32,
        words: Option<f32>,
        meaning: Option<f32>,
        similarity: Option<f32>,
        inherited: bool,
        trust_weight: f32,
        authority_weight: f32,
        lift: f32,
        lifted_over: Option<String>,
    }

    /// What a check found. `pass` means that no conflict was found, not that the draft is true.
    struct CheckReply {
        verdict: Verdict,
        verifier: String,
        unverified: usize,
        statements: Vec<super::Statement>,
        notices: Vec<Notice>,
    }

    /// One statement of a draft.
    struct Statement {
        text: String,
        line: u32,
        result: Finding,
        evidence: Vec<super::Evidence>,
    }

    /// A passage that supports, contradicts or refutes a statement.
    struct Evidence {
        id: String,
        text: String,
        line: Option<u32>,
        in_brief: bool,
    }

    /// What became of a draft.
    struct Submission {
        id: String,
        queued: bool,
        #[serde(flatten)]
        check: super::CheckReply,
    }
}
