// The server's messages, under their Rust names.

export type * from "./generated";
