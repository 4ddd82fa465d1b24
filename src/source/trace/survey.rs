//! The one pass that opening makes over a text of lines, on all cores: it checks each line, learns the states' shape,
//! indexes their ticks, and counts what is left out.

use xxhash_rust::xxh3::xxh3_64;

use super::index::Index;
use super::line::{CLASSES, Class, Line, LineParser, StateLine, TickField};
use super::prefetch::{Prefetched, WantedPaths};
use super::text::{LINE_LIMIT_BYTES, Text};
use crate::base::threads::{core_count, in_parallel};
use crate::base::{Error, Job, Tick};
use crate::inspect::{Outline, Path};
use crate::sim::Stop;
use crate::timeline::Changes;

const BLOCK_BYTES: u64 = 1 << 20;
const BLOCKS_PER_THREAD: usize = 4;
/// Lines with a tick are the states unless there are this many times more without.
const MOST_UNTIMED_PER_STATE: usize = 10;
const HEADER_AND_RESULT: usize = 2;

/// Some lines, and the number of the first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub count: usize,
    pub first: usize,
}

impl Tally {
    pub fn add(&mut self, line: usize) {
        *self = self.and(Self { count: 1, first: line });
    }

    pub fn and(self, other: Self) -> Self {
        let first = [self, other].iter().filter(|tally| tally.count > 0).map(|tally| tally.first).min();
        Self { count: self.count + other.count, first: first.unwrap_or(0) }
    }
}

#[derive(Clone)]
pub struct Run {
    pub first_line: usize,
    pub index: Index,
}

#[derive(Clone, Default)]
struct ClassLines {
    tally: Tally,
    runs: Vec<Run>,
    /// The states and the damaged lines so far. A damaged one keeps its tick, so that the later ones stay right.
    numbered: u32,
    prefetched: Prefetched,
}

#[derive(Clone)]
pub struct Survey {
    parser: LineParser,
    classes: [ClassLines; CLASSES.len()],
    /// The class of the line before, if a stretch can go on from it.
    open_class: Option<Class>,
    /// Where the next line begins, and how many have ended before it.
    pub end: u64,
    lines_ended: usize,
    other_lines: Tally,
    pub damaged: Tally,
    pub first_damage: Option<Error>,
    pub cut_line: Option<usize>,
    pub first_repeat: Option<usize>,
    pub first_doubt: Option<(usize, &'static str)>,
    /// The offsets of the lines with `@view` and with `@images`.
    pub view_line: Option<u64>,
    pub image_lines: Vec<u64>,
    /// Of the first and the last state, each with its hash, to tell a grown file from a replaced one.
    landmarks: Vec<(u64, u64)>,
}

struct FoundLine {
    offset: u64,
    end: u64,
    has_ending: bool,
    /// `None` is a blank line.
    line: Option<Line>,
}

struct Block {
    lines: Vec<FoundLine>,
    parser: LineParser,
    ends_too_long: bool,
}

impl Survey {
    pub fn new(tick_field: TickField) -> Self {
        Self {
            parser: LineParser::new(tick_field),
            classes: Default::default(),
            open_class: None,
            end: 0,
            lines_ended: 0,
            other_lines: Tally::default(),
            damaged: Tally::default(),
            first_damage: None,
            cut_line: None,
            first_repeat: None,
            first_doubt: None,
            view_line: None,
            image_lines: Vec::new(),
            landmarks: Vec::new(),
        }
    }

    /// Before any line is read.
    pub fn prefetching(mut self, wanted: &[Path]) -> Self {
        self.parser.wanted = WantedPaths::new(wanted);
        self
    }

    pub fn take_prefetched(&mut self) -> Vec<(Path, Changes)> {
        let columns = std::mem::take(&mut self.classes[self.class() as usize].prefetched.columns);
        std::mem::take(&mut self.parser.wanted).paths.into_iter().zip(columns).collect()
    }

    pub fn read_on(&mut self, text: &Text, job: &Job) -> Result<(), Error> {
        let size = text.size_bytes();
        job.begin(size.saturating_sub(self.end));
        self.cut_line = None;
        let mut states = [None; 2];
        while self.end < size && self.cut_line.is_none() {
            if job.is_cancelled() {
                return Err(Stop::Cancelled.into());
            }
            let start = self.end;
            let starts = (start..size).step_by(BLOCK_BYTES as usize).take(core_count() * BLOCKS_PER_THREAD);
            let read = |from: &u64| read_block(text, *from, size, *from == start, self.parser.clone());
            for block in in_parallel("survey", &starts.collect::<Vec<_>>(), read) {
                self.add_block(block?, &mut states)?;
            }
            job.advance(self.end - start);
            if self.end == start {
                break;
            }
        }
        for offset in states.into_iter().flatten() {
            self.landmarks.truncate(1);
            self.landmarks.push((offset, hash_of_line(text, offset)?));
        }
        Ok(())
    }

