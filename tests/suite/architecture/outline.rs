//! What the sources name and define, leaving out the code that only tests compile.

use std::collections::BTreeMap;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

type Segments = Vec<String>;

/// Every module that is no test, by its path from `crate`.
#[derive(Default)]
pub struct Outline(pub BTreeMap<Segments, Module>);

#[derive(Default)]
pub struct Module {
    /// Its file, from `src`.
    pub file: String,
    /// Each path as it is written, in a `use` or elsewhere.
    pub paths: Vec<Segments>,
    /// The methods that it calls with no arguments.
    pub methods: Vec<String>,
    pub types: Vec<String>,
    imports: BTreeMap<String, Segments>,
}

impl Outline {
    /// Follows the `mod` lines from `lib.rs`. `read` gives the text of a file under `src`.
    pub fn of(read: &dyn Fn(&str) -> Option<String>) -> Self {
        let mut outline = Self::default();
        let mut waiting = vec![vec!["crate".to_string()]];
        while let Some(at) = waiting.pop() {
            let stem = if at.len() == 1 { "lib".into() } else { at[1..].join("/") };
            let (text, file) = [format!("{stem}.rs"), format!("{stem}/mod.rs")]
                .into_iter()
                .find_map(|file| Some((read(&file)?, file)))
                .unwrap_or_else(|| panic!("the module {stem} has no file"));
            outline.scan(text.parse().unwrap(), &at, &file, true, &mut waiting);
        }
        outline
    }

    fn scan(
        &mut self,
        tokens: TokenStream,
        at: &Segments,
        file: &str,
        is_top: bool,
        waiting: &mut Vec<Segments>,
    ) {
        self.0.entry(at.clone()).or_default().file = file.into();
        let tokens = Vec::from_iter(tokens);
        let mut rest = &tokens[..];
        while let [first, after @ ..] = rest {
            let module = self.0.get_mut(at).unwrap();
            rest = match (word(first).as_str(), after) {
                ("#", [TokenTree::Group(attribute), item @ ..]) if is_for_tests(attribute) => {
                    after_item(item)
                }
                ("mod", [name, body, after @ ..]) => {
                    let child = [&at[..], &[word(name)]].concat();
                    match body {
                        TokenTree::Group(it) => self.scan(it.stream(), &child, file, true, waiting),
                        _ => waiting.push(child),
                    }
                    after
                }
                // Below the top of a module, `type` mostly fills in a trait's associated type.
                (
                    keyword @ ("struct" | "enum" | "trait" | "type"),
                    [TokenTree::Ident(name), ..],
                ) => {
                    module.types.extend((is_top || keyword != "type").then(|| name.to_string()));
                    after
                }
                ("use", _) => module.read_path(after, Vec::new(), true),
                (".", [TokenTree::Ident(name), call, after @ ..]) if call.to_string() == "()" => {
                    module.methods.push(name.to_string());
                    after
                }
                _ if matches!(first, TokenTree::Ident(_)) && after_colons(after).is_some() => {
                    module.read_path(rest, Vec::new(), false)
                }
                _ => {
                    if let TokenTree::Group(group) = first {
                        self.scan(group.stream(), at, file, false, waiting);
                    }
                    after
                }
            };
        }
    }

    /// The full path of what `path` names in the module `at`, through every import and re-export.
    pub fn resolve(&self, at: &[String], path: &[String]) -> Segments {
        let mut full = at.to_vec();
        for (position, name) in path.iter().enumerate() {
            let child = [&full[..], std::slice::from_ref(name)].concat();
            let import = self.0.get(&full).and_then(|module| module.imports.get(name));
            full = match (name.as_str(), import) {
                ("crate", _) => vec![name.clone()],
                ("self", _) => full,
                ("super", _) => full[..full.len() - 1].to_vec(),
                _ if self.0.contains_key(&child) => child,
                (_, Some(import)) if import[0] == *name => import.clone(),
                (_, Some(import)) => self.resolve(&full, import),
                _ if position == 0 => vec![name.clone()],
                _ => child,
            };
        }
        full
    }

    /// The module that holds what a full path names, if that is in this crate.
    pub fn home(&self, full: &[String]) -> Option<(&Segments, &Module)> {
        (1..=full.len()).rev().find_map(|length| self.0.get_key_value(&full[..length]))
    }
}

impl Module {
    /// Notes a path, or each path of a `use` tree, and gives the tokens after it.
    fn read_path<'a>(
        &mut self,
        tokens: &'a [TokenTree],
        mut path: Segments,
        is_use: bool,
    ) -> &'a [TokenTree] {
        let mut rest = after_colons(tokens).unwrap_or(tokens);
        loop {
            match rest {
                [TokenTree::Group(list), after @ ..] if is_use => {
                    let list = Vec::from_iter(list.stream());
                    for branch in list.split(|it| word(it) == ",").filter(|it| !it.is_empty()) {
                        self.read_path(branch, path.clone(), true);
                    }
                    return after;
                }
                [TokenTree::Ident(name), after @ ..] => {
                    path.extend((name != "self" || path.is_empty()).then(|| name.to_string()));
                    rest = after_colons(after).unwrap_or(after);
                    if rest.len() == after.len() {
                        break;
                    }
                }
                _ => break,
            }
        }
        let name = match rest {
            [keyword, alias, ..] if word(keyword) == "as" => Some(word(alias)),
            [glob, ..] if word(glob) == "*" => None,
            _ => path.last().cloned(),
        };
        self.imports.extend(name.filter(|_| is_use).map(|name| (name, path.clone())));
        self.paths.push(path);
        rest
    }
}

/// The text of a name or a mark.
fn word(token: &TokenTree) -> String {
    if let TokenTree::Group(_) = token { String::new() } else { token.to_string() }
}

fn after_colons(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let (colons, after) = tokens.split_first_chunk::<2>()?;
    colons.iter().all(|it| word(it) == ":").then_some(after)
}

fn is_for_tests(attribute: &proc_macro2::Group) -> bool {
    let text = attribute.stream().to_string().replace(' ', "");
    ["cfg(test)", "cfg(all(test,", "cfg(any(test,fuzzing))"].iter().any(|it| text.starts_with(it))
}

/// The tokens after the item, statement or field that these begin with.
fn after_item(tokens: &[TokenTree]) -> &[TokenTree] {
    let mut has_generics = false;
    let end = tokens.iter().position(|token| match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        _ => {
            has_generics |= word(token) == "<";
            word(token) == ";" || word(token) == "," && !has_generics
        }
    });
    &tokens[end.map_or(tokens.len(), |end| end + 1)..]
}
