//! A tool's parameters: one table gives both its schema and the checking of a call.

use serde_json::{Map, Value, json};
use truenorth::Result;

use crate::input::invalid;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Text,
    RequiredText,
    Count,
    Switch,
    Texts,
    /// A first and a last line.
    Lines,
}

/// A name, a type and a description.
pub type Parameter = (&'static str, Type, &'static str);

/// Flat, with no `$ref`, `anyOf` or null type, which some clients refuse.
pub fn schema(parameters: &[Parameter]) -> Map<String, Value> {
    let property = |(name, kind, description): &Parameter| {
        let mut schema = match kind {
            Type::Text | Type::RequiredText => json!({ "type": "string" }),
            Type::Count => json!({ "type": "integer", "minimum": 0 }),
            Type::Switch => json!({ "type": "boolean" }),
            Type::Texts => json!({ "type": "array", "items": { "type": "string" } }),
            Type::Lines => {
                json!({ "type": "array", "items": { "type": "integer", "minimum": 1 }, "minItems": 2, "maxItems": 2 })
            }
        };
        schema["description"] = json!(description);
        ((*name).to_owned(), schema)
    };
    let required = parameters.iter().filter(|(_, kind, _)| *kind == Type::RequiredText).map(|(name, ..)| *name);
    let entries = [
        ("type", json!("object")),
        ("properties", parameters.iter().map(property).collect()),
        ("required", required.collect()),
        ("additionalProperties", json!(false)),
    ];
    entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

/// A call's arguments, each of its declared type.
pub struct Arguments(Map<String, Value>);

/// `value` as `kind`, if it can be read so in only one way. Models often quote a number, or leave a list's brackets off.
fn coerce(kind: Type, value: Value) -> Option<Value> {
    match (kind, value) {
        (Type::Text | Type::RequiredText, text @ Value::String(_)) | (Type::Switch, text @ Value::Bool(_)) => {
            Some(text)
        }
        (Type::Count, Value::Number(number)) => {
            number.as_f64().filter(|n| *n >= 0.0 && n.fract() == 0.0).map(|n| json!(n as u64))
        }
        (Type::Count, Value::String(text)) => text.trim().parse::<u64>().ok().map(Value::from),
        (Type::Switch, Value::String(text)) => text.parse::<bool>().ok().map(Value::from),
        (Type::Texts, text @ Value::String(_)) => Some(json!([text])),
        (Type::Texts, Value::Array(items)) => items.iter().all(Value::is_string).then_some(Value::Array(items)),
        (Type::Lines, Value::String(text)) => {
            coerce(kind, text.trim_matches(['[', ']']).split(['-', ',', ':']).collect())
        }
        (Type::Lines, Value::Array(items)) if items.len() == 2 => {
            items.into_iter().map(|item| coerce(Type::Count, item)).collect()
        }
        _ => None,
    }
}

impl Arguments {
    pub fn check(parameters: &[Parameter], given: Map<String, Value>) -> Result<Self> {
        let mut checked = Map::new();
        for (name, value) in given {
            let Some((_, kind, _)) = parameters.iter().find(|(known, ..)| *known == name) else {
                let known: Vec<_> = parameters.iter().map(|(known, ..)| *known).collect();
                let nearest = known.iter().find(|known| strsim::damerau_levenshtein(known, &name) <= 2);
                let hint = nearest.map(|known| format!(" Did you mean `{known}`?")).unwrap_or_default();
                return Err(invalid(format!(
                    "`{name:.80}` is not an argument of this tool.{hint} Its arguments are: {}.",
                    known.join(", ")
                )));
            };
            if value.is_null() || (*kind == Type::Text && value == "") {
                continue;
            }
            let expected = match kind {
                Type::Text | Type::RequiredText => "a string",
                Type::Count => "a whole number, zero or more",
                Type::Switch => "true or false",
                Type::Texts => "a list of strings",
                Type::Lines => "a first and a last line, such as [1, 80]",
            };
            let value = coerce(*kind, value).ok_or_else(|| invalid(format!("`{name}` must be {expected}.")))?;
            checked.insert(name, value);
        }
        match parameters.iter().find(|(name, kind, _)| *kind == Type::RequiredText && !checked.contains_key(*name)) {
            Some((name, _, description)) => Err(invalid(format!("`{name}` is required. {description}"))),
            None => Ok(Self(checked)),
        }
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.0.get(name)?.as_str().map(str::to_owned)
    }

    pub fn required(&self, name: &str) -> String {
        self.text(name).unwrap_or_default()
    }

    pub fn count(&self, name: &str) -> Option<usize> {
        self.0.get(name).and_then(as_count)
    }

    pub fn switch(&self, name: &str) -> bool {
        self.0.get(name) == Some(&Value::Bool(true))
    }

    pub fn texts(&self, name: &str) -> Vec<String> {
        self.0
            .get(name)
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .filter_map(|item| item.as_str().map(str::to_owned))
            .collect()
    }

    pub fn lines(&self, name: &str) -> Option<[usize; 2]> {
        let pair = self.0.get(name)?;
        Some([as_count(&pair[0])?, as_count(&pair[1])?])
    }
}

fn as_count(value: &Value) -> Option<usize> {
    value.as_u64().map(|count| count.try_into().unwrap_or(usize::MAX))
}
