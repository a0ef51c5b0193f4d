//! What one file says of itself: its title, status, dates and links.

mod fields;
mod front_matter;
mod prose;
mod relations;
mod status;
#[cfg(test)]
mod tests;
mod tokens;

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use fields::{Field, Place};
pub use relations::Relation;
use status::Reading;
pub use tokens::Reference;
use tokens::{Definitions, Token, pattern, tokens};

use super::report::ProblemCode;
use crate::model::{Status, Timestamp};
use crate::text::chunker::paragraphs;
use crate::text::one_line;
use crate::text::outline::{self, Format, Heading};

const TITLE_BYTES: usize = 1000;
/// Of a value that is read as a status or a link, and of a paragraph that is searched for links.
const VALUE_BYTES: usize = 16 << 10;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub title: String,
    /// `None` if it states none.
    pub status: Option<Status>,
    /// Its status says that part of it was replaced.
    pub is_amended: bool,
    pub is_template: bool,
    /// Its front matter says that an agent wrote it.
    pub is_generated: bool,
    pub valid_from: Option<Timestamp>,
    pub valid_to: Option<Timestamp>,
    pub relations: Vec<Relation>,
    pub cites: Vec<Reference>,
    /// What could not be read. Without a code, it is no reason to fail a check.
    pub faults: Vec<(Option<ProblemCode>, String)>,
}

/// A file's name without its folder and extension.
pub fn stem(id: &str) -> &str {
    let name = id.rsplit('/').next().unwrap_or(id);
    name.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty()).unwrap_or(name)
}

