//! Picks the passages of a page that best answer a question, by BM25.

use std::collections::HashSet;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_segmentation::UnicodeSegmentation;

const PASSAGE_BYTES: usize = 500;
/// A passage that scores less than this share of the best one is left out.
const WORTH_SHOWING: f64 = 0.45;
const SATURATION: f64 = 1.2;
const LENGTH_WEIGHT: f64 = 0.6;
const QUESTION_WORDS: &str = "a an and are at be by can could did do does for from how i in is it me my of on or should that the there this to was \
                              were what when where which who why will with would you";

struct Passage<'a> {
    heading: Option<&'a str>,
    lines: Vec<&'a str>,
}

/// The best passages that fit in `bytes`, in the page's order, each under its heading. Headings start with `#`.
pub fn best(lines: &[String], question: &str, bytes: usize) -> Vec<String> {
    let (passages, stemmer) = (split(lines), Stemmer::create(Algorithm::English));
    let wanted = wanted_terms(question, &stemmer);
    let counted: Vec<_> = passages
        .iter()
        .map(|passage| passage.count(&wanted, &stemmer))
        .collect();
    let total = passages.len() as f64;
    let usual_length = counted.iter().map(|(_, length)| length).sum::<f64>() / total;
    let rarity = |term: usize| {
        let holders = counted
            .iter()
            .filter(|(counts, _)| counts[term] > 0.)
            .count() as f64;
        (1. + (total - holders + 0.5) / (holders + 0.5)).ln()
    };
    let rarities: Vec<_> = (0..wanted.len()).map(rarity).collect();
    let score = |(counts, length): &(Vec<f64>, f64)| -> f64 {
        let damping = SATURATION * (1. - LENGTH_WEIGHT + LENGTH_WEIGHT * length / usual_length);
        counts
            .iter()
            .zip(&rarities)
            .map(|(count, rarity)| rarity * count / (count + damping))
            .sum()
    };
    let mut ranked: Vec<_> = counted
        .iter()
        .map(score)
        .enumerate()
        .filter(|(_, score)| *score > 0.)
        .collect();
    ranked.sort_by(|(_, one), (_, other)| other.total_cmp(one));

    let (least, mut used) = (
        ranked.first().map_or(0., |(_, best)| best * WORTH_SHOWING),
        0,
    );
    let fits = |(place, score): &(usize, f64)| {
        let is_first = used == 0;
        used += passages[*place].all_lines().map(str::len).sum::<usize>();
        *score >= least && (is_first || used <= bytes)
    };
    let mut chosen: Vec<_> = ranked
        .into_iter()
        .take_while(fits)
        .map(|(place, _)| place)
        .collect();
    chosen.sort_unstable();
    join(&passages, &chosen)
}

/// Lines short enough that a few of them make an answer.
pub fn sentences(text: &str) -> Vec<String> {
    text.unicode_sentences()
        .map(|sentence| sentence.trim().to_owned())
        .collect()
}

fn split(lines: &[String]) -> Vec<Passage<'_>> {
    let (mut passages, mut heading, mut size) = (Vec::<Passage<'_>>::new(), None, PASSAGE_BYTES);
    for line in lines.iter().filter(|line| !line.trim().is_empty()) {
        let is_heading = line.trim_start_matches('#').starts_with(' ') && line.starts_with('#');
        if is_heading {
            heading = Some(&**line);
        }
        if is_heading || size >= PASSAGE_BYTES {
            passages.push(Passage {
                heading,
                lines: Vec::new(),
            });
            size = 0;
        }
        if let Some(passage) = passages.last_mut().filter(|_| !is_heading) {
            passage.lines.push(line);
            size += line.len();
        }
    }
    passages
}

fn join(passages: &[Passage<'_>], chosen: &[usize]) -> Vec<String> {
    let (mut lines, mut last) = (Vec::new(), None::<usize>);
    for &place in chosen {
        let passage = &passages[place];
        lines.extend(last.filter(|last| last + 1 != place).map(|_| "…"));
        lines.extend(
            passage
                .heading
                .filter(|_| last.is_none_or(|last| passages[last].heading != passage.heading)),
        );
        lines.extend(&passage.lines);
        last = Some(place);
    }
    lines.into_iter().map(String::from).collect()
}

impl Passage<'_> {
    fn all_lines(&self) -> impl Iterator<Item = &str> {
        self.heading.into_iter().chain(self.lines.iter().copied())
    }

    /// How often it has each term, and how many terms it has.
    fn count(&self, wanted: &[String], stemmer: &Stemmer) -> (Vec<f64>, f64) {
        let terms: Vec<_> = self
            .all_lines()
            .flat_map(|line| terms(line, stemmer))
            .collect();
        (
            wanted
                .iter()
                .map(|term| terms.iter().filter(|other| *other == term).count() as f64)
                .collect(),
            terms.len() as f64,
        )
    }
}

fn wanted_terms(question: &str, stemmer: &Stemmer) -> Vec<String> {
    let mut seen: HashSet<_> = terms(QUESTION_WORDS, stemmer).into_iter().collect();
    let telling: Vec<_> = terms(question, stemmer)
        .into_iter()
        .filter(|term| seen.insert(term.clone()))
        .collect();
    if telling.is_empty() {
        terms(question, stemmer)
    } else {
        telling
    }
}

/// Stems, and pairs of characters for the scripts in which words do not stand apart or take endings.
fn terms(text: &str, stemmer: &Stemmer) -> Vec<String> {
    let is_dense = |character: &char| matches!(character, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}');
    let characters: Vec<_> = text
        .to_lowercase()
        .chars()
        .map(|character| {
            if "_.:".contains(character) {
                ' '
            } else {
                character
            }
        })
        .collect();
    let of_run = |run: &[char]| -> Vec<String> {
        if is_dense(&run[0]) {
            return run
                .windows(run.len().min(2))
                .map(String::from_iter)
                .collect();
        }
        String::from_iter(run)
            .unicode_words()
            .map(|word| stemmer.stem(word).into_owned())
            .collect()
    };
    characters
        .chunk_by(|one, next| is_dense(one) == is_dense(next))
        .flat_map(of_run)
        .collect()
}

#[cfg(test)]
mod tests {
    fn best(question: &str) -> Vec<String> {
        let page = "# Otters|What otters are is the question.|## Food|They eat fish and crabs.|## Sleep|Sea otters float while sleeping.|## 巣|カワウソは川岸に巣穴を掘ります。";
        super::best(
            &page.split('|').map(String::from).collect::<Vec<_>>(),
            question,
            60,
        )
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
