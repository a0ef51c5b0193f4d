//! An operation's parameters: one table gives both its schema and the checking of a call.

use serde_json::{Map, Value, json};
use truenorth::{Authority, Citation, Origin, Result, SourceStatus, Status, Visibility};

use crate::input::invalid;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Text,
    RequiredText,
    Count,
    Number,
    Switch,
    Texts,
    RequiredTexts,
    /// Ids, or objects of an `id` and a `quote`.
    Citations,
    /// Documents as `import` reads them. Required.
    Records,
    /// A first and a last line.
    Lines,
}

impl Type {
    pub fn is_required(self) -> bool {
        matches!(self, Self::RequiredText | Self::RequiredTexts | Self::Records)
    }
}

/// A name, a type and a description.
pub type Parameter = (&'static str, Type, &'static str);

fn citation_schema() -> Value {
    let text = json!({ "type": "string" });
    let passage = json!({ "type": "object", "properties": { "id": text, "quote": text }, "required": ["id"] });
    json!({ "type": "array", "items": { "anyOf": [text, passage] } })
}

fn record_schema() -> Value {
    let (text, time) = (json!({ "type": "string" }), json!({ "type": "string", "examples": ["2024-06-01"] }));
    let (ids, word) = (json!({ "type": "array", "items": text }), |all| json!({ "type": "string", "enum": all }));
    json!({
        "type": "object",
        "required": ["id", "text"],
        "properties": {
            "id": text, "text": text, "title": text, "kind": text, "valid_from": time, "valid_to": time,
            "visibility": word(json!(Visibility::ALL)), "origin": word(json!(Origin::ALL)),
            "status": word(json!(Status::ALL)), "source_status": word(json!(SourceStatus::ALL)),
            "authority": word(json!(Authority::ALL)), "superseded_by": ids, "amended_by": ids,
            "cites": citation_schema(), "metadata": { "type": "object" },
        },
    })
}

/// Flat, with no `$ref` or null type, which some MCP clients refuse. They refuse `anyOf` too, so no tool takes
/// `Citations` or `Records`.
pub fn schema(parameters: &[Parameter]) -> Map<String, Value> {
    let property = |(name, kind, description): &Parameter| {
        let mut schema = match kind {
            Type::Text | Type::RequiredText => json!({ "type": "string" }),
            Type::Count => json!({ "type": "integer", "minimum": 0 }),
            Type::Switch => json!({ "type": "boolean" }),
            Type::Number => json!({ "type": "number" }),
            Type::Texts | Type::RequiredTexts => json!({ "type": "array", "items": { "type": "string" } }),
            Type::Citations => citation_schema(),
            Type::Records => json!({ "type": "array", "items": record_schema() }),
            Type::Lines => {
                json!({ "type": "array", "items": { "type": "integer", "minimum": 1 }, "minItems": 2, "maxItems": 2 })
            }
        };
        schema["description"] = json!(description);
        ((*name).to_owned(), schema)
    };
    let required = parameters.iter().filter(|(_, kind, _)| kind.is_required()).map(|(name, ..)| *name);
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
        (Type::Number, number @ Value::Number(_)) => Some(number),
        (Type::Texts | Type::RequiredTexts | Type::Citations, text @ Value::String(_)) => Some(json!([text])),
        (Type::Texts | Type::RequiredTexts, Value::Array(items)) => list_of(items, Value::is_string),
        (Type::Citations, Value::Array(items)) => list_of(items, |item| as_citation(item).is_some()),
        (Type::Records, Value::Array(items)) => list_of(items, Value::is_object),
        (Type::Lines, Value::String(text)) => {
            coerce(kind, text.trim_matches(['[', ']']).split(['-', ',', ':']).collect())
        }
        (Type::Lines, Value::Array(items)) if items.len() == 2 => {
            items.into_iter().map(|item| coerce(Type::Count, item)).collect()
        }
        _ => None,
    }
}

fn list_of(items: Vec<Value>, fits: impl Fn(&Value) -> bool) -> Option<Value> {
    items.iter().all(fits).then_some(Value::Array(items))
}

impl Arguments {
    pub fn check(parameters: &[Parameter], given: Map<String, Value>) -> Result<Self> {
        let mut checked = Map::new();
        for (name, value) in given {
            let Some((_, kind, _)) = parameters.iter().find(|(known, ..)| *known == name) else {
                let known: Vec<_> = parameters.iter().map(|(known, ..)| *known).collect();
                let nearest = known.iter().find(|known| strsim::damerau_levenshtein(known, &name) <= 2);
                let hint = nearest.map(|known| format!(" Did you mean `{known}`?")).unwrap_or_default();
                let all = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
                return Err(invalid(format!("`{name:.80}` is not an argument of this call.{hint} It takes: {all}.")));
            };
            if value.is_null() || (*kind == Type::Text && value == "") {
                continue;
            }
            let expected = match kind {
                Type::Text | Type::RequiredText => "a string",
                Type::Count => "a whole number, zero or more",
                Type::Switch => "true or false",
                Type::Number => "a number",
                Type::Texts | Type::RequiredTexts => "a list of strings",
                Type::Citations => "a list of ids, or of objects with an `id` and a `quote`",
                Type::Records => "a list of objects, each with an `id` and a `text`",
                Type::Lines => "a first and a last line, such as [1, 80]",
            };
            let value = coerce(*kind, value).ok_or_else(|| invalid(format!("`{name}` must be {expected}.")))?;
            checked.insert(name, value);
        }
        match parameters.iter().find(|(name, kind, _)| kind.is_required() && !checked.contains_key(*name)) {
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

    pub fn version(&self, name: &str) -> Option<u32> {
        self.count(name).map(|count| count.try_into().unwrap_or(u32::MAX))
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.0.get(name)?.as_f64()
    }

    /// A switch for which off and not given differ.
    pub fn choice(&self, name: &str) -> Option<bool> {
        self.0.get(name)?.as_bool()
    }

    pub fn switch(&self, name: &str) -> bool {
        self.choice(name) == Some(true)
    }

    pub fn list(&self, name: &str) -> &[Value] {
        self.0.get(name).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    pub fn texts(&self, name: &str) -> Vec<String> {
        self.list(name).iter().filter_map(|item| item.as_str().map(str::to_owned)).collect()
    }

    pub fn citations(&self, name: &str) -> Vec<Citation> {
        self.list(name).iter().filter_map(as_citation).collect()
    }

    pub fn lines(&self, name: &str) -> Option<[usize; 2]> {
        let pair = self.0.get(name)?;
        Some([as_count(&pair[0])?, as_count(&pair[1])?])
    }
}

fn as_count(value: &Value) -> Option<usize> {
    value.as_u64().map(|count| count.try_into().unwrap_or(usize::MAX))
}

fn as_citation(value: &Value) -> Option<Citation> {
    let Value::Object(parts) = value else { return value.as_str().map(Citation::from) };
    let id = parts.get("id")?.as_str()?;
    match (parts.get("quote"), parts.len()) {
        (None, 1) | (Some(Value::Null), 2) => Some(id.into()),
        (Some(Value::String(quote)), 2) => Some(Citation::passage(id, quote)),
        _ => None,
    }
}