fn cut(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

impl Record {
    pub fn read(id: &str, text: &str, now: Timestamp) -> Self {
        let (settings, body) = outline::front_matter(text).map_or(("", text), |(inside, end)| (inside, &text[end..]));
        let headings = outline::headings(body, Format::of(id));
        let (prose, definitions) = prose::prose(body, Format::of(id));
        let mut fields = front_matter::fields(settings);
        fields.extend(fields::fields(&prose, &headings));
        fields.retain(|field| !is_blank(&field.value));
        fields.sort_by_key(|field| field.place);

        let reader = Reader { fields, definitions, is_decision: is_decision(id, &headings) };
        let title = reader.first(&["title"], Place::Headers).map(|field| &*field.value);
        let title = title.or(headings.iter().map(|heading| &*heading.text).find(|text| !text.trim().is_empty()));
        let mut record = Self {
            title: one_line(cut(title.unwrap_or(stem(id)), TITLE_BYTES)),
            is_generated: reader.is_set("origin", "generated"),
            ..Self::default()
        };
        // `0000-template` is one, and `0012-email-templates` is a record.
        let name = stem(id).to_lowercase();
        reader.status(&mut record, name.contains("template") && !name.contains(|c| matches!(c, '1'..='9')));
        if !record.is_template {
            reader.dates(&mut record, now);
            reader.links(&mut record, &prose, &headings);
        }
        record
    }
}

fn is_blank(value: &str) -> bool {
    let value = value.trim_matches(|c: char| c.is_whitespace() || "-–—~*_.()[]\"'`".contains(c));
    ["", "none", "null", "nil", "n/a", "na", "nothing", "false"].iter().any(|blank| value.eq_ignore_ascii_case(blank))
}

/// Whether it has the place or the shape of a decision record, in which any status must be meant as one.
fn is_decision(id: &str, headings: &[Heading]) -> bool {
    let is_series = |word: &str| matches!(word.trim_end_matches('s'), "adr" | "decision" | "rfc" | "pep" | "proposal");
    let is_index = matches!(&*stem(id).to_lowercase(), "readme" | "index" | "toc");
    let is_filed = !is_index && id.to_lowercase().split(|c: char| !c.is_alphabetic()).any(is_series);
    is_filed
        || headings.iter().any(|heading| matches!(&*fields::key_of(&heading.text), "decision" | "decision outcome"))
}

struct Reader {
    /// The most deliberate first.
    fields: Vec<Field>,
    definitions: Definitions,
    is_decision: bool,
}

impl Reader {
    fn first(&self, keys: &[&str], furthest: Place) -> Option<&Field> {
        self.fields.iter().find(|field| field.place <= furthest && keys.contains(&&*field.key))
    }

    fn is_set(&self, key: &str, value: &str) -> bool {
        self.first(&[key], Place::FrontMatter).is_some_and(|field| field.value.eq_ignore_ascii_case(value))
    }

    fn tokens(&self, text: &str) -> Vec<Token> {
        tokens(cut(text, VALUE_BYTES), &self.definitions)
    }

    /// Whether a status that cannot be read was meant as the file's, unlike a README's badges or an HTTP code.
    fn is_meant(&self, field: &Field, tokens: &[Token]) -> bool {
        let is_brief = field.value.split_whitespace().count() <= 4 && !field.value.contains("![");
        match field.place {
            Place::FrontMatter => true,
            Place::Headers | Place::Head => self.is_decision || !matches!(tokens.first(), Some(Token::Number(_))),
            Place::Section => self.is_decision || is_brief,
            Place::TableTop => false,
            Place::Body => self.is_decision,
        }
    }

    fn status(&self, record: &mut Record, is_named_template: bool) {
        let is_status = |field: &&Field| {
            fields::is_status(&field.key) || (self.is_decision && field.key == "state" && field.place <= Place::Head)
        };
        let mut stated: Vec<Field> = Vec::new();
        for field in self.fields.iter().filter(is_status) {
            match stated.last_mut().filter(|last| last.place == Place::FrontMatter && field.place == last.place) {
                Some(list) => list.value = format!("{}\n{}", list.value, field.value),
                None => stated.push(field.clone()),
            }
        }
        // Further down, a status is the file's only in a decision record that has no other.
        let alone = self.is_decision && stated.len() == 1;
        stated.retain(|field| field.place < Place::Body || alone);

        let (mut readings, mut unreadable) = (Vec::new(), None);
        for field in &stated {
            let tokens = self.tokens(&field.value);
            let mut relations = relations::relations(&tokens, true);
            let is_retired = |relation: &Relation| relation.is_replaced && !relation.in_part;
            let is_placeholder = is_named_template || (field.value.starts_with('<') && tokens.is_empty());
            let reading = match status::read(&tokens) {
                Reading::Unreadable if is_placeholder => Reading::Choices,
                Reading::Unreadable if relations.iter().any(is_retired) => Reading::Is(Status::Superseded),
                reading => reading,
            };
            match reading {
                Reading::Choices => record.is_template = true,
                Reading::Unreadable if self.is_meant(field, &tokens) => unreadable = unreadable.or(Some(field)),
                Reading::Unreadable => {}
                _ => {
                    // Under a status that keeps it in force, "the ranges were replaced by X" is only a remark.
                    let stands = matches!(reading, Reading::Amended | Reading::Is(Status::Current | Status::Draft));
                    relations.iter_mut().for_each(|relation| relation.is_stated = !(stands && is_retired(relation)));
                    record.relations.extend(relations);
                    readings.push(reading);
                }
            }
        }
        record.is_template &= readings.is_empty();
        record.is_amended = readings.contains(&Reading::Amended);
        let flags = [("deprecated", Status::Deprecated), ("draft", Status::Draft)];
        let flagged = flags.into_iter().filter(|(key, _)| self.is_set(key, "true")).map(|(_, status)| status);
        let read =
            readings.iter().map(|reading| if let Reading::Is(status) = reading { *status } else { Status::Current });
        // Where two places disagree, somebody retired it in one and forgot the other.
        let all: Vec<_> = read.chain(flagged).collect();
        let retired = all.iter().find(|status| !matches!(status, Status::Current | Status::Draft));
        let doubt =
            unreadable.filter(|field| all.is_empty() || (retired.is_none() && field.place == Place::FrontMatter));
        record.status = retired.or(all.first()).copied();
        if let Some(field) = doubt {
            record.status = Some(Status::Unknown);
            let message = format!(
                "its status, `{}`, could not be read; write accepted, proposed, deprecated, rejected or superseded",
                one_line(cut(&field.value, 60))
            );
            record.faults.push((Some(ProblemCode::UnreadableStatus), message));
        }
    }

    fn dates(&self, record: &mut Record, now: Timestamp) {
        let mut date = |keys: &[&str], code: Option<ProblemCode>| {
            let field = self.first(keys, Place::Section)?;
            let value = field.value.lines().next()?.trim_matches(|c: char| !c.is_alphanumeric());
            let leading = || value.split([' ', '(']).next().filter(|word| word.len() >= 8)?.parse().ok();
            let parsed = value.parse::<Timestamp>().or_else(|error| leading().ok_or(error));
            parsed.map_err(|error| record.faults.push((code, format!("its `{}` is ignored: {error}", field.key)))).ok()
        };
        let strict = Some(ProblemCode::UnreadableDate);
        let from = date(&["valid from", "effective from", "effective date"], strict);
        let to = date(&["valid to", "valid until", "expires", "expiry date"], strict);
        // A record's date is when it was decided. One in the future is a slip or a time zone, and must hide nothing.
        let decided = (record.status.is_some() && from.is_none()).then(|| {
            date(&["decision date", "date decided", "date"], None).or_else(|| date(&["created", "start date"], None))
        });
        let decided = decided.flatten().filter(|decided| *decided <= now && to.is_none_or(|to| *decided <= to));
        (record.valid_from, record.valid_to) = (from.or(decided), to);
        if from.zip(to).is_some_and(|(from, to)| to < from) {
            record.valid_from = None;
            record.faults.push((strict, "it stops being valid before it starts; correct one of the dates".to_owned()));
        }
    }

    fn links(&self, record: &mut Record, prose: &str, headings: &[Heading]) {
        static VERB: LazyLock<Regex> = LazyLock::new(|| pattern("(?i-u)super[sc]e|replac|obsolete|amend|deprecate"));
        for field in &self.fields {
            if field.key == "cites" && field.place == Place::FrontMatter {
                let named = self.tokens(&field.value).into_iter().filter_map(|token| match token {
                    Token::Reference(reference) => Some(reference),
                    _ => None,
                });
                let named: Vec<_> = named.collect();
                record.cites.extend(if named.is_empty() { vec![Reference::Name(field.value.clone())] } else { named });
            } else if fields::is_relation(&field.key) && (field.place < Place::Body || self.is_decision) {
                record.relations.extend(self.field_relations(field));
            }
        }
        for line in fields::link_lines(prose, headings) {
            let mut found = relations::relations(&self.tokens(line), false);
            // Outside decision records, "Extends [Base](base.md)" is about code.
            let counts = self.is_decision || record.status.is_some() || line.to_lowercase().contains("super");
            found.iter_mut().for_each(|relation| relation.is_stated = counts);
            record.relations.extend(found);
        }
        for paragraph in paragraphs(prose).into_iter().map(|span| &prose[span]).filter(|text| VERB.is_match(text)) {
            let unwrapped = paragraph.replace("\n-", ".").replace("\n* ", ". ").replace('\n', " ");
            record.relations.extend(relations::relations(&self.tokens(&unwrapped), false));
        }
    }

    fn field_relations(&self, field: &Field) -> Vec<Relation> {
        let said = |value: Vec<Token>| relations::relations(&[self.tokens(&field.key), value].concat(), true);
        let tokens = self.tokens(&field.value);
        let is_plain = !field.value.contains(['[', '<', '`', ',', ':']);
        let is_spaced_path =
            is_plain && tokens.len() > 1 && matches!(tokens.last(), Some(Token::Reference(Reference::Path(_))));
        let found = said(tokens);
        // `updated_by: ana` and `extends: base` name no file.
        let is_everyday = ["updat", "extend", "modifi", "clarifi"].iter().any(|verb| field.key.contains(verb));
        if is_everyday && field.place == Place::FrontMatter && !self.is_decision {
            return Vec::new();
        }
        if field.place == Place::FrontMatter && !is_everyday && (found.is_empty() || is_spaced_path) {
            return said(vec![Token::Reference(Reference::Name(field.value.clone()))]);
        }
        found
    }
}
