//! Picks the passages of a page that best answer a question, by BM25.

use std::collections::HashSet;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_segmentation::UnicodeSegmentation;

const PASSAGE_BYTES: usize = 500;
/// A passage that scores less than this share of the best one is left out.
const WORTH_SHOWING: f64 = 0.45;
/// BM25's `k1`: how soon further uses of a term stop counting.
const SATURATION: f64 = 1.2;
/// BM25's `b`: how much a passage's length counts against it.
const LENGTH_WEIGHT: f64 = 0.6;
const QUESTION_WORDS: &str = "\
    a an and are at be by can could did do does for from how i in is it me my of on or should \
    that the there this to was were what when where which who why will with would you";

struct Passage<'a> {
    heading: Option<&'a str>,
    lines: Vec<&'a str>,
}

struct TermCounts {
    /// How often a passage has each wanted term.
    wanted: Vec<f64>,
    /// How many terms it has in all.
    all: f64,
}

/// Returns the best passages that fit in `bytes`, in the page's order, each under its heading.
/// Headings start with `#`.
pub fn best(lines: &[String], question: &str, bytes: usize) -> Vec<String> {
    let passages = split(lines);
    let scores = scores(&passages, question);
    let chosen = choose(&passages, &scores, bytes);
    join(&passages, &chosen)
}

/// Cuts a text into lines short enough that a few of them make an answer.
pub fn sentences(text: &str) -> Vec<String> {
    text.unicode_sentences()
        .map(|sentence| sentence.trim().to_owned())
        .collect()
}

fn split(lines: &[String]) -> Vec<Passage<'_>> {
    let mut passages = Vec::new();
    let mut heading = None;
    let mut size = 0;
    for line in lines.iter().filter(|line| !line.trim().is_empty()) {
        let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
        if is_heading {
            heading = Some(line.as_str());
        }
        if is_heading || passages.is_empty() || size >= PASSAGE_BYTES {
            passages.push(Passage {
                heading,
                lines: Vec::new(),
            });
            size = 0;
        }
        if !is_heading && let Some(passage) = passages.last_mut() {
            passage.lines.push(line);
            size += line.len();
        }
    }
    passages
}

