// SPDX-License-Identifier: MIT
//! Prints the commonest words of the files that it is given.

use std::collections::BTreeMap;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();

    for path in env::args_os().skip(1) {
        for word in fs::read_to_string(path)?.split_whitespace() {
            *counts.entry(word.to_lowercase()).or_default() += 1;
        }
    }
    let mut ranking: Vec<(String, usize)> = counts.into_iter().collect();
    ranking.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    for (word, count) in ranking.iter().take(10) {
        println!("{count:7} {word}");
    }
    Ok(())
}
