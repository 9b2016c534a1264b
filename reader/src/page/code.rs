//! Makes plain blocks of code of what highlighters draw: lines in the rows of a table, with their
//! numbers and a diff's signs beside them.

use dom_query::{Document as Dom, NodeRef};

use crate::markup::{cells_of, rows_of};

const LINE_NUMBERS: &str = ".linenos, .lineno, .line-number, .gutter, .rouge-gutter, .lnt, .ln";

/// The code in a table that has a row for each line, or `None` for any other table.
pub fn in_table(table: &NodeRef<'_>) -> Option<String> {
    let mut code = String::new();
    let rows = rows_of(table);
    for row in &rows {
        let cells = cells_of(row);
        let (line, margins) = cells.split_last()?;
        let is_code =
            line.has_name("td") && line.class().is_some_and(|class| class.contains("code"));
        let is_a_margin = |cell: &NodeRef<'_>| {
            cell.text()
                .chars()
                .all(|sign| sign.is_ascii_digit() || sign.is_whitespace() || "+-.".contains(sign))
        };
        if !is_code || !margins.iter().all(is_a_margin) {
            return None;
        }
        code.extend(sign_of(row, margins));
        code.push_str(line.text().trim_matches(['\n', '\r']).trim_end());
        code.push('\n');
    }
    (rows.len() > 1).then_some(code)
}

/// A diff's sign is the text of a margin, or is drawn from an attribute so that it is not copied.
fn sign_of(row: &NodeRef<'_>, margins: &[NodeRef<'_>]) -> Option<char> {
    let as_sign = |text: &str| text.parse().ok().filter(|sign| "+- ".contains(*sign));
    let in_attribute = |node: NodeRef<'_>| {
        let attributes = node.attrs();
        let mut data = attributes
            .iter()
            .filter(|attribute| attribute.name.local.starts_with("data-"));
        data.find_map(|attribute| as_sign(&attribute.value))
    };
    let written = margins.iter().find_map(|cell| as_sign(cell.text().trim()));
    written.or_else(|| row.descendants_it().find_map(in_attribute))
}

pub fn remove_line_numbers(page: &Dom) {
    if !page.select_single("pre").exists() {
        return;
    }
    for numbers in page.select(LINE_NUMBERS).nodes() {
        let is_beside_code = numbers.is("pre *, :has(pre)");
        let is_a_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
        if is_beside_code && numbers.text().split_whitespace().all(is_a_number) {
            numbers.remove_from_parent();
        }
    }
}
