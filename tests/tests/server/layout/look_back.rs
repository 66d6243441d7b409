//! Looking back at a session.
