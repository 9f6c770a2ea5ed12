//! Writes RA streams, with a Huffman tree for each kind of symbol.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{LONG_COPY, SIGNATURE, Slot, VERSION};
use crate::formats::bits::BitWriter;
use crate::formats::matches::{Phrase, Repeat, phrases};

const WINDOW: u16 = 32_000;
const LONGEST_COPY: usize = LONG_COPY + 1023;
const LONGEST_RUN: usize = 255;

type PhraseBits = BitWriter<1>;

/// Packs `data`, which must be within the limit of 64 MiB to be read back.
pub fn pack(data: &[u8]) -> Vec<u8> {
    let mut bits = PhraseBits::default();
    bits.bytes.extend(SIGNATURE);
    bits.bytes.push(VERSION);
    bits.bytes.extend((data.len() as u32).to_le_bytes());
    bits.bytes.extend(WINDOW.to_le_bytes());
    bits.bytes.extend(check_word(data));
    for block in commands(data).chunks(u16::MAX.into()) {
        bits.bit(true);
        write_block(&mut bits, block);
    }
    bits.bit(false);
    bits.bytes
}

/// The sums that the studio's later game keeps in this place.
fn check_word(data: &[u8]) -> [u8; 2] {
    data.iter().fold([0u8; 2], |[sum, total], &byte| {
        let sum = sum.wrapping_add(byte);
        [sum, total.wrapping_add(sum)]
    })
}

/// Phrases whose runs fit a symbol. There is at least one, since a stream needs a block.
fn commands(data: &[u8]) -> Vec<Phrase<'_>> {
    let mut commands = Vec::new();
    for Phrase { mut literals, repeat } in phrases(data, WINDOW.into(), LONGEST_COPY) {
        while literals.len() > LONGEST_RUN {
            let (run, rest) = literals.split_at(LONGEST_RUN);
            commands.push(Phrase { literals: run, repeat: None });
            literals = rest;
        }
        commands.push(Phrase { literals, repeat });
    }
    if commands.is_empty() {
        commands.push(Phrase { literals: &[], repeat: None });
    }
    commands
}

fn length_symbol(command: &Phrase) -> usize {
    command.repeat.map_or(0, |repeat| repeat.length.min(LONG_COPY))
}

fn class(repeat: Repeat) -> usize {
    repeat.distance.next_power_of_two().ilog2() as usize
}

fn write_block(bits: &mut PhraseBits, commands: &[Phrase]) {
    bits.bytes.extend((commands.len() as u16).to_le_bytes());
    let lengths = write_tree(bits, commands.iter().map(length_symbol));
    let runs = write_tree(bits, commands.iter().map(|command| command.literals.len()));
    let classes = write_tree(bits, commands.iter().filter_map(|command| command.repeat.map(class)));
    for command in commands {
        bits.code(&runs[command.literals.len()]);
        bits.bytes.extend(command.literals);
        bits.code(&lengths[length_symbol(command)]);
        let Some(repeat) = command.repeat else { continue };
        if let Some(extra) = repeat.length.checked_sub(LONG_COPY) {
            bits.number(extra / 256, 2);
            bits.bytes.push(extra as u8);
        }
        bits.code(&classes[class(repeat)]);
        // The low bits of the distance less one are its place within the class.
        bits.number(repeat.distance - 1, class(repeat).saturating_sub(1) as u32);
    }
}

/// Writes the tree that best codes `symbols`, and returns each symbol's code.
fn write_tree(bits: &mut PhraseBits, symbols: impl Iterator<Item = usize>) -> Vec<String> {
    let nodes = huffman(symbols);
    bits.bytes.push(nodes.len() as u8);
    // Links and symbols of eight bits each.
    bits.code("111111");
    let mut codes = vec![String::new(); 256];
    let mut paths = vec![String::new(); nodes.len()];
    for (node, slots) in nodes.iter().enumerate() {
        for (slot, digit) in slots.iter().zip(['0', '1']) {
            let path = format!("{}{digit}", paths[node]);
            let (table, value) =
                if slot.link == 0 { (&mut codes, slot.symbol) } else { (&mut paths, slot.link) };
            table[usize::from(value)] = path;
            bits.bit(slot.link == 0);
            bits.number(value.into(), 8);
        }
    }
    codes
}

/// The nodes of a Huffman tree, each before those that it links to.
fn huffman(symbols: impl Iterator<Item = usize>) -> Vec<[Slot; 2]> {
    let mut counts = [0usize; 256];
    symbols.for_each(|symbol| counts[symbol] += 1);
    let mut queue: BinaryHeap<_> = (0..=u8::MAX)
        .zip(counts)
        // Symbols 0 and 1 are always there, since a tree needs two leaves.
        .filter(|&(symbol, count)| count > 0 || symbol < 2)
        .map(|(symbol, count)| Reverse((count, 0, symbol)))
        .collect();
    let mut nodes = vec![[Slot::default(); 2]; queue.len() - 1];
    for (number, node) in nodes.iter_mut().enumerate().rev() {
        let mut total = 0;
        for (slot, Reverse((count, link, symbol))) in
            node.iter_mut().zip(std::iter::from_fn(|| queue.pop()))
        {
            *slot = Slot { link, symbol };
            total += count;
        }
        queue.push(Reverse((total, number as u8, 0)));
    }
    nodes
}
