//! What a past operating session looked like.
