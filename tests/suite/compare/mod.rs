//! `retrace compare`: real captures, made ones, and the files that it reads and writes.

mod files;
mod made;
mod real;
mod recovery;
