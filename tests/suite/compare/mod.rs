//! `retrace compare`: real captures, and the files that it reads and writes.

mod files;
mod real;
mod verdicts;
