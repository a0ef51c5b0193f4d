//! `eval`: ranking quality on a folder in the BEIR layout.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;
use truenorth::{Error, ErrorKind, Import, Mode, Result, Search, Store};

use crate::equipment::{self, Setting};
use crate::input::{self, invalid};
use crate::output::{Exit, progress_bar};
use crate::session::Session;

#[derive(Args)]
pub struct EvalArgs {
    /// Holds corpus.jsonl, queries.jsonl (either may be gzipped) and qrels/test.tsv
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The rank at which to cut
    #[arg(short = 'n', long, value_name = "K", default_value_t = 10)]
    limit: usize,
    /// Which file of qrels/ to judge by
    #[arg(long, default_value = "test")]
    split: String,
    /// lexical matches words, and hybrid meaning too
    #[arg(long, value_name = "lexical|hybrid", default_value = "lexical")]
    mode: Mode,
    /// For hybrid: an `owner/name` on Hugging Face, or a folder
    #[arg(long, default_value = Setting::EmbeddingModel.default())]
    model: String,
}

/// Means over the queries that have a relevant document.
#[derive(Default, Serialize)]
struct Scores {
    queries: usize,
    k: usize,
    ndcg: f64,
    recall: f64,
    mrr: f64,
}

type Grades = HashMap<String, f64>;

impl EvalArgs {
    pub fn run(self, session: &Session) -> Result<Exit> {
        let judged = judgements(&self.folder.join("qrels").join(format!("{}.tsv", self.split)))?;
        let mut queries = input::text_records(&self.file("queries")?)?;
        queries.retain(|query| judged.contains_key(&query.id));
        if queries.is_empty() {
            return Err(invalid("no query has a relevant document; do the ids in qrels match those in queries.jsonl?"));
        }
        let scratch = tempfile::tempdir()?;
        let embedder =
            (self.mode == Mode::Hybrid).then(|| session.equipment.embedder(&self.model).get()).transpose()?;
        let store = embedder.into_iter().fold(Store::open(&scratch)?, Store::with_embedder);
        let (admin, corpus) = (store.admin(), self.file("corpus")?);
        let (reader, length) = input::open(&corpus)?;
        let bar = progress_bar(length, "{bytes}").with_message("reading");
        admin.import(bar.wrap_read(reader), Import::new()).map_err(|error| error.at(corpus.display()))?;
        drop(bar);
        if self.mode == Mode::Hybrid {
            equipment::embed(&store)?;
        }

        // In a question, quotes are punctuation and not a required phrase.
        let searches = queries.iter().map(|query| {
            Search::new(query.text.replace(['"', '“', '”'], " ")).mode(self.mode).limit(self.limit).snippets(false)
        });
        let mut scores = Scores { queries: queries.len(), k: self.limit, ..Scores::default() };
        for (query, reply) in queries.iter().zip(admin.search_many(searches)) {
            let grades = &judged[&query.id];
            scores.add(
                &reply?.hits.iter().map(|hit| grades.get(&hit.labels.id).copied().unwrap_or(0.0)).collect::<Vec<_>>(),
                grades,
            );
        }
        session.output.reply(&scores, |Scores { queries, k, ndcg, recall, mrr }| {
            format!("{queries} queries\nnDCG@{k}    {ndcg:.4}\nrecall@{k}  {recall:.4}\nMRR@{k}     {mrr:.4}")
        })
    }

    fn file(&self, stem: &str) -> Result<PathBuf> {
        let found = ["jsonl", "jsonl.gz"]
            .into_iter()
            .map(|end| self.folder.join(format!("{stem}.{end}")))
            .find(|path| path.exists());
        found.ok_or_else(|| {
            Error::new(
                ErrorKind::NotFound,
                format!("no {stem}.jsonl in {}; is it a BEIR folder?", self.folder.display()),
            )
        })
    }
}

impl Scores {
    /// `found` holds the grade of each hit, in order.
    fn add(&mut self, found: &[f64], grades: &Grades) {
        let gain =
            |grades: &[f64]| (2..).zip(grades).map(|(place, grade)| grade / f64::from(place).log2()).sum::<f64>();
        let mut ideal: Vec<f64> = grades.values().copied().collect();
        ideal.sort_by(|a, b| b.total_cmp(a));
        ideal.truncate(self.k.max(1));
        let share = 1.0 / self.queries as f64;
        self.ndcg += share * gain(found) / gain(&ideal);
        self.recall += share * found.iter().filter(|grade| **grade > 0.0).count() as f64 / grades.len() as f64;
        self.mrr += found.iter().position(|grade| *grade > 0.0).map_or(0.0, |place| share / (place + 1) as f64);
    }
}

/// The relevant documents of each query.
fn judgements(path: &Path) -> Result<HashMap<String, Grades>> {
    let mut judged = HashMap::<_, Grades>::new();
    let text = input::text(path, input::LIST_BYTES)?;
    for (row, (number, line)) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).enumerate() {
        let cells: Vec<_> = line.trim_end().split('\t').map(|cell| cell.trim().trim_matches('"')).collect();
        match (cells.as_slice(), cells.last().and_then(|grade| grade.parse::<f64>().ok())) {
            ([query, document, _] | [query, _, document, _], Some(grade)) if grade.is_finite() => {
                if grade > 0.0 {
                    judged.entry((*query).to_owned()).or_default().insert((*document).to_owned(), grade);
                }
            }
            ([_, _, _, ..], None) if row == 0 => {}
            _ => {
                return Err(invalid(format!(
                    "{}: line {number}: expected a query id, a document id and a grade, with tabs between",
                    path.display()
                )));
            }
        }
    }
    Ok(judged)
}
