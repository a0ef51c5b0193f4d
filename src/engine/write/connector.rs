//! What a connector needs to keep a store in step with some other source.