/// Returns each passage's BM25 score.
fn scores(passages: &[Passage<'_>], question: &str) -> Vec<f64> {
    let stemmer = Stemmer::create(Algorithm::English);
    let wanted = wanted_terms(question, &stemmer);
    let counted: Vec<_> = passages
        .iter()
        .map(|passage| passage.count(&wanted, &stemmer))
        .collect();

    let total = passages.len() as f64;
    let mean_length = counted.iter().map(|counts| counts.all).sum::<f64>() / total;
    let rarity = |term: usize| {
        let holders = counted.iter().filter(|counts| counts.wanted[term] > 0.);
        let holders = holders.count() as f64;
        (1. + (total - holders + 0.5) / (holders + 0.5)).ln()
    };
    let rarities: Vec<_> = (0..wanted.len()).map(rarity).collect();

    let score = |counts: &TermCounts| -> f64 {
        let damping = SATURATION * (1. - LENGTH_WEIGHT + LENGTH_WEIGHT * counts.all / mean_length);
        let terms = counts.wanted.iter().zip(&rarities);
        terms
            .map(|(count, rarity)| rarity * count / (count + damping))
            .sum()
    };
    counted.iter().map(score).collect()
}

/// Returns the indexes of the passages to show, in order. The best one is shown even if it does not
/// fit.
fn choose(passages: &[Passage<'_>], scores: &[f64], bytes: usize) -> Vec<usize> {
    let mut ranked: Vec<_> = (0..scores.len())
        .filter(|index| scores[*index] > 0.)
        .collect();
    ranked.sort_by(|one, other| scores[*other].total_cmp(&scores[*one]));
    let best_score = ranked.first().map_or(0., |best| scores[*best]);

    let mut chosen = Vec::new();
    let mut used = 0;
    for index in ranked {
        used += passages[index].all_lines().map(str::len).sum::<usize>();
        let fits = chosen.is_empty() || used <= bytes;
        if !fits || scores[index] < best_score * WORTH_SHOWING {
            break;
        }
        chosen.push(index);
    }
    chosen.sort_unstable();
    chosen
}

/// Marks each gap with `…`, and gives a heading only once.
fn join(passages: &[Passage<'_>], chosen: &[usize]) -> Vec<String> {
    let mut lines = Vec::new();
    let mut last: Option<usize> = None;
    for &index in chosen {
        let passage = &passages[index];
        if last.is_some_and(|last| last + 1 != index) {
            lines.push("…");
        }
        let last_heading = last.and_then(|last| passages[last].heading);
        if let Some(heading) = passage.heading
            && last_heading != Some(heading)
        {
            lines.push(heading);
        }
        lines.extend(&passage.lines);
        last = Some(index);
    }
    lines.into_iter().map(String::from).collect()
}

impl Passage<'_> {
    fn all_lines(&self) -> impl Iterator<Item = &str> {
        self.heading.into_iter().chain(self.lines.iter().copied())
    }

    fn count(&self, wanted: &[String], stemmer: &Stemmer) -> TermCounts {
        let terms: Vec<_> = self
            .all_lines()
            .flat_map(|line| terms(line, stemmer))
            .collect();
        let uses = |term: &String| terms.iter().filter(|other| *other == term).count() as f64;
        TermCounts {
            wanted: wanted.iter().map(uses).collect(),
            all: terms.len() as f64,
        }
    }
}

/// Returns each of the question's terms once. Words such as "what" are left out, unless there are
/// no others.
fn wanted_terms(question: &str, stemmer: &Stemmer) -> Vec<String> {
    let all = terms(question, stemmer);
    let mut seen: HashSet<_> = terms(QUESTION_WORDS, stemmer).into_iter().collect();
    let mut telling = Vec::new();
    for term in &all {
        if seen.insert(term.clone()) {
            telling.push(term.clone());
        }
    }
    if telling.is_empty() { all } else { telling }
}

/// Returns the stems of the words. For a script in which words do not stand apart, it returns pairs
/// of characters.
fn terms(text: &str, stemmer: &Stemmer) -> Vec<String> {
    // Names in code, such as `read_file` and `os.path`, count as their parts.
    let text = text.to_lowercase().replace(['_', '.', ':'], " ");
    let characters: Vec<_> = text.chars().collect();

    let mut terms = Vec::new();
    for run in characters.chunk_by(|one, next| is_unspaced(*one) == is_unspaced(*next)) {
        if is_unspaced(run[0]) {
            terms.extend(run.windows(run.len().min(2)).map(String::from_iter));
        } else {
            let run = String::from_iter(run);
            terms.extend(
                run.unicode_words()
                    .map(|word| stemmer.stem(word).into_owned()),
            );
        }
    }
    terms
}

/// Whether it is Thai, Japanese, Chinese or Korean.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

#[cfg(test)]
mod tests {
    fn best(question: &str) -> Vec<String> {
        let page = [
            "# Otters",
            "What otters are is the question.",
            "## Food",
            "They eat fish and crabs.",
            "## Sleep",
            "Sea otters float while sleeping.",
            "## 巣",
            "カワウソは川岸に巣穴を掘ります。",
        ];
        super::best(&page.map(String::from), question, 60)
    }

    #[test]
    fn the_answering_passage_comes_with_its_heading() {
        assert_eq!(
            best("How do otters sleep?"),
            ["## Sleep", "Sea otters float while sleeping."]
        );
        assert_eq!(
            best("巣穴はどこ？"),
            ["## 巣", "カワウソは川岸に巣穴を掘ります。"]
        );
    }

    #[test]
    fn nothing_is_passed_off_as_an_answer() {
        assert_eq!(best("What is the price?"), [""; 0]);
    }
}