    /// `states` is left with the offsets of the first and the last.
    fn add_block(&mut self, block: Block, states: &mut [Option<u64>; 2]) -> Result<(), Error> {
        for (own, learnt) in self.parser.outlines.iter_mut().zip(block.parser.outlines) {
            own.merge(learnt);
        }
        for FoundLine { offset, end, has_ending, line } in block.lines {
            let number = self.lines_ended + 1;
            // The file may have grown between two blocks.
            if offset != self.end {
                return Ok(());
            }
            match line {
                None => {}
                Some(Line::State(state)) => {
                    *states = [states[0].or(Some(offset)), Some(offset)];
                    self.add_state(state, offset, number)?;
                }
                // The rest of it may be on its way.
                Some(Line::Damaged(_, damage)) if !has_ending && damage.column.is_some() => {
                    self.cut_line = Some(number);
                    return Ok(());
                }
                Some(other) => self.add_other(other, offset, number),
            }
            self.end = end;
            self.lines_ended += usize::from(has_ending);
        }
        if block.ends_too_long {
            let problem = format!("the line is longer than the limit of {} MiB", LINE_LIMIT_BYTES >> 20);
            return Err(Error::new(problem).at_line(self.lines_ended + 1).help("Write one state a line."));
        }
        Ok(())
    }

    fn add_state(&mut self, state: StateLine, offset: u64, number: usize) -> Result<(), Error> {
        let lines = &mut self.classes[state.class as usize];
        let tick = if state.class == Class::Timed { state.tick } else { Tick(lines.numbered) };
        if tick > Tick::LIMIT {
            return Err(Error::new(format!("a trace may have {} ticks", Tick::LIMIT)).at_line(number));
        }
        lines.numbered += 1;
        lines.prefetched.add(tick, state.row);
        lines.tally.add(number);
        let span = lines.runs.last().map(|run| run.index.span());
        if span.is_none_or(|span| tick < span.from || (tick == span.from && span.to > span.from)) {
            lines.runs.push(Run { first_line: number, index: Index::default() });
        } else if span.is_some_and(|span| tick <= span.to) {
            self.first_repeat.get_or_insert(number);
        }
        if let Some(run) = lines.runs.last_mut() {
            run.index.add(tick, offset, state.has_prefix, self.open_class == Some(state.class));
            self.open_class = (run.index.span().to == tick).then_some(state.class);
        }
        self.view_line = self.view_line.or(state.has_view.then_some(offset));
        self.image_lines.extend(state.has_images.then_some(offset));
        self.first_doubt = self.first_doubt.or(state.doubt.map(|doubt| (number, doubt)));
        Ok(())
    }

    fn add_other(&mut self, line: Line, offset: u64, number: usize) {
        self.open_class = None;
        match line {
            Line::View => self.view_line = self.view_line.or(Some(offset)),
            Line::Damaged(class, damage) => {
                self.classes[class as usize].numbered += 1;
                self.damaged.add(number);
                self.first_damage.get_or_insert_with(|| damage.at_line(number));
            }
            Line::Other | Line::State(_) => self.other_lines.add(number),
        }
    }

    /// Whether the text still has the first and last state that were read.
    pub fn is_intact_in(&self, text: &Text) -> bool {
        self.landmarks.iter().all(|(offset, hash)| hash_of_line(text, *offset) == Ok(*hash))
    }

    pub fn class(&self) -> Class {
        let [timed, plain, prefixed] = self.classes.each_ref().map(|lines| lines.tally.count);
        let is_asked_for = matches!(self.parser.tick_field, TickField::Named(_));
        let most_untimed = if timed > 1 { timed * MOST_UNTIMED_PER_STATE } else { HEADER_AND_RESULT };
        if is_asked_for || (timed > 0 && plain.max(prefixed) <= most_untimed) {
            Class::Timed
        } else if plain >= prefixed {
            Class::Plain
        } else {
            Class::Prefixed
        }
    }

    pub fn tick_field(&self) -> &TickField {
        &self.parser.tick_field
    }

    pub fn runs(&self) -> &[Run] {
        &self.classes[self.class() as usize].runs
    }

    pub fn outline(&self) -> &Outline {
        &self.parser.outlines[self.class() as usize]
    }

    /// The lines that are neither states nor damaged.
    pub fn skipped(&self) -> Tally {
        let others = CLASSES.into_iter().filter(|class| *class != self.class());
        others.map(|class| self.classes[class as usize].tally).fold(self.other_lines, Tally::and)
    }
}

/// The lines that begin in the block.
fn read_block(text: &Text, from: u64, size: u64, begins_a_line: bool, parser: LineParser) -> Result<Block, Error> {
    let mut block = Block { lines: Vec::new(), parser, ends_too_long: false };
    let until = size.min(from + BLOCK_BYTES);
    let Some(start) = (if begins_a_line { Some(from) } else { text.line_start_within(from..until)? }) else {
        return Ok(block);
    };
    let mut lines = text.lines_from(start)?;
    let mut offset = start;
    while offset < until && lines.advance()? {
        if lines.is_too_long() {
            return Ok(Block { ends_too_long: true, ..block });
        }
        let line = Some(lines.trimmed()).filter(|line| !line.is_empty()).map(|line| block.parser.read(line));
        block.lines.push(FoundLine { offset, end: lines.offset, has_ending: lines.has_ending, line });
        offset = lines.offset;
    }
    Ok(block)
}

fn hash_of_line(text: &Text, offset: u64) -> Result<u64, Error> {
    let mut lines = text.lines_from(offset)?;
    lines.advance().map(|_| xxh3_64(lines.trimmed()))
}
