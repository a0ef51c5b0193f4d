//! Keeps a store in step with a folder of documents.
